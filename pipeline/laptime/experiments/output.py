"""Reads what a command wrote, in any format, as a sample."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import polars as pl

from laptime.core.labels import Labels
from laptime.core.schemas import TEST_CASES
from laptime.experiments.samples import Sample
from laptime.findings.candidate import from_readings
from laptime.findings.failures import with_failures
from laptime.findings.health import first_line, test_name
from laptime.findings.series import Series
from laptime.formats.reading import Reading
from laptime.intake.preview import read_only

T = TypeVar("T")


def read_sample(path: Path, labels: Labels, checkout: Path, known: Iterable[Series]) -> Sample:
    """A failure often names only a part of its series. `known` supplies the rest."""
    readings = list(read_only(path, labels))
    results = with_failures(from_readings(readings, labels), dict.fromkeys(known))
    values, failures = _test_cases([reading for _, reading in readings])
    for series, result in results.items():
        if result.fault == "missing" or result.is_outdated or result.ran_count == 0:
            continue
        if result.fault:
            failures[series] = result.reason or result.fault
        elif result.value is not None:
            values[series] = result.value
        if result.failed_tests:
            failures[series] = f"{result.failed_tests[0][1]} failed"
    higher = {series: None for series, result in results.items() if result.better == "higher"}
    return Sample(
        _without_folder(values, checkout),
        _without_folder(failures, checkout),
        frozenset(_without_folder(higher, checkout)),
    )


def _test_cases(readings: list[Reading]) -> tuple[dict[Series, float], dict[Series, str]]:
    """Each test's seconds, and the failed ones' messages. A retry replaces the attempt before."""
    seconds: dict[Series, float] = {}
    failures: dict[Series, str] = {}
    for cases in (reading.frames[TEST_CASES] for reading in readings if TEST_CASES in reading.rows):
        ran = cases.filter(~pl.col("is_superseded"), pl.col("outcome") != "skipped")
        for case in ran.iter_rows(named=True):
            series = Series.from_row("test", case)._replace(name=test_name(case))
            if case["duration_s"] is not None:
                seconds[series] = seconds.get(series, 0) + case["duration_s"]
            if case["outcome"] != "passed":
                failures[series] = first_line(case["message"]) or "it failed"
    return seconds, failures


def _without_folder(by_series: Mapping[Series, T], checkout: Path) -> dict[Series, T]:
    """Some tools put the checkout's path in their names, and it differs for each commit."""

    def relative(text: str) -> str:
        return text.replace(f"{checkout}/", "").replace(str(checkout), ".")

    return {
        series._replace(
            name=relative(series.name), suite=relative(series.suite), shape=relative(series.shape)
        ): value
        for series, value in by_series.items()
    }
