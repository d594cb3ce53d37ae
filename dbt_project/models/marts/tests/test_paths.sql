select project, job, config, test_file, path from {{ ref('int_test_paths') }}
order by all
