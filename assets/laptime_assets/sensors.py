"""Starts a run when files or results have arrived, and again if that run does not finish."""

import time
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

import dagster as dg

from laptime.archive.experiments import Experiments
from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.intake.sources import inbox
from laptime.warehouse.publish import generations
from laptime.warehouse.writer import is_being_written

_ON = dg.DefaultSensorStatus.RUNNING
# A run that has started takes the lock well within this.
_SECONDS_TO_TAKE_THE_LOCK = 20
# What a run could not take or publish must not start run after run. The wait doubles each time.
_RETRY_AFTER_S, _MOST_DOUBLINGS = 600, 7
# Someone may be waiting for the times, and a look costs only one stat.
_SECONDS_BETWEEN_LOOKS_FOR_RESULTS = 10

Answer = dg.RunRequest | dg.SkipReason


def inbox_sensor(home: Home, settings: Settings, daily: Any) -> dg.SensorDefinition:
    settle_s = settings.schedule.inbox_settle_s

    @dg.sensor(job=daily, minimum_interval_seconds=settle_s, default_status=_ON)
    def new_in_inbox(context: dg.SensorEvaluationContext) -> Answer:
        """Starts a run when files in the inbox have stopped changing."""
        # A run empties the inbox, so files that are there need one, even if they were seen before.
        waiting = inbox.digest(home) if inbox.finished_files(home, settle_s) else None
        config = {"ops": {"pull": {"config": {"inbox_settle_s": settle_s}}}}
        return _answer(context, home, waiting, config)

    return new_in_inbox


def result_sensors(home: Home, republish: Any) -> list[dg.SensorDefinition]:
    """Not steps of those jobs, whose runs would then hold the warehouse's lock for hours."""

    def after(work: str, stamp: Path) -> dg.SensorDefinition:
        @dg.sensor(
            name=f"after_{work}",
            description=f"Publishes the results of {work.replace('_', ' ')}, whoever started it.",
            job=republish,
            minimum_interval_seconds=_SECONDS_BETWEEN_LOOKS_FOR_RESULTS,
            default_status=_ON,
        )
        def sensor(context: dg.SensorEvaluationContext) -> Answer:
            if not context.cursor:
                context.update_cursor(str(generations.published_at(home).timestamp()))
            stored_at = stamp.stat().st_mtime if stamp.exists() else 0
            is_new = stored_at > float(context.cursor or 0)
            return _answer(context, home, str(stored_at) if is_new else None)

        return sensor

    return [after("a_sweep", home.sweep_stamp), after("an_experiment", Experiments(home).folder)]


def _answer(
    context: dg.SensorEvaluationContext,
    home: Home,
    waiting: str | None,
    run_config: Mapping[str, Any] | None = None,
) -> Answer:
    """`waiting` stands for what has arrived. The cursor keeps what the last run was started for."""
    own = dg.RunsFilter(tags={"dagster/sensor_name": context.sensor_name})
    records = context.instance.get_run_records(own, limit=2 + _MOST_DOUBLINGS)
    idle_s = time.time() - records[0].update_timestamp.timestamp() if records else float("inf")
    if records and not (last := records[0].dagster_run).is_finished:
        has_started = last.status == dg.DagsterRunStatus.STARTED
        if not has_started or idle_s < _SECONDS_TO_TAKE_THE_LOCK or is_being_written(home):
            return dg.SkipReason("The last run that this sensor started is still going.")
        context.instance.report_run_failed(last, "This run was killed.")
    failures = len(list(takewhile(lambda record: not record.dagster_run.is_success, records)))
    if not (waiting or failures):
        return dg.SkipReason("Nothing new has arrived.")
    # One failure may have been a kill or a restart, and is made good at once.
    is_repeat = waiting in (None, context.cursor) and failures != 1
    if is_repeat and idle_s < _RETRY_AFTER_S * 2 ** max(failures - 2, 0):
        return dg.SkipReason("The last run did not get through what has arrived. Another follows.")
    context.update_cursor(waiting or context.cursor)
    return dg.RunRequest(run_config=run_config)
