"""Applies the gates' rule for retries and legs to the reports that share a test."""

from typing import Any

_SHARED = """
    create or replace temporary table shared_results as
    with reports as (
        select project, run_on, run_hash, load_hash, measured_on, attempt, ci_job, ci_job_id
        from loads_to_build
        where is_report
        qualify count(*) over (partition by run_hash) > 1
    ),
    results as not materialized (from all_results join reports using (measured_on, load_hash)),
    repeats as (select run_hash, test_hash from results group by all having count(*) > 1)
    select
        project, run_on, run_hash, load_hash, attempt, ci_job, ci_job_id, test_hash, node_hash,
        duration_s, has_passed or has_failed as has_run, has_failed
    from results
    where load_hash in (select load_hash from results semi join repeats using (run_hash, test_hash))
"""
_ROWS_AT_ONCE = 1_000_000
_BATCHES = f"""
    select list(run_hash) from (
        select run_hash, sum(count(*)) over (order by run_hash) // {_ROWS_AT_ONCE} as batch
        from shared_results group by run_hash
    )
    group by batch
"""
_EMPTY = """
    create or replace temporary table weighed_results as
    select
        project, run_on, run_hash, load_hash, test_hash, node_hash, has_run, has_failed,
        0::int as turn, false as is_retried, false as is_outvoted, false as speaks,
        0::double as test_s, 0::int as leg_count
    from shared_results where false
"""


def model(dbt: Any, session: Any) -> Any:
    dbt.config(
        materialized="incremental",
        incremental_predicates=[
            "(project, run_on) in (select project, day from intermediate.int_stale_test_days)"
        ],
    )
    loads, stale_days = dbt.ref("int_test_loads"), dbt.ref("int_stale_test_days")
    if dbt.is_incremental:
        loads = loads.join(stale_days.select("project, day as run_on"), "project, run_on", "semi")
    session.register("loads_to_build", loads)
    session.register("all_results", dbt.ref("int_test_results"))
    session.execute(_SHARED)
    session.execute(_EMPTY)
    columns = session.table("weighed_results").columns
    for (runs,) in session.execute(_BATCHES).fetchall():
        # Most builds have no such reports, and need not wait for Polars.
        from laptime.gates.run.attempts import weigh

        batch = session.sql("from shared_results where run_hash in ?", params=[runs]).pl()
        session.register("batch", weigh(batch).select(columns))
        session.execute("insert into weighed_results from batch")
    session.execute("drop table shared_results")
    return session.table("weighed_results")
