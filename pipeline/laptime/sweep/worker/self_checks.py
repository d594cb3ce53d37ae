"""The self-test's checks. Each runs in a child of its own, as an operator does."""

import importlib.util
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from . import aten, cuda, devices, measuring, protocol, timing
from .case import Case
from .contender import Contender
from .errors import Unsupported, describe
from .gpu_timing import HOST
from .protocol import Method, Outcome
from .recipes.inputs import Inputs
from .sampling import Timing
from .supervisor import in_child

# How far our time may be from one that was taken in another way.
_AGREEMENT = 0.05
# About a millisecond, beside which a launch is nothing.
_SPIN_CYCLES, _SPINS = 2_000_000, 100
# Long enough that the launch and the events, which the two timers treat differently, are small.
_BESIDE_DO_BENCH = {"add": [8192, 8192], "softmax": [8192, 8192], "mm": [1, 4096, 4096, 4096]}
# Enough for CUDA to start on a cold machine.
_TIMEOUT_S = 100
_METHOD = Method(max_seconds=0.5)


class Failed(Exception):
    """With what was found instead."""


def known_length(device: torch.device) -> str:
    case = Case(torch.cuda._sleep, (_SPIN_CYCLES,))

    def by_wall_clock_us() -> float:
        torch.cuda.synchronize(device)
        began = time.perf_counter()
        for _ in range(_SPINS):
            case()
        torch.cuda.synchronize(device)
        return 1e6 * (time.perf_counter() - began) / _SPINS

    by_wall_clock_us()  # An idle GPU's clock is low.
    result, known_us = _time(case, device), by_wall_clock_us()
    found = f"{result.median_us:.1f} us by {result.method}, {known_us:.1f} us by the wall clock"
    _expect(result.method == "cuda-graph", f"{found}: {result.method_reason}")
    _expect(agree(result.median_us, known_us), found)
    return f"{found}, at {result.clock_mhz or 'unknown'} MHz"


def empty_graph(device: torch.device) -> str:
    result = _time(Case(lambda x: x.expand(8, 8), (torch.ones(8, device=device),)), device)
    _expect(result.method == HOST, f"a view was timed by {result.method}")
    return str(result.method_reason)


def other_stream(device: torch.device) -> str:
    stream = torch.cuda.Stream(device)

    def escapes(x: torch.Tensor) -> torch.Tensor:
        with torch.cuda.stream(stream):
            torch.cuda._sleep(_SPIN_CYCLES)
        return x + 1

    result = _time(Case(escapes, (torch.ones(8, device=device),)), device)
    found = f"{result.median_us:.1f} us by {result.method}: {result.method_reason}"
    _expect(result.method == "cuda-synchronize", found)
    return found


def uncapturable(device: torch.device) -> str:
    # torch's warning about waits does not cover this one, so the capture really aborts.
    def waits(x: torch.Tensor) -> torch.Tensor:
        if torch.cuda.is_current_stream_capturing():
            torch.cuda.synchronize(device)
        return x + torch.rand_like(x)

    x = torch.ones(1 << 24, device=device)
    result = _time(Case(waits, (x,), is_repeatable=False), device)
    _expect(result.method == "cuda-events", f"it was timed by {result.method}")
    after = _time(Case(torch.rand_like, (x,), is_repeatable=False), device)
    _expect(after.method == "cuda-graph", f"the next capture failed too: {after.method_reason}")
    return str(result.method_reason)


def poisoned_context(device: torch.device) -> str:
    try:
        torch.empty(1 << 45, device=device)
    except RuntimeError as error:
        _expect(not cuda.is_poisoned(error, device), "running out of memory was taken for a poison")
    try:
        torch.ones(8, device=device)[torch.tensor([1 << 20], device=device)].item()
    except RuntimeError as error:
        _expect(cuda.is_poisoned(RuntimeError(), device), f"the probe missed {describe(error)}")
        return f"recognised after {describe(error)}"
    raise Failed("an index out of range raised no error")


def wrong_answer(device: torch.device) -> str:
    def last_is_wrong(x: torch.Tensor) -> torch.Tensor:
        answer = x.relu()
        answer[-1, -1:].fill_(3)
        return answer

    def row_for(function: Callable[..., Any]) -> dict[str, Any]:
        inputs = Inputs([512, 512], torch.float32, device)
        case = Case(function, (inputs.x(),), baseline=torch.relu)
        return measuring.measure({"": Contender(case, device)}, inputs, Method(quick=True))[0]

    right, wrong = row_for(lambda x: x.clamp(min=0)), row_for(last_is_wrong)
    _expect(right["is_accurate"] is True, f"a right answer failed: {right['accuracy_reason']}")
    _expect(wrong["is_accurate"] is False, "a wrong answer passed")
    return f"caught on {device}: {wrong['accuracy_reason']}"


def beside_do_bench(device: torch.device) -> str:
    if not importlib.util.find_spec("triton"):
        raise Unsupported("Triton is not installed")
    do_bench = importlib.import_module("triton.testing").do_bench
    found, all_agree = [], True
    for name, shape in _BESIDE_DO_BENCH.items():
        case = aten.resolve(name).case(Inputs(shape, torch.float16, device))
        # do_bench empties the cache before each call.
        ours = _time(case, device, Method(cold_l2=True))
        # For its usual 100 ms, a product takes a GPU to its power limit, and seems 6% slower.
        theirs_us = 1e3 * do_bench(case, warmup=1, rep=10, return_mode="median")
        all_agree &= agree(ours.median_us, theirs_us)
        throttling = f" ({ours.throttling})" if ours.throttling else ""
        found.append(f"{name} {ours.median_us:.1f} us{throttling} against {theirs_us:.1f} us")
    _expect(all_agree, f"over {_AGREEMENT:.0%} apart: {'; '.join(found)}")
    return "; ".join(found)


GPU_CHECKS = {
    "a kernel of known length": known_length,
    "an empty graph": empty_graph,
    "work on another stream": other_stream,
    "an aborted capture": uncapturable,
    "a poisoned context": poisoned_context,
    "agreement with triton.testing.do_bench": beside_do_bench,
}
# Last, so that on a GPU it also shows that a poisoned context harms no later process.
CHECKS = {**GPU_CHECKS, "a wrong answer": wrong_answer}


def run_all(answer: Path, device: str) -> None:
    """Writes each check's name, status and detail to `answer`."""
    checks = []
    for name in CHECKS:
        outcome = in_child(partial(_outcome, name, device), answer.parent, _TIMEOUT_S)
        checks.append({"name": name, "status": outcome.status, "detail": outcome.reason})
    protocol.write(answer, checks)


def _outcome(name: str, device: str) -> Outcome:
    try:
        return Outcome("passed", _run(name, device))
    except Unsupported as error:
        return Outcome("skipped", str(error))
    except Failed as error:
        return Outcome("failed", str(error))


def agree(ours_us: float, theirs_us: float) -> bool:
    return abs(ours_us - theirs_us) <= _AGREEMENT * theirs_us


def _run(name: str, device: str) -> str:
    wants_cpu = device.startswith("cpu")
    if wants_cpu or not devices.gpu_count():
        if name in GPU_CHECKS:
            why = "the device is the CPU" if wants_cpu else f"torch {torch.__version__} sees none"
            raise Unsupported(f"needs a GPU, and {why}")
        return CHECKS[name](torch.device("cpu"))
    _expect(torch.device(device).index < devices.gpu_count(), f"torch sees no GPU {device}")
    torch.cuda.set_device(device)
    return CHECKS[name](torch.device(device))


def _time(case: Case, device: torch.device, method: Method = _METHOD) -> Timing:
    case.first_call()
    return timing.measure(case, device, method)


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)
