"""What the fork server imports once, so that no command need."""

import gc
import importlib

gc.disable()
for name in (
    "laptime.cli",
    "laptime.experiments.running",
    "laptime.formats.batch",
    "laptime.orchestration.runs",
    "laptime.explorer.page",
    "laptime.sweep.running",
    "laptime.warehouse.load.loader",
    "laptime_assets.factory",
    "dagster._core.storage.event_log",
    "dagster._core.storage.runs",
    "dagster._core.storage.schedules",
    "s3fs",
):
    importlib.import_module(name)
gc.freeze()
gc.enable()
