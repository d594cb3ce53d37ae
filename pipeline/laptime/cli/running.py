"""Brings the warehouse and its outputs up to date, by the shortest way that will do."""

from typing import TYPE_CHECKING

import typer

from laptime.cli.terminal import printable, say, showing_progress
from laptime.core import clock
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.text import counted, some_of
from laptime.findings.off_main import off_main_warnings
from laptime.warehouse.published import connect_within_limit

if TYPE_CHECKING:
    from laptime.core.settings import Settings
    from laptime.intake.sources.pull import Pulled
    from laptime.orchestration.runs import RunOutcome
    from laptime.warehouse.load.loader import Loaded


def run_pipeline(
    home: Home,
    verbose: bool,
    pull: bool = False,
    from_scratch: bool = False,
    with_news: bool = False,
    laptime: str = "laptime",
) -> None:
    """Exits with 1 if the run, a source or a team's model fails, or if a file is refused.

    `laptime` begins each command that the news suggests.
    """
    from laptime.archive.refusals import Refusals
    from laptime.core.settings import read_settings
    from laptime.notifications.news import is_reported, last_reported, take_news
    from laptime.warehouse.build import team
    from laptime.warehouse.writer import writer_lock, writing

    started_at = clock.now()
    with showing_progress(verbose), writer_lock(home):
        settings = read_settings(home)
        pulled = _pull(home, settings) if pull else None
        has_work = from_scratch or _has_work(home, settings, pulled)
        may_have_news = with_news and (has_work or not is_reported(home))
        before = last_reported(home) if may_have_news else None
        outcome, loads, has_team_failed = None, [], False
        if has_work:
            with writing(home, from_scratch) as writer:
                from laptime.orchestration import runs

                outcome = runs.catch_up(writer, pulled, verbose)
                loads, has_team_failed = writer.loads, writer.has_team_failed
        else:
            _refresh_report_and_notify(home)
        # What a run published before it failed is news for the next one.
        news = take_news(home, before) if before and not (outcome and outcome.errors) else None

    refusals = [r for r in Refusals(home).all() if r.refused_at >= started_at]
    for refusal in refusals:
        say(f"Refused {refusal}\n  See {home.rejected / refusal.refusal_id}")
    dead_sources = pulled.failures.values() if pulled else ()
    for message in dead_sources:
        say(message)
    if outcome and outcome.errors:
        raise LaptimeError("\n".join(outcome.errors))
    _print_run(home, outcome, loads, (clock.now() - started_at).total_seconds())
    if news:
        from laptime.cli.news import print_news

        print_news(home, news, laptime)
    print_outstanding(home)
    for failure in team.kept_failures(home):
        say(f"Failed: {failure}")
    if refusals or dead_sources or has_team_failed:
        raise typer.Exit(1)


def publish_quickly(home: Home, verbose: bool, built: bool = False) -> bool:
    """Publishes acknowledgements, or what `laptime dbt` has `built`. False if that takes a run."""
    from laptime.core.settings import read_settings
    from laptime.exports import upkeep
    from laptime.warehouse.writer import writer_lock, writing

    started_at = clock.now()
    with showing_progress(verbose), writer_lock(home):
        settings = read_settings(home)
        with writing(home) as writer:
            if built and writer.stale() <= writer.lineage.teams:
                writer.publish()
            elif built or not (
                upkeep.are_current(home, settings) and writer.publish_acknowledgements()
            ):
                return False
        upkeep.refresh(home, settings, marts_only=not built)
        _refresh_report_and_notify(home)
        if upkeep.is_upload_due(home, settings):
            upkeep.upload(home, settings)
    _print_published(home, (clock.now() - started_at).total_seconds())
    return True


def _pull(home: Home, settings: "Settings") -> "Pulled":
    from laptime.intake import projects
    from laptime.intake.sources.pull import drop_unconfigured, pull_all

    drop_unconfigured(home, settings.sources)
    pulled = pull_all(home, settings.sources)
    projects.keep_up(home, settings)
    return pulled


def _has_work(home: Home, settings: "Settings", pulled: "Pulled | None") -> bool:
    from laptime.explorer import stamp
    from laptime.exports import upkeep
    from laptime.warehouse.freshness import is_up_to_date

    # The UI must not go on showing a source as it was before it failed or recovered.
    has_source_news = pulled and (pulled.failures or pulled.has_recovered)
    # Nor may it miss an upload, which can fail. A new report will need one.
    has_upload = settings.publish.url and (
        upkeep.is_upload_due(home, settings) or not stamp.is_current(home)
    )
    return bool(has_source_news or has_upload) or not (
        is_up_to_date(home, settings) and upkeep.are_current(home, settings)
    )


def _refresh_report_and_notify(home: Home) -> None:
    from laptime.explorer import stamp
    from laptime.notifications.notifier import announce

    if not stamp.is_current(home):
        from laptime.explorer.page import write_report

        write_report(home)
    announce(home)


def _print_run(
    home: Home, outcome: "RunOutcome | None", loads: "list[Loaded]", seconds: float
) -> None:
    """In place of Dagster's and dbt's logs. `outcome` is None if Dagster was not needed."""
    if ids := {id for loaded in loads for id in loaded.load_ids}:
        rows = sum(loaded.loaded_rows for loaded in loads)
        print(f"Loaded {counted(len(ids), 'file')}, {counted(rows, 'row')}")
    elif not any(loads):
        print("No new files")
    if outcome and outcome.has_published:
        _print_published(home, seconds)
    else:
        print(f"Nothing new: {home.warehouse} stays as it is")
    if outcome and (upload := outcome.upload):
        print(f"Uploaded {counted(upload['uploaded_files'], 'changed file')} to {upload['url']}")


def _print_published(home: Home, seconds: float) -> None:
    print(f"Published {home.warehouse} in {seconds:.0f} s")


def print_outstanding(home: Home) -> None:
    """Follows every run, so that one which changed nothing cannot pass for an all-clear."""
    from laptime.findings.outstanding import count_outstanding

    with connect_within_limit(home) as database:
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
            (counts.faulty_jobs, "job", " whose last run has a fault outside its tests", "health"),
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
