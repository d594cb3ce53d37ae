"""PyTorch-sized days, grown from the bundled samples. The same seed gives the same days."""

import gzip
import json
import math
import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, cycle, islice
from pathlib import Path

from laptime.core.labels import Labels
from laptime.core.schemas import KERNEL_TIMINGS
from laptime.demo.real_samples import SAMPLES
from laptime.formats import reading, registry
from laptime.formats.parsing.document import Document

TEST_CELLS = 40_000
KERNELS = 2_000
FIRST_DAY = date(2024, 1, 1)

_TEST_NOISE, _KERNEL_NOISE = 0.08, 0.01
_DAYS_BETWEEN_STEPS = 400
_DAYS_BETWEEN_MACHINES = 70
# A job that has not run is copied forward.
_SHARE_OF_JOBS_RUN = 0.7
_SKIPS_REPLACED_A_DAY = 3


def _sample(name: str) -> bytes:
    return gzip.decompress((SAMPLES / name).read_bytes())


def _stepped(level: float, size: float, chance: random.Random) -> float:
    is_step = chance.random() < 1 / _DAYS_BETWEEN_STEPS
    return level * math.exp(chance.uniform(-size, size)) if is_step else level


def test_times(chance: random.Random) -> Iterator[str]:
    sample = json.loads(_sample("test-times.json.gz"))
    tables = [(job, *table) for job, configs in sample.items() for table in configs.items()]
    levels, cells = {}, 0
    for index, (job, config, files) in enumerate(cycle(tables)):
        if cells >= TEST_CELLS:
            break
        levels[job if index < len(tables) else f"{job}-debug", config] = dict(files)
        cells += len(files)
    snapshot: dict[str, dict[str, dict[str, float]]] = {}
    for day in count():
        for (job, config), files in levels.items():
            if day == 0 or chance.random() < _SHARE_OF_JOBS_RUN:
                files |= {name: _stepped(level, 0.7, chance) for name, level in files.items()}
                snapshot.setdefault(job, {})[config] = {
                    name: round(level * chance.lognormvariate(0, _TEST_NOISE), 3)
                    for name, level in files.items()
                }
        yield json.dumps(snapshot)


def skip_list(name: str, chance: random.Random) -> Iterator[str]:
    entries = json.loads(_sample(name))
    for day in count():
        for key in chance.sample(sorted(entries), _SKIPS_REPLACED_A_DAY):
            entries[key.replace(" (", f"_{day} (", 1)] = entries.pop(key)
        yield json.dumps(entries)


def kernel_runs(chance: random.Random) -> Iterator[str]:
    document = Document("kernels.csv", _sample("profiling_base.csv.gz"), Labels())
    frame = reading.read(document, registry.detect(document), FIRST_DAY).frames[KERNEL_TIMINGS]
    sample = frame.unique(["suite", "kernel"], keep="last", maintain_order=True)
    rows = islice(cycle(sample.select("suite", "kernel", "mean_us").rows()), KERNELS)
    levels = {
        f"{suite},{kernel}{'' if index < sample.height else '_v2'}": mean_us
        for index, (suite, kernel, mean_us) in enumerate(rows)
    }
    for day in count():
        machine = 1.1 ** (day // _DAYS_BETWEEN_MACHINES % 2)
        levels = {name: _stepped(level, 0.3, chance) for name, level in levels.items()}
        lines = [
            f"{name},r{day},{FIRST_DAY + timedelta(day)},1000,"
            f"{machine * level * chance.lognormvariate(0, _KERNEL_NOISE):.3f}"
            for name, level in levels.items()
        ]
        yield "\n".join(["suite,kernel,run_id,run_at,calls,mean_us", *lines])


def write_days(folder: Path, days: int) -> list[Path]:
    """A folder for each day, named by its date, that holds a folder for each project."""
    chance = random.Random(0)
    sources = {
        "pytorch/test-times.json": test_times(chance),
        "pytorch/disabled-tests.json": skip_list("disabled-tests.json.gz", chance),
        "pytorch/slow-tests.json": skip_list("slow-tests.json.gz", chance),
        "akg/kernels.csv": kernel_runs(chance),
    }
    folders = [folder / str(FIRST_DAY + timedelta(day)) for day in range(days)]
    for day in folders:
        for name, source in sources.items():
            path = day / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_stem(f"{path.stem}-{day.name}").write_text(next(source))
    return folders
