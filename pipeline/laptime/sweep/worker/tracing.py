"""Traces a case with torch's profiler, for `laptime explain`."""

import math
from pathlib import Path

import torch
from torch.profiler import ProfilerActivity, profile

from .case import Case
from .errors import Unsupported

_SECONDS, _LEAST_CALLS, _MOST_CALLS = 0.2, 3, 100


def trace(case: Case, device: torch.device, row: dict[str, float | str], path: Path) -> None:
    """It sees what the case's `row` timed: on a GPU only its kernels, unless the host counts."""
    calls = math.ceil(_SECONDS * 1e6 / max(float(row["median_us"]), 1))
    calls = min(max(calls, _LEAST_CALLS), _MOST_CALLS)
    on_gpu = device.type == "cuda" and "host" not in str(row["method"])
    activities = [ProfilerActivity.CPU, *[ProfilerActivity.CUDA] * on_gpu]
    with profile(activities=activities, with_stack=True) as profiler:
        profiler.add_metadata_json("laptime_calls", str(calls))
        for _ in range(calls):
            case()
            case.restore()
        if device.type == "cuda":
            torch.cuda.synchronize(device)
    path.parent.mkdir(exist_ok=True)
    profiler.export_chrome_trace(str(path))
    if on_gpu and '"kernel"' not in (text := path.read_text()) and '"gpu_mem' not in text:
        raise Unsupported(
            "torch's profiler saw no kernel. Is CUPTI there, and may this user use it?"
        )
