"""The bundled samples, which are real data, and loading them as three projects."""

from datetime import date
from pathlib import Path

from laptime.archive.loads import Archive
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.settings import read_settings
from laptime.demo.made_up.history import PROJECT as MADE_UP_PROJECT
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival, Receipt
from laptime.intake.sources.local import take_paths

SAMPLES = Path(__file__).parent / "samples"

ORIGIN = "demo"
# The two lists are undated. Giving them the day of the times keeps the demo the same every day.
_PYTORCH = Labels("pytorch", date(2026, 7, 23))
_LABELS = {
    "test-times.json.gz": _PYTORCH,
    "slow-tests.json.gz": _PYTORCH,
    "disabled-tests.json.gz": _PYTORCH,
    "profiling_base.csv.gz": Labels("akg"),
    "inventory_main.csv": Labels("flaggems", date(2026, 8, 12)),
}
PLANS = """
# Added by `laptime demo`.
[[plans]]
name = "cuda"
project = "pytorch"
job = "linux-jammy-cuda13.0-py3.10-gcc11"
config = "default"
shards = 8
lanes = 3
serial = ["distributed/*"]

[[plans]]
name = "cpu-in-30-minutes"
project = "pytorch"
job = "linux-jammy-py3.10-gcc11"
config = "default"
target_minutes = 30
lanes = 3
"""


def check_projects_are_free(home: Home) -> None:
    projects = {MADE_UP_PROJECT, *(labels.project for labels in _LABELS.values())}
    for load in Archive(home).loads():
        if load.labels.project in projects and load.origin != ORIGIN:
            raise LaptimeError(
                f"The project {load.labels.project} holds your own data ({load.name}), and the "
                "demo would mix its samples in. Give it a home of its own: "
                "laptime demo --home demo-data"
            )


def ingest_samples(home: Home) -> Receipt:
    intake = Intake(home)
    if not any(plan.project == _PYTORCH.project for plan in read_settings(home).plans):
        with home.settings_file.open("a", encoding="utf-8") as settings:
            settings.write(PLANS)
    for name, labels in _LABELS.items():
        take_paths(intake, [SAMPLES / name], Arrival("", b"", labels, ORIGIN))
    return intake.receipt
