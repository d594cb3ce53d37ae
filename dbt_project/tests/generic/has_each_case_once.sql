{# As `has_grain`, in a 64th of its memory: a case is one bit of a number that 64 of them share. #}
{% test has_each_case_once(model) %}
    select load_id
    from {{ model }}
    group by load_id, case_number // 64
    having count(*) != bit_count(bit_or(1::ubigint << (case_number % 64)::ubigint))
{% endtest %}
