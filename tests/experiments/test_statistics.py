"""The verdicts and the search, on simulated machines."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.machines import SimulatedMachine, simulated
from laptime.experiments import conclusions, statistics
from laptime.experiments.bench import Bench, Budget
from laptime.experiments.bisection import Bisection
from laptime.experiments.comparison import Comparison
from laptime.experiments.samples import Pair, Sample, is_named
from laptime.gates.run.series import Series

MARGIN = math.log(1.03)
K = Series("kernel", "k")


def bench(seed, cost, noise=0.02, benchmark_count=1):
    machine = SimulatedMachine(seed, simulated(noise), cost, benchmark_count)
    return Bench(machine, Budget(200, 10), coin=machine.chance)


def bisect(seed, cost, length=32):
    bisection = Bisection(bench(seed, cost), [str(n) for n in range(length + 1)], MARGIN)
    bisection.run()
    return conclusions.of_bisection(bisection, is_finished=True)


def judge(*pairs):
    comparison = Comparison("ab", "a", "b")
    for base, head in pairs:
        comparison.add(Pair(base, head))
    return comparison.judgements(MARGIN, [K])[K]


@pytest.mark.parametrize("noise", ["normal", "cauchy", "two values"])
def test_looking_after_every_pair_keeps_the_error_rate(noise):
    chance, shape = np.random.default_rng(1), (2000, 60)
    differences = {
        "normal": chance.normal(0, 0.05, shape),
        "cauchy": chance.standard_cauchy(shape) * 0.05,
        "two values": chance.choice([-0.1, 0.1], shape),
    }[noise]
    looks = [statistics.evidence_above(differences[:, :n], 0, MARGIN) for n in range(1, 61)]
    ever_wrong = (np.max(looks, axis=0) >= statistics.evidence_needed(1)).mean()
    assert ever_wrong <= statistics.ERROR_RATE / 2


def test_one_slower_benchmark_among_many_is_the_only_one_named():
    for seed in range(4):
        own = bench(seed, lambda commit, k: 1.06 if (commit, k) == (1, 7) else 1, 0.02, 50)
        verdicts = own.decide(own.comparison("ab", "0", "1"), MARGIN).verdicts
        assert {s.name: v for s, v in verdicts.items() if v != "same"} == {"k7": "worse"}


def test_more_benchmarks_need_more_pairs():
    assert [statistics.fewest_pairs(count) for count in (1, 100)] == [10, 17]


def test_the_order_within_a_pair_is_random():
    order = []
    own = bench(0, lambda commit, k: order.append(commit) or 1)
    for _ in range(40):
        own.measure_pair(own.comparison("ab", "0", "1"))
    assert 10 < sum(order[2::2]) < 30


@given(st.lists(st.tuples(*[st.floats(-1e100, 1e100)] * 2), min_size=1, max_size=15))
def test_swapping_the_sides_mirrors_the_verdict(values):
    pairs = [(Sample({K: base}), Sample({K: head})) for base, head in values]
    forth, back = judge(*pairs), judge(*(pair[::-1] for pair in pairs))
    assert back.verdict == {"worse": "better", "better": "worse"}.get(forth.verdict, forth.verdict)
    bounds = [bound for bound in (forth.low, forth.ratio, forth.high) if bound is not None]
    assert bounds == sorted(bounds)


@pytest.mark.parametrize(
    ("base", "head", "is_higher_better", "verdict", "ratio"),
    [
        (100, 101, False, "same", 1.01),
        (100, 110, True, "better", 1.1),
        (100, 90, True, "worse", 0.9),
        (0, 0, False, "same", 1),
        (0, 5, False, "worse", None),
        (-1, 1, True, "better", None),
    ],
)
def test_a_metric_without_noise(base, head, is_higher_better, verdict, ratio):
    higher = frozenset([K] if is_higher_better else [])
    found = judge(*[(Sample({K: base}, {}, higher), Sample({K: head}, {}, higher))] * 20)
    assert (found.verdict, found.ratio) == (verdict, pytest.approx(ratio))


def test_a_head_that_fails_at_times_is_not_the_same_but_one_hiccup_is_borne():
    sound, crashed = Sample({K: 1}), Sample(trouble="the command timed out")
    often = judge(*[(sound, sound)] * 30, *[(sound, crashed)] * 5)
    assert often.verdict == "unsure"
    assert often.reason == "failed in 5 of 35 runs at the head: the command timed out"
    assert judge(*[(sound, sound)] * 30, (sound, crashed)).verdict == "same"
    assert judge(*[(sound, sound)] * 30, *[(sound, crashed)] * 15).verdict == "worse"


@pytest.mark.parametrize("seed", range(6))
def test_a_step_is_found_wherever_it_is(seed):
    culprit = [1, 32, *random.Random(seed).sample(range(2, 32), 4)][seed]
    found = bisect(seed, lambda commit, k: 1.08 if commit >= culprit else 1)
    assert (found.verdict, found.culprit) == ("found", str(culprit))
    [proof] = [
        c for c in found.comparisons if (c.purpose, c.head_commit) == ("confirm", found.culprit)
    ]
    assert (proof.base_commit, proof.judgements[0].verdict) == (str(culprit - 1), "worse")


@pytest.mark.parametrize(("first", "second"), [(1.08, 1.08), (1.12, 1.06), (1.05, 1.15)])
def test_two_commits_that_share_a_change_are_both_listed(first, second):
    found = bisect(1, lambda commit, k: first ** (commit >= 5) * second ** (commit >= 23))
    assert (found.verdict, found.culprit, found.candidates) == ("ambiguous", None, ["5", "23"])


def test_a_slowdown_that_was_reverted_does_not_take_the_blame_alone():
    found = bisect(1, lambda commit, k: 1.3 ** (14 <= commit < 19) * 1.1 ** (commit >= 27))
    assert "27" in found.candidates and found.culprit in (None, "27")


def test_a_change_that_crept_in_has_no_culprit():
    found = bisect(1, lambda commit, k: 1.004**commit, length=16)
    assert (found.verdict, found.culprit) == ("ambiguous", None)
    assert "no one commit could be confirmed" in found.evidence


@pytest.mark.parametrize("factor", [1, 0.8])
def test_what_is_no_worse_is_not_reproduced(factor):
    found = bisect(1, lambda commit, k: factor if commit > 9 else 1)
    assert (found.verdict, found.candidates) == ("not-reproduced", [])


def test_a_test_goes_by_the_names_that_its_tools_give_it():
    test = Series("test", "tests/test_a.py::TestB::test_c[x-1]")
    names = [test.name, "test_c[x-1]", "test_c*", "TestB::test_c*", "tests.test_a.TestB.test_c*"]
    assert all(is_named(test, name) for name in names)
    assert not any(is_named(test, name) for name in ("test_c", "tests/test_a.py", "c[x-1]"))
