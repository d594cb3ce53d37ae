"""A verdict on each time and metric that a run has, and on each benchmark that failed."""

from collections.abc import Mapping
from dataclasses import replace

from laptime.core.messages import signature
from laptime.core.text import shown
from laptime.gates import changes, units
from laptime.gates.absences import Absences, remedy
from laptime.gates.ledger import Row
from laptime.gates.main.baselines import Baseline
from laptime.gates.main.summary import MainSummary
from laptime.gates.run.results import WRONG, Result
from laptime.gates.run.series import Series


def measured_rows(
    results: Mapping[Series, Result], main: MainSummary, absences: Absences
) -> dict[Series, Row]:
    return {
        series: _judge(series, result, main, absences)
        for series, result in results.items()
        if not _follows_its_benchmark(series, results)
    }


def against(baseline: Baseline, series: Series, result: Result) -> Row:
    direction = 0 if result.value is None else baseline.direction(result.value)
    if direction and result.value == 0 and series.kind == "test":
        result = replace(result, doubt="its time is 0, so the timer saw nothing")
    verdict, evidence = changes.qualified(
        # A pull request that turns a metric's direction round has not made it better.
        changes.change_verdict(series, replace(result, better=baseline.better), direction),
        replace(result, fault=None),
        baseline.level,
        # Each has a row of its own.
        forgiven=result.failed_tests,
    )
    row = Row.of_series(verdict, series, evidence)
    return replace(
        row, value=result.value, baseline=baseline.level, baseline_commit=baseline.commit
    )


def _follows_its_benchmark(series: Series, results: Mapping[Series, Result]) -> bool:
    """The metrics of a benchmark that failed mean nothing, and its own row says so."""
    timed = results.get(series.benchmark) if series.kind == "metric" else None
    return bool(timed and timed.fault)


def _judge(series: Series, result: Result, main: MainSummary, absences: Absences) -> Row:
    if known := main.baselines.known_as(series):
        row = against(main.baselines.by_series[known], series, result)
        if not row.evidence and known.device != series.device:
            row = replace(row, evidence=f"its baseline is of the device {known.device}")
    elif known := main.baselines.in_another_unit(series):
        row = _converted(known, series, result, main, absences)
    else:
        row = replace(Row.of_series("no baseline", series), value=result.value)
    if not result.fault:
        return row

    failed = replace(row, verdict=result.fault, message=result.reason, evidence=None)
    if not (on_main := main.failed_benchmarks.get(series.on_any_index)):
        return failed
    if on_main.fault != result.fault or signature(on_main.reason) != signature(result.reason):
        said = shown(on_main.reason, 120)
        return replace(failed, evidence=f"it fails on main too, but in another way: {said}")
    if result.reason == WRONG and row.baseline is not None:
        return replace(failed, evidence="main's is wrong too, but nothing says that they are alike")
    if result.value is None and on_main.value is not None:
        return replace(failed, evidence="on main, this case has a time all the same")
    if result.fault == "failed" and not row.passes():
        return row
    evidence = f"it failed alike on main, at {on_main.run.label}"
    return replace(failed, verdict="broken on main", evidence=evidence)


def _converted(
    known: Series, series: Series, result: Result, main: MainSummary, absences: Absences
) -> Row:
    own, wanted = (shown(each.unit) if each.unit else "no unit" for each in (series, known))
    if result.value is not None and (factor := units.factor(series.unit, known.unit)):
        converted = replace(result, value=result.value * factor)
        row = against(main.baselines.by_series[known], series._replace(unit=known.unit), converted)
        return replace(row, evidence=row.evidence or f"converted from {own}")
    lack = f"it has {own}, which cannot be converted to main's {wanted}"
    name = f"{series.name}: {series.metric}"
    if allowance := absences.allowance(series.name, name):
        return replace(Row.of_series("allowed", series, f"{lack}; {allowance}"), value=result.value)
    return replace(
        Row.of_series("other unit", series, f"{lack}. {remedy(name)}"), value=result.value
    )
