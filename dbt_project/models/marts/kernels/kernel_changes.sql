select
    series.project,
    series.suite,
    series.kernel,
    series.device,
    series.dtype,
    series.shape,
    series.method,
    first_new.run_id,
    first_new.run_at,
    changes.direction,
    changes.before_value as before_us,
    changes.after_value as after_us,
    changes.ratio,
    changes.confidence,
    {{ stable_id(['changes.series_id', 'first_new.run_id', 'changes.direction']) }} as change_id,
    changes.score,
    changes.runs_after,
    first_new.calls,
    first_new.commit,
    last_old.run_id as previous_run_id,
    last_old.commit as previous_commit,
    changes.is_recovered,
    changes.series_id
from {{ ref('int_kernel_changes') }} as changes
inner join {{ ref('int_kernel_series') }} as series on changes.series_id = series.series_id
inner join {{ ref('int_kernel_points') }} as first_new
    on changes.series_id = first_new.series_id and changes.position = first_new.position
inner join {{ ref('int_kernel_points') }} as last_old
    on changes.series_id = last_old.series_id and changes.position - 1 = last_old.position
