"""From JUnit reports and pytest-split's durations to file timings and test health."""

import pytest

from tests.support import build, day, ingest, junit, rows

A = "tests.test_a"
NEAR_THE_THRESHOLD = [
    [("dipped", 61), ("fixed", 61)],
    [("dipped", 55), ("fixed", 40)],
    [("dipped", 0, "<skipped/>"), ("fixed", 55), ("near", 59)],
]


@pytest.fixture(scope="module")
def results(new_home):
    home = new_home()
    run = {"project": "shards", "run_id": "7"}
    ingest(home, junit((A, "two", 2), (A, "three", 1, "<failure/>"), timestamp=day(1)), **run)
    ingest(home, {"a.py::one": 1, "a.py::two": 2, "b.py::one": 5}, project="split", date=day(0))
    build(home)

    ingest(home, junit((A, "one", 1), (A, "one", 1), timestamp=f"{day(0)}T23:59"), **run)
    ingest(home, junit((A, "three", 4), timestamp=day(1)), **run)
    ingest(home, junit(("a.T", "t", 1), ("a.T", "t", 2), suite="java"), project="java")
    ingest(home, {"a.py::one": 1, "a.py::two": 2, "b.py::one": 6}, project="split", date=day(1))
    ingest(home, {"b.py::one": 9}, project="split", date=day(1), job="mac")
    add_health(home)
    for number, cases in enumerate(NEAR_THE_THRESHOLD):
        cases = [(f"{A}.T", *case) for case in cases]
        ingest(home, junit(*cases), project="slow", date=day(number))
    build(home)
    return home


def add_health(home):
    def report(number, *cases, **labels):
        cases = [(f"{A}.TestOpsCUDA", *case) for case in cases]
        ingest(home, junit(*cases), project="health", date=day(number), **labels)

    fail, skip = "<failure/>", "<skipped/>"
    report(
        1, ("coin", 1, fail), ("fixed", 1, fail), ("retried", 1, fail), ("retried", 1), commit="a"
    )
    report(1, ("coin", 1), ("long", 99), ("skipped", 99, skip), commit="a", attempt=2)
    report(1, ("windows_only", 1, fail), commit="b", job="windows")
    for number in (2, 3, 4):
        passing = ("coin", "fixed", "windows_only", "add_cuda_float32", "mul_cuda")
        report(
            number,
            *((name, 1) for name in passing),
            ("skipped", 0, skip),
            ("long", 0, skip),
            commit=f"{'bcd'[number - 2]}",
        )
    platforms = {"add": [], "mul": [], "windows_only": ["windows", "win"], "skipped": ["macos"]}
    disabled = {f"{name} (__main__.TestOps)": ["1", "url", on] for name, on in platforms.items()}
    disabled["tests/test_a.py::TestOpsCUDA::fixed"] = ["2", "url", []]
    ingest(home, disabled, project="health", date=day(0))


def timings(home, project, columns):
    return rows(
        home, f"select {columns} from test_file_timings where project = ? order by all", project
    )


def test_shards_add_up_across_midnight_and_retries_count_once(results):
    found = timings(results, "shards", "snapshot_date, test_file, duration_s")
    assert found == [(day(0), "tests/test_a.py", 1 + 2 + 4)]
    assert rows(results, "select count(*) from test_case_results where project = 'shards'") == [
        (5,)
    ]


def test_a_name_that_repeats_for_its_parameters_adds_up(results):
    assert timings(results, "java", "test_file, duration_s") == [("a.T", 3)]


def test_durations_are_snapshots_of_their_own_job(results):
    assert timings(results, "split", "job, test_file, duration_s, is_carried_over") == [
        ("default", "a.py", 3, False),
        ("default", "a.py", 3, True),
        ("default", "b.py", 5, False),
        ("default", "b.py", 6, False),
        ("mac", "b.py", 9, False),
    ]


def test_flaky_means_both_outcomes_on_one_commit_or_a_pass_on_retry(results):
    sql = "select test_name, flake_rate from flaky_tests where project = 'health' order by 1"
    assert rows(results, sql) == [("coin", 0.25), ("retried", 1)]


def test_a_disabled_test_can_return_once_it_passes_where_it_is_disabled(results):
    sql = "select test_name, passes from returnable_tests order by 1"
    assert rows(results, sql) == [("add", 3), ("fixed", 3)]


def test_a_bare_device_is_part_of_a_tests_name(results):
    assert rows(results, "select test_name from unmatched_skips") == [("mul",)]


def test_slow_tests_come_from_results_that_ran(results):
    assert rows(results, "select test_key from slow_tests where project = 'health'") == [
        ("tests/test_a.py::TestOpsCUDA::long",)
    ]


def test_a_test_near_the_threshold_does_not_flap(results):
    sql = "select test_name, duration_s from slow_tests where project = 'slow'"
    assert rows(results, sql) == [("dipped", 55)]


def test_the_trend_counts_a_platform_once_under_any_name(results):
    sql = "select platform, test_count from disabled_test_trend order by 1"
    assert rows(results, sql) == [("everywhere", 3), ("mac", 1), ("total", 5), ("win", 1)]


def test_skipped_tests_have_no_weight(results):
    sql = "select test_id from test_weights where project = 'health' and job = 'default'"
    assert len(weighted := rows(results, sql)) == 5
    assert ("TestOpsCUDA::skipped",) not in weighted
