with shifts as ({{ describe_shifts('kernel', time_series()) }}),

cohorts as (select distinct cohort_id, project, device from {{ ref('int_kernel_series') }}),

grouped as (
    select
        *,
        {{ stable_id(["'shift'", 'project', 'device', 'run_id']) }} as group_id,
        if(is_slower and commit is not null, point_number, null) as blamed_point
    from shifts
    inner join cohorts using (cohort_id)
),

named as ({{ one_finding_per_commit('grouped', 'run_at') }})

select
    named.project,
    named.device,
    named.run_id,
    named.run_at,
    named.shift_offset as offset_us,
    named.scale,
    {{ shift_outcome('time_lost_us') }},
    named.group_id,
    named.group_id as own_id
from named
