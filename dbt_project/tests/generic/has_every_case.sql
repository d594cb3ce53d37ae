{# The model has as many rows as the reports brought that are to be published. #}
{% test has_every_case(model) %}
    select count(*) as row_count from {{ model }}
    except
    select coalesce(sum(row_count), 0) from raw.loads
    where table_name = 'test_cases' and load_id not in (
        select load_id from intermediate.int_test_loads join raw.case_windows using (project)
        where run_on < first_day
    )
{% endtest %}
