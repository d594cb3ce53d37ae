from laptime.warehouse.writer import open_writer
from tests.in_process import call_dbt


def test_each_rule_passes_its_dbt_unit_test(demo_copy):
    with open_writer(demo_copy) as writer:
        log = call_dbt(writer, "test", "--select", "test_type:unit")
        assert f"PASS={len(writer.project.manifest['unit_tests'])} " in log
