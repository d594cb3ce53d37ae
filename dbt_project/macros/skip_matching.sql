{#
Pairs the entries of a skip list with the known tests that they skip, by PyTorch's rule or by
node id. pytest-laptime applies the same rules.
#}
{% macro match_entries(entries) %}
    select entries.test_key, known.* exclude (spellings, addresses, spelling)
    from {{ entries }} as entries
    inner join (select *, unnest(spellings) as spelling from {{ ref('int_known_tests') }}) as known
        on entries.project = known.project and entries.test_name = known.spelling
    where
        starts_with(known.bare_class, entries.test_class)
        and not starts_with(entries.test_key, entries.test_module || '::')
    union
    select entries.test_key, known.* exclude (spellings, addresses, spelling)
    from {{ entries }} as entries
    inner join (select *, unnest(addresses) as spelling from {{ ref('int_known_tests') }}) as known
        on entries.project = known.project and entries.test_key = known.spelling
{% endmacro %}

{# A name without its trailing dtype, and the device just before that. A bare device stays. #}
{% macro without_dtype(name) -%}
    regexp_replace(
        {{ name }},
        '(_(cpu|cuda|meta|mps|xpu|xla|hpu|lazy))?'
        '_(bool|uint(8|16|32|64)|int(8|16|32|64)|bfloat16|float(16|32|64)|complex(32|64|128))$',
        ''
    )
{%- endmacro %}

{% macro platform_name(platform) -%}
    case lower({{ platform }})
        when 'macos' then 'mac'
        when 'windows' then 'win'
        when 'dynamo_wrapped' then 'dynamo'
        else lower({{ platform }})
    end
{%- endmacro %}
