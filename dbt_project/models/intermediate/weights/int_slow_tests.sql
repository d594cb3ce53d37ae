{{ config(materialized='ephemeral') }}

with listed as (select * from {{ ref('stg_raw__slow_tests') }} where is_latest),

slow as (select * from {{ ref('int_slow_in_jobs') }}),

unlisted as (
    select * from {{ ref('int_known_tests') }}
    where
        test_hash not in (
            select matches.test_hash from {{ ref('int_skip_matches') }} as matches
            where matches.list = 'slow'
        )
),

others as (select *, unnest(spellings) as spelling from unlisted),

-- What PyTorch's looser matching would skip along with a slow test.
namesakes as (
    select unlisted.test_hash
    from unlisted
    semi join (select test_hash from slow) as slow_tests using (test_hash)
    inner join others
        on unlisted.project = others.project and unlisted.test_name = others.spelling
    where
        starts_with(others.bare_class, unlisted.bare_class)
        and others.test_hash not in (select slow.test_hash from slow)
),

derived as (
    select
        unlisted.project,
        unlisted.test_file,
        unlisted.test_class,
        unlisted.test_name,
        slow.duration_s,
        slow.run_on,
        if(
            unlisted.bare_class = '',
            unlisted.test_file,
            coalesce(nullif(regexp_extract(unlisted.test_class, '^(.*)\.', 1), ''), '__main__')
        ) as test_module,
        unlisted.test_name || ' (' || test_module || '.' || nullif(unlisted.bare_class, '') || ')'
            as unittest_key,
        coalesce(unlisted.node_id, unittest_key, unlisted.test_file || '::' || unlisted.test_name)
            as test_key,
        unlisted.test_hash in (select namesakes.test_hash from namesakes) as has_quicker_namesake
    from slow
    inner join unlisted using (test_hash)
    qualify row_number() over (
        partition by unlisted.project, test_key
        order by slow.duration_s desc, slow.run_on desc, unlisted.test_class asc
    ) = 1
)

select
    project,
    test_class,
    test_name,
    duration_s,
    test_module,
    test_key,
    'list' as source,
    measured_on as snapshot_date,
    false as is_failing,
    false as has_quicker_namesake
from listed
union all
select
    project,
    test_class,
    test_name,
    duration_s,
    test_module,
    test_key,
    'results' as source,
    run_on as snapshot_date,
    (project, test_file, test_class, test_name) in (
        select failing.project, failing.test_file, failing.test_class, failing.test_name
        from {{ ref('int_failing_tests') }} as failing
    ) as is_failing,
    has_quicker_namesake
from derived
anti join listed using (project, test_key)
