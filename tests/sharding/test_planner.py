import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from laptime.core.errors import LaptimeError
from laptime.sharding.costs import Costs, ShardTimes, learn
from laptime.sharding.plan import schedule
from laptime.sharding.planner import Layout, Workload, make_plan, plan_for_deadline
from pytest_laptime.shards import Plan as PluginPlan

seconds = st.floats(0, 3000)
file_names = st.sampled_from(
    [f"{folder}/test_{i}.py" for folder in ("a", "alone") for i in range(8)]
)
test_ids = st.builds(
    "{}test_{}{}".format,
    st.sampled_from(["", "A::", "B::C::"]),
    st.integers(0, 5),
    st.sampled_from(["", "[1]", "[x::y]"]),
)
workloads = st.builds(
    Workload,
    st.dictionaries(file_names, seconds, min_size=1),
    st.dictionaries(file_names, st.dictionaries(test_ids, seconds, min_size=1)),
)
layouts = st.builds(
    Layout,
    st.integers(1, 3),
    st.sampled_from([None, 0, 100]),
    st.sampled_from([(), ("alone/*",)]),
    st.sampled_from([None, 10]),
)
shard_counts = st.integers(1, 12)


def items_of(plan):
    return [item for shard in plan.shards for item in shard.items]


@given(workloads, shard_counts, layouts)
def test_a_plan_holds_all_the_work_and_leaves_no_shard_idle(workload, count, layout):
    plan = make_plan(workload, count, layout)
    for name, total_s in workload.files.items():
        pieces = [item for item in items_of(plan) if item.name == name]
        assert sorted(item.piece for item in pieces) == list(range(1, pieces[0].pieces + 1))
        total_s += (layout.piece_cost_s or 0) * len(pieces) if pieces[1:] else 0
        assert sum(item.predicted_s for item in pieces) == pytest.approx(total_s, abs=0.1)
    assert sum(bool(shard.items) for shard in plan.shards) == min(count, len(items_of(plan)))
    for shard in plan.shards:
        ends = [slot.start_s + slot.item.predicted_s for slot in schedule(shard.items, plan.lanes)]
        assert shard.predicted_s == pytest.approx(max(ends, default=0))


@given(workloads, shard_counts, layouts)
def test_the_order_of_the_inputs_does_not_matter(workload, count, layout):
    tests = {file: dict(reversed(times.items())) for file, times in workload.tests.items()}
    backwards = Workload(dict(reversed(workload.files.items())), tests)
    assert (
        make_plan(backwards, count, layout).to_json()
        == make_plan(workload, count, layout).to_json()
    )


@given(workloads, shard_counts, layouts, st.sets(st.tuples(file_names, test_ids)), st.randoms())
def test_every_test_runs_exactly_once(workload, count, layout, unknown, random):
    plan = make_plan(workload, count, layout)
    known = {(file, test) for file, times in workload.tests.items() for test in times}
    node_ids = sorted(f"{file}::{test}" for file, test in known | unknown)
    ran = []
    for shard in range(1, count + 1):
        # Each shard is a process of its own, which collects in an order of its own.
        plugin = PluginPlan(json.loads(plan.to_json()))
        ran += [n for n in random.sample(node_ids, len(node_ids)) if plugin.place(n).shard == shard]
    assert sorted(ran) == node_ids

    for index, shard in enumerate(plan.shards, start=1):
        for item in shard.items:
            assert all(plugin.place(f"{item.name}::{test}").shard == index for test in item.tests)


def pieces(tests):
    workload = Workload({"f": sum(tests.values())}, {"f": tests})
    return sorted(item.tests for item in items_of(make_plan(workload, 2, Layout(split_over_s=60))))


def test_classes_stay_together_where_that_costs_little():
    assert pieces({"A::a": 30, "A::b": 22, "B::a": 25, "B::b": 23}) == [("A",), ("B",)]
    assert pieces({"A::a": 50, "A::b": 40, "B::a": 5, "B::b": 5}) == [("A::a",), ("A::b", "B")]


def test_a_deadline_gets_the_fewest_shards():
    workload = Workload({str(i): 40 for i in range(6)})
    assert len(plan_for_deadline(workload, 100, Layout()).shards) == 3
    assert len(plan_for_deadline(workload, 100, Layout(lanes=3)).shards) == 1


def test_an_impossible_deadline_names_the_file():
    workload = Workload({"quick": 1, "test_long": 500})
    with pytest.raises(LaptimeError, match=r"test_long alone takes 8\.33 min"):
        plan_for_deadline(workload, 60, Layout())
    assert plan_for_deadline(workload, 60, Layout(split_over_s=30)).predicted_s <= 60


@pytest.mark.parametrize(("piece_cost_s", "piece_count"), [(None, 1), (1, 8), (400, 1)])
def test_a_known_cost_decides_the_size_of_pieces(piece_cost_s, piece_count):
    plan = make_plan(Workload({"f": 400}), 8, Layout(piece_cost_s=piece_cost_s))
    assert len(items_of(plan)) == piece_count
    assert plan.predicted_s == 400 / piece_count + (piece_cost_s if piece_count > 1 else 0)


def test_a_deadline_leaves_room_for_each_shards_start():
    workload = Workload({str(i): 40 for i in range(6)}, costs=Costs(shard_s=30))
    plan = plan_for_deadline(workload, 100, Layout())
    assert (len(plan.shards), plan.predicted_s) == (6, 70)
    with pytest.raises(LaptimeError, match="each shard takes 30 s beyond its tests"):
        plan_for_deadline(workload, 20, Layout())


SIZES = [(100, 1), (50, 10), (200, 4), (30, 20)]


@pytest.mark.parametrize(
    ("wall_s", "costs"),
    [
        (lambda test_s, files: test_s + 12, Costs(12)),
        (lambda test_s, files: test_s + 5 + 2 * files, Costs(5, file_s=2, knows_pieces=True)),
        (lambda test_s, files: 1.5 * test_s + 4, Costs(4, slowness=1.5)),
        (lambda test_s, files: test_s / 4, Costs()),
    ],
    ids=["for a shard", "for each file", "with the tests' time", "side by side"],
)
def test_costs_are_learnt_from_wall_times(wall_s, costs):
    reports = [
        ShardTimes(wall_s(test_s, files), None, test_s, files, 100) for test_s, files in SIZES
    ]
    assert learn(reports) == costs
