"""A verdict on each test that failed. Only what it did in the same job and config excuses it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache

from laptime.core.messages import gist, signature
from laptime.core.text import counted, shown, some_of
from laptime.gates.ledger import Row, Verdict
from laptime.gates.main.summary import MainFailure, MainFile, MainJob, MainSummary, Quarantined
from laptime.gates.run.tests import Failure, Job, JobResults, Test, name_hash

_LEGS = (
    "Several reports with the same labels ran it, and none is stated to retry all the others, so "
    "they count as legs of a matrix. Give each leg a config label of its own, as with "
    "--laptime-label config=py312, and a retry a higher attempt"
)
_LONGEST_QUOTE = 120
# The plugin gives up on a quarantined test after no fewer, and fails the build.
FEWEST_RERUNS = 3


def failed_test_rows(
    job: Job, tests: JobResults, main: MainSummary, old_names: Mapping[str, str]
) -> Iterator[Row]:
    """`old_names` has, for each file that took over another's tests, the name of that one."""
    broken = main.jobs[job].failures if job in main.jobs else {}
    former = _former_names(tests, main.jobs.get(job), old_names, [*broken, *main.quarantine])
    for test, failure in tests.failures.items():
        known = former.get(test, test)
        verdict, evidence, message = _judge(
            job, failure, broken.get(known), main.quarantine.get(known)
        )
        if evidence and known != test:
            evidence += f" (as {known.test_file}::{known.test_name})"
        if verdict == "failed":
            is_new = job in main.jobs and test.test_file not in (*main.jobs[job].files, *old_names)
            evidence = evidence or _without_excuse(job, main, is_new)
            if tests.files[test.test_file].leg_count > 1:
                evidence = f"{evidence}. {_LEGS}"
        series = job.series(failure.name)
        row = Row(verdict, "case", failure.name, series.place, evidence, message, series, test)
        yield replace(row, account=failure.accounts.get(message))


def _judge(
    job: Job, failure: Failure, on_main: MainFailure | None, quarantined: Quarantined | None
) -> tuple[Verdict, str | None, str | None]:
    """The verdict, its evidence, and the message that it is about."""
    message = failure.messages[0]
    if not failure.stands:
        return "flaky", "a stated retry of it passed", message
    if quarantined and quarantined.flakes is None:
        return "quarantined", "it is pinned in quarantine", message

    is_past_flaking = quarantined and failure.attempt_count > FEWEST_RERUNS
    flakes = (quarantined.flakes or {}).get(job, {}) if quarantined and not is_past_flaking else {}
    # Main's one failing leg does not excuse two.
    excuses = Counter(map(signature, on_main.messages if on_main else ()))
    for said in failure.messages:
        if signature(said) not in flakes:
            excuses[signature(said)] -= 1
            if excuses[signature(said)] < 0:
                if is_past_flaking:
                    count = failure.attempt_count
                    return "failed", f"it is in quarantine, but failed all {count} attempts", said
                return "failed", _how_it_differs(said, job, on_main, quarantined), said
    if on_main and any(signature(said) not in flakes for said in failure.messages):
        return "broken on main", f"it failed alike on main, at {on_main.seen_at}", message
    return "quarantined", "it is in quarantine, and failed as its known flake does", message


def _how_it_differs(
    message: str | None, job: Job, on_main: MainFailure | None, quarantined: Quarantined | None
) -> str | None:
    if on_main and signature(message) in map(signature, on_main.messages):
        return f"it fails on main too, but only {counted(len(on_main.messages), 'time')} in a run"
    if on_main:
        return f"it fails on main too, but with another error{_quoted(on_main.messages)}"
    if not quarantined:
        return None
    if job in (flakes := quarantined.flakes or {}):
        return f"it is in quarantine, but for another error{_quoted(flakes[job].values())}"
    elsewhere = f", but in {some_of(map(str, flakes))}" if flakes else ""
    return f"it is in quarantine, though it has not flaked in this job{elsewhere}"


def _without_excuse(job: Job, main: MainSummary, is_new: bool) -> str:
    if not main.knows_failures:
        return "it is not in quarantine"
    if job not in main.jobs:
        return "main has no run of this job"
    return "its file is new" if is_new else "it does not fail on main"


def _quoted(messages: Collection[str | None]) -> str:
    said = next(filter(None, map(gist, messages)), "")
    return f": {shown(' '.join(said.split()), _LONGEST_QUOTE)}" if said else ""


def _former_names(
    tests: JobResults, main: MainJob | None, old_names: Mapping[str, str], known: Collection[Test]
) -> dict[Test, Test]:
    """For each failed test that has been moved or renamed, the one of `known` that it was."""
    former: dict[Test, Test] = {}
    names_in = cache(lambda file: set(tests.names_in([file])[file]))
    by_file = defaultdict(list)
    for test in dict.fromkeys(known):
        by_file[test.test_file].append(test)
    for test in sorted(tests.failures.keys() - set(known)):
        old_file = old_names.get(test.test_file, test.test_file)
        others = [old for old in by_file[old_file] if old not in former.values()]
        moved = [old for old in others if _within_file(old) == _within_file(test)]
        main_file = main and main.files.get(test.test_file)
        is_as_large = main_file and main_file.ran_count == tests.files[test.test_file].ran_count
        if main_file and is_as_large and others and not moved:
            moved = _renamed_from(test, others, names_in(test.test_file), main_file)
        if moved:
            former[test] = moved[0]
    return former


def _renamed_from(
    test: Test, others: list[Test], names: set[str], main_file: MainFile
) -> list[Test]:
    """It must have taken the place of one that is gone, in a file that is otherwise as it was."""
    gone = [old for old in others if old.test_name not in names]
    # A test that is renamed in one browser is renamed in all.
    titles = {old.test_name.removeprefix(_browser(old.test_name)) for old in gone}
    old_names = [browser + title for browser in set(map(_browser, names)) for title in titles]
    other_losses = main_file.name_sample - set(map(name_hash, [*names, *old_names]))
    is_new = name_hash(test.test_name) not in main_file.name_sample
    alike = [old for old in gone if _browser(old.test_name) == _browser(test.test_name)]
    return alike if is_new and not other_losses else []


def _browser(test_name: str) -> str:
    """Playwright's project, which begins the name."""
    found = re.match(r"\[.*?\] ", test_name)
    return found[0] if found else ""


def _within_file(test: Test) -> tuple[str, str]:
    """A test's class often begins with its file's name, and changes with that."""
    module = test.test_file.removesuffix(".py").replace("/", ".")
    return test.test_class.removeprefix(test.test_file).removeprefix(module), test.test_name
