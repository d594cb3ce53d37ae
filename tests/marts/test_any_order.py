"""Whatever arrives or is forgotten, in whatever order, the marts are those of a clean build."""

import random
import shutil
from datetime import timedelta

import pytest

from laptime.archive.loads import Archive
from laptime.core.clock import midnight
from tests.support import build, day, junit, kernel_csv, marts, offer

NAMES = ("a", "b", "c")


def report(chance):
    outcomes = ["", "", "", "<failure/>", "<skipped/>"]
    cases = [
        (f"tests.test_{file}.T", name, chance.choice([1, 50, 70]), chance.choice(outcomes))
        for file, name in zip(chance.choices("xy", k=4), chance.choices(NAMES, k=4), strict=True)
    ]
    started_at = midnight(day(chance.randrange(3))) + timedelta(hours=chance.choice([1, 13, 23]))
    labels = {
        "run_id": chance.choice([None, "nightly", "nightly"]),
        "commit": chance.choice([None, None, "c"]),
        "branch": chance.choice([None, None, "topic"]),
    }
    return junit(*cases, timestamp=started_at, attempt=chance.choice([1, 1, 2])), labels


def kernels(chance):
    values = [chance.choice([10.1234567, 20.1234567]) for _ in range(chance.randint(1, 3))]
    if chance.random() < 0.3:
        return f"kernel,mean_us\nk,{values[0]}", {"run_id": "nightly", **dated(chance)}
    return kernel_csv({chance.choice("kl"): values}, chance.randrange(4)), {}


def times(chance):
    return {"default": {"default": {"tests/test_x.py": chance.choice([10, 99])}}}, dated(chance)


def durations(chance):
    return {f"tests/test_x.py::T::{chance.choice(NAMES)}": chance.choice([5, 80])}, dated(chance)


def skips(chance):
    entry = chance.choice([["1", "url", []], 61.0])
    return {f"{name} (m.T)": entry for name in chance.sample(NAMES, 2)}, dated(chance)


def dated(chance):
    return {"date": day(chance.randrange(4))}


@pytest.mark.parametrize("seed", range(2))
def test_building_after_each_step_ends_as_one_clean_build(new_home, seed):
    chance, home, clean = random.Random(seed), new_home(), new_home()
    archive = Archive(home)

    def add(kinds):
        for kind in kinds:
            content, labels = kind(chance)
            assert not offer(home, content, **labels).refused

    add([report, report, kernels, times, durations, skips] * 2)
    build(home)
    for kind in chance.sample([report, report, kernels, times, durations, skips], k=6):
        add([kind] * chance.randint(1, 3))
        newest = archive.loads()[-1]
        alike = [load for load in archive.loads() if load.format == newest.format]
        archive.remove(chance.choice(alike).load_id)
        build(home)

    shutil.copytree(home.archive, clean.archive, dirs_exist_ok=True)
    build(clean)
    assert marts(home, without=()) == marts(clean, without=())
