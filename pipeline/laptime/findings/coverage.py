"""What a filter on findings covers. "No regressions" is true only of series that were judged."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.core.text import counted, shown, some_of
from laptime.findings.listing import Filter
from laptime.findings.names import FILES_OF_NAMED_TESTS, IS_NAMED, did_you_mean, near_misses
from laptime.findings.owners import is_among, with_owners
from laptime.findings.staleness import is_stale, since, unpublished_warnings
from laptime.gates.run.results import RUN_SPAN
from laptime.warehouse.published import Database, records

# For each kind: its name, the path that CODEOWNERS goes by, and what is run together with it.
_COLUMNS = {
    "kernel": "kernel as name, suite as path, [suite, device, method] as scope",
    "test": "test_file as name, test_file as path, [job, config] as scope",
    "metric": "kernel as name, suite as path, [suite, device, method] as scope",
}
_SERIES = """
    select
        '{kind}' as kind, project, {columns}, status, last_seen_at,
        max(last_seen_at) over (partition by project, scope) as scope_seen_at
    from {kind}_series where project = coalesce($project, project)
        and (kind, project, name) not in (
            select ('test', project, former_file) from moved_tests where is_whole_file
        )
"""
# A single test, as findings name it. Only pytest's have weights, which are far quicker to search.
_WEIGHED_TESTS = "select project, test_file, test_file || '::' || test_id as name from test_weights"
_FILES_OF_WEIGHED_TESTS = f"select (project, test_file) from ({_WEIGHED_TESTS}) where {IS_NAMED}"
_UNFINISHED_RUNS = """
    select project, job, config, run_id, status from runs where is_main
    qualify row_number() over (partition by project, job, config order by run_number desc) = 1
        and status != 'complete'
"""
_UNSOUND_KERNELS = """
    select project, kernel as name from failing_benchmarks
    union
    select project, kernel from kernel_timings
    where is_main and series_id in (select series_id from kernel_timings where mean_us = 0)
    group by project, kernel, series_id having arg_max(mean_us, (run_at, run_order)) = 0
"""
_UNJUDGED = {
    "noisy": "too noisy to show any but a large change",
    "two_modes": "flapping between two levels, which can hide a change",
    "too_few_runs": "not judged, for want of a second run",
    "no_evidence": "not judged, for want of a sound result",
    "vanished": "no longer measured",
}


def check(
    database: Database, home: Home, wanted: Filter, is_gate: bool, has_findings: bool
) -> list[str]:
    """Refuses a filter that matches no series. For a gate, gives what its pass would not cover."""
    is_named = bool(wanted.name or wanted.owner)
    if not is_gate and (has_findings or not is_named):
        return []
    series = _matched_series(database, wanted)
    if not series and not has_findings and (is_named or wanted.project or wanted.kind):
        raise _no_match_error(database, wanted)
    return _gate_warnings(database, home, wanted, series) if is_gate else []


def _matched_series(database: Database, wanted: Filter) -> list[Record]:
    """Those of which the filter would list a finding. A single test counts as its file."""
    found = _select(database, wanted, IS_NAMED if wanted.name else "true")
    for files in (
        (_FILES_OF_WEIGHED_TESTS, FILES_OF_NAMED_TESTS) if wanted.name and not found else ()
    ):
        if found := _select(database, wanted, f"kind = 'test' and (project, name) in ({files})"):
            break
    if not wanted.owner:
        return found
    return [row for row in with_owners(database, found) if is_among(wanted.owner, row["owners"])]


def _no_match_error(database: Database, wanted: Filter) -> LaptimeError:
    given = {name: getattr(wanted, name) for name in ("project", "kind", "name", "owner")}
    options = " ".join(f"--{name} {shown(value)}" for name, value in given.items() if value)
    return LaptimeError(
        f"No series matches {options}, so nothing is judged. {_advice(database, wanted)}"
    )


def _gate_warnings(
    database: Database, home: Home, wanted: Filter, series: list[Record]
) -> list[str]:
    """Each way in which a pass would claim more than was measured."""
    by_project = defaultdict(list)
    for row in series:
        by_project[row["project"]].append(row)
    about_series = [
        f"Warning: {project}: {text}."
        for project, rows in sorted(by_project.items())
        for text in (*_gaps(rows), *_unsound_runs(database, project, rows))
    ]
    nothing = [] if series else ["Warning: the warehouse has no series, so nothing is judged."]
    projects = sorted(by_project) if series and (wanted.name or wanted.owner) else [wanted.project]
    about_files = (x for project in projects for x in unpublished_warnings(database, home, project))
    return [*about_files, *about_series, *nothing]


def _select(database: Database, wanted: Filter, condition: str) -> list[Record]:
    series = " union all ".join(
        _SERIES.format(kind=kind, columns=columns) for kind, columns in _COLUMNS.items()
    )
    sql = f"from ({series}) where kind = coalesce($kind, kind) and {condition} order by name"
    name = {"name": wanted.name} if "$name" in sql else {}
    return records(database, sql, {"project": wanted.project, "kind": wanted.kind, **name})


def _advice(database: Database, wanted: Filter) -> str:
    unnamed = _matched_series(database, replace(wanted, name=None))
    if wanted.name and (elsewhere := _matched_series(database, Filter(name=wanted.name))):
        places = some_of(f"a {row['kind']} series of {row['project']}" for row in elsewhere)
        return f"Without the other options, that name is {places}."
    if wanted.name and unnamed:
        names = {row["name"] for row in unnamed}
        if "::" in wanted.name:
            sql = f"select name from ({_WEIGHED_TESTS}) where project = coalesce(?, project)"
            names |= {name for (name,) in database.execute(sql, [wanted.project]).fetchall()}
        if alike := near_misses(wanted.name, names):
            return did_you_mean(alike)
        return f"Names: {some_of(sorted(names), 10)}."
    if wanted.owner:
        series = _matched_series(database, Filter(wanted.project, kind=wanted.kind))
        if names := {owner for row in with_owners(database, series) for owner in row["owners"]}:
            return f"Owners of series: {some_of(sorted(names), 10)}."
    if kinds := sorted({row["kind"] for row in _matched_series(database, Filter(wanted.project))}):
        return f"Kinds of series that there are: {', '.join(kinds)}."
    return "Only results of the main line that `laptime run` has published make a series."


def _gaps(series: list[Record]) -> Iterator[str]:
    newest = max(row["last_seen_at"] for row in series)
    if is_stale(newest):
        yield f"the data is stale, with no run of what is matched {since(newest)}"
    groups = defaultdict(list)
    for row in series:
        if row["status"] in _UNJUDGED:
            groups[_UNJUDGED[row["status"]]].append(row["name"])
        if row["status"] == "vanished":
            continue
        if is_stale(row["last_seen_at"]) and not is_stale(newest):
            groups["stale, with no run for over a week"].append(row["name"])
        elif row["scope_seen_at"] - row["last_seen_at"] > RUN_SPAN:
            groups["missing from the last run"].append(row["name"])
    for words, names in groups.items():
        verb = "is" if len(names) == 1 else "are"
        yield f"{len(names):,} of {len(series):,} series {verb} {words}: {some_of(names)}"


def _unsound_runs(database: Database, project: str, series: list[Record]) -> Iterator[str]:
    def select(sql: str) -> list[Record]:
        return records(database, f"from ({sql}) where project = ? order by all", [project])

    jobs = {tuple(row["scope"]) for row in series if row["kind"] == "test"}
    for run in select(_UNFINISHED_RUNS):
        if (run["job"], run["config"]) in jobs:
            yield (
                f"the last run of {run['job']} / {run['config']}, {run['run_id']}, was "
                f"{'partial' if run['status'] == 'partial' else 'an outage'}, and what it did not "
                "finish is not judged"
            )
    kernels = {row["name"] for row in series if row["kind"] != "test"}
    if failed := sorted({row["name"] for row in select(_UNSOUND_KERNELS)} & kernels):
        count = counted(len(failed), "kernel")
        yield f"{count} gave no sound time when last run: {some_of(failed)}"
