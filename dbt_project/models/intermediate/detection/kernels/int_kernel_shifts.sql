{{ config(
    materialized='incremental', incremental_predicates=of_stale_series('kernel', 'cohort_id')
) }}

-- Without this, DuckDB would unnest every device's histories before it left any out.
with histories as materialized (
    select * from {{ ref('int_kernel_histories') }}
    semi join {{ series_to_build(time_series()) }} as series using (series_id)
)

select * from ({{ find_run_shifts('histories', series_to_build(time_series())) }}) as shifts
