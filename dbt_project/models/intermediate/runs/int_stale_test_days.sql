with changes as {{ changes_of('test_times test_durations test_cases') }}

select project, changed_on as day
from changes
union
-- Another main branch changes all of history.
select project, measured_on as day
from {{ ref('stg_raw__test_loads') }}
where {{ has_changed('projects') }}
union
-- A snapshot is compared with the one before it, so a late one also touches the next.
select loads.project, loads.measured_on as day
from {{ ref('int_test_loads') }} as loads
inner join (select distinct project, table_name, changed_on from changes) as changed
    on
        loads.project = changed.project
        and loads.table_name = changed.table_name
        and loads.measured_on > changed.changed_on
        and coalesce(loads.previous_measured_on <= changed.changed_on, true)
where loads.table_name != 'test_cases'
