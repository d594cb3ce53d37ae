with own as (select * from {{ ref('int_test_file_forecasts') }}),

by_config as (
    select
        project,
        config,
        test_file,
        median(forecast_s) as typical_s
    from own
    group by all
),

by_file as (
    select
        project,
        test_file,
        median(typical_s) as typical_s
    from by_config
    group by all
),

-- A job's speed is judged on the files that it shares with other jobs. Files of under a second
-- are mostly start-up, and say little.
shared_files as (
    select
        project,
        job,
        config,
        forecast_s,
        median(forecast_s) over (
            partition by project, config, test_file
            rows between unbounded preceding and unbounded following exclude current row
        ) as elsewhere_s
    from own
),

speeds as (
    select
        project,
        job,
        config,
        coalesce(
            median(forecast_s / elsewhere_s) filter (where forecast_s >= 1 and elsewhere_s >= 1), 1
        ) as slowness
    from shared_files
    group by all
),

-- The job `default` stands for any job that has no times of its own.
targets as (
    select * from speeds
    union all
    select
        project,
        'default' as job,
        config,
        1 as slowness
    from (
        select project, config from speeds
        union
        select project, 'default' as config from speeds
        except
        select project, config from speeds where job = 'default'
    ) as configs
)

select
    targets.project,
    targets.job,
    targets.config,
    by_file.test_file,
    coalesce(own.forecast_s, by_config.typical_s * targets.slowness, by_file.typical_s)
        as weight_s,
    case
        when own.forecast_s is not null then 'job_config'
        when by_config.typical_s is not null then 'same_config'
        else 'any_config'
    end as basis,
    own.last_s,
    own.last_seen_on
from targets
inner join by_file on targets.project = by_file.project
left join by_config
    on
        targets.project = by_config.project
        and targets.config = by_config.config
        and by_file.test_file = by_config.test_file
left join own
    on
        targets.project = own.project
        and targets.job = own.job
        and targets.config = own.config
        and by_file.test_file = own.test_file
