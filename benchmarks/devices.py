"""What one device's kernel run costs to add, beside few other devices and beside many."""

import random
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks.harness import Figure, Usage, in_turns, laptime, ratio, release
from laptime.core.clock import midnight
from laptime.core.home import Home

FEW, MANY = 2, 20
KERNELS, SHAPES, RUNS = 400, 5, 60
REPEATS = 3
RELEASE = "4c54b2c"

_FIRST_RUN_AT = midnight(date(2026, 1, 1))
_NOISE, _SHARE_SLOWED, _SLOWDOWN, _SHIFT = 0.01, 0.02, 1.3, 1.15

Command = Callable[..., Usage]


def write_run(folder: Path, device: int, run: int) -> Path:
    """A night's run of a commit that all devices measure. A kernel's first shape has its memory.

    A few kernels get slower at some time, and every other device shifts as a whole.
    """
    history, noise = random.Random(device), random.Random(f"{device} {run}")
    shift = _SHIFT if run >= history.randrange(RUNS) and device % 2 else 1
    run_at = _FIRST_RUN_AT + timedelta(days=run, minutes=device)
    lines = ["kernel,shape,device,run_id,run_at,commit,mean_us,peak_memory_bytes"]
    for kernel in range(KERNELS):
        level = history.lognormvariate(3, 1) * shift
        if history.randrange(int(RUNS / _SHARE_SLOWED)) <= run:
            level *= _SLOWDOWN
        lines += (
            f"op{kernel},{64 << shape},gpu{device},nightly-{run},{run_at},c{run:06x},"
            f"{level * 2**shape * noise.gauss(1, _NOISE):.4f},{'' if shape else 4096 + kernel}"
            for shape in range(SHAPES)
        )
    path = folder / f"gpu{device}-{run}.csv"
    path.write_text("\n".join(lines))
    return path


def add(command: Command, home: Home, *files: Path) -> float:
    """The CPU seconds to ingest these files and run."""
    return command(home, "ingest", *files).cpu_s + command(home, "run").cpu_s


def backfill(command: Command, folder: Path, devices: int) -> Home:
    folder.mkdir()
    home = Home(folder / "home")
    add(command, home, *(write_run(folder, d, run) for d in range(devices) for run in range(RUNS)))
    return home


def add_run(command: Command, home: Home, turn: int) -> float:
    return add(command, home, write_run(home.root.parent, 0, RUNS + turn))


def run(scratch: Path) -> Iterator[Figure]:
    name = f"Adding one device's kernel run, CPU at {MANY} devices over at {FEW}"
    for label, command, bound in (("", laptime, 1.3), (RELEASE, release(scratch, RELEASE), None)):
        homes = [backfill(command, scratch / f"{label}-{count}", count) for count in (MANY, FEW)]
        many_s, few_s = in_turns(REPEATS, *(partial(add_run, command, home) for home in homes))
        yield ratio(f"{name}, in {label}" if label else name, many_s, few_s, bound)
