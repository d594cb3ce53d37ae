"""Reads the baseline of each series from the marts."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from laptime.core.records import Record
from laptime.gates.baselines import Bar, Baseline, Baselines
from laptime.gates.run.series import COLUMNS, Kind, Series
from laptime.warehouse.published import records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_UNIT_SUFFIX: dict[Kind, str] = {"kernel": "_us", "test": "_s", "metric": ""}
_AT_BASE = """
    select series_id, arg_max(struct_pack(level := baseline{suffix}, commit_hash), commit_order)
    from {kind}_baselines
    where project = ? and commit_hash in (select unnest(string_split(?, ' ')))
    group by all
"""
# The scale on which the marts measure the noise of such a metric. Their `zero_share` is the same.
_ZERO_SHARE = 0.1
_ZERO_SCALES = f"""
    select
        {", ".join(COLUMNS["metric"])},
        coalesce(min(abs(nullif(value, 0))), 1) * {_ZERO_SHARE} as zero_scale
    from measurements where project = ? and is_main
    group by all having min(value) <= 0
"""


def read_baselines(
    database: "DuckDBPyConnection",
    project: str,
    kinds: Collection[Kind],
    commits: Collection[str] = (),
    jobs: Collection[str] = (),
) -> Baselines:
    """At the newest of these commits, or else now. Of test files, only those of any `jobs`."""
    by_series: dict[Series, Baseline] = {}
    for kind in kinds:
        sql = f"from {kind}_series where project = ? and baseline{_UNIT_SUFFIX[kind]} is not null"
        if kind == "test" and jobs:
            rows = records(database, f"{sql} and list_contains(?, job)", [project, list(jobs)])
        else:
            rows = records(database, sql, [project])
        by_series |= _baselines(database, project, kind, rows, commits)
    return Baselines(by_series)


def _baselines(
    database: "DuckDBPyConnection",
    project: str,
    kind: Kind,
    rows: list[Record],
    commits: Collection[str],
) -> dict[Series, Baseline]:
    suffix = _UNIT_SUFFIX[kind]
    at_base: dict[int, Record] = {}
    if commits and rows:
        sql = _AT_BASE.format(kind=kind, suffix=suffix)
        at_base = dict(database.execute(sql, [project, " ".join(commits)]).fetchall())
    scaled = records(database, _ZERO_SCALES, [project]) if kind == "metric" and rows else []
    zero_scales = {Series.from_row(kind, row): row["zero_scale"] for row in scaled}
    found = {}
    for row in rows:
        then = at_base.get(row["series_id"], {})
        low, high = row[f"low_mode{suffix}"], row[f"high_mode{suffix}"]
        series = Series.from_row(kind, row)
        least_change = max(row["large_change"], row["min_change"])
        found[series] = Baseline(
            level=then["level"] if then else row[f"baseline{suffix}"],
            commit=then.get("commit_hash"),
            noise=row["noise"],
            run_count=row["run_count"],
            bar=Bar(least_change, row["min_score"], row["min_delta"], zero_scales.get(series)),
            modes=None if low is None or high is None else (low, high),
            status=row["status"],
            last_seen_at=row["last_seen_at"],
            better=row.get("better", "lower"),
        )
    return found
