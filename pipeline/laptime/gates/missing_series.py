"""A row for each time and metric that main measures and a run does not."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from laptime.core.text import shown
from laptime.gates.absences import Absences, remedy
from laptime.gates.ledger import Row
from laptime.gates.main.baselines import Baselines
from laptime.gates.main.summary import MainSummary
from laptime.gates.measurements import against
from laptime.gates.renames import likely_renames
from laptime.gates.run.results import RUN_SPAN, Result
from laptime.gates.run.series import Series


def expected_series(baselines: Baselines) -> list[Series]:
    """Those that main has measured of late, and had by the merge base, where that is known."""
    known_at_base = {series.scope for series, found in baselines.by_series.items() if found.commit}
    return [
        series
        for series, found in baselines.by_series.items()
        if not found.has_vanished and (found.commit or series.scope not in known_at_base)
    ]


def is_measured(result: Result) -> bool:
    return result.fault != "missing" and not result.is_outdated


def missing_rows(
    results: Mapping[Series, Result], expected: list[Series], main: MainSummary, absences: Absences
) -> Iterator[Row]:
    measured = {series: result for series, result in results.items() if is_measured(result)}
    unmeasured = {series.on_any_index: results[series] for series in results.keys() - measured}
    absent = list(_absent(results, measured, expected, main))
    new_names = _new_names(absent, measured, main.baselines)
    last_run_at = _last_runs(expected, main.baselines)
    test_files = [series.name for series in measured if series.kind == "test"]

    for series in absent:
        found, lack = main.baselines.by_series[series], _lack(unmeasured.get(series.on_any_index))
        name = f"{series.name}: {series.metric}" if series.metric else series.name
        new_name = new_names.get((series.scope, series.name))
        operator = main.operators.get(series, name)
        if allowance := absences.allowance(series.name, name, operator):
            row = Row.of_series("allowed", series, f"{lack}; {allowance}")
        elif last_run_at[series.scope, series.method] - found.last_seen_at > RUN_SPAN:
            evidence = f"main itself last measured it on {found.last_seen_at:%Y-%m-%d}"
            row = Row.of_series("deleted", series, evidence)
        elif new_name and _measures_alike(series, new_name, measured, main):
            row = Row.of_series("renamed", series, f"{shown(new_name, 200)} measures the same")
        elif series.kind == "test" and absences.checkout.has_deleted(series.name, test_files):
            row = Row.of_series("deleted", series, "the checkout has deleted it")
        else:
            guess = f" (renamed to {shown(new_name, 200)}?)" if new_name else ""
            row = Row.of_series("missing", series, f"{lack}{guess}. {remedy(name)}")
        yield replace(row, baseline=found.level, baseline_commit=found.commit, renamed_to=new_name)


def lost_legs(
    rows: Mapping[Series, Row],
    measured: Mapping[Series, Result],
    main: MainSummary,
    absences: Absences,
) -> dict[Series, Row]:
    """In place of the rows that would pass, though a leg of the matrix has no result for them."""
    lost = {}
    for series, row in rows.items():
        count, main_count = measured[series].leg_count, main.benchmark_legs.get(series, 1)
        if count < main_count and row.passes():
            lack = f"only {count:,} of the matrix's {main_count:,} legs measured it"
            verdict, evidence = absences.judge(lack, series.name, main.operators.get(series, ""))
            lost[series] = replace(row, verdict=verdict, evidence=evidence)
    return lost


def lost_devices(
    results: Collection[Series], main: MainSummary, absences: Absences
) -> Iterator[Row]:
    own = {
        (series.suite, series.on_any_index.device) for series in results if series.kind != "test"
    }
    expected = {(key[0], other) for key in own for other in main.other_devices.get(key, ())}
    for suite, device in sorted(expected - own) if absences.expects_other_devices else ():
        lack = "main's runs measure this device too, and no result is of it"
        verdict, evidence = absences.judge(lack, device)
        series = Series("kernel", device, suite, device)
        yield Row(verdict, "job", device, series._replace(device="").place, evidence, series=series)


def _absent(
    results: Mapping[Series, Result],
    measured: Mapping[Series, Result],
    expected: list[Series],
    main: MainSummary,
) -> Iterator[Series]:
    """Of the run's own suites, devices and jobs."""
    present = {series.in_any_unit for series in measured}
    benchmarks = {(series.scope, series.name) for series in results}
    # Several tools can share a suite. A sweep, though, picks a method for each case.
    methods = {(series.scope, series.method) for series in results}
    scopes = {series.scope for series in results}
    by_series = main.baselines.by_series
    for series in sorted(expected, key=lambda series: by_series[series].last_seen_at, reverse=True):
        is_in_scope = (
            (series.scope, series.method) in methods
            or (series.scope, series.name) in benchmarks
            or (series.scope in scopes and series in main.operators)
        )
        if not is_in_scope or series.in_any_unit in present:
            continue
        if series.kind == "metric" and series.benchmark in by_series:
            timed = measured.get(series.benchmark)
            if timed is None or timed.fault:
                continue
        present.add(series.in_any_unit)
        yield series


def _lack(result: Result | None) -> str:
    if result and result.is_outdated:
        return f"only an earlier run measured it, {result.run.label}"
    return (result and result.reason) or "the run has no result for it"


def _last_runs(
    expected: list[Series], baselines: Baselines
) -> dict[tuple[tuple[str, ...], str], datetime]:
    by_age = sorted(expected, key=lambda series: baselines.by_series[series].last_seen_at)
    return {(s.scope, s.method): baselines.by_series[s].last_seen_at for s in by_age}


def _new_names(
    absent: list[Series], measured: Collection[Series], baselines: Baselines
) -> dict[tuple[tuple[str, ...], str], str]:
    """A name is gone if the run has no series of it in a scope, and new if main has none."""
    present = {(series.scope, series.name) for series in measured}
    known = {(series.scope, series.name) for series in measured if baselines.known_as(series)}
    gone, new = defaultdict(list), defaultdict(list)
    for scope, name in sorted({(series.scope, series.name) for series in absent} - present):
        gone[scope].append(name)
    for scope, name in sorted(present - known):
        new[scope].append(name)
    return {
        (scope, old_name): new_name
        for scope, names in gone.items()
        for old_name, new_name in likely_renames(names, new[scope]).items()
    }


def _measures_alike(
    series: Series, new_name: str, measured: Mapping[Series, Result], main: MainSummary
) -> bool:
    """A like name alone is no evidence: `log_softmax` may have come as `softmax` was lost."""
    renamed = series._replace(name=new_name)
    result, baseline = measured.get(renamed), main.baselines.by_series[series]
    return bool(result and against(baseline, renamed, result).verdict == "unchanged")
