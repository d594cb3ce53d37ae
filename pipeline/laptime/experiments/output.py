"""Reads what a command wrote, in any format, as a sample."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import polars as pl

from laptime.core.labels import Labels
from laptime.core.messages import first_line
from laptime.core.schemas import TEST_CASES
from laptime.experiments.samples import Sample
from laptime.formats.reading import Reading
from laptime.gates.run.candidate import from_readings
from laptime.gates.run.failures import with_failures
from laptime.gates.run.results import Results
from laptime.gates.run.series import Series
from laptime.gates.run.tests import full_name
from laptime.intake.preview import read_only


def read_sample(
    path: Path, labels: Labels, checkout: Path, known: Iterable[Series]
) -> tuple[Sample, Results]:
    """A failure often names only a part of its series. `known` supplies the rest."""
    readings = [(name, _without_folder(found, checkout)) for name, found in read_only(path, labels)]
    run = from_readings(readings, labels)
    results = with_failures(run, dict.fromkeys(known))
    values = _test_seconds(reading for _, reading in readings)
    failures = {
        job.series(failure.name): first_line(failure.messages[0]) or "it failed"
        for job, tests in run.jobs.items()
        for failure in tests.failures.values()
        if failure.stands
    }
    for series, result in results.items():
        if result.fault == "missing" or result.is_outdated or result.ran_count == 0:
            continue
        if result.fault:
            failures[series] = result.reason or result.fault
        elif result.value is not None:
            values[series] = result.value
        if result.failed_tests:
            failures[series] = f"{result.failed_tests[0].test_name} failed"
    higher = frozenset(series for series, result in results.items() if result.better == "higher")
    return Sample(values, failures, higher), run


def _test_seconds(readings: Iterable[Reading]) -> dict[Series, float]:
    seconds: dict[Series, float] = {}
    for cases in (reading.frames[TEST_CASES] for reading in readings if TEST_CASES in reading.rows):
        ran = cases.filter(~pl.col("is_superseded"), pl.col("outcome") != "skipped")
        for case in ran.drop_nulls("duration_s").iter_rows(named=True):
            series = Series.from_row("test", case)._replace(name=full_name(case))
            seconds[series] = seconds.get(series, 0) + case["duration_s"]
    return seconds


def _without_folder(reading: Reading, checkout: Path) -> Reading:
    """Some tools put the checkout's path in their names, and it differs for each commit."""
    relative = pl.col(pl.String).str.replace_many(
        [f"{checkout}/", str(checkout)], ["", "."], leftmost=True
    )
    rows = {
        table: parts.map(lambda part: part.with_columns(relative))
        for table, parts in reading.rows.items()
    }
    return replace(reading, rows=rows)
