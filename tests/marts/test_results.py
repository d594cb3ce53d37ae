"""From JUnit reports and pytest-split's durations to file timings."""

import pytest

from tests.support import build, day, ingest, junit, rows

A = "tests.test_a"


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
    build(home)
    return home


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
