with slower as (
    select
        *,
        -- The name without template and call arguments, hashes and trailing numbers.
        regexp_replace({{ bare_name() }}, '([<(\[/]|[_.-]\d{5,}).*|[_.-]?\d+$', '') as family
    from {{ ref('int_kernel_placed_changes') }}
    where direction = 'slower' and not is_hop
),

run_sizes as (
    select series.cohort_id, points.run_hash, count(*) as series_in_run
    from {{ ref('int_kernel_points') }} as points
    inner join {{ ref('int_kernel_series') }} as series on points.series_id = series.series_id
    where points.run_hash in (select slower.run_hash from slower)
    group by all
),

-- Changes that start in one run are a group: by metric; or by family where that spans suites or
-- there is no suite; and otherwise by suite.
grouped as (
    select
        *,
        case
            when kind = 'metric' then 'metric ' || metric
            when
                suite = 'default'
                or count(distinct suite) over (partition by cohort_id, id_name, family) > 1
                then 'family ' || family
            else 'suite ' || suite
        end as shared,
        {{ stable_id(['project', 'device', 'id_name', 'shared']) }} as group_id,
        -- Most series of a device can be shapes of a few kernels. The first release called it a
        -- shift when they moved alike, so that id may have been acknowledged.
        case
            when
                kind = 'kernel'
                and 2 * count(*) over same_run > series_in_run
                and abs(ln(worse_by / median(worse_by) over same_run)) < ln(1 + large_change)
                then {{ stable_id(["'shift'", 'project', 'device', 'run_id']) }}
        end as former_shift_id
    from slower
    inner join run_sizes using (cohort_id, run_hash)
    window same_run as (partition by cohort_id, run_hash)
),

starts as (
    select
        project,
        point_number,
        count(*) as change_count,
        if(bool_or(is_sharp), point_number, max(first_nearby_point)) as earliest,
        if(bool_or(is_sharp), point_number, min(last_nearby_point)) as latest
    from slower
    where commit is not null
    group by project, point_number
),

-- Noise can hide where faint steps start. They go with the nearby commit that slowed the most.
moves as (
    select starts.project, starts.point_number, nearby.point_number as blamed_point
    from starts
    inner join starts as nearby
        on
            starts.project = nearby.project
            and nearby.point_number between starts.earliest and starts.latest
    qualify row_number() over (
        partition by starts.project, starts.point_number
        order by
            nearby.change_count desc,
            nearby.earliest = nearby.latest desc,
            nearby.point_number asc
    ) = 1
),

blamed as (select * from grouped left join moves using (project, point_number))

select * from ({{ one_finding_per_commit('blamed', "(kind = 'metric', not is_sharp)") }}) as led
