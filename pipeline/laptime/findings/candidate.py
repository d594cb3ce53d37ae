"""The results of one run, from its files."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

import polars as pl

from laptime.core.labels import Labels
from laptime.core.schemas import (
    KERNEL_TIMINGS,
    MEASUREMENTS,
    SWEEP_MEASUREMENTS,
    SWEEP_RESULTS,
    TEST_CASES,
    TEST_DURATIONS,
    TEST_TIMES,
)
from laptime.findings.failures import failed_benchmarks, failed_operators
from laptime.findings.file_times import file_results
from laptime.findings.one_run import Part, check_one_run
from laptime.findings.results import NoResult, Result, Results, Run, mark_outdated, results_of
from laptime.findings.series import COLUMNS, Kind, Series
from laptime.formats.kernels.launches import PROFILERS
from laptime.formats.reading import Reading


@dataclass(frozen=True)
class _File:
    name: str
    reading: Reading
    run: Run
    """Its last, if it has several."""
    results: dict[Series, Result]
    """Without those of a test report, which make sense only with its run's other reports."""
    without_result: list[NoResult]
    has_earlier_runs: bool

    @property
    def cases(self) -> pl.DataFrame | None:
        return self.reading.frames.get(TEST_CASES)


def from_readings(readings: Iterable[tuple[str, Reading]], labels: Labels) -> Results:
    """Each reading comes with its file's name. Files of two runs are refused."""
    files = [_file(name, reading) for name, reading in readings]
    check_one_run([_part(file) for file in files])
    files.sort(key=lambda file: file.run.at)

    results: dict[Series, Result] = {}
    for file in files:
        for series, result in file.results.items():
            results[series] = _result_that_counts(results.get(series), result)
    if reports := [file for file in files if file.cases is not None]:
        has_run_ids = all(file.run.id for file in reports)
        frames = [file.reading.frames[TEST_CASES] for file in reports]
        results |= file_results(frames, reports[-1].run, has_run_ids)

    return Results(
        results,
        [
            # Without a run id, a later file is no retry, and does not make up for a failure.
            failure if failure.run.id else replace(failure, run=files[-1].run)
            for file in files
            for failure in file.without_result
        ],
        labels.commit or next((file.run.commit for file in files if file.run.commit), None),
        labels.branch or next(filter(None, map(_branch, files)), None),
        [
            f"{file.name} holds several runs, and its last one, {file.run.label}, is taken."
            for file in files
            if file.has_earlier_runs
        ],
    )


def _result_that_counts(earlier: Result | None, later: Result) -> Result:
    """A retry replaces. Without a run id these are two processes, and the worse one counts."""
    if earlier is None or later.run.id:
        return later
    sign = 1 if later.better == "lower" else -1
    return max(later, earlier, key=lambda result: (bool(result.fault), sign * (result.value or 0)))


def _file(name: str, reading: Reading) -> _File:
    labels = reading.labels
    run = Run(labels.run_id, labels.commit, reading.measured_at)
    results: dict[Series, Result] = {}
    has_earlier_runs = False
    for kind, rows in _benchmark_rows(reading):
        newest = rows.sort("run_at", maintain_order=True).unique(
            COLUMNS[kind], keep="last", maintain_order=True
        )
        has_earlier_runs |= newest.height < rows.height
        results |= results_of(kind, newest.iter_rows(named=True))
    if has_earlier_runs:
        results = mark_outdated(results)

    operators = reading.frames[SWEEP_RESULTS].to_dicts() if SWEEP_RESULTS in reading.rows else []
    runs = [*map(Run.from_row, operators), *(r.run for r in results.values() if not r.is_outdated)]
    run = max(reversed(runs), key=lambda run: run.at, default=run)
    devices = {series.device for series in results} or filter(None, [labels.device])
    last_sweep = (row for row in operators if Run.from_row(row).at == run.at)
    without_result = [
        *failed_benchmarks(reading, results, run),
        *failed_operators(last_sweep, labels.suite, devices),
    ]
    results |= {series: Result(seconds, run) for series, seconds in _listed_times(reading)}
    return _File(name, reading, run, results, without_result, has_earlier_runs)


def _benchmark_rows(reading: Reading) -> Iterator[tuple[Kind, pl.DataFrame]]:
    frames = reading.frames
    if SWEEP_MEASUREMENTS in frames:
        # Unlike the timings, these have the cases that failed.
        cases = frames[SWEEP_MEASUREMENTS]
        yield "kernel", cases.with_columns(value="time_us", is_wrong=~pl.col("is_accurate"))
    elif KERNEL_TIMINGS in frames:
        yield "kernel", frames[KERNEL_TIMINGS].with_columns(value="mean_us")
    if MEASUREMENTS in frames:
        yield "metric", frames[MEASUREMENTS]


def _listed_times(reading: Reading) -> Iterator[tuple[Series, float]]:
    """The seconds of each test file in a snapshot."""
    for table in (TEST_TIMES, TEST_DURATIONS):
        if table in reading.rows:
            rows = reading.frames[table].rename({"test_module": "test_file"}, strict=False)
            for row in rows.group_by(COLUMNS["test"]).agg(pl.sum("duration_s")).to_dicts():
                yield Series.from_row("test", row), row["duration_s"]


def _part(file: _File) -> Part:
    values: dict[Hashable, float | None]
    if (cases := file.cases) is not None:
        tests = cases.select(*COLUMNS["test"], "test_class", "test_name").iter_rows()
        values = dict(zip(tests, cases["duration_s"], strict=True))
        jobs = cases.select(COLUMNS["test"]).unique(["job", "config"]).to_dicts()
        scopes = frozenset(Series.from_row("test", row).scope for row in jobs)
        is_retry = bool((cases["attempt"] > 1).any())
        return Part(file.name, file.run, scopes, values, may_repeat=True, is_retry=is_retry)
    values = {series: result.value for series, result in file.results.items()}
    scopes = frozenset(series.scope for series in file.results)
    is_profile = any(series.method in PROFILERS for series in file.results)
    return Part(file.name, file.run, scopes, values, may_repeat=is_profile)


def _branch(file: _File) -> str | None:
    rows = [rows for _, rows in _benchmark_rows(file.reading) if rows.height]
    return file.reading.labels.branch or (rows[0].sort("run_at")["branch"][-1] if rows else None)
