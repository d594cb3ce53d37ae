"""Reads the baseline of each series from the marts."""

from collections.abc import Collection

from laptime.core.tabular import Record
from laptime.gates.baselines import Bar, Baseline, Baselines
from laptime.gates.run.series import Kind, Series
from laptime.warehouse.published import Database, records

_UNIT_SUFFIX: dict[Kind, str] = {"kernel": "_us", "test": "_s", "metric": ""}
_AT_BASE = """
    select series_id, arg_max(struct_pack(level := baseline{suffix}, commit_hash), commit_order)
    from {kind}_baselines
    where project = ? and commit_hash in (select unnest(string_split(?, ' ')))
    group by all
"""


def read_baselines(
    database: Database,
    project: str,
    kinds: Collection[Kind],
    commits: Collection[str] = (),
    jobs: Collection[str] = (),
) -> Baselines:
    """At the newest of these commits, or else now. Of test files, only those of any `jobs`."""
    by_series: dict[Series, Baseline] = {}
    for kind in kinds:
        suffix = _UNIT_SUFFIX[kind]
        sql = f"from {kind}_series where project = ? and baseline{suffix} is not null"
        if kind == "test" and jobs:
            rows = records(database, f"{sql} and list_contains(?, job)", [project, list(jobs)])
        else:
            rows = records(database, sql, [project])
        at_base: dict[int, Record] = {}
        if commits and rows:
            sql = _AT_BASE.format(kind=kind, suffix=suffix)
            at_base = dict(database.execute(sql, [project, " ".join(commits)]).fetchall())
        for row in rows:
            then = at_base.get(row["series_id"], {})
            by_series[Series.from_row(kind, row)] = _baseline(row, then, suffix)
    return Baselines(by_series)


def _baseline(row: Record, then: Record, suffix: str) -> Baseline:
    low, high = row[f"low_mode{suffix}"], row[f"high_mode{suffix}"]
    least_change = max(row["large_change"], row["min_change"])
    return Baseline(
        level=then["level"] if then else row[f"baseline{suffix}"],
        commit=then.get("commit_hash"),
        noise=row["noise"],
        run_count=row["run_count"],
        bar=Bar(least_change, row["min_score"], row["min_delta"], row.get("zero_scale")),
        modes=None if low is None or high is None else (low, high),
        status=row["status"],
        last_seen_at=row["last_seen_at"],
        better=row.get("better", "lower"),
    )
