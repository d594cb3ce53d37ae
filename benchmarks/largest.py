"""200 million cases in 72 jobs: building them, and adding to them. It takes hours on two cores."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import reports, width
from benchmarks.harness import Figure, laptime
from laptime.core.home import Home

JOBS, RUNS = 72, 28


def run(scratch: Path) -> Iterator[Figure]:
    home, tests = Home(scratch / "home"), reports.suite(width.TESTS)
    for name, jobs, runs in (
        (f"build {JOBS * RUNS * width.TESTS // 10**6} million cases", range(JOBS), range(RUNS)),
        ("add a job's run on a new day", range(1), range(RUNS, RUNS + 1)),
        ("add another job's on that day", range(1, 2), range(RUNS, RUNS + 1)),
    ):
        usage = width.in_all(width.add_runs(laptime, home, tests, jobs, runs))
        detail = f"{usage.seconds:.0f} s, and {usage.cpu_s:.0f} s of CPU"
        yield Figure(f"GB of memory to {name}", usage.peak_gb, 4, detail=detail)
    yield width.summary_size(home)
