from laptime.warehouse.build import dbt
from laptime.warehouse.writer import open_writer


def test_each_rule_passes_its_dbt_unit_test(demo_copy):
    with open_writer(demo_copy) as writer:
        writer.prepare_build()
        writer.databases.release()
        log = dbt.invoke(demo_copy, ["test", "--select", "test_type:unit"])
    assert f"PASS={len(dbt.manifest(demo_copy)['unit_tests'])} " in log
