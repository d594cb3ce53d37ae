"""Takes a report's cases one by one. Only JUnit, which must be quick, fills a report itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from laptime.core.labels import Labels
from laptime.core.text import COLOUR_CODE, shown, valid_text
from laptime.formats.format import Contents
from laptime.formats.parsing.document import Document
from laptime.formats.tests.report import messages, outcomes
from laptime.formats.tests.report.attempt_texts import AttemptTexts
from laptime.formats.tests.report.cases import NO_NAME, Report
from laptime.formats.tests.report.rows import as_contents
from laptime.formats.tests.report.suites import Span

_MOST_RETRIES = 1000


@dataclass(frozen=True, slots=True)
class Said:
    """What one attempt said."""

    message: str = ""
    trace: str = ""
    stdout: str = ""
    stderr: str = ""


@dataclass(slots=True)
class Case:
    file: str
    test_class: str
    name: str
    outcome: str
    """In the format's own word."""
    seconds: float | str | None = None
    """Of its last attempt."""
    said: Said = field(default_factory=Said)
    earlier: Sequence[Said] = ()
    """Its failed attempts before the last."""
    retries: int = 0
    """How many those were, if the format only counts them."""
    line: int | None = None
    node_id: str | None = None
    lane: str | None = ""
    """A file's cases of one lane come in the order in which they ran. None: that is not known."""
    is_unique: bool = False
    """Whether a later case of its name can only be its retry."""


class Collector:
    def __init__(self, document: Document, runner: str = "other") -> None:
        self._document = document
        self._report, self._runner = Report(runners={runner}), runner
        self.failure_count = 0

    @property
    def count(self) -> int:
        return self._report.count

    def add(self, case: Case) -> None:
        report, outcome = self._report, outcomes.meaning(case.outcome)
        file, name = valid_text(case.file).strip() or "unknown", valid_text(case.name)
        name, said = name if name.strip() else NO_NAME, case.said
        if not outcome:
            outcome, cause = "error", outcomes.unknown(case.outcome)
            self._document.notes.remark(f"test {shown(name, 200)}", f"{cause}. It is an error.")
            said = Said(said.message or cause, said.trace, said.stdout, said.stderr)

        has_failed, message = outcome in outcomes.FAILURES, None
        if has_failed or case.earlier:
            message = _message(said if has_failed else case.earlier[0], self._runner)
            texts = AttemptTexts()
            for attempt in case.earlier:
                _add_attempt(texts, attempt, is_rerun=True)
            if has_failed:
                _add_attempt(texts, said, is_rerun=False)
            report.details.add([report.count], texts.parts())
        self.failure_count += has_failed
        if has_failed and case.lane is not None:
            report.last_failures[file, case.lane].append(report.count)
        elif outcome == "passed":
            report.outlived_failures += report.last_failures.pop((file, case.lane), ())

        node_id = case.node_id and valid_text(case.node_id)
        names = file, valid_text(case.test_class), name, node_id
        reruns = min(max(len(case.earlier), case.retries), _MOST_RETRIES)
        scope = 0 if case.is_unique else None
        report.add((case.line, *names, outcome, message, str(case.seconds or 0), reruns, scope))

    def add_start(self, moment: str | None, line: int | None = None) -> None:
        """Of the run or of any part. The earliest dates the report."""
        if moment:
            self._report.suites.timestamps.setdefault(moment, line)

    def add_wall_time(self, seconds: float | None) -> None:
        if seconds:
            self._report.suites.wall_s = (self._report.suites.wall_s or 0) + seconds

    def add_file_time(self, first_case: int, seconds: float | None) -> None:
        """The cases from that index on are of one file, which took this long with its set-up."""
        if seconds and self.count > first_case:
            span = Span(first_case, self.count - first_case, seconds)
            self._report.suites.of_one_file.append(span)

    def add_stray_failure(self, place: str, said: str) -> None:
        """One that is no test's."""
        self._document.notes.stray_failure(place, messages.outside_any_test(_plain(said)))

    def check_failure_count(self, place: str, stated: int) -> None:
        if (unexplained := stated - self.failure_count) > 0:
            cause = messages.that_no_test_has("the report", unexplained)
            self._document.notes.stray_failure(place, cause)

    def contents(self) -> Contents:
        return as_contents(self._report, self._document, Labels(decimal="point"))


def _plain(text: str) -> str:
    return valid_text(COLOUR_CODE.sub("", text))


def _message(said: Said, runner: str) -> str | None:
    stated = _plain(said.message).replace("\r\n", "\n").strip()
    return messages.kept_message(runner, (stated, _plain(said.trace)))


def _add_attempt(texts: AttemptTexts, said: Said, is_rerun: bool) -> None:
    texts.add_failure(_plain(said.message).strip(), is_rerun).add(_plain(said.trace))
    texts.add_output("system-out").add(_plain(said.stdout))
    texts.add_output("system-err").add(_plain(said.stderr))
