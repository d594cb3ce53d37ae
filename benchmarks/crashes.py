"""kill -9 at random moments of ingests and runs. Each time, the next run must put it right."""

import random
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Figure, best_of
from laptime.home import Home
from tests.faults.scene import Scene, killed
from tests.support import laptime, marts

KILLS = 50
AT_ONCE = 2


def crash(scene: Scene, folder: Path, command: str, after_s: float, with_children: bool) -> str:
    """What the kill left published, or what went wrong."""
    home = scene.copy(folder)
    try:
        if command == "run":
            scene.ingest(home)
        arguments = [scene.new_files] if command == "ingest" else []
        with killed(home, command, *arguments, with_children=with_children) as process:
            time.sleep(after_s)
            has_ended = process.poll() is not None
        scene.check_whole(home)
        left = "old" if marts(home) == scene.old else "new"
        if command == "ingest":
            scene.ingest(home)
        laptime(home, "run")
        scene.check_recovered(home)
    except AssertionError as error:
        return f"FAILED ({command} killed after {after_s:.2f} s: {error})"
    shutil.rmtree(folder)
    return "too late" if has_ended else f"{command} killed, {left} warehouse"


def run(scratch: Path) -> Iterator[Figure]:
    (scratch / "new").mkdir()
    scene = Scene.make(Home.create(scratch / "a"), Home.create(scratch / "b"), scratch / "new")
    home = scene.copy(scratch / "timed")
    takes_s = {"ingest": best_of(1, lambda: scene.ingest(home))}
    takes_s["run"] = best_of(1, lambda: laptime(home, "run"))

    def attempt(number: int) -> str:
        chance = random.Random(number)
        command = "run" if number % 5 else "ingest"
        while True:
            # Two at once run slower than the one that was timed.
            after_s = chance.uniform(0.2, 1.3) * takes_s[command]
            outcome = crash(scene, scratch / str(number), command, after_s, number % 2 == 0)
            if outcome != "too late":
                return outcome

    with ThreadPoolExecutor(AT_ONCE) as pool:
        outcomes = Counter(pool.map(attempt, range(KILLS)))
    failures = sum(count for outcome, count in outcomes.items() if outcome.startswith("FAILED"))
    detail = "; ".join(f"{count} times {outcome}" for outcome, count in outcomes.most_common())
    yield Figure(f"Of {KILLS} kills, those not put right", failures, at_most=0, detail=detail)
