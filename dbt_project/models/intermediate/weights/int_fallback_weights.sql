with by_config as (
    select
        project,
        config,
        test_file,
        median(forecast_s) as typical_s
    from {{ ref('int_test_file_forecasts') }}
    group by all
)

select project, config, test_file, typical_s
from by_config
union all
select project, null as config, test_file, median(typical_s) as typical_s
from by_config
group by project, test_file
