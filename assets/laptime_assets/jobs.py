"""What runs, and when."""

import time
from collections.abc import Callable
from datetime import date

import dagster as dg

from laptime.archive.experiments import Experiments
from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.intake.sources import inbox
from laptime.orchestration.names import BISECTION, DAILY_JOB, REPUBLISH_JOB, SWEEP
from laptime.orchestration.runs import catch_up_request
from laptime.sweep import stamp
from laptime.warehouse.publish import generations
from laptime_assets.alerts import notify_of_failure

# A run that was killed can look unfinished for ever. If it is alive, the next one waits for it.
_LONGEST_RUN_S = 1800
# Files that a run could not take, such as those it may not read, must not start run after run.
_RETRY_AFTER_S = 600
# Someone may be waiting for the times, and a look costs only one stat.
_SECONDS_BETWEEN_LOOKS_FOR_RESULTS = 10

_EVERYTHING = dg.AssetSelection.all() - dg.AssetSelection.assets(SWEEP, BISECTION)

daily = dg.define_asset_job(
    DAILY_JOB,
    _EVERYTHING,
    description="Pull the sources, load, build and publish.",
    hooks={notify_of_failure},
)
republish = dg.define_asset_job(
    REPUBLISH_JOB,
    _EVERYTHING - dg.AssetSelection.groups("sources"),
    description="Load, build and publish from the archive alone.",
    hooks={notify_of_failure},
)
sweep = dg.define_asset_job(
    "benchmark", [SWEEP], description="Run a benchmark sweep.", hooks={notify_of_failure}
)


def arrival_days(first_day: date) -> dg.DailyPartitionsDefinition:
    """Today is included: files that arrive today are loaded today."""
    return dg.DailyPartitionsDefinition(start_date=first_day.isoformat(), end_offset=1)


def daily_schedule(home: Home, settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=daily,
        cron_schedule=settings.schedule.cron,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def every_day() -> dg.RunRequest:
        """One run covers every day since the last one that published."""
        return catch_up_request(home)

    return every_day


def sweep_schedules(settings: Settings) -> list[dg.ScheduleDefinition]:
    if not settings.sweep.cron:
        return []
    on = dg.DefaultScheduleStatus.RUNNING
    return [
        dg.ScheduleDefinition(
            name="sweeps",
            job=sweep,
            cron_schedule=settings.sweep.cron,
            execution_timezone="UTC",
            default_status=on,
        )
    ]


def publishing_sensors(home: Home) -> list[dg.SensorDefinition]:
    """Not steps of those jobs, whose runs would then hold the warehouse's lock for hours."""
    return [
        _after(home, "a_sweep", lambda: stamp.stored_at(home)),
        _after(home, "an_experiment", Experiments(home).changed_at),
    ]


def _after(home: Home, work: str, last_stored_at: Callable[[], float]) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"after_{work}",
        description=f"Publishes the results of {work.replace('_', ' ')}, whoever started it.",
        job=republish,
        minimum_interval_seconds=_SECONDS_BETWEEN_LOOKS_FOR_RESULTS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def after(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        seen_at = float(context.cursor or generations.published_at(home).timestamp())
        stored_at = last_stored_at()
        context.update_cursor(str(max(seen_at, stored_at)))
        if stored_at <= seen_at:
            return dg.SkipReason("There are no new results.")
        return catch_up_request(home)

    return after


def inbox_sensor(home: Home, settings: Settings) -> dg.SensorDefinition:
    settle_s = settings.schedule.inbox_settle_s

    @dg.sensor(
        job=daily, minimum_interval_seconds=settle_s, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def new_in_inbox(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a run when files in the inbox have stopped changing."""
        if not inbox.finished_files(home, settle_s):
            return dg.SkipReason("No finished files in the inbox.")
        # A run empties the inbox, so files that are there need one, even if they were seen before.
        own_runs = dg.RunsFilter(tags={"dagster/sensor_name": "new_in_inbox"})
        for record in context.instance.get_run_records(own_runs, limit=1):
            age_s = time.time() - record.update_timestamp.timestamp()
            if not record.dagster_run.is_finished and age_s < _LONGEST_RUN_S:
                return dg.SkipReason("The last run that this sensor started is still going.")
            if context.cursor == inbox.digest(home) and age_s < _RETRY_AFTER_S:
                return dg.SkipReason("The last run left these files. They are tried again soon.")
        context.update_cursor(inbox.digest(home))
        request = catch_up_request(home)
        ops = {**request.run_config["ops"], "pull": {"config": {"inbox_settle_s": settle_s}}}
        return dg.RunRequest(run_config={"ops": ops}, tags=request.tags)

    return new_in_inbox
