"""One `<testcase>`: what its elements and attributes say of its outcome."""

from dataclasses import dataclass

from laptime.core.text import shown
from laptime.formats.parsing.notes import Notes
from laptime.formats.parsing.xml import OnText
from laptime.formats.tests.junit import runners
from laptime.formats.tests.junit.accounting import Accounts
from laptime.formats.tests.report import messages, outcomes
from laptime.formats.tests.report.attempt_texts import OUTPUTS, AttemptTexts
from laptime.formats.tests.report.details import Part

STATING = {"status", "result"}
"""The attributes that may state an outcome."""
RERUN_TAGS = ("flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun")
FAILURE_TAGS = ("failure", "error", *RERUN_TAGS)

_OUTCOMES = {"skipped": "skipped", "error": "error", "failure": "failed"}
_SPELLINGS = {spelt(tag): tag for tag in _OUTCOMES for spelt in (str.title, str.upper)}
_SEVERITY = ("passed", "skipped", "error", "failed")
# Those that a suite may count among its failures.
_COUNTED_TAGS = ("failure", "error", "flakyFailure", "flakyError")


@dataclass(slots=True)
class OpenCase:
    attributes: dict[str, str]
    line: int
    outcome: str = "passed"
    reruns: int = 0
    node_id: str | None = None
    message: str | None = None
    text: Part | None = None
    """The trace that goes with that message."""
    failures: tuple[tuple[str, Part], ...] = ()
    """The message and trace of each that stands. A test with subtests can have several."""
    retries: tuple[tuple[str, Part], ...] = ()
    """Likewise, of the tries that came after a failure that stands."""
    skip_message: str | None = None
    may_fail: bool = False
    has_passed_too_late: bool = False
    setups: dict[str, float] | None = None
    attempts: AttemptTexts | None = None

    def texts(self) -> AttemptTexts:
        """Most cases have none."""
        self.attempts = self.attempts or AttemptTexts()
        return self.attempts

    def open_element(
        self, tag: str, attributes: dict[str, str], accounts: Accounts
    ) -> OnText | None:
        tag = _SPELLINGS.get(tag, tag)
        if tag in _OUTCOMES:
            self.outcome = max(self.outcome, _OUTCOMES[tag], key=_SEVERITY.index)
        elif tag in RERUN_TAGS:
            self.reruns += 1
        if tag in _COUNTED_TAGS:
            accounts.count_failure()
        if tag == "skipped":
            self.skip_message = attributes.get("message", "")
            self.may_fail = runners.may_fail(attributes)
        elif tag == "failure" and attributes.get("type") == runners.FLAKY_FAILURE:
            self.has_passed_too_late = True
        elif tag in FAILURE_TAGS:
            return self._open_failure(tag, attributes.get("message", "").strip())
        elif tag in OUTPUTS:
            return self.texts().add_output(tag).add
        return None

    def _open_failure(self, tag: str, stated: str) -> OnText:
        """The first failure that stands speaks for its case, or else the first that was retried."""
        trace = self.texts().add_failure(stated, is_rerun=tag in RERUN_TAGS)
        if tag in _OUTCOMES:
            self.failures += ((stated, trace),)
        elif self.failures:
            self.retries += ((stated, trace),)
        if self.message is None or (tag in _OUTCOMES and len(self.failures) == 1):
            self.message, self.text = stated, trace
        return trace.add

    def kept_message(self, runner: str) -> str | None:
        others, retries = (
            [(stated, trace.text) for stated, trace in found]
            for found in (self.failures[1:], self.retries)
        )
        own = self.message or "", self.text.text if self.text else ""
        return messages.kept_message(runner, own, others, retries)

    def settle_outcome(self, accounts: Accounts, notes: Notes) -> None:
        """An attribute may state it in place of an element, and some failures are none."""
        words = [self.attributes.get(name, "").strip() for name in sorted(STATING)]
        has_element = self.outcome != "passed"
        # A number is some tool's own code, and says nothing.
        for word in (word for word in words if word[:1].isalpha()):
            if not (stated := outcomes.meaning(word)) and not has_element:
                self.message = outcomes.unknown(word)
                notes.remark(f"line {self.line}", f"{self.message}. It is an error.")
            if stated or not has_element:
                self.outcome = max(self.outcome, stated or "error", key=_SEVERITY.index)
        if self.outcome in outcomes.FAILURES and not (self.failures or self.has_passed_too_late):
            accounts.count_failure()
        if self.may_fail:
            self.outcome, self.message, self.failures = "skipped", None, ()
        elif self.has_passed_too_late and not self.failures:
            self.outcome, self.reruns = "passed", max(self.reruns, 1)
            cause = f"{shown(self.attributes.get('name', ''), 200)} is flaky, which fails its run"
            notes.stray_failure(f"line {self.line}", cause)
