{% set run = 'project, run_id, run_at, commit' %}
{% set benchmark = 'project, source, suite, kernel, device, dtype, shape' %}

with cases as materialized (
    select *, sweep_id as run_id, swept_at as run_at from {{ ref('stg_raw__sweep_measurements') }}
    where is_main
),

sweeps as (
    select
        {{ run }},
        min(regexp_replace(device, ' \(\d+\)$|:\d+$', '')) as device,
        list(distinct op) filter (where not is_accurate) as wrong_ops
    from cases
    group by all
),

arrivals as (
    select load_id, min(arrived_at) as arrived_at, coalesce(max(attempt), 1) as attempt
    from {{ ref('stg_raw__loads') }}
    where table_name in ('kernel_timings', 'measurements', 'sweep_results', 'sweep_measurements')
    group by all
),

crashes as materialized (
    select * from {{ ref('stg_raw__faults') }}
    semi join arrivals using (load_id)
    where is_main and kind = 'failed' and place is null
),

-- `outcome` is null for what says nothing, as a skip does. A null name stands for any.
outcomes as materialized (
    select
        {{ run }}, committed_at, load_id, suite, kernel, device, dtype, shape,
        'answer' as source,
        case when is_accurate then 'passed' when not is_accurate then 'wrong' end as outcome,
        accuracy_reason as reason
    from cases
    union all by name
    select
        results.project, results.sweep_id as run_id, results.swept_at as run_at, results.commit,
        results.committed_at, results.load_id, results.op as kernel, sweeps.device, results.reason,
        ltrim(results.repo || '/' || results.op_file, '/') as suite,
        'operator' as source,
        case
            when list_contains(sweeps.wrong_ops, results.op) then 'passed'
            when results.status in ('failed', 'timeout') then results.status
            when results.status != 'skipped' then 'passed'
        end as outcome
    from {{ ref('stg_raw__sweep_results') }} as results
    left join sweeps
        on
            (results.project, results.sweep_id, results.swept_at)
            = (sweeps.project, sweeps.run_id, sweeps.run_at)
            and results.commit is not distinct from sweeps.commit
    where results.is_main
    union all by name
    select
        {{ run }}, committed_at, load_id, kernel,
        if(len(suites) = 1, suites[1], null) as suite,
        if(len(devices) = 1, devices[1], null) as device,
        nullif(shape, '') as shape,
        'time' as source,
        'failed' as outcome,
        cause as reason
    from crashes
    union all by name
    select
        {{ run }}, committed_at, load_id, suite, kernel, device, shape,
        'time' as source,
        'passed' as outcome
    from (
        select * from {{ ref('int_kernel_timings') }}
        where is_main and not is_carried_over
        union all by name
        select * from {{ ref('int_metric_values') }}
    ) as measured
    where
        project in (select crashes.project from crashes)
        and (
            split_part(kernel, '/', 1) in (select split_part(crashes.kernel, '/', 1) from crashes)
            or suite in (select unnest(crashes.suites) from crashes where crashes.kernel is null)
        )
),

-- The legs of a matrix are one run, though they start at different times.
in_runs as materialized (
    select
        *,
        hash(project, run_id, run_at::date, commit) as run_hash,
        -- A benchmark's own cases are named after it, and a failed suite is mended by any result.
        split_part(kernel, '/', 1) as family
    from outcomes
    inner join arrivals using (load_id)
),

runs as (
    select
        run_hash,
        project,
        commit,
        run_id as run_name,
        min(run_at) as run_at,
        min(arrived_at) as arrived_at,
        {{ run_order('run_id', 'min(in_runs.arrived_at)') }} as run_order,
        min(committed_at) as committed_at
    from in_runs
    group by run_hash, project, commit, run_id
),

ordered as ({{ in_commit_order('runs', ref('stg_raw__kernel_commits')) }}),

events as materialized (
    select in_runs.*, struct_pack(ordered.run_number, in_runs.attempt) as moment
    from in_runs
    inner join ordered using (run_hash)
),

failures as (
    select *, hash({{ benchmark }}) as benchmark_hash from events
    where outcome != 'passed'
),

failed as (select distinct benchmark_hash, {{ benchmark }}, family from failures),

seen as (
    select
        {{ benchmark }},
        unnest([family, '']) as family,
        max(run_at) as seen_at,
        max(struct_pack(moment, run_id, commit)) filter (where outcome = 'passed') as pass
    from events
    group by {{ benchmark }}, events.family
),

last_seen as (
    select failed.benchmark_hash, max(seen.pass) as pass, max(seen.seen_at) as seen_at
    from failed
    inner join seen
        on
            failed.project = seen.project
            and failed.source = seen.source
            and coalesce(failed.family, '') = seen.family
    where
        {% for name in ('suite', 'device', 'dtype', 'shape') %}
            (failed.{{ name }} != seen.{{ name }}) is not true and
        {% endfor %}
        (failed.kernel is null or starts_with(seen.kernel || '/', failed.kernel || '/'))
    group by all
),

newest as (
    select project, max(run_at) as newest_at
    from (
        select project, run_at from {{ ref('int_kernel_runs') }}
        union all
        select project, run_at from runs
    ) as all_runs
    group by all
),

standing as (
    select
        {{ benchmark }},
        any_value(pass) as pass,
        arg_max(outcome, (moment, outcome)) as fault,
        arg_max_null(reason, (moment, reason)) as reason,
        arg_min(struct_pack(run_id, run_on := run_at::date, commit), moment) as first_run,
        min(run_at) as first_failed_at,
        max(run_at) as last_failed_at,
        count(distinct run_hash) as failing_runs
    from failures
    inner join last_seen using (benchmark_hash)
    inner join newest using (project)
    where
        (pass is null or moment >= pass['moment'])
        and seen_at >= newest_at - interval {{ var('vanished_after_days') }} day
    group by {{ benchmark }}
)

select
    project,
    suite,
    kernel,
    device,
    fault,
    list_sort(list_filter(list(concat_ws(' ', nullif(dtype, ''), shape)), lambda x: x != ''))
        as cases,
    min(reason) as reason,
    max(pass)['run_id'] as previous_run_id,
    max(pass)['commit'] as previous_commit,
    first_run['run_id'] as run_id,
    first_run['commit'] as commit,
    max(failing_runs) as failing_runs,
    min(first_failed_at) as first_failed_at,
    max(last_failed_at) as last_failed_at,
    {{ stable_id([
        "'benchmark'", 'project', 'suite', 'kernel', 'device', "fault = 'wrong'",
        "first_run['run_id']", "first_run['run_on']"
    ]) }} as failure_id
from standing
group by project, suite, kernel, device, fault, first_run
