{{ config(
    materialized='incremental',
    database='draft',
    schema='internal',
    incremental_predicates=unless_built_earlier('series_id', 'int_test_series')
) }}

{% set series %}(select * from {{ file_series() }} where {{ is_built_lately() }}){% endset %}

select project, series_id, run_key, baseline as baseline_s
from ({{ commit_baselines('test', series) }}) as baselines
