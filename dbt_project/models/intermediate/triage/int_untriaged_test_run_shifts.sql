with shifts as ({{ describe_shifts('test', file_series()) }}),

cohorts as (select distinct cohort_id, project, job, config from {{ ref('int_test_series') }}),

placed as (
    select shifts.*, cohorts.* exclude (cohort_id), runs.is_labelled, runs.run_on as first_seen_on
    from shifts
    inner join cohorts using (cohort_id)
    inner join {{ ref('int_test_runs') }} as runs using (run_hash)
),

-- One cause, such as a slower start-up, shifts many jobs.
grouped as ({{ with_same_cause('placed', 'project, is_slower') }}),

named as (
    select
        *,
        coalesce(try_cast(finding_name as timestamp)::varchar, finding_name) as start_name,
        {{ stable_id(["'shift'", 'project', 'is_slower', 'start_name']) }} as finding_id
    from grouped
)

select
    named.project,
    named.job,
    named.config,
    named.run_id,
    named.run_at,
    named.shift_offset as offset_s,
    named.scale,
    {{ shift_outcome('time_lost_s') }},
    if(
        named.first_seen_on - named.finding_on <= {{ var('same_cause_days') }},
        named.finding_id, null
    ) as own_id,
    -- Format 1 knew a shift only by the day on which it began in any job, or the day after.
    if(named.is_labelled, list_transform(
        range(-{{ var('same_cause_days') }}, 2),
        lambda days: {{ stable_id([
            "'shift'", 'project', 'is_slower', '(first_seen_on + days::int)::timestamp'
        ]) }}
    ), []) as day_ids
from named
