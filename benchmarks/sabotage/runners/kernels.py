"""The shop as kernels. Nothing is timed: their files are written straight from the suite."""

import json
import math
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.sabotage.runners.base import Output, Runner, lines
from benchmarks.sabotage.suite import Fault, Module, Suite, Test

NOISE = 0.01
US_PER_UNIT = {"ns": 1e-3, "us": 1, "ms": 1e3}
FATAL_STATUSES = {Fault.CRASH: 134, Fault.KILL: 137}


class KernelFormat(Runner):
    count = 66
    config_label = "device"

    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self.random = Random(self.name)

    def time_us(self, module: Module, test: Test) -> float:
        if test.fault is Fault.NAN:
            return math.nan
        slowdown = self.random.uniform(1.5, 3) if test.fault is Fault.SLOWDOWN else 1
        usual = 50 + 10 * module.price * test.quantity
        return usual * module.time_factor * slowdown * self.random.gauss(1, NOISE)


def _size(test: Test) -> int:
    return 1024 * test.quantity


def _error(test: Test, busy: frozenset[int]) -> str | None:
    if test.fault is Fault.EXCEPTION:
        return "CUDA error: an illegal memory access was encountered"
    return "CUDA error: all devices are busy" if test.port in busy else None


def _is_wrong(test: Test) -> bool:
    return test.is_red or test.fault in (Fault.ASSERTION, Fault.WRONG_ANSWER)


def _how_wrong(test: Test) -> str | None:
    return f"{_size(test)} of {64 * _size(test)} values are off" if _is_wrong(test) else None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class GoogleBenchmark(KernelFormat):
    name = "google-benchmark"

    def sources(self, suite: Suite) -> dict[str, str]:
        return {"bench.cc": lines(*(f"BENCHMARK(BM_{module.stem});" for module in suite.modules))}

    def run(self, suite: Suite, busy: frozenset[int]) -> Output:
        """It exits with 0 after an error, and writes each row as soon as it has it."""
        rows: list[dict[str, Any]] = []
        context = {"date": _now(), "executable": "./bench", "library_build_type": "release"}
        document = {"context": context, "benchmarks": rows}
        for module in suite.modules:
            for test in module.tests:
                if test.fault in FATAL_STATUSES:
                    unclosed = json.dumps(document, indent=2).rstrip("}] \n") + "}" * bool(rows)
                    return Output(FATAL_STATUSES[test.fault], {"report.json": unclosed})
                rows.append(self._row(module, test, busy))
        return Output(0, {"report.json": json.dumps(document, indent=2)})

    def _row(self, module: Module, test: Test, busy: frozenset[int]) -> dict[str, Any]:
        name = f"BM_{module.stem}/{_size(test)}"
        error = _error(test, busy)
        if _is_wrong(test) and not error:
            error = f"wrong answer: off by {self.random.random():.3f}"
        if test.fault is Fault.SKIP:
            ending = {"skipped": True, "skip_message": "no GPU"}
        else:
            ending = {"error_occurred": True, "error_message": error} if error else {}
        time = 0 if ending else self.time_us(module, test) / US_PER_UNIT[module.time_unit]
        return {
            "name": name,
            "run_name": name,
            "run_type": "iteration",
            "repetitions": 1,
            "repetition_index": 0,
            "threads": 1,
            **ending,
            "iterations": 0 if ending else 1000,
            "real_time": time,
            "cpu_time": time,
            "time_unit": module.time_unit,
        }


class Sweep(KernelFormat):
    name = "sweep"

    def sources(self, suite: Suite) -> dict[str, str]:
        return {"ops.py": lines(*(f"def {module.stem}(x): ..." for module in suite.modules))}

    def run(self, suite: Suite, busy: frozenset[int]) -> Output:
        """It outlives an operator's crash, writes its file at the end, and fails only if all do."""
        if any(test.fault is Fault.KILL for test in suite.tests):
            return Output(FATAL_STATUSES[Fault.KILL], {})
        operators = [self._operator(module, busy) for module in suite.modules]
        document = {
            "laptime_sweep": 1,
            "sweep_id": self.random.randbytes(6).hex(),
            "started_at": _now(),
            "operators": operators,
        }
        has_failed = all(operator["status"] == "failed" for operator in operators)
        return Output(int(has_failed), {"report.json": json.dumps(document, indent=1)})

    def _operator(self, module: Module, busy: frozenset[int]) -> dict[str, Any]:
        measurements: list[dict[str, Any]] = []
        operator = {"repo": "", "op": module.stem, "op_file": "ops", "measurements": measurements}
        if module.fault is Fault.IMPORT:
            return operator | {"status": "failed", "reason": "No module named 'currencies'"}
        for test in module.tests:
            if test.fault is Fault.SKIP:
                return operator | {"status": "skipped", "reason": "no GPU"}
            if error := "ended by SIGABRT" if test.fault is Fault.CRASH else _error(test, busy):
                return operator | {"status": "failed", "reason": error}
            measurements.append(
                {
                    "kernel": module.stem,
                    "dtype": "float32",
                    "shape": f"64x{_size(test)}",
                    "method": "cuda",
                    "device": "H100",
                    "calls": 200,
                    "time_us": self.time_us(module, test),
                    "is_accurate": not _is_wrong(test),
                    "accuracy_reason": _how_wrong(test),
                }
            )
        return operator | {"status": "passed", "reason": None}
