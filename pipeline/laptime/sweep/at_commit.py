"""A few of a sweep's cases, measured in a checkout of any commit. Nothing is stored."""

import glob
import os
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, get_args

import yaml

from laptime.core import clock
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.lock import locked
from laptime.core.settings import Settings
from laptime.core.settings.sweep import Dtype
from laptime.core.tabular import Record
from laptime.sweep import interpreter, results
from laptime.sweep.interpreter import WORKER
from laptime.sweep.preparation import PreparedSweep, prepare
from laptime.sweep.worker import protocol
from laptime.sweep.worker.protocol import TRACES, Assignment, SweepFolder


def sweeps_own_code(settings: Settings, project: str) -> bool:
    """torch's own operators are the same at every commit."""
    sweep = settings.sweep
    has_code = sweep.callables if sweep.runner == "torch" else sweep.directory
    return sweep.project == project and bool(has_code)


@dataclass(frozen=True)
class SweepAtCommit:
    home: Home
    job: PreparedSweep
    root: Path
    """Of the checkout that the sweep measures."""
    import_path: list[Path]
    """The folders in it from which the interpreter imports, as for an editable install."""
    case: Record
    """The dtype and the shape that count, if not all do."""

    @classmethod
    def prepare(
        cls, home: Home, settings: Settings, ops: str, case: Record | None
    ) -> "SweepAtCommit":
        """`case` is a row of `sweep_measurements`. Without one, `ops` is a glob on operators."""
        sweep = settings.sweep
        # A sweep on Slurm leaves its nodes to others. This measures where it runs.
        own: Record = {"launcher": "local", "quick": False if case else None}
        if case:
            own |= {"dtypes": [case["dtype"]] if case["dtype"] in get_args(Dtype) else []}
        chosen = sweep.overridden(ops=[glob.escape(case["op"]) if case else ops], **own)
        job = prepare(home, chosen, settings.project(sweep.project))
        if not job.subject.checkouts:
            raise LaptimeError("The code that [sweep] names is in no git checkout.")
        if case and sweep.runner == "torch":
            method = replace(
                job.method,
                shapes={
                    case["op"]: [list(map(int, re.findall(r"\d+", case["shape"].split("#")[0])))]
                },
                modes=[case["mode"] or protocol.FORWARD],
                implementations=list(filter(None, [case["implementation"]])),
            )
            job = replace(job, method=method, operators=job.operators[:1])
        root = job.subject.checkouts[0].root
        folders = (Path(x).resolve() for x in interpreter.describe(home, job.python).import_path)
        inside = [
            x.relative_to(root)
            for x in folders
            if x.is_relative_to(root) and "-packages" not in str(x)
        ]
        wanted = {name: case[name] for name in ("dtype", "shape")} if case else {}
        return cls(home, job, root, inside, wanted)

    @property
    def is_in_torch(self) -> bool:
        return not self.job.method.command

    @property
    def description(self) -> tuple[str, ...]:
        """As a command. An experiment resumes only if this is the same."""
        method, ops = self.job.method, ",".join(self.job.settings.ops)
        chosen = (*self.case.values(), *method.modes, *method.implementations)
        return ("laptime", "sweep", "--python", self.job.python, "--ops", ops, *chosen)

    def taking_its_turn(self) -> AbstractContextManager[int]:
        """With a sweep at the same time, the times of both would be wrong."""
        project = self.job.settings.project
        return locked(self.home.sweeps / project / ".lock", f"a sweep of {project} to finish")

    def start(
        self, checkout: Path, work: Path, is_profiled: bool
    ) -> tuple[list[str], dict[str, str]]:
        """The worker's command, and the variables that it needs."""
        job, folder = self.job, SweepFolder(work)

        def moved(path: str) -> str:
            place = Path(path).resolve()
            return (
                str(checkout / place.relative_to(self.root))
                if place.is_relative_to(self.root)
                else path
            )

        method = replace(
            job.method,
            callables=list(map(moved, job.method.callables)),
            directory=job.method.directory and moved(job.method.directory),
            command=[
                moved(x) if x != job.python and x.startswith(f"{self.root}/") else x
                for x in job.method.command
            ],
            is_profiled=is_profiled,
            checkouts=[str(checkout), str(self.root)],
        )
        slot, device = next(iter(job.slots.items()))
        operators = [operator for operator in job.operators if operator.key not in job.not_run]
        settings = job.settings
        assignment = Assignment(
            slot, device, "", method, operators, settings.timeout_s, settings.retries,
            breaker_after=len(operators) + 1, idle_wait_s=settings.idle_wait_s,
        )  # fmt: skip
        protocol.write(path := folder.assignment_file(slot), assignment)
        if job.shape_file:
            folder.shape_file.write_text(yaml.safe_dump(job.shape_file))
        folders = [*(str(checkout / x) for x in self.import_path), os.environ.get("PYTHONPATH")]
        variables = {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
        return [job.python, str(WORKER), "work", str(work), str(path)], variables

    def finish(self, work: Path, output: Path, log: IO[bytes], is_profiled: bool) -> str | None:
        """Writes its results, or a folder of traces, to `output`. Says why if there are none."""
        folder, entries = SweepFolder(work), []
        for path in sorted((*work.rglob("run.log"), *work.rglob("*.broken"))):
            log.write(path.read_bytes())
        for operator in self.job.operators:
            outcome = protocol.read_outcome(folder.outcome_file(operator.key))
            if not (outcome := outcome or self.job.not_run.get(operator.key)):
                return f"did not get to {operator.op}"
            entries.append(results.entry_for(folder, operator, outcome))
        for entry in entries:
            rows = entry["measurements"]
            entry["measurements"] = [
                x for x in rows if all(x[k] == v for k, v in self.case.items())
            ]
        if not any(entry["measurements"] for entry in entries):
            return f"measured nothing: {entries[0]['reason'] or 'it has no such case'}"
        if is_profiled and self.is_in_torch:
            output.mkdir()
            for number, trace in enumerate(sorted(work.rglob(f"{TRACES}/*"))):
                trace.rename(output / f"{number}.json")
        else:
            output.write_text(results.results_json("sweep", clock.now(), Labels(), None, entries))
        return None
