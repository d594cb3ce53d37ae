{{ config(materialized='ephemeral') }}

{% set test = 'project, test_file, test_class, test_name' %}

-- A pin goes on holding when its test's file moves.
with spellings as (
    select test_hash, project, test_class, test_name, node_id from {{ ref('int_known_tests') }}
    union all
    select moved.present_hash, names.project, names.test_class, names.test_name, names.node_id
    from {{ ref('int_moved_tests') }} as moved
    inner join {{ ref('int_all_test_names') }} as names on moved.test_hash = names.test_hash
),

pinned as (
    select
        known.project, known.test_file, known.test_class, known.test_name, known.node_id,
        bool_and(pins.is_in) as is_in
    from {{ ref('int_known_tests') }} as known
    inner join spellings on known.test_hash = spellings.test_hash
    inner join {{ ref('stg_raw__quarantine_pins') }} as pins
        on
            known.project = pins.project
            and (
                regexp_full_match(
                    coalesce(
                        spellings.node_id, spellings.test_class || '::' || spellings.test_name
                    ),
                    pins.regex
                )
                -- A pin that names none of Playwright's projects is for all of them.
                or regexp_full_match(
                    spellings.test_class || '::'
                    || nullif(regexp_extract(spellings.test_name, '^\[[^\]]*\] (.*)', 1), ''),
                    pins.regex
                )
            )
    group by all
),

broken as (select * from {{ ref('int_failing_tests') }} where is_broken),

flaky as (
    select * from {{ ref('int_flaky_tests') }}
    anti join broken using ({{ test }})
    anti join pinned using ({{ test }})
    where is_beyond_one_branch and passes_since < passes_needed
),

chosen as (
    select
        {{ test }}, node_id, 'flaky' as reason, passes_needed - passes_since as passes_to_go,
        flakes,
        least(
            greatest(
                ceil(ln({{ var('rerun_luck') }}) / ln(least(failure_rate_high, 0.99))),
                2 * most_retries + 1,
                {{ var('fewest_reruns') }}
            ),
            {{ var('most_reruns') }}
        )::bigint as reruns
    from flaky
    union all
    select
        {{ test }}, node_id, 'pinned' as reason, null as passes_to_go, [] as flakes, null as reruns
    from pinned
    where is_in
)

select
    chosen.project,
    chosen.test_file,
    chosen.test_class,
    chosen.test_name,
    chosen.node_id,
    chosen.reason,
    chosen.passes_to_go,
    {{ owners_of_tests('chosen') }} as owners,
    chosen.flakes,
    chosen.reruns
from chosen
