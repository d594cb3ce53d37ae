with lists as (
    select * from {{ ref('stg_raw__disabled_lists') }}
),

named as (
    select
        load_id,
        test_key,
        unnest(if(platforms = [], ['everywhere'], platforms)) as platform
    from {{ ref('stg_raw__disabled_tests') }}
)

select
    lists.project,
    lists.measured_on as snapshot_date,
    {{ platform_name('named.platform') }} as platform,
    count(distinct named.test_key) as test_count
from named
inner join lists on named.load_id = lists.load_id
where lower(named.platform) != 'total'
group by all
union all
select
    project,
    measured_on as snapshot_date,
    'total' as platform,
    row_count as test_count
from lists
