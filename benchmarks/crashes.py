"""kill -9 at random moments of ingests and runs, which a later run must put right.

On a cluster they hit the coordinator, whose tasks go on running beside those of the next one.
"""

import random
import subprocess
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter
from pathlib import Path

from benchmarks.harness import Figure, best_of
from laptime.core.home import Home
from laptime.warehouse.build import project
from tests.faults.scene import Scene, killed
from tests.partitions.clusters import local_cluster
from tests.support import laptime, marts

ROUNDS, ROUNDS_ON_A_CLUSTER = 10, 4
RUNS_KILLED_A_ROUND = 4
AT_ONCE = 2


def seconds(home: Home, *arguments: object) -> float:
    with killed(home, *arguments) as process:
        took_s = best_of(1, process.wait)
        assert process.returncode == 0, process.stderr.read()
    return took_s


def kill(home: Home, arguments: list[object], within_s: float, chance: random.Random) -> bool:
    """Half of the kills spare the command's children. One that comes too late is tried sooner.

    Returns whether it was in time, since the command then still had its work to do.
    """
    is_in_time = True
    while True:
        with killed(home, *arguments, with_children=chance.random() < 0.5) as process:
            after_s = chance.uniform(0.1, 1) * within_s
            try:
                assert process.wait(after_s) == 0, process.stderr.read()
            except subprocess.TimeoutExpired:
                return is_in_time
        within_s, is_in_time = after_s, False


def one_round(scene: Scene, home: Home, takes_s: dict[str, float], seed: int) -> Iterator[str]:
    """What each kill left published. Each falls on what the one before it left."""
    chance, finished = random.Random(seed), set()
    for command, *arguments in [["ingest", scene.new_files], *[["run"]] * RUNS_KILLED_A_ROUND]:
        if not kill(home, [command, *arguments], takes_s[command], chance):
            finished.add(command)
        scene.check_whole(home)
        left = f"{'old' if marts(home) == scene.old else 'new'} warehouse"
        yield f"{command} killed, {'with nothing left to do' if command in finished else left}"
        if command == "ingest":
            scene.ingest(home)
    laptime(home, "run")
    scene.check_recovered(home)


def run(scratch: Path) -> Iterator[Figure]:
    published, clean = Home.create(scratch / "published"), Home.create(scratch / "clean")
    project.prepare(published)
    (scratch / "new").mkdir()
    scene = Scene.make(published, clean, scratch / "new")
    yield rounds(scene, scratch / "here", ROUNDS, "kills")
    with local_cluster(scratch, worker_count=2) as cluster:
        published.settings_file.write_text(cluster.settings(partitions=2))
        laptime(published, "rebuild")
        yield rounds(scene, scratch / "there", ROUNDS_ON_A_CLUSTER, "a coordinator's kills")


def rounds(scene: Scene, scratch: Path, count: int, name: str) -> Figure:
    def timed(number: int) -> dict[str, float]:
        home = scene.copy(scratch / f"timed-{number}")
        return {"ingest": seconds(home, "ingest", scene.new_files), "run": seconds(home, "run")}

    def play(seed: int) -> list[str]:
        try:
            return list(one_round(scene, scene.copy(scratch / str(seed)), takes_s, seed))
        except AssertionError as error:
            return [f"FAILED (round {seed}: {error})"]

    with ThreadPoolExecutor(AT_ONCE) as pool:
        # As the rounds will run, or most kills would come too early or too late.
        takes_s = min(pool.map(timed, range(AT_ONCE)), key=itemgetter("run"))
        outcomes = Counter(outcome for round in pool.map(play, range(count)) for outcome in round)
    failures = sum(outcome.startswith("FAILED") for outcome in outcomes)
    detail = "; ".join(f"{count} times {outcome}" for outcome, count in outcomes.most_common())
    return Figure(f"Of {count} rounds of {name}, those not put right", failures, 0, detail=detail)
