import os
import random
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest
import torch
from worker import sampling, timing
from worker.case import Case
from worker.protocol import Method
from worker.sampling import Sample, Sampler


def sampler(samples):
    return Sampler(lambda: next(samples), "made up")


def test_a_slow_spell_falls_on_both_sides():
    machine = (Sample(1 if call < 8 else 5) for call in range(100))
    ours, theirs = sampling.in_turns([sampler(machine), sampler(machine)], Method(quick=True))
    assert sampling.speedup_interval(ours, theirs) == (1, 1)


def test_disturbed_samples_are_taken_again_and_left_out():
    busy = sampler(cycle([Sample(8e-3, "busy")] * 3 + [Sample(1e-5)]))
    result = sampling.summarise(busy, *sampling.in_turns([busy], Method(quick=True)))
    assert (result.median_us, result.dropped_samples, result.doubt) == (10, 15, None)


@pytest.mark.parametrize("pairs", [8, 30, 200])
def test_an_interval_holds_the_truth_and_no_more_than_it_must(pairs):
    noise = random.Random(pairs).lognormvariate
    intervals = [
        sampling.speedup_interval(*([Sample(noise(0, 0.3)) for _ in range(pairs)] for _ in "ab"))
        for _ in range(2000)
    ]
    assert 4 <= sum(not low <= 1 <= high for low, high in intervals) <= 30
    assert sampling.speedup_interval(*[[Sample(1)] * 7] * 2) is None


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="needs Linux's accounts")
def test_a_call_that_must_share_its_processor_is_in_doubt():
    case, processors = Case(lambda: sum(range(3_000_000)), ()), os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(processors)])
    rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        result = timing.measure(case, torch.device("cpu"), Method(quick=True, max_seconds=0.2))
    finally:
        rival.kill()
        rival.wait()
        os.sched_setaffinity(0, processors)
    assert result.doubt.startswith("the machine was busy in ")


def test_calls_are_counted_as_they_were_made_when_blocks_differ():
    samples = [Sample(1, calls=calls) for calls in (1, 50, 50)]
    assert sampling.summarise(sampler(iter(samples)), samples).calls == 101
