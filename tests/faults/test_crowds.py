"""Many commands at once, with readers throughout."""

import subprocess
import sys
import time
from contextlib import ExitStack

from tests.support import build, marts, start

# Only root gets past the file's mode. Anyone else lifts it first, as its owner may.
WRITE_AND_WAIT = """
import os, sys, duckdb
os.chmod(sys.argv[1], 0o644)
database = duckdb.connect(sys.argv[1])
database.execute("drop table marts.kernel_timings")
print("open", flush=True)
sys.stdin.read()
"""


def test_many_ingests_and_two_runs_at_once(scene, tmp_path):
    home = scene.copy(tmp_path / "home")
    with ExitStack() as stack:
        arguments = [[scene.new_files]] * 3 + [[path] for path in scene.new_files.glob("*.csv")]
        ingests = [stack.enter_context(start(home, "ingest", *paths)) for paths in arguments]
        assert [process.wait() for process in ingests] == [0] * len(ingests)

        runs = [stack.enter_context(start(home, "run")) for _ in range(2)]
        while any(run.poll() is None for run in runs):
            assert marts(home) in (scene.old, scene.new)
            time.sleep(0.5)
        said = "".join(run.stderr.read() for run in runs)
    assert [run.returncode for run in runs] == [0, 0], said
    assert said.count("Waiting for another run") == 1
    scene.check_recovered(home)


def test_someone_who_opened_the_file_for_writing_stops_nothing(scene, pending):
    command = [sys.executable, "-c", WRITE_AND_WAIT, pending.warehouse]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as intruder:
        assert intruder.stdout.readline() == b"open\n"
        # With no build database, the run would like to start from that very file.
        pending.build_database.unlink()
        build(pending)
        scene.check_recovered(pending)
        intruder.kill()
    scene.check_recovered(pending)
