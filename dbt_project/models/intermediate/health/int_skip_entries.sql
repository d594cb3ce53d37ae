{{ config(materialized='view') }}

select project, 'disabled' as list, test_key, test_module, test_class, test_name
from {{ ref('stg_raw__disabled_tests') }}
where is_latest
union all
select project, 'slow' as list, test_key, test_module, test_class, test_name
from {{ ref('stg_raw__slow_tests') }}
where is_latest
