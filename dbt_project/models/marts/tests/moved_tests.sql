select
    project,
    present_file as test_file,
    present_class as test_class,
    moved.test_file as former_file,
    moved.test_class as former_class,
    bool_and(is_whole_file) as is_whole_file,
    count(*) as test_count
from {{ ref('int_moved_tests') }} as moved
group by project, present_file, present_class, moved.test_file, moved.test_class
order by all
