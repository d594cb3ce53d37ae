"""The home's `experiments/` folder: one experiment at a time, and no checkout left behind."""

import logging
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from laptime.core import progress
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.core.settings import use_secret_patterns
from laptime.core.text import counted
from laptime.experiments.bench import Bench, Budget
from laptime.experiments.commits import Commits
from laptime.experiments.journal import Journal
from laptime.experiments.runner import Procedure, Runner

_KEEP_LOGS_S = 30 * 86_400


@dataclass(frozen=True)
class Workspace:
    bench: Bench
    runner: Runner
    journal: Journal
    resumed_pair_count: int


def experiment_lock(home: Home) -> AbstractContextManager[int]:
    """Two at once would disturb each other's times. The warehouse's lock is another one."""
    return locked(home.experiments / ".lock", "another experiment to finish")


@contextmanager
def open_workspace(
    home: Home,
    commits: Commits,
    recipe: Procedure,
    budget: Budget,
    identity: list[str],
    fresh: bool,
) -> Iterator[Workspace]:
    """Call this under the experiments' lock. The same `identity` and recipe resume its journal."""
    use_secret_patterns(home)
    _tidy(home)
    question = (identity, recipe.command, recipe.setup, recipe.name, recipe.metric)
    folder = home.experiments / "logs" / short_hash(*question, recipe.labels.to_json())
    folder.mkdir(parents=True, exist_ok=True)
    folder.touch()
    journal = Journal(folder / "pairs.jsonl")
    if fresh:
        journal.remove()
    with (
        tempfile.TemporaryDirectory(
            prefix="checkouts-", dir=home.experiments, ignore_cleanup_errors=True
        ) as scratch,
        _warning_once(),
    ):
        runner = Runner(commits, recipe, Path(scratch), folder)
        bench = Bench(runner, budget, journal.add)
        if count := journal.restore(bench):
            progress.log.warning("Resuming with %s. --fresh starts again.", counted(count, "pair"))
        yield Workspace(bench, runner, journal, count)


def _tidy(home: Home) -> None:
    """Removes the checkouts that a killed experiment left, and old logs."""
    logs = home.experiments.glob("logs/*")
    old = [folder for folder in logs if folder.stat().st_mtime < time.time() - _KEEP_LOGS_S]
    for folder in (*home.experiments.glob("checkouts-*"), *old):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _warning_once() -> Iterator[None]:
    """Each run's output would give the reader's warnings again."""
    seen = set()

    def is_new(record: logging.LogRecord) -> bool:
        message = record.getMessage()
        is_repeat = record.levelno == logging.WARNING and message in seen
        seen.add(message)
        return not is_repeat

    progress.log.addFilter(is_new)
    try:
        yield
    finally:
        progress.log.removeFilter(is_new)
