"""A backfill on one worker and on two, each with a core, and what is left to the coordinator."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import reports, width
from benchmarks.harness import Figure, Unavailable, Usage, laptime, ratio
from laptime.core.home import Home
from laptime.warehouse.build import project
from tests.partitions.clusters import local_cluster

JOBS, RUNS = 12, 3


def backfill(scratch: Path, files: Path, cores: list[int]) -> tuple[Usage, float]:
    """The usage of `laptime ingest` and `laptime run`, and the CPU time of the cluster."""
    home = Home.create(scratch / "home")
    project.prepare(home)
    with local_cluster(scratch, worker_count=0) as cluster:
        for core in cores:
            cluster.add_worker(prefix=["taskset", "--cpu-list", core])
        home.settings_file.write_text(cluster.settings())
        usage = width.in_all([laptime(home, "ingest", files), laptime(home, "run")])
        processes = (psutil.Process(each.pid) for each in (cluster.scheduler, *cluster.workers))
        cluster_s = sum(sum(process.cpu_times()[:4]) for process in processes)
    shutil.rmtree(home.root)
    return usage, cluster_s


def run(scratch: Path) -> Iterator[Figure]:
    if not shutil.which("taskset") or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        raise Unavailable("it needs taskset, and two cores")
    tests, files = reports.suite(width.TESTS), scratch / "files"
    for job in range(JOBS):
        for number in range(RUNS):
            width.write_run(files, tests, job, number)
    one, _ = backfill(scratch, files, cores[:1])
    two, cluster_s = backfill(scratch, files, cores[:2])
    yield ratio("A backfill on two workers, over one", two.seconds, one.seconds, 0.6)
    yield ratio("The coordinator's share of its CPU", two.cpu_s, two.cpu_s + cluster_s, 0.1)
