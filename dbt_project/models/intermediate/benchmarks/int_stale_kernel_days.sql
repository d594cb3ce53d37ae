with changes as (
    select project, changed_on from {{ changes_of('kernel_timings') }} as changed
    union all
    -- Another main branch changes all of history.
    select project, '0001-01-01'::date as changed_on
    from {{ ref('stg_raw__kernel_loads') }}
    where {{ has_changed('projects') }}
)

select project, min(changed_on) as first_day
from changes
group by project
