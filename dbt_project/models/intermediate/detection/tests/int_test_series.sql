with files as (
    select
        project,
        job,
        config,
        test_file,
        max(placed_on)::timestamp as last_seen_at,
        min(duration_s) filter (where duration_s > 0) as smallest_value
    from ({{ file_samples('history_from', 'history_from') }}) as samples
    group by all
),

loads as (
    select * from {{ ref('int_test_loads') }}
    where
        is_report
        and run_hash in (select runs.run_hash from {{ main_runs('history_from') }} as runs)
),

-- A test that has never taken `min_delta` cannot have slowed by that much. That rules out most.
long_results as (
    select job, config, test_hash, node_hash, max(run_on)::timestamp as last_seen_at
    from ({{ results_of('loads') }}) as results
    where
        duration_s
        >= (select min(min_delta) from {{ ref('stg_raw__thresholds') }} where kind = 'test')
    group by all
),

long_tests as (
    select
        project, job, config, test_hash, test_file, test_class, test_name,
        max(node_id) as node_id,
        max(last_seen_at) as last_seen_at
    from long_results
    inner join {{ ref('int_test_names') }} using (test_hash, node_hash)
    group by all
),

seen as (
    select
        *,
        test_file as name,
        {{ stable_number(['project', 'job', 'config', 'test_file']) }} as series_id,
        ntile(3) over (partition by project, job, config order by smallest_value, test_file)
            as duration_band
    from files
    union all by name
    select
        * exclude (node_id),
        {{ full_name() }} as name,
        {{ stable_number(['project', 'job', 'config', 'test_file', 'test_class', 'test_name']) }}
            as series_id,
        3 as duration_band
    from long_tests
),

moved as (
    select
        project, test_file, present_file, last_point, test_hash, present_hash, test_class, test_name
    from {{ ref('int_moved_tests') }}
    union by name
    select project, test_file, present_file, last_point
    from {{ ref('int_moved_tests') }}
    where is_whole_file
),

-- A series has the points of its former names too. Those keep their own, for branches' sake.
inherited as (
    select
        seen.series_id,
        list_sort(list(struct_pack(
            moved.last_point,
            moved.test_file,
            moved.test_hash,
            series_id := {{ stable_number([
                'seen.project', 'seen.job', 'seen.config', 'moved.test_file', 'moved.test_class',
                'moved.test_name'
            ]) }}
        ))) as formers
    from seen
    inner join moved
        on
            seen.project = moved.project
            and seen.test_file = moved.present_file
            and seen.test_hash is not distinct from moved.present_hash
    group by all
),

left_behind as (
    select distinct unnest(list_transform(formers, lambda x: x['series_id'])) as series_id
    from inherited
),

in_cohorts as (
    select
        seen.*,
        inherited.formers,
        horizons.present_from,
        'test' as kind,
        null::varchar as metric,
        1 as worse_sign,
        null::double as zero_scale,
        hash(project, job, config) as cohort_id,
        left_behind.series_id is not null as has_moved,
        -- Only whole files have a say in whether a run has moved.
        if(test_hash is null and not has_moved, seen.series_id, null) as kernel_key,
        1 as vote,
        {{ last_generation() }} as built_after,
        {{ has_changed('settings thresholds test_commits') }}
        or project in (select stale.project from {{ ref('int_stale_test_days') }} as stale)
            as is_stale
    from seen
    inner join {{ ref('int_test_horizons') }} as horizons using (project)
    left join inherited on seen.series_id = inherited.series_id
    left join left_behind on seen.series_id = left_behind.series_id
)

{{ with_thresholds('in_cohorts', 'test_file', 'present_from') }}
