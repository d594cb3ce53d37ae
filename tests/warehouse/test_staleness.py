"""What a change reaches, and what may be published."""

import os

import pytest

from laptime.core.errors import LaptimeError
from laptime.core.settings import read_settings
from laptime.warehouse.build import dbt
from laptime.warehouse.build.lineage import Lineage
from laptime.warehouse.freshness import is_up_to_date
from laptime.warehouse.publish.triage import publish_acknowledgements
from laptime.warehouse.writer import open_writer
from tests.support import ingest, junit, kernel_csv, offer


@pytest.fixture(scope="module")
def lineage(demo):
    return Lineage(dbt.manifest(demo))


def test_a_change_reaches_only_its_own_models(lineage):
    by_reports = lineage.reached_from(["raw.test_cases", "raw.loads"])
    assert {"test_case_results", "shard_plans", "findings", "loads"} <= by_reports
    assert not [name for name in by_reports if "kernel" in name or "sweep" in name]
    by_kernels = lineage.reached_from(["raw.kernel_timings", "raw.loads"])
    assert not [name for name in by_kernels if "test" in name or "shard" in name]
    assert not [name for name in lineage.reached_from(["raw.acknowledgements"]) if "int_" in name]


def test_marts_are_leaves_and_only_staging_reads_raw_tables(lineage):
    for name, node in lineage.models.items():
        assert bool(node["sources"]) == (node["schema"] == "staging"), name
        if node["schema"] == "marts":
            assert {lineage.schema_of(child) for child in lineage.reached_from([name])} == {"marts"}


CHANGES = {
    "a new file": lambda home: ingest(home, junit(("C", "t", 1))),
    "a refusal": lambda home: offer(home, "{"),
    "a forgotten load": lambda home: next(home.archive.glob("loads/*.json")).unlink(),
    "a damaged load": lambda home: next(home.archive.glob("loads/*.gz")).write_text("x"),
    "a threshold": lambda home: append(home, "[[thresholds]]\nmin_change = 0.5"),
    "a test setting": lambda home: append(home, "[tests]\nslow_over_s = 5"),
    "a plan": lambda home: append(home, '[[plans]]\nname = "new"\nshards = 2'),
    "a lost link": lambda home: home.warehouse.unlink(),
    "a damaged warehouse": lambda home: os.truncate(writable(home.warehouse), 9),
    "a lost work database": lambda home: home.work_database.unlink(),
}


def append(home, text):
    home.settings_file.write_text(f"{home.settings_file.read_text()}\n{text}")


def writable(path):
    path.chmod(0o644)
    return path


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_passes_for_nothing_new(demo_copy, change):
    assert is_up_to_date(demo_copy, read_settings(demo_copy))
    CHANGES[change](demo_copy)
    assert not is_up_to_date(demo_copy, read_settings(demo_copy))


def test_a_model_stays_stale_until_it_its_tests_and_its_parents_have_passed(demo_copy):
    ingest(demo_copy, kernel_csv({"k": [1]}))
    with open_writer(demo_copy) as writer:
        writer.load_all()
        stale = writer.stale_models()
        tests = [test["name"] for name in stale for test in writer.lineage.tests.get(name, ())]
        all_passed = dict.fromkeys([*stale, *tests], True)
        writer.record_results({"findings": True, "findings_grain": True, "loads": True})
        assert writer.stale_models() == stale
        writer.record_results(all_passed | {"finding_members_grain": False})
        assert writer.stale_models() == {"finding_members", "findings", "run_verdicts"}
        with pytest.raises(LaptimeError, match="3 models must be built first"):
            writer.publish()


def test_marts_built_on_tables_that_were_never_loaded_are_not_published(demo_copy):
    with open_writer(demo_copy, from_scratch=True) as writer:
        writer.build_in_process(writer.stale_models())
        with pytest.raises(LaptimeError, match="has not been loaded"):
            writer.publish()


def test_an_acknowledgement_does_not_publish_other_work_on_the_quiet(demo_copy):
    ingest(demo_copy, "op,op_file\nabs,abs")
    with open_writer(demo_copy) as writer:
        writer.load_all()
        writer.build_in_process(writer.stale_models())
        assert not publish_acknowledgements(writer)
