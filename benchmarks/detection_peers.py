"""Runs asv's and Otava's detectors on the series given as JSON on standard input."""

import json
import sys
import time
from itertools import pairwise

from asv.step_detect import detect_steps
from otava.analysis import compute_change_points

MIN_CHANGE = 0.03
"""Dropping smaller changes helps both peers."""


def asv(values: list[float]) -> list[tuple[int, float]]:
    steps = detect_steps(values)
    return [(after[0], after[2] / before[2]) for before, after in pairwise(steps)]


def otava(values: list[float]) -> list[tuple[int, float]]:
    points, _ = compute_change_points(values)
    return [(int(point.index), point.stats.mean_2 / point.stats.mean_1) for point in points]


series = json.load(sys.stdin)
results = {}
for name, detect in (("asv", asv), ("Otava", otava)):
    start = time.perf_counter()
    found = [
        (kernel, run, bool(ratio > 1))
        for kernel, values in series.items()
        for run, ratio in detect(values)
        if abs(ratio - 1) >= MIN_CHANGE
    ]
    results[name] = {"seconds": time.perf_counter() - start, "found": found}
json.dump(results, sys.stdout)
