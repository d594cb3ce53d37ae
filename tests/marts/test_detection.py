"""What the detector makes of whole projects, and of the same data loaded in another way."""

import random

import pytest

from tests.marts.detector_stories import STORIES, noisy, step
from tests.support import arrival, build, corpus, day, ingest, ingest_all, kernel_csv, marts, rows

SETTINGS = """
[[thresholds]]
project = "tolerant"
name = "lax*"
min_change = 0.5
"""


def stories(home, runs=slice(0, None)):
    arrivals = []

    def add(project, series, **labels):
        part = {name: values[runs] for name, values in series.items()}
        if any(any(values) for values in part.values()):
            arrivals.append(arrival(kernel_csv(part, runs.start), project=project, **labels))

    home.settings_file.write_text(SETTINGS)
    for name in ("held", "flapping", "recovered"):
        add(name, {"k": STORIES[name].series})
    for name in ("new_machine", "odd_runs_delay_nothing"):
        add(name, STORIES[name].series)
    add("creep", {"k": noisy([100 * 1.002**run for run in range(100)])})
    add("status", {"new": [None] * 40 + [1], "gone": [1, 1], "zero": [0] * 41, "ok": [1] * 41})
    add("tolerant", {"lax_k": noisy(step(9, 9)), "strict_k": noisy(step(9, 9))})
    add("families", {name: noisy(step(9, 9)) for name in ("gemm<1>", "gemm<2>", "softmax")})
    ingest_all(home, arrivals)


@pytest.fixture(scope="module")
def judged(new_home):
    home = new_home()
    stories(home)
    for number in range(12):
        jobs = {"linux": 6, "mac": 7, "win": 99}
        times = {
            job: {
                "cpu": {
                    "test_a": (300 if number >= start else 100) + number / 10,
                    "test_b": 1 + number,
                }
            }
            for job, start in jobs.items()
        }
        ingest(home, times, project="jobs", date=day(number))
    build(home)
    return home


def found(home, project, columns):
    return rows(
        home, f"select {columns} from kernel_regressions where project = ? order by all", project
    )


def test_creep_is_caught(judged):
    [(total,)] = found(judged, "creep", "product(ratio)")
    assert total > 1.1


def test_what_cannot_be_judged_is_listed(judged):
    sql = "select kernel, status from kernel_series where project = 'status'"
    assert dict(rows(judged, sql)) == {
        "new": "too_few_runs",
        "gone": "vanished",
        "zero": "no_evidence",
        "ok": "judged",
    }


def test_a_shift_is_fitted_and_a_regression_with_it_is_given_as_measured(judged):
    sql = "select project, run_id, offset_us, scale, state from kernel_run_shifts"
    assert rows(judged, sql) == [
        ("new_machine", "r10", pytest.approx(3, abs=0.2), pytest.approx(1.1, abs=0.02), "open")
    ]
    [(before, after, ratio)] = found(judged, "new_machine", "before_us, after_us, ratio")
    assert before in STORIES["new_machine"].series["k30"][:10]
    assert after in STORIES["new_machine"].series["k30"][10:]
    assert ratio == pytest.approx(after / before, 1e-5)


def test_in_any_history_levels_were_measured_and_nothing_small_is_open(new_home):
    home, draw = new_home(), random.Random(0)
    histories = {}
    for project in map(str, range(12)):
        machine = [1.0]
        for _ in range(59):
            machine.append(machine[-1] * draw.choice([1] * 30 + [0.6, 0.97, 1.03, 1.5]))
        for number in range(draw.choice([1, 8, 25])):
            level, values = draw.uniform(1, 1000), []
            for scale in machine:
                level *= draw.choice([1] * 40 + [0.5, 0.93, 1.08, 2])
                values.append(level * scale * draw.choice([1] * 20 + [1.4]))
            histories[project, f"k{number}"] = noisy(values, 0.02, seed=draw.random())
        own = {kernel: values for (name, kernel), values in histories.items() if name == project}
        ingest(home, kernel_csv(own), project=project)
    build(home)
    sql = "select project, kernel, run_id[2:]::int, before_us, after_us from kernel_changes"
    changes = rows(home, sql)
    assert len(changes) > 200
    for project, kernel, start, before, after in changes:
        assert before in histories[project, kernel][:start]
        assert after in histories[project, kernel][start:]
    ratios = rows(home, "select ratio from findings where state = 'open' and kind like '%shift'")
    assert min(ratios) >= (1.04,)


def test_thresholds_apply_by_project_and_name(judged):
    assert found(judged, "tolerant", "kernel") == [("strict_k",)]


def test_findings_group_what_has_one_cause(judged):
    sql = "select member_count, places from findings where project = ? order by 1"
    assert rows(judged, sql, "families") == [(1, []), (2, [])]
    assert rows(judged, sql, "jobs") == [(2, ["linux / cpu", "mac / cpu"])]


def test_loading_in_parts_gives_the_same_findings_and_keeps_their_ids(judged, new_home):
    home = new_home()
    stories(home, slice(0, 21))
    build(home)
    first_id = found(home, "held", "change_id, finding_id")
    for runs in (slice(21, 22), slice(22, None)):
        stories(home, runs)
        build(home)
    assert found(home, "held", "change_id, finding_id") == first_id != []
    whole, parts = marts(judged), marts(home)
    for name in ("kernel_changes", "kernel_regressions", "kernel_series"):
        assert parts[name] == whole[name]


def test_the_real_regressions_in_pytorchs_history(new_home):
    home = new_home()
    for path in corpus("pytorch-history/test-times").iterdir():
        ingest(home, path, path.name)
    build(home)
    sql = """
        select started_on::varchar, before_s, after_s, member_count
        from test_regressions join findings using (finding_id)
        where test_file = ? and job = ? and config = ?
    """
    store = rows(
        home, sql, "distributed/test_store", "linux-jammy-cuda13.0-py3.10-gcc11", "default"
    )
    assert store == [
        ("2026-08-01", pytest.approx(42, 0.1), pytest.approx(160, 0.1), pytest.approx(11, 0.2))
    ]
    job = "dynamo-unittest / dynamo-test (3.11)"
    [ufuncs] = rows(home, sql, "test_binary_ufuncs", job, "dynamo_wrapped")
    assert ufuncs[:3] == ("2026-08-04", pytest.approx(17, 0.2), pytest.approx(1900, 0.2))
