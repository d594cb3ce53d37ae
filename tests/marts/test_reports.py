"""The files in `tests/cases/reports`, and real histories, from their bytes to the marts."""

import json

from pytest import approx

from laptime.archive.loads import Archive
from laptime.explorer.page import write_report
from laptime.orchestration.home_state import read_status
from tests.marts.stories import FAILED, Stories, file
from tests.support import CASES, build, corpus, explorer_text, ingest, laptime, rows

story = Stories()


def weights(project, name, **labels):
    project.ingest(CASES / "reports" / name, name, **labels)
    yield
    return dict(project.select("test_file, weight_s", "shard_weights", "basis = 'job_config'"))


def said(project):
    return " ".join(project.select("message", "loads", "message is not null"))


def kernels(project, name):
    project.ingest(CASES / "reports" / name, name)
    yield
    assert project.select("test_file", "test_file_timings") == []
    return project.select("kernel, mean_us, calls", "kernel_timings")


@story
def empty_shard(project):
    assert (yield from weights(project, "empty-shard.xml")) == {}
    assert project.select("status, row_count", "loads") == [("loaded", 0)]
    assert project.select("status, test_count", "runs") == [("partial", 0)]


@story
def an_empty_report_takes_nothing_away(project):
    project.run(file("a", 100), file("b", 50), [], times=2)
    yield
    assert project.statuses == "cc"
    project.run(file("a", 100), [], [])
    project.run([], times=7)
    yield
    assert project.statuses == "cc" + "p" * 8
    assert project.weights == {"a": 100, "b": 50}
    assert project.plan(2)


@story
def an_empty_report_is_no_recovery(project):
    project.run(file("a", 1, 1))
    project.run(file("a", (1, FAILED), 1))
    project.run([], times=7)
    yield
    assert project.failing == [("test_0", "c1", "c2", 1)]


@story
def escape_character(project):
    assert (yield from weights(project, "escape-character.xml")) == {"cart": 13.5}
    assert said(project).startswith("line 5: XML allows no control characters")
    assert project.select("message", "failing_tests") == ["wrong total"]


@story
def nameless_case(project):
    assert (yield from weights(project, "nameless-case.xml")) == {"cart": 13.5}
    assert said(project).startswith("line 5: a case of 'cart' has no name")


@story
def node_same_name(project):
    yield from weights(project, "node-same-name.xml")
    assert project.select("outcome, retries", "test_case_results") == [("failed", 0), ("passed", 0)]
    assert (len(project.failing), project.flaky) == (1, [])


@story
def pytest_xfail_subtests_teardown(project):
    found = yield from weights(project, "pytest-xfail-subtests-teardown.xml")
    assert found == {"test/test_ops.py": 670}
    assert project.select("weight_s", "test_weights") == [70, 100, 200, 300]
    assert project.select("retries", "test_case_results") == [0] * 4


@story
def a_test_that_is_now_skipped_weighs_what_skipping_it_takes(project):
    project.run(file("a", 300, 10), times=2)
    project.run(file("a", (2, "<skipped/>"), 10))
    yield
    assert project.weights == {"a": 12}


@story
def pytest_xunit1_inherited(project):
    found = yield from weights(project, "pytest-xunit1-inherited.xml")
    assert found == {"tests/test_sqlite.py": 501}


@story
def pytest_loadgroup(project):
    yield from weights(project, "pytest-loadgroup.xml")
    assert list(json.loads(project.exports["slow-tests.json"])) == [
        "tests/test_db.py::test_grouped"
    ]


@story
def suite_setup(project):
    found = yield from weights(project, "suite-setup.xml")
    assert found == {"shop.DatabaseTest": 120.5, "shop.CartTest": 60, "shop.PriceTest": 60}
    assert project.select("test_name", "slow_tests") == []


@story
def go_subtests(project):
    assert (yield from weights(project, "go-subtests.xml")) == {"example.test/shop/cart": 30}


@story
def cypress_login(project):
    assert (yield from weights(project, "cypress-login.xml")) == {"cypress/e2e/login.cy.ts": 45}


@story
def jest_default(project):
    assert (yield from weights(project, "jest-default.xml")) == {"cart": 2}
    assert "addFileAttribute" in said(project)


@story
def ctest_missing(project):
    assert (yield from weights(project, "ctest-missing.xml")).keys() == {
        "ok",
        "test_bad",
        "missing",
    }
    assert project.select("outcome", "test_case_results", "test_name = 'missing'") == ["error"]


@story
def milliseconds(project):
    assert (yield from weights(project, "milliseconds.xml", unit="ms")) == {"shop.CartTest": 1.75}


@story
def bencher_metrics(project):
    found = yield from kernels(project, "bencher-metrics.json")
    assert found == [("parse_small", approx(5.2), None)]


@story
def nvbench_throttled(project):
    found = yield from kernels(project, "nvbench-throttled.json")
    assert found == [("copy", approx(20), 500), ("copy", approx(40), 500)]
    assert "(Elements=1024): it has no time" in said(project)


@story
def gbench_counter_named_threads(project):
    found = yield from kernels(project, "gbench-counter-named-threads.json")
    assert found == [("BM_a", approx(0.005), 10)]
    assert project.select("metric, value", "measurements") == [("threads", 8)]


@story
def flaggems_mark_differs(project):
    assert len((yield from kernels(project, "flaggems-mark-differs.json"))) == 1
    assert project.select("op, status", "sweep_results") == [("max_pool3d", "failed")]


@story
def rocprof_stats(project):
    assert (yield from kernels(project, "rocprof-stats.csv")) == [("scale(float*, int)", 2.5, 4)]


@story
def torchbench(project):
    assert (yield from kernels(project, "torchbench.csv")) == [("BERT_pytorch", 58_900, None)]
    assert project.select("metric, value, unit, better", "measurements") == [
        ("compilation_latency", 38.5, "s", "lower"),
        ("compression_ratio", 0.92, "x", "higher"),
        ("dynamo_peak_mem", 1.3, "GB", "lower"),
        ("eager_peak_mem", 1.2, "GB", "lower"),
        ("speedup", 2, "x", "higher"),
    ]


test_story = story.as_test()


def test_a_warning_shows_in_the_status_and_in_the_report(new_home):
    home = new_home()
    ingest(home, CASES / "reports/nameless-case.xml", "<b>.xml")
    assert "line 5: a case of 'cart' has no name" in laptime(home, "status").stdout
    build(home)
    assert [row["file"] for row in read_status(home).warned] == ["<b>.xml"]
    write_report(home)
    assert "has no name, and is kept" in explorer_text(home)


def test_a_file_that_an_earlier_release_read_gains_its_metrics_and_warnings(new_home):
    home = new_home()
    load = ingest(home, "kernel,run_id,mean_us,mem_mb,host\nk,r,1,2,a\n")
    archive = Archive(home)
    record = json.loads(archive.record_path(load.load_id).read_text())
    record |= {"row_counts": {"kernel_timings": 1}, "warnings": []}
    archive.record_path(load.load_id).write_text(json.dumps(record))
    archive.rows.remove(load.load_id)
    build(home)
    assert rows(home, "select metric, value from measurements") == [("mem_mb", 2)]
    assert "'host' is left out" in rows(home, "select message from loads")[0][0]


def test_real_histories_load_as_they_are(new_home):
    home, folder = new_home(), corpus("benchmark-history")
    for path in folder.iterdir():
        assert not ingest(home, path, path.name, project=path.name[:5]).warnings
    build(home)
    counts = "select project, count(*), count(distinct run_id), count(distinct commit) from {}"
    assert rows(home, counts.format("kernel_timings group by all order by all"))[:2] == [
        ("liger", 2656, 2, 0),
        ("metal", 10_888, 216, 216),
    ]
    assert rows(home, counts.format("measurements group by all")) == [("liger", 976, 2, 0)]
    assert rows(home, "select count(*) from kernel_series where project = 'numpy'") == [(300,)]
