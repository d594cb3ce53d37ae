"""What a run prints in place of Dagster's and dbt's logs."""

from typing import TYPE_CHECKING

from laptime.cli.terminal import printable, say
from laptime.core.home import Home
from laptime.core.text import counted, some_of
from laptime.findings.off_main import off_main_warnings
from laptime.warehouse.published import connect_current

if TYPE_CHECKING:
    from laptime.orchestration.runs import RunOutcome
    from laptime.warehouse.load.loader import Loaded


def print_run(
    home: Home, outcome: "RunOutcome | None", loads: "list[Loaded]", seconds: float
) -> None:
    """`outcome` is None if there was no need to start Dagster."""
    if ids := {id for loaded in loads for id in loaded.load_ids}:
        rows = sum(loaded.loaded_rows for loaded in loads)
        print(f"Loaded {counted(len(ids), 'file')}, {counted(rows, 'row')}")
    elif not any(loads):
        print("No new files")
    if outcome and outcome.has_published:
        print_published(home, seconds)
    else:
        print(f"Nothing new: {home.warehouse} stays as it is")
    if outcome and (upload := outcome.upload):
        print(f"Uploaded {counted(upload['uploaded_files'], 'changed file')} to {upload['url']}")


def print_published(home: Home, seconds: float) -> None:
    print(f"Published {home.warehouse} in {seconds:.0f} s")


def print_outstanding(home: Home) -> None:
    """Follows every run, so that one which changed nothing cannot pass for an all-clear."""
    from laptime.findings.outstanding import count_outstanding

    with connect_current(home.root) as database:
        counts = count_outstanding(database, home)
        for warning in off_main_warnings(database):
            say(warning)
    lines = [
        f"{counted(count, noun)}{state}: see `laptime {command}`"
        for count, noun, state, command in (
            (counts.failing_tests, "test", " failing on main", "health"),
            (counts.open_findings, "open regression", "", "regressions"),
            (counts.flaky_tests, "flaky test", "", "health"),
            (counts.missing_files, "test file", " no longer run, but not deleted", "health"),
            (counts.unfinished_jobs, "job", " whose last run is partial or an outage", "health"),
            (counts.outdated_jobs, "job", " stopped reporting while tests were failing", "health"),
            (counts.held_files, "file", " held, and so not judged", "status"),
            (counts.refused_files, "file", " refused, and so not judged", "status"),
        )
        if count
    ]
    if failing := counts.failing_benchmarks:
        names = printable(some_of(row["kernel"] or row["suite"] or "all" for row in failing))
        count = counted(len(failing), "benchmark")
        lines.append(f"{count} failing or wrong on main ({names}): see `laptime regressions`")
    if lines:
        print("", *lines, sep="\n")
