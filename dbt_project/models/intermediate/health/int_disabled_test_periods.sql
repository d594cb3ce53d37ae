with lists as (
    select
        load_id,
        row_number() over by_date as list_number,
        lead(measured_on) over by_date as next_list_on
    from {{ ref('stg_raw__disabled_lists') }}
    window by_date as (partition by project order by measured_on)
),

-- The two numbers rise together for as long as a test is on every list.
entries as (
    select
        listed.*,
        lists.next_list_on,
        lists.list_number - row_number() over (
            partition by listed.project, listed.test_key order by listed.measured_on
        ) as period_number
    from {{ ref('stg_raw__disabled_tests') }} as listed
    inner join lists on listed.load_id = lists.load_id
)

select
    project,
    test_class,
    test_name,
    test_module,
    test_key,
    min(measured_on) as disabled_on,
    max(measured_on) as last_listed_on,
    arg_max_null(next_list_on, measured_on) as enabled_on,
    arg_max_null(issue_number, measured_on) as issue_number,
    arg_max_null(issue_url, measured_on) as issue_url,
    arg_max(platforms, measured_on) as platforms
from entries
group by project, test_class, test_name, test_module, test_key, period_number
