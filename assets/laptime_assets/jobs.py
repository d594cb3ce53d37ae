"""What runs, and when."""

from datetime import date

import dagster as dg

from laptime.home import Home
from laptime.orchestration import DAILY_JOB, REPUBLISH_JOB, catch_up_request
from laptime.settings import Settings

_EVERYTHING = dg.AssetSelection.all()

daily = dg.define_asset_job(
    DAILY_JOB, _EVERYTHING, description="Pull the sources, load, build and publish."
)
republish = dg.define_asset_job(
    REPUBLISH_JOB,
    _EVERYTHING - dg.AssetSelection.groups("sources"),
    description="Load, build and publish from the archive alone.",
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
