{# The state of a slowdown. Going away outranks being acknowledged. #}
{% macro triage_state(is_recovered, is_acknowledged) -%}
    case
        when {{ is_recovered }} then 'recovered'
        when {{ is_acknowledged }} then 'acknowledged'
        else 'open'
    end
{%- endmacro %}

{# The columns that the two marts of run shifts end with. #}
{% macro shift_outcome(time_lost_column) -%}
    named.median_ratio,
    named.series_count,
    named.time_lost as {{ time_lost_column }},
    named.confidence,
    if(
        named.is_slower, {{ triage_state('named.is_recovered', 'acks.id is not null') }}, 'improved'
    ) as state,
    acks.note,
    named.commit,
    named.previous_run_id,
    named.previous_commit,
    named.finding_id
{%- endmacro %}

{# Three digits, or a whole number: never an exponent for a large one. #}
{% macro readable(number) -%}
    if({{ number }} >= 100, format('{:,}', round({{ number }})::bigint), printf('%.3g', {{ number }}))
{%- endmacro %}
