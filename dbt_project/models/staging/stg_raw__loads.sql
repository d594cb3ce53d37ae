-- A file with faults fills another table too.
with of_files as (select * from {{ source('raw', 'loads') }} where table_name != 'faults')

select * from ({{ conformed_loads('of_files') }}) as loads
