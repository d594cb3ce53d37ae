with changes as ({{ place_changes('kernel', ref('int_kernel_changes')) }})

select
    changes.*,
    series.project,
    series.suite,
    series.kernel,
    series.device,
    series.dtype,
    series.shape,
    series.method,
    series.kind,
    series.metric,
    series.unit,
    series.worse_sign,
    series.cohort_id,
    series.large_change,
    series.has_vanished
from changes
inner join {{ ref('int_kernel_series') }} as series on changes.series_id = series.series_id
