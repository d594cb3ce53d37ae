with newest as (
    select * from {{ ref('int_test_runs') }}
    where not is_main and is_report
    qualify row_number() over (
        partition by project, branch, job, config
        order by started_at desc, run_order desc, run_hash asc
    ) = 1
)

select
    newest.project,
    newest.branch,
    newest.job,
    newest.config,
    files.test_file,
    files.duration_s,
    newest.commit,
    newest.started_at,
    {{ published_run_key('newest.run_hash') }} as run_key
from newest
inner join {{ ref('int_run_files') }} as files on newest.run_hash = files.run_hash
order by newest.project, newest.branch
