select * from {{ loads_of('test_times test_durations test_cases') }} as loads
