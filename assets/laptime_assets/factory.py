"""Assembles the definitions for one home folder."""

from collections.abc import Mapping

import dagster as dg

from laptime.core.home import Home
from laptime.core.settings import read_settings
from laptime.warehouse.build import dbt
from laptime_assets import alerts, bisection, jobs, publish
from laptime_assets.dbt_cli import dbt_resource
from laptime_assets.intake import intake_assets
from laptime_assets.models import model_assets
from laptime_assets.raw import raw_assets
from laptime_assets.resources import writer_resource
from laptime_assets.sweep import sweep_asset


def make_definitions(home: Home, held: Mapping[str, object] | None = None) -> dg.Definitions:
    """`held` has the resources that a command has already opened, by name."""
    settings = read_settings(home)
    models = model_assets(dbt.manifest(home))
    marts = sorted(key for key in models.keys if key.path[0] == "marts")
    return dg.Definitions(
        assets=[
            intake_assets(settings),
            raw_assets(jobs.arrival_days(home.created_on())),
            sweep_asset(home),
            bisection.bisection_asset(home),
            models,
            publish.shard_plans,
            publish.run_verdicts,
            publish.warehouse_asset([*marts, publish.shard_plans.key, publish.run_verdicts.key]),
            publish.exports,
            publish.report,
            publish.bucket,
            alerts.notifications,
        ],
        jobs=[jobs.daily, jobs.republish, jobs.sweep, bisection.job],
        schedules=[jobs.daily_schedule(home, settings), *jobs.sweep_schedules(settings)],
        sensors=[
            jobs.inbox_sensor(home, settings),
            bisection.finding_sensor(home),
            *jobs.publishing_sensors(home),
        ],
        resources={
            "writer": writer_resource(home),
            "dbt_cli": dbt_resource(home),
            "pulled": dg.ResourceDefinition.none_resource(),
            "home": dg.ResourceDefinition.hardcoded_resource(home),
            "pipes": dg.PipesSubprocessClient(),
            **{
                name: dg.ResourceDefinition.hardcoded_resource(value)
                for name, value in (held or {}).items()
            },
        },
        # One process holds the lock from first step to last, and starts up only once.
        executor=dg.in_process_executor,
    )
