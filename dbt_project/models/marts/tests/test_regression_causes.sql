select
    slowdowns.project,
    slowdowns.finding_id,
    slowdowns.change_id,
    slowdowns.job,
    slowdowns.config,
    slowdowns.test_file,
    causes.test_class,
    causes.test_name,
    causes.kind,
    causes.before_s,
    causes.after_s,
    causes.added_s
from {{ ref('int_slowdown_causes') }} as causes
inner join {{ ref('int_test_slowdowns') }} as slowdowns using (series_id, position)
order by slowdowns.change_id asc, causes.added_s desc
