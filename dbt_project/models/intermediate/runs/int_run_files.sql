{{ config(materialized='incremental', incremental_predicates=on_stale_test_days('run_on')) }}

with stale_loads as (
    select * from {{ ref('int_test_loads') }}
    where {{ is_test_day_to_build('run_on') }}
),

tests as ({{ tests_of_runs('stale_loads') }}),

files as (
    select
        run_hash,
        test_file,
        coalesce(sum(duration_s), 0) as tests_s,
        count(*)::int as test_count,
        count_if(not is_skipped)::int as ran_count,
        count_if(has_failed)::int as failed_count,
        count_if(duration_s is null)::int as untimed_count,
        -- Without the module, so that a file can be known again under another name.
        {{ set_hash('hash(test_name)') }} as names_hash,
        max(leg_count)::int as leg_count,
        min(left(md5(test_name), 6), {{ var('name_sample_size') }}) filter (where not is_skipped)
            as name_sample
    from tests
    group by all
),

report_setups as (
    select
        results.run_hash, names.test_file, results.load_hash, sum(results.file_setup_s) as setup_s
    from ({{ results_of('stale_loads') }}) as results
    inner join {{ ref('int_test_names') }} as names using (test_hash, node_hash)
    where results.file_setup_s > 0
    group by all
),

-- Each piece of a file sets it up again. Counting that once keeps its time the same under any plan.
setups as (select run_hash, test_file, max(setup_s) as setup_s from report_setups group by all)

select
    runs.project,
    runs.run_on,
    files.* exclude (tests_s, leg_count, name_sample),
    -- Without a run id, reports of the same tests may just be builds of the same day.
    if(runs.run_id is null, 1, files.leg_count) as leg_count,
    coalesce(array_to_string(files.name_sample, ' '), '') as name_sample,
    round(files.tests_s + coalesce(setups.setup_s, 0), 6) as duration_s,
    setups.setup_s
from files
inner join (select distinct run_hash, project, run_on, run_id from stale_loads) as runs
    using (run_hash)
left join setups using (run_hash, test_file)
order by runs.run_on, files.run_hash
