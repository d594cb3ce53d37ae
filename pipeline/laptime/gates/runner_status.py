"""Whether a runner that did not exit with 0 ran all that it should, and failed only as it says."""

from collections.abc import Iterator

from laptime.core.text import some_of
from laptime.gates.absences import Absences
from laptime.gates.ledger import Row
from laptime.gates.main.summary import MainSummary
from laptime.gates.run.results import Results

_TESTS_FAILED = 1
_OTHER_STATUSES = {"ctest": 8, "nextest": 100}
_FIRST_SIGNAL = 128


def status_row(status: int, run: Results, main: MainSummary, absences: Absences) -> Row:
    """The files that it did not reach have rows of their own."""
    ending = f"the runner exited with {status}"
    if doubt := next(_doubts(status, run, main, absences), None):
        return Row("unfinished", "run", "the runner", evidence=f"{ending}, {doubt}")
    return Row("finished", "run", "the runner", evidence=f"{ending}, as it does when a test fails")


def _doubts(status: int, run: Results, main: MainSummary, absences: Absences) -> Iterator[str]:
    has_failed_benchmark = any(failure.fault == "failed" for failure in run.without_result) or any(
        result.fault for result in run.by_series.values()
    )
    if status not in _statuses_for_failures(run):
        cause = "it was killed" if not 0 < status < _FIRST_SIGNAL else "it stopped for some reason"
        yield f"and no failure explains that: {cause}"
    if not (run.has_failed_report or has_failed_benchmark):
        yield "and no failure explains that"
    if run.runners.get("vitest", 0) > run.runners.get("vitest-errors", 0):
        yield (
            "and Vitest's report leaves out unhandled errors. Add the reporter that counts them, "
            "from the manual's page on test runners"
        )
    for job, tests in run.jobs.items():
        if job not in main.jobs and not absences.allowance(str(job)):
            yield f"and no run of {job} on main is known, to show that it reached every file"
        # Jest leaves out a file that does not load, and gotestsum a package that does not build.
        if job in main.jobs and not run.runners.keys() & {"vitest", "playwright", "mocha"}:
            unreported = absences.checkout.unreported([*tests.files, *main.jobs[job].files])
            if paths := [path for path in sorted(unreported) if not absences.allowance(path)]:
                yield (
                    f"and no report has {some_of(paths)}, which may not load or build. If this "
                    "job is not meant to run that, give --allow-missing"
                )


def _statuses_for_failures(run: Results) -> set[int]:
    statuses = {_TESTS_FAILED, *(_OTHER_STATUSES.get(name, _TESTS_FAILED) for name in run.runners)}
    if run.runners.keys() & {"mocha", "nunit"}:
        # Each exits with the number of failures.
        failures = [failure for tests in run.jobs.values() for failure in tests.failures.values()]
        statuses |= set(range(1, min(sum(len(f.messages) for f in failures) + 1, _FIRST_SIGNAL)))
    return statuses
