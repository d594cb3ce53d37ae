{{ config(materialized='ephemeral') }}

with own as (select * from {{ ref('int_test_file_forecasts') }}),

by_config as (select * from {{ ref('int_fallback_weights') }} where config is not null),

by_file as (select * from {{ ref('int_fallback_weights') }} where config is null),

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
),

dense_projects as (
    select project
    from (select project, count(*) as job_count from targets group by all) as jobs
    inner join (select project, count(*) as file_count from by_file group by all) as files
        using (project)
    inner join (select project, count(*) as own_count from own group by all) as measured
        using (project)
    where
        job_count * file_count
        <= greatest({{ var('dense_weight_rows') }}, {{ var('dense_weight_factor') }} * own_count)
),

cells as (
    select targets.project, targets.job, targets.config, by_file.test_file
    from targets
    inner join by_file using (project)
    where project in (select dense_projects.project from dense_projects)
    union
    {{ sparse_weight_cells('(select * from own anti join dense_projects using (project))') }}
)

select
    cells.project,
    cells.job,
    cells.config,
    cells.test_file,
    coalesce(own.forecast_s, by_config.typical_s * targets.slowness, by_file.typical_s)
        as weight_s,
    case
        when own.forecast_s is not null then 'job_config'
        when by_config.typical_s is not null then 'same_config'
        else 'any_config'
    end as basis,
    own.last_s,
    own.last_seen_on,
    targets.slowness,
    coalesce(own.setup_s, 0) as setup_s
from cells
inner join targets using (project, job, config)
left join own using (project, job, config, test_file)
left join by_config using (project, config, test_file)
inner join by_file using (project, test_file)
order by cells.project, cells.job, cells.config
