"""Most tests build in process. This holds that to dbt; `tests/assets` does so for later builds."""

from laptime.warehouse.writer import open_writer
from tests.support import build, marts, rows

COLUMNS = """
    select schema_name, table_name, column_name, data_type, comment from duckdb_columns()
    where not internal order by schema_name, table_name, column_index
"""


def test_it_gives_the_marts_of_a_real_build(demo, demo_copy):
    with open_writer(demo_copy, from_scratch=True) as writer:
        assert not writer.has_published()
    build(demo_copy)
    assert marts(demo_copy, without=()) == marts(demo, without=())
    assert rows(demo_copy, COLUMNS) == rows(demo, COLUMNS)
