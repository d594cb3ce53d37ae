with last_days as (
    select days.*
    from {{ ref('int_test_days') }} as days
    inner join {{ ref('int_test_horizons') }} as horizons
        on days.project = horizons.project and days.run_on >= horizons.weights_from
    -- A test that is missing from its file's last day has been renamed or removed.
    qualify days.run_on = max(days.run_on) over (
        partition by days.project, days.job, days.config, days.test_file
    )
)

select
    project,
    job,
    config,
    test_file,
    substring(node_id, length(test_file) + 3) as test_id,
    max(duration_s) as weight_s
from last_days
where node_id is not null and not is_skipped
group by all
