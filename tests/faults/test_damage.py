"""A full disk, damaged files, and data that fails a dbt test."""

import os
import shutil
import subprocess
from pathlib import Path

import dagster as dg
import pytest

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core.schemas import TABLES
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.build.failures import explain_failure
from laptime.warehouse.writer import open_writer
from tests.in_process import build_nodes
from tests.support import LAPTIME, build, ingest, kernel_csv, laptime, marts, raw_rows, rows, value

# A small disk of its own, in a mount namespace that ends with the command.
ON_A_SMALL_DISK = """
mount -t tmpfs -o size=$(($(du -sk home | cut -f1) + $SPARE_KB))k tmpfs disk || exit 77
cp -a home disk && "$@" --home disk/home
status=$?
rm -r home && cp -a disk/home . && exit $status
"""


def test_a_full_disk_is_named_and_loses_nothing(scene, pending, tmp_path):
    if subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode:
        pytest.skip("this user cannot make a mount namespace")
    (tmp_path / "disk").mkdir()
    # Too little for Dagster's own records, and then too little for the models.
    for spare_kb in (100, 3000):
        command = ["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh", *LAPTIME, "run"]
        environment = os.environ | {"SPARE_KB": str(spare_kb)}
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        if run.returncode == 77:
            pytest.skip("this user cannot mount a tmpfs")
        assert run.returncode == 1
        assert "space" in run.stderr.splitlines()[-1]
        assert "Traceback" not in run.stderr
        assert "forget" not in run.stderr
        assert marts(pending) == scene.old
    build(pending)
    scene.check_recovered(pending)


def test_a_model_that_runs_out_of_memory_is_named(pending):
    failed = {
        "model.laptime.int_test_points": NodeResult("error", "Out of Memory Error: 1 GiB used"),
        "model.laptime.test_series": NodeResult("skipped", ""),
    }
    with open_writer(pending) as writer:
        said = str(explain_failure(writer, failed))
    assert "stopped at int_test_points. DuckDB ran out of memory" in said and "forget" not in said


def scribble_on(path):
    path.chmod(0o644)
    with path.open("r+b") as stream:
        stream.seek(path.stat().st_size // 2)
        stream.write(b"damage" * 4)


def loads_kept(home):
    with open_writer(home) as writer:
        return raw_rows(writer, "loads")


@pytest.mark.parametrize("name", ["work_database", "warehouse"])
def test_a_writer_starts_again_from_the_archive_if_a_database_is_damaged(pending, name):
    assert loads_kept(pending) == value(pending, "select count(*) from loads")
    scribble_on(getattr(pending, name))
    assert loads_kept(pending) == 0


def test_what_was_built_in_a_damaged_draft_is_built_again(scene, pending):
    with open_writer(pending) as writer:
        writer.load_all()
        build_nodes(writer, writer.stale() - {"model.laptime.shard_plans"})
    scribble_on(pending.draft_database)
    build(pending)
    scene.check_recovered(pending)


def test_a_damaged_archive_file_is_named_and_blocks_nothing(scene, pending):
    archive = Archive(pending)
    content, record = archive.loads()[-2:]
    scribble_on(archive.content_path(content.load_id))
    archive.record_path(record.load_id).write_text("{")

    build(pending)
    said = str(rows(pending, "select message from loads where status = 'refused'"))
    assert str(archive.content_path(content.load_id)) in said
    assert str(archive.record_path(record.load_id)) in said
    loaded = value(pending, "select count(*) from loads where status = 'loaded'")
    assert loaded == len(scene.load_ids) - 2

    scene.ingest(pending)
    build(pending)
    scene.check_recovered(pending)
    assert Refusals(pending).all() == []


@pytest.mark.parametrize("harm", [scribble_on, Path.unlink])
def test_damage_to_a_file_that_is_already_loaded_is_named_once(scene, tmp_path, harm):
    def newly_refused():
        with open_writer(home) as writer:
            assert not any(writer.load(table).load_ids for table in TABLES.values())
            assert raw_rows(writer, "loads") == len(archive.ids())
            return Refusals(home).all() if "refusals" in writer.load_bookkeeping() else []

    home = scene.copy(tmp_path / "home")
    archive = Archive(home)
    path = archive.content_path(archive.loads()[0].load_id)
    backup = shutil.copy2(path, tmp_path)
    assert newly_refused() == []

    harm(path)
    [refusal] = newly_refused()
    assert str(path) in refusal.reason
    assert newly_refused() == []

    shutil.copy2(backup, path)
    newly_refused()
    assert Refusals(home).all() == []


def test_a_failing_dbt_test_blocks_publishing_and_names_the_load(scene, tmp_path):
    home = scene.copy(tmp_path / "home")
    load = ingest(home, kernel_csv({"k": [7]}, 3), "odd.csv")
    # Validation lets no such row in, so it stands for a fault in a reader.
    with open_writer(home) as writer:
        writer.load_all()
        with writer.connect() as database:
            database.execute("update raw.kernel_timings set mean_us = -7 where mean_us = 7")

    said = laptime(home, "run", status=1).stderr
    assert "kernel_timings_values" in said
    assert f"laptime forget {load.load_id}  # odd.csv" in said
    assert marts(home) == scene.old
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        check = dg.AssetCheckKey(dg.AssetKey(["marts", "kernel_timings"]), "kernel_timings_values")
        assert instance.get_latest_asset_check_evaluation_record(check).status.value == "FAILED"
        assert not instance.get_latest_materialization_event(dg.AssetKey("warehouse"))

    generation = home.warehouse.resolve()
    laptime(home, "forget", load.load_id)
    assert home.warehouse.resolve() != generation
    assert marts(home) == scene.old


def test_a_damaged_run_history_is_named(new_home):
    home = new_home()
    (home.dagster / "history").mkdir(parents=True)
    (home.dagster / "history/runs.db").write_text("not a database" * 100)
    assert f"Dagster cannot use {home.dagster}" in laptime(home, "run", status=1).stderr
