"""One run id can name one run, its correction, or a run on each of many days."""

import pytest

from laptime.explorer.page import write_report
from tests.formats.examples import DOCUMENTS
from tests.support import build, day, explorer_text, ingest, junit, rows

NIGHTLY = {"run_id": "nightly"}


@pytest.fixture(scope="module")
def nights(new_home):
    home = new_home()

    def night(number):
        labels = {**NIGHTLY, "date": day(number)}
        outcome = "<failure/>" if number == 0 else ""
        ingest(home, junit(("tests.test_a", "t", number + 1, outcome)), **labels)
        ingest(home, f"kernel,mean_us\nk,{100 if number < 3 else 200}", **labels)
        ingest(home, DOCUMENTS["flaggems-stdout"], project="sweeps", **labels)
        stamp = f"{day(number)}T{23 if number % 2 else 13}:00"
        ingest(home, junit(("tests.test_a", "t", 1), timestamp=stamp), project="stamped", **NIGHTLY)

    for number in (0, 2, 4, 5):
        night(number)
    ingest(home, "kernel,run_id,mean_us\nk,r1,1\nk,r2,2", "2026-01-01.csv", project="growing")
    ingest(home, "kernel,run_id,mean_us,min_us,max_us\nk,r9,7,1,9", project="copies")
    build(home)

    for number in (3, 1):
        night(number)
    ingest(home, "kernel,mean_us\nk,101", date=day(1), **NIGHTLY)
    ingest(
        home, "kernel,run_id,mean_us\nk,r1,1\nk,r2,2\nk,r3,3", "2026-01-02.csv", project="growing"
    )
    copies = "k,r9,5,1,9\nk,r10,5,1,9\nround,r9,5,,\nround,r10,5,,"
    ingest(home, f"kernel,run_id,mean_us,min_us,max_us\n{copies}", project="copies")
    days = "\n".join(f"k,{day(number)},{number + 1}" for number in range(3))
    ingest(home, f"kernel,run_at,mean_us\n{days}", project="one file", **NIGHTLY)
    build(home)
    return home


def found(home, project, select):
    return rows(home, f"select {select} where project = ? order by all", project)


def test_each_days_tests_are_kept_once(nights):
    expected = [(day(number), number + 1) for number in range(6)]
    assert found(nights, "default", "run_on, duration_s from test_case_results") == expected
    assert found(nights, "default", "snapshot_date, duration_s from test_file_timings") == expected
    assert found(nights, "stamped", "run_on from test_case_results") == [
        (day(n),) for n in range(6)
    ]


def test_a_failure_and_a_pass_on_different_nights_are_no_flake(nights):
    assert rows(nights, "from flaky_tests") == []


def test_each_days_kernels_are_kept_once_and_a_correction_replaces_its_own_day(nights):
    assert found(nights, "default", "run_at::date, run_id, mean_us from kernel_timings") == [
        (day(number), "nightly", mean_us)
        for number, mean_us in enumerate([100, 101, 100, 200, 200, 200])
    ]
    assert found(nights, "one file", "mean_us from kernel_timings") == [(1,), (2,), (3,)]


def test_a_finding_tells_the_nights_apart(nights):
    assert found(nights, "default", "previous_run_id, run_id, confidence from findings") == [
        (f"nightly@{day(2)}", f"nightly@{day(3)}", "confirmed")
    ]


def test_each_days_sweep_is_kept_once(nights):
    for mart, per_day in (("sweep_results", 1), ("sweep_measurements", 2)):
        days = found(nights, "sweeps", f"swept_at::date from {mart}")
        assert days == [(day(number),) for number in range(6) for _ in range(per_day)]


def test_undated_runs_that_are_sent_again_are_not_doubled(nights):
    assert found(nights, "growing", "run_id from kernel_timings") == [("r1",), ("r2",), ("r3",)]


def test_the_last_arrival_wins_and_copies_are_marked(nights):
    assert found(
        nights, "copies", "kernel, run_id, mean_us, is_carried_over from kernel_timings"
    ) == [
        ("k", "r10", 5, True),
        ("k", "r9", 5, False),
        ("round", "r10", 5, False),
        ("round", "r9", 5, False),
    ]


def test_the_report_lists_each_days_sweep(nights):
    write_report(nights)
    page = explorer_text(nights)
    assert all(f"{day(number)}\\u001fnightly" in page for number in range(6))
