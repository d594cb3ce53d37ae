select * from {{ loads_of('disabled_tests') }} as loads
where is_current
