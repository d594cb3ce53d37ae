{% set test = 'project, test_file, test_class, test_name' %}

with pinned as (
    select
        known.project, known.test_file, known.test_class, known.test_name, known.node_id,
        bool_and(pins.is_in) as is_in
    from {{ ref('int_known_tests') }} as known
    inner join {{ ref('stg_raw__quarantine_pins') }} as pins
        on
            known.project = pins.project
            and (
                regexp_full_match(
                    coalesce(known.node_id, known.test_class || '::' || known.test_name), pins.regex
                )
                -- A pin that names none of Playwright's projects is for all of them.
                or regexp_full_match(
                    known.test_class || '::'
                    || nullif(regexp_extract(known.test_name, '^\[[^\]]*\] (.*)', 1), ''),
                    pins.regex
                )
            )
    group by all
),

broken as (select * from {{ ref('failing_tests') }} where is_broken),

flaky as (
    select * from {{ ref('flaky_tests') }}
    anti join broken using ({{ test }})
    anti join pinned using ({{ test }})
    where is_beyond_one_branch and passes_since < passes_needed
),

chosen as (
    select
        {{ test }}, node_id, 'flaky' as reason, passes_needed - passes_since as passes_to_go, flakes
    from flaky
    union all
    select {{ test }}, node_id, 'pinned' as reason, null as passes_to_go, [] as flakes
    from pinned
    where is_in
)

select chosen.* exclude (flakes), {{ owners_of('chosen', 'test_file') }} as owners, chosen.flakes
from chosen
