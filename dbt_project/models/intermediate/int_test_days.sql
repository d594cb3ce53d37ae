{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_test_days('run_on') }}"
) }}
-- depends_on: {{ ref('stg_raw__stale_days') }}

with loads as (
    select * from {{ ref('stg_raw__loads') }}
    where
        is_current
        {% if is_incremental() -%}
            and (project, run_on) in ({{ stale_test_days() }})
        {%- endif %}
),

-- Within a report, a name that repeats for each set of parameters adds up. Retries do not.
in_each_report as (
    select
        results.project,
        results.job,
        results.config,
        results.run_on,
        results.test_file,
        results.test_class,
        results.test_name,
        any_value(results.node_id) as node_id,
        sum(results.duration_s) filter (where not results.is_superseded) as duration_s,
        bool_or(results.outcome = 'passed' and not results.is_superseded) as has_passed,
        bool_and(results.outcome = 'skipped') as is_skipped
    from {{ ref('test_case_results') }} as results
    inner join loads on results.run_on = loads.run_on and results.load_id = loads.load_id
    group by
        results.project, results.job, results.config, results.run_on,
        results.test_file, results.test_class, results.test_name, results.load_id
)

-- Across reports, a test counts once. A failure may have stopped early, so passes come first.
select
    project,
    job,
    config,
    run_on,
    test_file,
    test_class,
    test_name,
    any_value(node_id) as node_id,
    round(coalesce(
        avg(duration_s) filter (where has_passed),
        avg(duration_s) filter (where not is_skipped),
        avg(duration_s)
    ), 9) as duration_s,
    bool_and(is_skipped) as is_skipped,
    null::varchar as durations_load_id
from in_each_report
group by all
union all
select
    durations.project,
    durations.job,
    durations.config,
    durations.measured_on as run_on,
    durations.test_module as test_file,
    durations.test_class,
    durations.test_name,
    durations.test_key as node_id,
    durations.duration_s,
    false as is_skipped,
    durations.load_id as durations_load_id
from {{ ref('stg_raw__test_durations') }} as durations
inner join loads on durations.measured_on = loads.measured_on and durations.load_id = loads.load_id
