{% set benchmark = 'project, source, suite, kernel, device, dtype, shape' %}

with events as (select * from {{ ref('int_benchmark_outcomes') }}),

failures as (
    select *, hash({{ benchmark }}) as benchmark_hash from events
    where outcome != 'passed'
),

failed as (select distinct benchmark_hash, {{ benchmark }}, family from failures),

seen as (
    select
        {{ benchmark }},
        unnest([family, '']) as reach,
        max(run_at) as seen_at,
        max(struct_pack(moment, run_id, commit)) filter (where outcome = 'passed') as pass
    from events
    group by {{ benchmark }}, family
),

last_seen as (
    select failed.benchmark_hash, max(seen.pass) as pass, max(seen.seen_at) as seen_at
    from failed
    inner join seen
        on
            failed.project = seen.project
            and failed.source = seen.source
            and coalesce(failed.family, '') = seen.reach
    where
        (failed.kernel is null or starts_with(seen.kernel || '/', failed.kernel || '/'))
        {% for name in ('suite', 'device', 'dtype', 'shape') %}
            and (failed.{{ name }} != seen.{{ name }}) is not true
        {% endfor %}
    group by all
),

newest as (
    select project, max(run_at) as newest_at
    from (
        select project, run_at from {{ ref('int_kernel_runs') }}
        union all
        select project, run_at from events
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
