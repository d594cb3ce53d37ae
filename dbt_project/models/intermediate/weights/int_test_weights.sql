select
    tests.project,
    tests.job,
    tests.config,
    tests.test_file,
    substring(names.node_id, length(tests.test_file) + 3) as test_id,
    max(tests.duration_s) as weight_s,
    {{ last_generation() }} as built_after
from {{ ref('int_recent_tests') }} as tests
inner join {{ ref('int_test_names') }} as names using (test_hash, node_hash)
where tests.is_latest and tests.will_run and names.node_id is not null
group by all
order by all
