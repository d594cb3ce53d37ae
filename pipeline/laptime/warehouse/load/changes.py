"""`raw.changes`: the loads, days and devices that incremental models must compute again."""

from datetime import date

from duckdb import DuckDBPyConnection

from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS, TEST_CASES, Table
from laptime.core.schemas.bookkeeping import LOADS, REFUSALS
from laptime.warehouse.build import lineage
from laptime.warehouse.load import raw

_OWN_DAYS = "select table_name, project, measured_on, load_id from changed"

# A file holds many days, and can replace other files' rows of its runs, whatever their date.
# The first file of a run also gives the run its order, on every device.
_DEVICE_DAYS = """
    with parts as (
        from (select distinct project, run_id, run_at::date as day, device, load_id from raw.{0})
        join (select load_id, arrived_at from raw.loads where table_name = '{0}') using (load_id)
    ),
    runs as (
        select project, run_id, min(day) as first_day, min(arrived_at) as first_arrived_at,
            list(distinct device) as devices
        from parts
        group by all
    )
    select '{0}' as table_name, project, min(first_day) as measured_on, load_id, device
    from (
        select project, first_day, load_id,
            unnest(if(arrived_at = first_arrived_at, devices, [device])) as device
        from parts join runs using (project, run_id)
        where load_id in (select load_id from changed)
    )
    group by all
"""

# A report can move the rest of its run across midnight, and a retry joins its run on any day.
_REPORT_DAYS = f"""
    {_OWN_DAYS}
    union
    select loads.table_name, loads.project, loads.measured_on, loads.load_id
    from raw.loads as loads
    join (select distinct table_name, project, run_id, commit, measured_on from changed) as run
        on loads.table_name = run.table_name
        and loads.project = run.project
        and loads.run_id is not distinct from run.run_id
        and loads.commit is not distinct from run.commit
    where coalesce(run.run_id, run.commit) is not null
    window same_run as (partition by run.project, run.run_id, run.commit, run.measured_on)
    qualify bool_or(loads.attempt > 1) over same_run or (
        bool_or(loads.ci_job_id is not null) over same_run
        and bool_or(loads.measured_on != run.measured_on) over same_run
    ) or (
        abs(loads.measured_on - run.measured_on) <= 1
        and bool_or(abs(loads.measured_on - run.measured_on) = 1) over same_run
    )
"""

_DAYS = {
    KERNEL_TIMINGS: _DEVICE_DAYS.format(KERNEL_TIMINGS.name),
    MEASUREMENTS: f"{_OWN_DAYS} union all by name ({_DEVICE_DAYS.format(MEASUREMENTS.name)})",
    TEST_CASES: _REPORT_DAYS,
}


def note(database: DuckDBPyConnection, table: Table, ids: set[str]) -> None:
    """These loads have just been added to a raw table, or are about to be removed."""
    database.execute(f"""
        insert into raw.changes by name
        with changed as (
            from raw.loads
            where table_name = '{table.name}' and load_id in (select unnest({raw.text_list(ids)}))
        )
        from ({_DAYS.get(table, _OWN_DAYS)})
    """)
    raw.mark_stale(database, [lineage.source(table.name), lineage.source(LOADS.name)])


def first_days(database: DuckDBPyConnection) -> dict[str | None, date | None]:
    """For each project that has changed, the earliest day of the loads that did.

    The key None stands for a change that may concern all, as one of settings does.
    """
    sql = "select project, min(measured_on) from raw.changes where table_name != ? group by all"
    return dict(database.execute(sql, [REFUSALS.name]).fetchall())


def sources(database: DuckDBPyConnection) -> set[str]:
    """The raw tables and the team's nodes that have changed, as `lineage` names them."""
    names = raw.column(database, "select distinct table_name from raw.changes")
    if raw.column(database, "select load_id from raw.changes where load_id is not null limit 1"):
        names.add(LOADS.name)
    return names | set(map(lineage.source, names))
