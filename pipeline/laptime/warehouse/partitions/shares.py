"""A partition's share of the project's tables, and whether that has changed.

A partition is built again when its share differs. So a share must not show what other jobs have
done, unless that bears on its own.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from duckdb import DuckDBPyConnection

from laptime.warehouse.load import raw
from laptime.warehouse.partitions.task import write_parquet

CHANGE_LOG = ("raw.changes", "raw.build")
"""Incremental models read these by name."""

_RUNS, _HORIZONS = "intermediate.int_test_runs", "intermediate.int_test_horizons"
_LOADS, _DURATIONS = "staging.stg_raw__test_loads", "staging.stg_raw__test_durations"
# These only say what to compute again, or change only along with a partition's own loads.
_NOT_COMPARED = (
    *(*CHANGE_LOG, _DURATIONS),
    *("intermediate.int_stale_test_days", "staging.stg_raw__test_commits"),
)

# A row with no job goes to all of its project's partitions, and one with no project to all.
_READERS = """(
    select distinct partition, project, job, config from raw.partitions
    group by partition, grouping sets ((project, job, config), (project), ())
)"""

# A late run of another job raises the numbers of all later runs, but leaves their order as it is.
_RENUMBERED = """
    with runs as ({runs}),
    used as (select partition, project, unnest([run_number, point_number]) as old from runs),
    numbers as (
        select *, row_number() over (partition by partition, project order by old) as new
        from (select distinct * from used where old is not null)
    )
    select runs.* replace (of_run.new as run_number, of_point.new as point_number)
    from runs
    left join (select *, old as run_number from numbers) as of_run
        using (partition, project, run_number)
    left join (select *, old as point_number from numbers) as of_point
        using (partition, project, point_number)
"""

# Any job's new day moves the windows. Each begins here on the first of the partition's days in it.
_ON_OWN_DAYS = """
    with days as (
        select partition, project, list(distinct day) as days
        from (select partition, project, unnest([measured_on, run_on]) as day from ({loads}))
        group by all
    )
    select partition, project, {starts}
    from intermediate.int_test_horizons join days using (project)
"""

_OWN_CHANGES = """
    select partition, hash(sum(hash(load_id)), (select generation from raw.build))::varchar
    from raw.changes join raw.loads using (project, table_name, load_id)
    join raw.partitions using (project, job, config)
    where table_name in ('test_cases', 'test_durations')
    group by partition
"""


def checksums(work: DuckDBPyConnection, tables: Iterable[str]) -> dict[int, list[object]]:
    """Of each partition's share of these tables."""
    found: dict[int, list[object]] = defaultdict(list)
    for table in sorted(set(tables) - set(_NOT_COMPARED)):
        sql = f"select partition, sum(hash(share)) from ({_share(work, table)}) as share group by 1"
        for number, checksum in work.execute(sql).fetchall():
            found[number].append([table, checksum])
    return found


def own_changes(work: DuckDBPyConnection) -> dict[int, str]:
    """A mark of each partition's files that have been loaded, or read again, since the publish."""
    return dict(work.execute(_OWN_CHANGES).fetchall())


def write(
    work: DuckDBPyConnection, tables: Iterable[str], numbers: Collection[int], folder: Path
) -> None:
    """A Parquet file for each table, with these partitions' rows."""
    folder.mkdir(parents=True)
    for table in tables:
        rows = f"from ({_share(work, table)}) where partition in {sorted(numbers)}"
        write_parquet(work, rows, folder / f"{table}.parquet")


def _share(work: DuckDBPyConnection, table: str) -> str:
    if table == _RUNS:
        return _RENUMBERED.format(runs=_dealt(work, table))
    if table == _HORIZONS:
        return _horizons(work)
    if table == _LOADS:
        # Of reports, which have no order here, any one is the latest.
        return _dealt(work, f"(select * exclude (is_latest) from {table})")
    if table == _DURATIONS:
        return f"""
            select partition, durations.* from {table} as durations
            join raw.loads using (project, load_id) join raw.partitions using (project, job, config)
            where table_name = 'test_durations'
        """
    return _dealt(work, table)


def _dealt(work: DuckDBPyConnection, table: str) -> str:
    columns = work.sql(f"from {table}").columns
    is_for = " and ".join(
        f"readers.{name} is not distinct from {f'dealt.{name}' if name in columns else 'null'}"
        for name in ("project", "job", "config")
    )
    return f"select partition, dealt.* from {table} as dealt join {_READERS} as readers on {is_for}"


def _horizons(work: DuckDBPyConnection) -> str:
    windows = [name for name in work.sql(f"from {_HORIZONS}").columns if name != "project"]
    starts = (
        f"coalesce(list_min([day for day in days if day >= {name}]), 'infinity') as {name}"
        for name in map(raw.quoted, windows)
    )
    return _ON_OWN_DAYS.format(
        loads=_dealt(work, "intermediate.int_test_loads"), starts=", ".join(starts)
    )
