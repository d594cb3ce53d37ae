"""A cluster on separate networks and under Slurm, and clusters that will not do."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from laptime.archive.loads import Archive
from laptime.core import cluster as clusters
from laptime.core.errors import LaptimeError
from laptime.core.settings import read_settings
from laptime.explorer.page import write_report
from tests.networks import namespace, running, slurm_cluster
from tests.partitions.clusters import local_cluster
from tests.support import (
    LAPTIME,
    ROOT,
    arrival,
    build,
    day,
    free_port,
    ingest,
    ingest_all,
    junit,
    kernel_csv,
    laptime,
    marts,
    rows,
    wait_for,
)

TWO_PARTITIONS = "[storage]\npartitions = 2\n"
BRIDGE = "ip link add hub type bridge && ip addr add 192.0.2.1/24 dev hub && ip link set hub up"


def reports(count):
    for number in range(count):
        case = ("tests.test_a.T", f"t{number}", 1, '<failure message="code pin-1234"/>')
        yield f"{number}.xml", junit(case, timestamp=day(0), job=f"job-{number % 2}")


def test_workers_on_networks_of_their_own_read_files_and_build_partitions(new_home, tmp_path):
    home, here = new_home(), new_home()
    secrets = "[secrets]\npatterns = ['pin-\\d+']\n"
    # Enough for three batches.
    for name, content in reports(250):
        (tmp_path / "reports").mkdir(exist_ok=True)
        (tmp_path / "reports" / name).write_text(content)
    with namespace() as hub, ExitStack() as stack:
        subprocess.run([*hub, "sh", "-c", BRIDGE], check=True)
        cluster = stack.enter_context(local_cluster(tmp_path, 0, "192.0.2.1", hub))
        for number in (2, 3):
            node = stack.enter_context(namespace())
            cable = f"ip link add c{number} type veth peer name eth0 netns {node[2]}"
            plug = f"ip link set c{number} master hub up"
            subprocess.run([*hub, "sh", "-c", f"{cable} && {plug}"], check=True)
            address = f"ip address add 192.0.2.{number}/24 dev eth0 && ip link set eth0 up"
            subprocess.run([*node, "sh", "-c", address], check=True)
            cluster.add_worker(f"192.0.2.{number}", node)
        home.settings_file.write_text(secrets + cluster.settings(2))
        command = [*hub, *LAPTIME, "--home", home.root]
        subprocess.run([*command, "ingest", tmp_path / "reports"], check=True)
        assert any(has_loaded(worker, "polars") for worker in cluster.workers)
        subprocess.run([*command, "run"], check=True)
        assert all(has_loaded(worker, "duckdb") for worker in cluster.workers)

    here.settings_file.write_text(secrets)
    shutil.copytree(home.archive / "loads", here.archive / "loads")
    build(here)
    assert marts(home) == marts(here)
    assert rows(home, "select count(*), bool_or('pin-' in message) from test_failures") == [
        (250, False)
    ]
    # The workers have made the explorer's histories too.
    made_there = {path.name: path.read_bytes() for path in home.report_data.glob("*.js")}
    shutil.rmtree(home.report)
    write_report(home)
    assert made_there == {path.name: path.read_bytes() for path in home.report_data.glob("*.js")}


def has_loaded(process, library):
    return any(library in part.path for part in psutil.Process(process.pid).memory_maps())


def test_the_manuals_script_builds_on_slurm(new_home, tmp_path):
    home = new_home()
    ingest_all(home, [arrival(content, name) for name, content in reports(2)])
    [script] = re.findall(r"```python\n(.*?)```", manual(), re.S)
    # The nodes here are small, and have only loopback.
    for old, new in {"10.0.0.5": "127.0.0.1", '"eth0"': '"lo"', "job_cpu=4": "job_cpu=1"}.items():
        assert old in script
        script = script.replace(old, new)
    script = script.replace("SLURMCluster(", "SLURMCluster(job_directives_skip=['--mem'],")
    home.settings_file.write_text(f'{TWO_PARTITIONS}[cluster]\nscheduler = "tcp://127.0.0.1:8786"')
    with (
        slurm_cluster(tmp_path) as prefix,
        running(*prefix, sys.executable, "-c", script, cwd=tmp_path),
    ):
        wait_for(lambda: list(tmp_path.glob("slurm-*.out")))
        subprocess.run([*prefix, *LAPTIME, "--home", home.root, "run"], check=True)
    assert rows(home, "select job from failing_tests order by all") == [("job-0",), ("job-1",)]


def manual():
    return (ROOT / "docs/outgrowing.md").read_text()


def test_nothing_is_published_without_the_scheduler_or_with_another_laptime(new_home, tmp_path):
    home, other = new_home(), tmp_path / "other"
    ingest(home, kernel_csv({"k": [1]}))
    address = f"tcp://127.0.0.1:{free_port()}"
    home.settings_file.write_text(f'[cluster]\nscheduler = "{address}"')
    assert f"Cannot reach the Dask scheduler at {address}" in laptime(home, "run", status=1).stderr

    for name in ("pipeline", "dbt_project"):
        shutil.copytree(ROOT / name, other / name, ignore=shutil.ignore_patterns("__pycache__"))
    with (other / "dbt_project/macros/health.sql").open("a") as macros:
        macros.write("\n")
    with local_cluster(tmp_path, worker_count=1) as cluster:
        cluster.add_worker(prefix=["env", f"PYTHONPATH={other / 'pipeline'}"])
        home.settings_file.write_text(cluster.settings())
        assert "has another version of laptime" in laptime(home, "run", status=1).stderr
    assert not home.warehouse.exists()
    assert len(Archive(home).ids()) == 1


def test_each_way_in_which_a_cluster_fails_is_named(home, tmp_path):
    def refusal():
        with pytest.raises(LaptimeError) as caught, clusters.connect(home, settings) as connected:
            connected.result(connected.submit(int))
        return str(caught.value)

    # A laptime from before there were clusters.
    (tmp_path / "old/laptime").mkdir(parents=True)
    (tmp_path / "old/laptime/__init__.py").touch()
    with local_cluster(tmp_path, worker_count=0) as cluster:
        home.settings_file.write_text(cluster.settings() + "worker_wait_s = 1")
        settings = read_settings(home).cluster
        assert "has had no worker for 1 s" in refusal()

        cluster.add_worker()
        home.format_file.unlink()
        assert f"cannot see {home.root}" in refusal()

        cluster.workers[0].kill()
        cluster.add_worker(prefix=["env", f"PYTHONPATH={tmp_path / 'old'}"])
        assert "another version" in refusal()

        cluster.workers[1].kill()
        cluster.workers[1].wait()
        with pytest.raises(LaptimeError, match="has gone away"):  # noqa: SIM117
            with clusters.connect(home, settings) as connected:
                task = connected.submit(int)
                cluster.scheduler.kill()
                connected.result(task)
