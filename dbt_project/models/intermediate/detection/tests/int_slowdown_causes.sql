{% set reach = var('confirm_runs') %}

with slowdowns as (
    select changes.*, series.test_file, series.min_change, hash(series_id, position) as step_hash
    from {{ ref('int_test_changes') }} as changes
    inner join {{ file_series() }} as series using (series_id)
    where changes.direction = 'slower'
),

-- A few points on each side of a file's change.
nearby as (
    select
        slowdowns.step_hash,
        slowdowns.series_id,
        slowdowns.test_file,
        unnest(range(
            -least(slowdowns.runs_before, {{ reach }}), least(slowdowns.runs_after, {{ reach }})
        )) as distance,
        histories.run_keys[slowdowns.position + distance] as run_key
    from slowdowns
    inner join {{ ref('int_test_histories') }} as histories using (series_id)
),

runs as (
    select nearby.step_hash, nearby.test_file, nearby.distance >= 0 as is_after, points.run_hash
    from nearby
    inner join {{ ref('int_test_points') }} as points using (series_id, run_key)
),

wanted as (select test_hash from {{ ref('int_test_names') }} semi join runs using (test_file)),

times as (
    select
        runs.step_hash,
        runs.is_after,
        tests.*,
        bool_or(runs.is_after) over same_test != bool_and(runs.is_after) over same_test
            as is_on_both_sides
    from ({{ tests_of_runs('runs', 'wanted') }}) as tests
    inner join runs using (run_hash, test_file)
    where not tests.is_skipped
    window same_test as (partition by runs.step_hash, tests.test_hash)
),

-- Parameters that are on one side only go by their function, since some change in every run.
functions as (
    select
        step_hash,
        is_after,
        run_hash,
        test_file,
        test_class,
        if(is_on_both_sides, test_name, split_part(test_name, '[', 1) || '[') as test_key,
        if(count(*) = 1, any_value(test_name), test_key || '…]') as shown_name,
        sum(duration_s) as duration_s
    from times
    group by step_hash, is_after, run_hash, test_file, test_class, test_key
),

compared as (
    select
        step_hash,
        test_file,
        test_class,
        max(shown_name) filter (where is_after) as test_name,
        quantile_disc(duration_s, 0.5) filter (where not is_after) as before_s,
        quantile_disc(duration_s, 0.5) filter (where is_after) as after_s
    from functions
    group by step_hash, test_file, test_class, test_key
)

select
    slowdowns.series_id,
    slowdowns.position,
    compared.test_class,
    compared.test_name,
    if(compared.before_s is null, 'new', 'slower') as kind,
    round(compared.before_s, 6) as before_s,
    round(compared.after_s, 6) as after_s,
    round(compared.after_s - coalesce(compared.before_s, 0), 6) as added_s
from compared
inner join slowdowns using (step_hash)
where
    compared.after_s is not null
    -- With no test on the old side, as after a snapshot, nothing is known to be new.
    and step_hash in (select times.step_hash from times where not times.is_after)
    and (
        compared.before_s is null
        or (
            compared.after_s > (1 + slowdowns.min_change) * compared.before_s
            and compared.after_s - compared.before_s
            >= {{ var('cause_share') }} * (slowdowns.after_value - slowdowns.before_value)
        )
    )
