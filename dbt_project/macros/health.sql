{% macro mostly_failed(failed_count, ran_count) -%}
    (2 * {{ failed_count }} > {{ ran_count }} and {{ failed_count }} >= {{ var('outage_failures') }})
{%- endmacro %}

{# How many passes in a row make luck unlikely, for a test that has failed at this rate. #}
{% macro passes_needed(failure_rate, fewest) -%}
    greatest({{ fewest }}, if(
        {{ failure_rate }} > 0 and {{ failure_rate }} < 1,
        least(ceil(ln({{ var('luck') }}) / ln(1 - {{ failure_rate }})), {{ var('most_passes_needed') }}),
        0
    ))::bigint
{%- endmacro %}

{# One end of Wilson's 95% interval for a rate. `sign` is `-` or `+`. #}
{% macro wilson(count, total, sign) -%}
    round(
        ({{ count }} + 1.92 {{ sign }} 1.96 * sqrt({{ count }} * (1 - {{ count }} / {{ total }}) + 0.9604))
        / ({{ total }} + 3.8416),
        3
    )
{%- endmacro %}

{# The same for like messages: the first words, without numbers, quoted text or the test's name. #}
{% macro message_pattern(message, test_name) -%}
    array_to_string(
        regexp_extract_all(
            regexp_replace(
                replace(split_part(coalesce({{ message }}, ''), chr(10), 1), {{ test_name }}, ''),
                '^failed on \w+ with "|\w*\d\w*|\x27[^\x27]*\x27|"[^"]*"', '', 'g'
            ),
            '[\pL_.]+'
        )[:{{ var('incident_words') }}],
        ' '
    )
{%- endmacro %}

{# The owners of a path in a row's project. #}
{% macro owners_of(row, path_column) -%}
    {{ owners_of_paths(row, '(select ' ~ row ~ '.' ~ path_column ~ ' as path)') }}
{%- endmacro %}

{# The owners of a row's test file, by its path in the repository. Jobs may differ in that. #}
{% macro owners_of_tests(row, has_job=false) -%}
    {%- set paths -%}
        (
            select distinct found.path from {{ ref('int_test_paths') }} as found
            where
                found.project = {{ row }}.project and found.test_file = {{ row }}.test_file
                {% if has_job %}and found.job = {{ row }}.job and found.config = {{ row }}.config{% endif %}
        )
    {%- endset -%}
    {{ owners_of_paths(row, paths) }}
{%- endmacro %}

{# In each section of CODEOWNERS the last line that matches counts, unless one excludes the path. #}
{% macro owners_of_paths(row, paths) -%}
    (
        with sections as (
            select max(rules.line) as line, arg_max(rules.owners, rules.line) as owners
            from {{ ref('stg_raw__owner_rules') }} as rules, {{ paths }} as paths
            where rules.project = {{ row }}.project and regexp_matches(paths.path, rules.regex)
            group by paths.path, rules.section
            having not bool_or(rules.is_exclusion)
        ),

        named as (
            select unnest(owners) as name, [line, generate_subscripts(owners, 1)] as place from sections
        )

        select coalesce(list(name order by place), [])
        from (select name, min(place) as place from named group by name)
    )
{%- endmacro %}

{# A row for each of these tests. One can have had several node ids. #}
{% macro named_tests(tests) -%}
    (
        select test_hash, project, test_file, test_class, test_name, max(node_id) as node_id
        from {{ ref('int_all_test_names') }}
        where test_hash in (select wanted.test_hash from {{ tests }} as wanted)
        group by all
    )
{%- endmacro %}

{# These tests, and those that they were before their files moved. #}
{% macro with_former_names(tests) %}
    select test_hash from {{ tests }}
    union
    select moved.test_hash from {{ ref('int_moved_tests') }} as moved
    where moved.present_hash in (select own.test_hash from {{ tests }} as own)
{% endmacro %}
