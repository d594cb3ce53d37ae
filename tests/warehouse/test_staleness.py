"""What a change reaches, and what may be published."""

import os
import re

import pytest

from laptime.core.errors import LaptimeError
from laptime.core.settings import read_settings
from laptime.warehouse.build import project
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.build.lineage import Lineage, source
from laptime.warehouse.freshness import is_up_to_date
from laptime.warehouse.writer import open_writer
from tests.in_process import build_nodes
from tests.support import ROOT, ingest, junit, kernel_csv, offer, touch


@pytest.fixture(scope="module")
def lineage(demo):
    return Lineage(project.prepare(demo).manifest)


def reached_by(lineage, *tables):
    ids = lineage.downstream(map(source, tables))
    return {lineage.nodes[id]["name"] for id in ids if id.startswith("model.")}


def test_a_change_reaches_only_its_own_models(lineage):
    by_reports = reached_by(lineage, "test_cases", "loads")
    assert {"test_case_results", "shard_plans", "findings", "loads"} <= by_reports
    assert not [name for name in by_reports if "kernel" in name or "sweep" in name]
    by_kernels = reached_by(lineage, "kernel_timings", "loads")
    assert not [name for name in by_kernels if "test" in name or "shard" in name]


def test_only_views_read_acknowledgements(lineage):
    names = reached_by(lineage, "acknowledgements")
    assert {"findings", "missing_files"} <= names
    kinds = {lineage.nodes[f"model.laptime.{name}"]["config"]["materialized"] for name in names}
    assert kinds == {"view"}


def test_marts_are_leaves_and_only_staging_reads_raw_tables(lineage):
    models = {id: node for id, node in lineage.nodes.items() if node["resource_type"] == "model"}
    for id, node in models.items():
        assert bool(node["sources"]) == (node["fqn"][1] == "staging"), id
        if node["schema"] == "marts":
            children = lineage.downstream([id]) & models.keys()
            assert {models[child]["schema"] for child in children} == {"marts"}


def test_every_table_that_a_model_names_is_upstream_of_it(lineage):
    """A config cannot call `ref`, and neither can the library code of a Python model."""
    code = {
        "shard_plans": [ROOT / "pipeline/laptime/sharding/workload.py"],
        "run_verdicts": list(ROOT.glob("pipeline/laptime/warehouse/judging/*.py")),
    }
    models = {n["name"]: id for id, n in lineage.nodes.items() if n["resource_type"] == "model"}
    for name, id in models.items():
        texts = [path.read_text() for path in code.get(name, ())]
        texts += lineage.nodes[id]["config"].get("incremental_predicates") or ()
        named = set(re.findall(r"(?:from|join) (?!raw\.)(?:\w+\.)?(\w+)", " ".join(texts)))
        named -= set(re.findall(r"(\w+) as \(", " ".join(texts)))
        assert {models[other] for other in named & models.keys()} <= lineage.upstream([id]), name


CHANGES = {
    "a new file": lambda home: ingest(home, junit(("C", "t", 1))),
    "a refusal": lambda home: offer(home, "{"),
    "a forgotten load": lambda home: next(home.archive.glob("loads/*.json")).unlink(),
    "a damaged load": lambda home: next(home.archive.glob("loads/*.gz")).write_text("x"),
    "a threshold": lambda home: append(home, "[[thresholds]]\nmin_change = 0.5"),
    "a test setting": lambda home: append(home, "[tests]\nslow_over_s = 5"),
    "a plan": lambda home: append(home, '[[plans]]\nname = "new"\nshards = 2'),
    "a model of the team's": lambda home: touch(home.models, "mine.sql"),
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


def test_a_model_stays_stale_until_it_and_its_parents_have_passed(demo_copy):
    passed, failed = NodeResult("success", ""), NodeResult("error", "no")
    ingest(demo_copy, kernel_csv({"k": [1]}))
    with open_writer(demo_copy) as writer:
        writer.load_all()
        stale = writer.stale()
        writer.record_results({"model.laptime.findings": passed})
        assert writer.stale() == stale
        writer.record_results(dict.fromkeys(stale, passed) | {"model.laptime.int_findings": failed})
        assert {"int_findings", "findings", "findings_grain"} <= {
            *writer.lineage.names(writer.stale())
        }
        assert "model.laptime.kernel_timings" not in writer.stale()
        with pytest.raises(LaptimeError, match=r"findings.* must be built first"):
            writer.publish()


def test_an_acknowledgement_does_not_publish_other_work_on_the_quiet(demo_copy):
    ingest(demo_copy, "op,op_file\nabs,abs")
    with open_writer(demo_copy) as writer:
        writer.load_all()
        build_nodes(writer, writer.stale())
        assert not writer.publish_acknowledgements()
