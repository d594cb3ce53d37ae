"""What a run prints in place of Dagster's and dbt's logs."""

from typing import TYPE_CHECKING

from laptime.cli.terminal import say
from laptime.core.errors import counted
from laptime.core.home import Home
from laptime.findings.off_main import off_main_warnings
from laptime.warehouse.published import connect

if TYPE_CHECKING:
    from laptime.orchestration.runs import RunOutcome


def print_run(home: Home, outcome: "RunOutcome | None", seconds: float) -> None:
    """`outcome` is None if there was no need to start Dagster."""
    if not outcome or not outcome.has_published:
        print("No new files")
        _print_what_is_open(home)
        print(f"Nothing new: {home.warehouse} stays as it is")
    else:
        if files := outcome.total("loaded_files"):
            rows = outcome.total("loaded_rows")
            print(f"Loaded {counted(files, 'file')}, {counted(rows, 'row')}")
        elif not outcome.total("removed_files"):
            print("No new files")
        print_published(home, seconds)
    if outcome and (url := outcome.uploaded_to):
        print(f"Uploaded {counted(outcome.total('uploaded_files'), 'changed file')} to {url}")


def print_published(home: Home, seconds: float) -> None:
    _print_what_is_open(home)
    print(f"Published {home.warehouse} in {seconds:.0f} s")


def _print_what_is_open(home: Home) -> None:
    with connect(home.root) as database:
        [(count,)] = database.execute(
            "select count(*) from findings where state = 'open'"
        ).fetchall()
        failing = (
            "select count(distinct (project, test_file, test_class, test_name)) from failing_tests"
        )
        [(failing_count,)] = database.execute(failing).fetchall()
        for warning in off_main_warnings(database):
            say(warning)
    if failing_count:
        print(f"{counted(failing_count, 'test')} failing on main: see `laptime health`")
    if count:
        print(f"{counted(count, 'open regression')}: see `laptime regressions`")
