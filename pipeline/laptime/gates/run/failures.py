"""Finds the series that a failure stands for. A crashed benchmark leaves little but its name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from laptime.core.devices import without_index
from laptime.core.tabular import Record
from laptime.gates.run.results import Fault, FileFault, NoResult, Result, Results, Run
from laptime.gates.run.series import Series

_STATUSES: dict[str, tuple[Fault, str]] = {
    "failed": ("failed", "it crashed or raised an error"),
    "timeout": ("failed", "it timed out"),
    "skipped": ("missing", "it was skipped"),
    "dismissed": ("missing", "it was dismissed"),
    "unsupported": ("missing", "it is unsupported"),
}


def failed_benchmarks(faults: Iterable[Record]) -> list[NoResult]:
    """Those among rows of `faults`."""
    return [
        NoResult(
            row["kernel"],
            "failed",
            row["cause"],
            Run.from_row(row),
            row["shape"],
            frozenset(row["suites"]),
            frozenset(row["devices"]),
        )
        for row in faults
        if not row["place"]
    ]


def file_faults(faults: Iterable[Record]) -> list[FileFault]:
    """The other rows of `faults`, each with its `file_name` and whether that `is_replaced`."""
    return [
        FileFault(row["file_name"], "flaky", f"{row['cause']}, but it was retried", row["place"])
        if row.get("is_replaced")
        else FileFault(row["file_name"], row["kind"], row["cause"], row["place"])
        for row in faults
        if row["place"]
    ]


def failed_operators(
    rows: Iterable[Record], suite: str | None, devices: Iterable[str]
) -> Iterator[NoResult]:
    """The operators that did not pass, among a sweep's rows of `sweep_results`."""
    for row in rows:
        if row["status"] in _STATUSES:
            fault, words = _STATUSES[row["status"]]
            yield NoResult(
                row["op"],
                fault,
                f"{words}: {row['reason']}" if row["reason"] else words,
                Run.from_row(row),
                suites=frozenset([suite] if suite else []),
                devices=frozenset(devices),
                op_file=f"{row['repo']}/{row['op_file']}".lstrip("/"),
            )


def with_failures(results: Results, known: Mapping[Series, str | None]) -> dict[Series, Result]:
    """The results, with a fault for each series that failed.

    `known` has the series that the run should have, each with its operator if it has one.
    """
    found = dict(results.by_series)
    index = _Index({**known, **{series: result.op for series, result in found.items()}})
    own_series = {series.on_any_index: series for series in found}
    for failure in sorted(results.without_result, key=lambda failure: failure.run.order):
        matches = {
            series if series in found else own_series.get(series.on_any_index, series)
            for series in index.matches(failure)
        }
        for series in _affected(failure, matches, results.by_series):
            earlier = found.get(series)
            value = earlier.value if earlier and not earlier.is_outdated else None
            found[series] = Result(value, failure.run, fault=failure.fault, reason=failure.reason)
    return {
        series: replace(result, fault="failed", reason="its time is 0, so the timer saw nothing")
        if series.kind == "kernel" and result.value == 0 and not result.fault
        else result
        for series, result in found.items()
    }


def bearing_on_failures(results: Results) -> Results:
    """Without the results that `with_failures` has no use for, which are most."""
    index = _Index({series: result.op for series, result in results.by_series.items()})
    named = {series for failure in results.without_result for series in index.named(failure)}
    kept = {
        series: result
        for series, result in results.by_series.items()
        if series in named or result.fault or (series.kind == "kernel" and result.value == 0)
    }
    return Results(kept, results.without_result)


def _affected(
    failure: NoResult,
    matches: set[Series],
    measured: Mapping[Series, Result],
) -> set[Series]:
    """The cases without a result, since a benchmark that fails in one shape may pass in others."""
    if not matches:
        # An inventory has many operators that are always skipped, and they are no news.
        return {_named_by(failure)} if failure.fault == "failed" else set()
    results = {series: measured[series] for series in matches if series in measured}
    current = {series: result for series, result in results.items() if not result.is_outdated}
    lacking = matches - current.keys()
    runs = [result.run for result in results.values()]
    if any(run.order > failure.run.order and not run.is_same(failure.run) for run in runs):
        # Another run has mended it.
        return set()
    if any(run.attempt > failure.run.attempt for run in runs):
        # A stated retry mends only what it measured.
        return lacking
    if lacking:
        return lacking
    is_explained = any(result.fault for result in current.values())
    if is_explained or failure.fault != "failed":
        return set()
    # Each case has a time, and yet it failed: perhaps in one repetition, or in a check at its end.
    return matches


def _named_by(failure: NoResult) -> Series:
    suite, device = (min(found, default="") for found in (failure.suites, failure.devices))
    shape = failure.shape or ""
    return Series("kernel", failure.name or suite, failure.op_file or suite, device, shape=shape)


class _Index:
    """Benchmarks' series, under each name by which a failure may know them."""

    def __init__(self, operators: Mapping[Series, str | None]) -> None:
        # A benchmark that has only other metrics, as asv's `mem_` ones do, can fail too.
        self._all = [s for s in operators if s.kind == "kernel" or _is_untimed(s, operators)]
        self._by_name, self._by_op, self._by_parent = (
            defaultdict[str, list[Series]](list) for _ in range(3)
        )
        for series in self._all:
            self._by_name[series.name].append(series)
            self._by_op[operators[series] or series.name].append(series)
            parent = series.name
            while parent := parent.rpartition("/")[0]:
                self._by_parent[parent].append(series)

    def matches(self, failure: NoResult) -> list[Series]:
        devices = set(map(without_index, failure.devices))
        found = [
            series
            for series in self.named(failure)
            if (not failure.shape or series.shape == failure.shape)
            and (not failure.suites or series.suite in failure.suites)
            and (not devices or without_index(series.device) in devices)
        ]
        found = [series for series in found if series.device in failure.devices] or found
        return [series for series in found if series.suite == failure.op_file] or found

    def named(self, failure: NoResult) -> list[Series]:
        if failure.name is None:
            return self._all
        if failure.op_file is not None and failure.name in self._by_op:
            return self._by_op[failure.name]
        return self._by_name.get(failure.name) or self._by_parent.get(failure.name, [])


def _is_untimed(series: Series, others: Collection[Series]) -> bool:
    return series.kind == "metric" and series.benchmark not in others
