"""However the jobs are dealt out, the marts are the same."""

import os
from contextlib import contextmanager, nullcontext, suppress
from unittest import mock

import dagster as dg
import psutil

from laptime.orchestration import run_history
from tests.partitions.clusters import local_cluster
from tests.partitions.story import Story
from tests.support import build, marts, start, wait_for

# If the story gave none of these a row, it would prove little.
FILLED = """
    failing_tests flaky_tests incidents missing_files moved_tests quarantined_tests returnable_tests
    run_verdicts shard_plans slow_tests test_baselines test_failures test_finding_histories
    test_regression_causes test_regressions test_case_regressions test_run_shifts test_weights
    unmatched_skips
""".split()  # noqa: SIM905


def test_one_partition_several_and_a_cluster_give_the_same_marts(new_home, tmp_path):
    """On the cluster, real dbt builds them, and a worker is lost in each of two builds."""
    story = Story(0, new_home(), tmp_path / "repository")
    whole, each, changing, remote = (new_home() for _ in range(4))
    filled = set()
    steps = [(2, 2, None), (3, 2, kill), (1, 2, freeze), (2, 3, None)]
    with local_cluster(tmp_path, worker_count=3) as cluster:
        for _, (count, remote_count, harm) in zip(story.chapters(), steps, strict=True):
            story.give(whole)
            story.give(each, "[storage]\npartitions = 99")
            story.give(changing, f"[storage]\npartitions = {count}")
            story.give(remote, cluster.settings(remote_count))
            with start(remote, "run") as run:
                with harm(busy_worker(cluster, run)) if harm else nullcontext():
                    assert not build(whole)
                    assert build(each)
                    assert bool(build(changing)) == (count > 1)
                    said = run.communicate(timeout=600)[1]
                assert run.returncode == 0 and "Traceback" not in said, said
            assert f"Building partitions, stage 2 of 2: 0 of {remote_count}" in said
            expected = marts(whole, without=())
            for home in (each, changing, remote):
                found = marts(home, without=())
                assert [name for name in expected if found[name] != expected[name]] == []
            filled |= {name for name, rows in expected.items() if rows}
    assert filled >= set(FILLED)
    assert events(remote, "int_test_results")[0] == {"partitions": 3, "partitions_built": 3}


def busy_worker(cluster, run):
    """One whose dbt has begun to change a partition's database."""

    def find():
        assert run.poll() is None
        for worker in (psutil.Process(w.pid) for w in cluster.workers if w.poll() is None):
            with suppress(psutil.NoSuchProcess):
                opened = [file.path for child in worker.children() for file in child.open_files()]
                if any(path.endswith("work.duckdb.wal") for path in opened):
                    return worker
        return None

    return wait_for(find, 300)


@contextmanager
def kill(worker):
    worker.kill()
    yield


@contextmanager
def freeze(worker):
    """It wakes once the run is over, and then finishes its task late."""
    processes = [worker, *worker.children()]
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def events(home, model):
    """The metadata of an asset's materializations, newest first."""
    with mock.patch.dict(os.environ), run_history.instance_of(home) as instance:
        found = instance.fetch_materializations(dg.AssetKey(["intermediate", model]), limit=10)
    metadata = (record.asset_materialization.metadata for record in found.records)
    return [{name: entry.value for name, entry in entries.items()} for entries in metadata]
