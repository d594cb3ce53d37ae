"""The programs that run a suite, and the formats that stand in for those that need a GPU."""

from benchmarks.sabotage.runners.base import Runner
from benchmarks.sabotage.runners.go import Go
from benchmarks.sabotage.runners.javascript import Jest, Playwright, Vitest
from benchmarks.sabotage.runners.kernels import GoogleBenchmark, Sweep
from benchmarks.sabotage.runners.python import Pytest

# The slowest come first, so that the cores finish together.
RUNNERS: tuple[type[Runner], ...] = (Playwright, Vitest, Jest, Go, Pytest, GoogleBenchmark, Sweep)
