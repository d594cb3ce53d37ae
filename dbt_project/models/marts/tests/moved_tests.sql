select
    moved.project,
    moved.present_file as test_file,
    moved.present_class as test_class,
    moved.test_file as former_file,
    moved.test_class as former_class,
    bool_and(moved.is_whole_file) as is_whole_file,
    count(*) as test_count
from {{ ref('int_moved_tests') }} as moved
group by all
order by all
