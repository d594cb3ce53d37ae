"""The explorer cannot call `laptime diff`, so one table of cases holds both to the same mean."""

import json

import pytest

from laptime.explorer.links import link
from tests.support import build, day, ingest, laptime
from tests.sweep.made_up import sweep

HOT, WRONG = {"throttling": "hot"}, {"is_accurate": False}
# A kernel's case in A and in B. Only the first two count, and their mean is 4.
CASES = {
    "twice": ({"time_us": 10}, {"time_us": 20}),
    "eight_times": ({"time_us": 10}, {"time_us": 80}),
    "throttled_and_slower": ({"time_us": 10}, {"time_us": 900, **HOT}),
    "throttled_and_level": ({"time_us": 10}, {"time_us": 10, **HOT}),
    "throttled_in_a": ({"time_us": 900, **HOT}, {"time_us": 10}),
    "wrong_in_a": ({"time_us": 10, **WRONG}, {"time_us": 10}),
    "wrong_in_b": ({"time_us": 10}, {"time_us": 10, **WRONG}),
    "zero_in_a": ({"time_us": 0}, {"time_us": 10}),
    "zero_in_b": ({"time_us": 10}, {"time_us": 0}),
    "only_in_a": ({"time_us": 10}, None),
    "only_in_b": (None, {"time_us": 10}),
}


def sweep_on(sweep_id, night, device, cases):
    operators = {name: [{"device": device, **case}] for name, case in cases.items() if case}
    return sweep(night, operators, sweep_id=sweep_id)


@pytest.fixture(scope="module")
def swept(new_home):
    home = new_home()
    # So that what is usual on the second device is not what is newest.
    for number in range(4):
        ingest(home, sweep_on(f"old{number}", number, "two", {"twice": {"time_us": 500 + number}}))
    for side, (name, device) in enumerate([("a", "one"), ("b", "two")]):
        ingest(home, sweep_on(name, 4, device, {k: sides[side] for k, sides in CASES.items()}))
    build(home)
    laptime(home, "report")
    return home


@pytest.mark.parametrize(
    ("a", "b"), [("device:one", "device:two"), (f"sweep:{day(4)}/a", f"sweep:{day(4)}/b")]
)
def test_the_explorer_and_diff_give_one_geometric_mean(swept, visit, a, b):
    visitor = visit(swept.report / "index.html", link("compare", "default"))
    visitor.choose("A", a).choose("B", b)
    command = visitor.page.inner_text(".command").split()[1:]
    found = json.loads(laptime(swept, *command, "--format", "json").stdout)
    assert found["geometric_means"] == [
        {"of": "kernel time", "ratio": pytest.approx(4), "count": 2}
    ]
    assert "B's time is +300% against A's, as a geometric mean over 2 cases" in visitor.text


def test_a_mean_of_several_implementations_says_so(new_home, visit):
    home = new_home()
    cases = [
        {"implementation": name, "time_us": time_us, "baseline_us": 40}
        for name, time_us in (("triton", 5), ("unfused", 80))
    ]
    ingest(home, sweep(0, {"fused": cases, "plain": [{"time_us": 20, "baseline_us": 40}]}))
    build(home)
    laptime(home, "report")
    visitor = visit(home.report_page, link("sweeps", "default")).follow("s0")
    assert "geometric mean of 3 cases, over all implementations" in visitor.text
    assert [cell[:-1] for cell in visitor.column("Speed-up", -2)] == ["2", "2"]
    assert visitor.text.count("mean of triton, unfused") == 1
