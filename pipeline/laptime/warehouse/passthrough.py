"""`laptime dbt`: dbt's own commands, where they can neither meet a run nor spoil its tables."""

import shutil
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.warehouse.build import dbt, project
from laptime.warehouse.build.project import DbtProject
from laptime.warehouse.writer import open_writer

_BUILDING = ("build", "run")
_READING = ("show", "test", "compile", "docs", "debug")
_OFFLINE = ("ls", "list", "parse")
_PLACES = ("--project-dir", "--profiles-dir", "--profile", "--target-path")
# These would leave rows in the tables that later runs build on and publish.
_SPOILERS = ("--empty", "--sample", "--vars", "--defer")


@dataclass(frozen=True)
class DbtOutcome:
    status: int
    has_built: bool = False


def run_dbt(home: Home, arguments: Sequence[str]) -> DbtOutcome:
    name = _checked_command(arguments)
    if name in _OFFLINE or {"-h", "--help"} & {*arguments} or {"docs", "serve"} <= {*arguments}:
        return DbtOutcome(_call(home, project.prepare(home), arguments, opens_databases=False))
    with open_writer(home) as writer:
        if not writer.has_published():
            if name not in _BUILDING:
                raise LaptimeError("The models have not been built yet. First `laptime run`.")
            writer.load_all()
        if writer.stale() & writer.stages.partition_ids and writer.partitions.numbers():
            raise LaptimeError("Some partitions are out of date. First `laptime run`.")
        if name in (*_BUILDING, "test") and writer.partitions.numbers():
            progress.log.warning("Only `laptime run` builds the models tagged `partition`.")
            arguments = [*arguments, "--exclude", "tag:partition"]
        had_draft = home.draft_database.exists()
        writer.prepare_build()
        (home.dbt_target / dbt.RESULTS).unlink(missing_ok=True)
        status = _call(home, writer.project, arguments, opens_databases=True)
        if results := dbt.read_results(home.dbt_target) if name in _BUILDING else {}:
            writer.record_results(results)
        elif not had_draft and name not in _BUILDING:
            writer.databases.discard_draft()
        return DbtOutcome(status, has_built=bool(results))


def _checked_command(arguments: Sequence[str]) -> str:
    known = (*_OFFLINE, *_READING, *_BUILDING)
    name = next((word for word in arguments if word in known), None)
    if not name or (not arguments[0].startswith("-") and arguments[0] != name):
        raise LaptimeError(f"`laptime dbt` takes one of these commands: {', '.join(known)}.")
    for option in (word.partition("=")[0] for word in arguments):
        if option in _PLACES:
            raise LaptimeError(f"laptime sets {option} itself. `--home` chooses the home folder.")
        if option in _SPOILERS and name in _BUILDING:
            raise LaptimeError(
                f"`dbt {name} {option}` would change what gets published. `show` and `compile` "
                "change nothing."
            )
    return name


def _call(home: Home, prepared: DbtProject, arguments: Sequence[str], opens_databases: bool) -> int:
    for path, cause in prepared.unread.items():
        progress.log.warning("Warning: %s is left out. %s", path, cause)
    home.dbt_target.mkdir(parents=True, exist_ok=True)
    if (parsed := prepared.target / project.PARTIAL_PARSE).exists():
        shutil.copy(parsed, home.dbt_target)
    line = [*dbt.command(home, prepared.folder, home.dbt_target, opens_databases), *arguments]
    with subprocess.Popen(line) as process:
        # dbt hears Ctrl-C too, and ends in its own time.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = process.wait()
        signal.signal(signal.SIGINT, handler)
    return abs(status) or int(bool(prepared.unread))
