"""Measures one operator, for each shape, dtype and mode. It runs in a child of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import torch

from . import callables, compiling, cuda, devices, measuring, operators, tracing
from .command_runner import earlier_folder
from .contender import Contender
from .errors import LacksMode, Unsupported, describe, refuses_dtype
from .gpu_timing import CaptureGuard
from .hooks import laptime_autotune
from .measuring import Row
from .operators import Found
from .protocol import FORWARD, TRACES, Assignment, Method, Operator, Outcome, SweepFolder
from .recipes.inputs import Inputs

_NO_KERNEL = ("with arguments from the", "operator for privateuse1 backends")


@dataclass(frozen=True)
class _Failure:
    """A case that raised an error."""

    shape: str
    dtype: str
    mode: str
    implementation: str
    error: str
    lacks_mode: bool


def run(
    assignment: Assignment, folder: SweepFolder, operator: Operator, dtypes: list[str], attempt: int
) -> Outcome:
    laptime_autotune.watch(str(folder.operator(operator.key)), earlier_folder(assignment, operator))
    method, device = assignment.method, start_on(assignment.device)
    marker, traces = (folder.operator(operator.key) / name for name in ("capturing", TRACES))
    if attempt == 1:
        marker.unlink(missing_ok=True)
    guard = CaptureGuard(marker)
    rows: list[Row] = []
    failures: list[_Failure] = []
    try:
        with callables.only_from(*method.checkouts):
            found = operators.find(operator, method)
        # Each requested dtype is measured. Of the operator's own, the first that works is.
        dtype_choices = [[dtype] for dtype in dtypes] or [found.own_dtypes]
        for shape, choices, mode in product(found.shapes, dtype_choices, found.modes):
            first_failed = None
            for dtype in choices:
                inputs = Inputs(shape, getattr(torch, dtype), device)
                measured, failed = _measure(found, inputs, mode, method, guard, traces)
                guard.disarm()
                if measured or any(failure.lacks_mode for failure in failed):
                    rows, failures = rows + measured, failures + failed
                    break
                first_failed = first_failed or failed
            else:
                failures += first_failed or []
    except Unsupported as error:
        return Outcome("unsupported", str(error))
    outcome = _outcome(found, rows, failures, device)
    if device.type == "cpu":
        # The user's file may have set the number of threads.
        outcome.environment["device"] = devices.cpu_with_threads()
    return outcome


def start_on(name: str) -> torch.device:
    """Before the user's file is loaded, which may change these settings."""
    device = torch.device("cpu" if name.startswith("cpu") else name)
    compiling.turn_caches_off()
    if device.type == "cuda":
        torch.cuda.set_device(device)
        cuda.turn_tf32_off()
    return device


def _measure(
    found: Found, inputs: Inputs, mode: str, method: Method, guard: CaptureGuard, traces: Path
) -> tuple[list[Row], list[_Failure]]:
    shape, dtype = "x".join(map(str, inputs.shape)), str(inputs.dtype).removeprefix("torch.")
    rows: list[Row] = []
    failures: list[_Failure] = []

    @contextmanager
    def noting_errors(implementation: str = "") -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, Unsupported) or cuda.is_poisoned(error, inputs.device):
                raise
            lacks_mode = isinstance(error, LacksMode)
            said = str(error) if lacks_mode else describe(error)
            failures.append(_Failure(shape, dtype, mode, implementation, said, lacks_mode))
            print(implementation, shape, dtype, mode, said)

    with noting_errors():
        compiling.start_afresh()
        contenders = {}
        for name in (cases := found.make_cases(inputs)):
            with noting_errors(name):
                contenders[name] = Contender(cases[name], inputs.device, mode)
            if name not in contenders:
                # It may have written over the inputs that they share before it failed.
                break
        if failures and len(cases) > 1:
            others = _without(found, failures[0].implementation)
            rows, more = _measure(others, inputs, mode, method, guard, traces)
            failures += more
        elif contenders:
            rows = measuring.measure(contenders, inputs, method, guard)
            for place, contender in enumerate(contenders.values() if method.is_profiled else ()):
                path = traces / f"{shape}-{dtype}-{mode}-{place}.json"
                tracing.trace(contender.timed, inputs.device, rows[place], path)
    return rows, failures


def _without(found: Found, implementation: str) -> Found:
    def make_cases(inputs: Inputs) -> operators.Cases:
        cases = found.make_cases(inputs)
        return {name: case for name, case in cases.items() if name != implementation}

    return replace(found, make_cases=make_cases)


def _outcome(
    found: Found, rows: list[Row], failures: list[_Failure], device: torch.device
) -> Outcome:
    if wrong := next((row for row in rows if row["is_accurate"] is False), None):
        case = _named(wrong["implementation"], wrong["dtype"], wrong["shape"], wrong["mode"])
        return Outcome("failed", f"wrong answer for {case}: {wrong['accuracy_reason']}", rows)
    if not failures:
        return Outcome("passed", None, rows) if rows else Outcome("failed", "it has no such case")
    # One of torch's operators may not take a recipe's inputs. The user's own must take theirs.
    faults = [x for x in failures if found.user and not _is_excused(x, found, rows)]
    first = (faults or failures)[0]
    if rows:
        case = _named(first.implementation, first.dtype, first.shape, first.mode)
        return Outcome(
            "failed" if faults else "passed", f"no result for {case}: {first.error}", rows
        )
    if not found.user and any(words in first.error for words in _NO_KERNEL):
        return Outcome("unsupported", f"torch has no {device.type} kernel for it")
    return Outcome("unsupported" if first.lacks_mode and not faults else "failed", first.error)


def _is_excused(failure: _Failure, found: Found, rows: list[Row]) -> bool:
    """An operator may lack a whole dtype, or a mode that it does not claim. Not just one shape."""
    works_elsewhere = any(
        (row["dtype"], row["mode"]) == (failure.dtype, failure.mode)
        and failure.implementation in ("", row["implementation"])
        for row in rows
    )
    if failure.lacks_mode:
        claimed = (found.user.modes if found.user else None) or []
        return not works_elsewhere and failure.mode not in claimed
    return not works_elsewhere and refuses_dtype(failure.error)


def _named(implementation: str | None, dtype: str, shape: str, mode: str) -> str:
    return " ".join(filter(None, (implementation, dtype, shape, "" if mode == FORWARD else mode)))
