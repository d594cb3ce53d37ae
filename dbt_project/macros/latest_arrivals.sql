{#
The rows of a table of runs, each once. Files may overlap, and the last to arrive wins.

One id may name a run on each of many days, as `nightly` does, so rows that have a `run_day`
replace only those of the same day. A row without one stands for any run of its id.

A branch's rows replace only its own.

Adds `is_main`, `item_hash` (of the project, the branch and `item_columns`), `run_name`, `run_order`
and `leg_count`: how many files of one attempt have the item, if they state their run and commit.

With `only_changed`, it has just the devices in the log of changes, each with all of its history.
#}
{% macro latest_arrivals(table_name, item_columns, only_changed=false) %}
{%- set table = source('raw', table_name) %}
{%- set place = 'project, device' if 'device' in item_columns else 'project' %}
with runs_in_files as materialized (
    select
        runs.*,
        loads.arrived_at,
        if(loads.run_id is not null, coalesce(loads.attempt, 1), null) as run_attempt,
        dense_rank() over (order by loads.arrived_at, runs.load_id) as arrival
    from (
        select *, count(*) over (partition by {{ place }}, run_id) > 1 as is_overlapping
        from (select distinct {{ place }}, run_id, run_day, load_id from {{ table }})
    ) as runs
    inner join {{ loads_of(table_name) }} as loads on runs.load_id = loads.load_id
),

measured as not materialized (
    select
        *,
        hash(project, if(is_main, null, branch), {{ item_columns | join(', ') }}) as item_hash,
        hash(item_hash, run_id, run_day, load_id) as row_hash
    from (
        select *, {{ is_main() }} as is_main
        from {{ table }}
        {% if only_changed -%}
        semi join {{ changed_devices(table_name) }} on project = changed_project and device = changed_device
        {%- endif %}
    )
),

runs as (
    select project, run_id, {{ run_order('run_id', 'min(arrived_at)') }} as run_order
    from runs_in_files
    group by project, run_id
),

{# Most runs arrive once, and their rows need no sorting. #}
overlapping as (
    select
        row_hash,
        item_hash,
        run_id,
        run_day,
        arrival < if(
            run_day is null,
            max(arrival) over same_id,
            greatest(
                max(arrival) over (partition by item_hash, run_id, run_day),
                max(arrival) filter (where run_day is null) over same_id
            )
        ) as is_replaced,
        count(*) filter (where commit is not null and run_attempt is not null)
            over (partition by item_hash, run_id, run_day, commit, run_attempt) as legs_of_attempt
    from measured
    inner join (
        select distinct load_id, run_id, arrival, run_attempt
        from runs_in_files
        where is_overlapping
    ) using (load_id, run_id)
    window same_id as (partition by item_hash, run_id)
),

exceptions as (
    select
        row_hash,
        is_replaced,
        run_day > min(run_day) filter (where not is_replaced) over (partition by item_hash, run_id)
            as is_id_reused,
        max(legs_of_attempt) over (partition by item_hash, run_id, run_day) as leg_count
    from overlapping
    qualify is_replaced or is_id_reused or leg_count > 1
)

select
    measured.*,
    runs.run_order,
    if(is_id_reused, run_id || '@' || run_day, run_id) as run_name,
    greatest(exceptions.leg_count, 1) as leg_count
from measured
inner join runs using (project, run_id)
left join exceptions using (row_hash)
where is_replaced is not true
{% endmacro %}
