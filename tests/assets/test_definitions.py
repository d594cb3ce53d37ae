import os
import re
import shutil
import subprocess
import sys
import threading
from datetime import date, timedelta

import dagster as dg
import pytest

from laptime.core import clock
from laptime.core.home import FORMAT_VERSION, Home
from laptime.core.schemas import TABLES
from laptime.orchestration.names import (
    ARCHIVE,
    BISECTION,
    EXPORTS,
    INBOX,
    REPORT,
    SWEEP,
    WAREHOUSE,
    raw_key,
    source_key,
)
from laptime.warehouse.writer import writer_lock
from laptime_assets import sensors
from laptime_assets.factory import make_definitions
from tests.support import (
    ROOT,
    build,
    ingest,
    junit,
    kernel_csv,
    laptime,
    marts,
    offer,
    start,
    value,
    wait_for,
)


@pytest.fixture(scope="module")
def graph(demo):
    definitions = make_definitions(demo.root)
    dg.Definitions.validate_loadable(definitions)
    return definitions.resolve_asset_graph()


def test_lineage_is_unbroken_from_archive_to_warehouse(graph):
    upstream = dg.AssetSelection.assets(WAREHOUSE).upstream().resolve(graph)
    downstream = dg.AssetSelection.assets(ARCHIVE).downstream().resolve(graph)
    inner = dg.AssetSelection.groups("raw", "staging", "intermediate", "marts").resolve(graph)
    assert inner <= upstream & downstream
    assert all(node.description for node in graph.asset_nodes)


def test_no_selection_can_start_a_sweep_or_a_bisection(graph):
    assert graph.get_all_asset_keys() - graph.materializable_asset_keys == {SWEEP, BISECTION}
    assert {SWEEP, BISECTION} <= graph.get(ARCHIVE).parent_keys


def test_each_source_is_partitioned_checked_and_described(graph):
    for name in TABLES:
        node = graph.get(raw_key(name))
        assert node.partitions_def.get_last_partition_key() == str(clock.today())
        assert node.check_keys
        assert node.metadata["dagster/column_schema"].columns


def recorded_rows(instance, mart):
    event = instance.get_latest_materialization_event(dg.AssetKey(["marts", mart]))
    return event.asset_materialization.metadata["dagster/row_count"].value


def test_a_build_records_each_marts_rows(demo):
    with dg.DagsterInstance.from_config(str(demo.dagster)) as instance:
        for name, rows in marts(demo, without=()).items():
            assert recorded_rows(instance, name) == len(rows)


def scheduled_run(home, instance):
    """The assets that the schedule's run materializes, and the checks that it passes."""
    definitions = make_definitions(home.root)
    schedule = definitions.resolve_schedule_def("every_day")
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING
    context = dg.build_schedule_context(repository_def=definitions.get_repository_def())
    [request] = schedule.evaluate_tick(context).run_requests
    result = definitions.resolve_job_def("daily").execute_in_process(
        request.run_config, instance=instance, tags=request.tags
    )
    made = {event.asset_key for event in result.get_asset_materialization_events()}
    return made, {check.check_name for check in result.get_asset_check_evaluations()}


def test_a_scheduled_run_with_nothing_new_shows_only_that_the_sources_were_checked(demo_copy):
    with demo_copy.settings_file.open("a") as settings:
        settings.write('[[sources]]\nname = "ci"\nglob = "inbox/*.xml"')
    generation = demo_copy.warehouse.resolve()
    made, checks = scheduled_run(demo_copy, dg.DagsterInstance.ephemeral())
    # The report tells how the sources fare, and this one is new.
    assert made == {INBOX, source_key("ci"), ARCHIVE, REPORT}
    assert checks == {"pulled", "team_models"}
    assert demo_copy.warehouse.resolve() == generation


def test_a_scheduled_run_builds_only_what_tests_change(demo_copy, tmp_path):
    ingest(demo_copy, junit(("C", "t", 1)))
    # This replaces the day's snapshot, so incremental models must delete rows too.
    ingest(demo_copy, {"j": {"c": {"f": 1}}}, project="pytorch", date=date(2026, 7, 23))
    in_process = Home(shutil.copytree(demo_copy.root, tmp_path / "twin", symlinks=True))
    build(in_process)
    instance = dg.DagsterInstance.ephemeral()
    made, checks = scheduled_run(demo_copy, instance)
    assert instance.get_materialized_partitions(raw_key("test_cases")) == {str(clock.today())}
    assert recorded_rows(instance, "test_case_results") == 1
    assert marts(demo_copy, without=()) == marts(in_process, without=())
    assert {WAREHOUSE, EXPORTS, REPORT} <= made
    assert {"pandera_schema", "test_case_results_grain"} <= checks
    assert not [name for name in (*map(str, made), *checks) if "kernel" in name]


def latest_check(instance, table, name):
    key = dg.AssetCheckKey(raw_key(table), name)
    return instance.get_latest_asset_check_evaluation_record(key).status.value


def test_a_failed_check_stays_failed_until_its_cause_is_mended(demo_copy):
    instance = dg.DagsterInstance.ephemeral()
    [refusal] = offer(demo_copy, "kernel,mean_us\nk,slow", "times.csv").refused
    for _ in range(2):
        scheduled_run(demo_copy, instance)
        assert latest_check(instance, "refusals", "no_refusals") == "FAILED"
        assert latest_check(instance, "kernel_timings", "pandera_schema") == "FAILED"
    laptime(demo_copy, "forget", refusal.refusal_id)
    with dg.DagsterInstance.from_config(str(demo_copy.dagster)) as own:
        assert latest_check(own, "refusals", "no_refusals") == "SUCCEEDED"
        assert latest_check(own, "kernel_timings", "pandera_schema") == "SUCCEEDED"


def test_a_source_shows_its_address_without_its_secret(demo_copy):
    with demo_copy.settings_file.open("a") as settings:
        settings.write('[[sources]]\nname = "ci"\nurl = "http://me:hunter2@127.0.0.1:9/t.json"')
    spec = make_definitions(demo_copy.root).resolve_asset_graph().get(source_key("ci"))
    assert "127.0.0.1:9/t.json" in spec.metadata["address"]
    assert "hunter2" not in f"{spec.metadata} {spec.description}"


def test_each_partition_of_a_backfill_shows_its_own_counts(demo_copy):
    today, key = clock.today(), raw_key("operators")
    yesterday = today - timedelta(days=1)
    demo_copy.write_format(FORMAT_VERSION, yesterday)
    instance = dg.DagsterInstance.ephemeral()
    days = {"start": str(yesterday), "end": str(today)}
    make_definitions(demo_copy.root).resolve_implicit_global_asset_job_def().execute_in_process(
        instance=instance,
        asset_selection=[key],
        tags={f"dagster/asset_partition_range_{end}": day for end, day in days.items()},
    )
    made = [x.asset_materialization for x in instance.fetch_materializations(key, 9).records]
    counts = {x.partition: x.metadata["dagster/partition_row_count"].value for x in made}
    assert counts == {str(yesterday): 0, str(today): 1015}


def test_a_run_that_waits_for_the_lock_says_so(demo_copy, tmp_path):
    def said():
        logs = (instance.all_logs(run.run_id) for run in instance.get_runs())
        return [entry.user_message for entries in logs for entry in entries]

    with dg.DagsterInstance.local_temp(str(tmp_path)) as instance:
        run = threading.Thread(target=scheduled_run, args=(demo_copy, instance))
        with writer_lock(demo_copy):
            run.start()
            wait_for(lambda: "Waiting for another run to finish" in said())
        run.join()
        assert instance.get_runs()[0].is_success


def test_an_acknowledgement_during_a_run_does_not_fail_it(demo_copy):
    id = value(demo_copy, "select min(finding_id) from findings where state = 'open'")
    ingest(demo_copy, kernel_csv({"k": [1, 2]}), project="new")
    with start(demo_copy, "run") as run:
        wait_for(demo_copy.draft_database.exists)
        laptime(demo_copy, "ack", id)
        assert "Published" in run.communicate()[0]
    assert run.returncode == 0
    state = value(demo_copy, "select state from findings where finding_id = ?", id)
    assert state == "acknowledged"
    assert value(demo_copy, "select count(*) from kernel_timings where project = 'new'") == 2


def test_the_manuals_deployment_runs_laptimes_assets_beside_its_own(demo_copy, tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S)
    (tmp_path / "ours.py").write_text(example.replace("/srv/laptime", str(demo_copy.root)))
    (tmp_path / "dagster.yaml").write_text("telemetry: {enabled: false}")
    ingest(demo_copy, "op,op_file\nabs,abs", project="mine")
    command = [sys.executable, "-m", "dagster", "asset", "materialize", "-f", "ours.py"]
    command += ["--select", "archive,warehouse,open_findings"]
    environment = {**os.environ, "DAGSTER_HOME": str(tmp_path)}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert value(demo_copy, "select op from operators where project = 'mine'") == "abs"
    with dg.DagsterInstance.from_config(str(tmp_path)) as instance:
        made = instance.get_latest_materialization_event(dg.AssetKey("open_findings"))
    count = value(demo_copy, "select count(*) from findings where state = 'open'")
    assert made.asset_materialization.metadata["count"].value == count > 0


def test_the_sensor_waits_for_a_file_to_settle_and_never_stalls(demo_copy, monkeypatch):
    definitions = make_definitions(demo_copy.root)
    sensor = definitions.resolve_sensor_def("new_in_inbox")
    instance, cursor = dg.DagsterInstance.ephemeral(), None

    def tick(ending=dg.DagsterRunStatus.SUCCESS):
        nonlocal cursor
        repository = definitions.get_repository_def()
        context = dg.build_sensor_context(
            instance, cursor=cursor, sensor_name=sensor.name, repository_def=repository
        )
        result = sensor.evaluate_tick(context)
        cursor = result.cursor
        for request in result.run_requests:
            assert request.run_key is None
            assert dg.validate_run_config(definitions.resolve_job_def("daily"), request.run_config)
            instance.add_run(dg.DagsterRun("daily", tags=request.tags, status=ending))
        return len(result.run_requests)

    def drop():
        path.unlink(missing_ok=True)
        path.write_text("{")
        os.utime(path, (0, 0))

    path = demo_copy.inbox / "times.json"
    path.write_text("{")
    assert tick() == 0
    drop()
    assert [tick(), tick()] == [1, 0]
    # It was refused, and the very same file comes again. That run takes it, and is killed.
    drop()
    assert tick(dg.DagsterRunStatus.STARTED) == 1
    path.unlink()
    monkeypatch.setattr(sensors, "_SECONDS_TO_TAKE_THE_LOCK", 0)
    with writer_lock(demo_copy):
        assert tick() == 0
    assert [tick(dg.DagsterRunStatus.FAILURE), tick()] == [1, 0]
    monkeypatch.setattr(sensors, "_RETRY_AFTER_S", 0)
    assert [tick(), tick()] == [1, 0]
