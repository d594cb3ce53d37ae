"""Slurm's commands: submitting a job, watching it and cancelling it."""

import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass

from laptime.core import processes
from laptime.core.errors import LaptimeError

# Slurm's manual asks not to be polled every few seconds. Workers say when they are done, so the
# queue tells only of tasks that died, and those that cannot start die early.
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 15, 60
# Slurm's commands try a busy controller again by themselves, for about two minutes.
_TIMEOUT_S = 300
# Dagster gives a terminated sweep 20 s for everything.
_CANCEL_TIMEOUT_S = 6
# These filter what the commands see, and a hidden job would look finished.
_FILTER_VARIABLES = ("SQUEUE_", "SCANCEL_")
# A shard, or a share of MPS, is part of a GPU.
_GPU_RESOURCE = re.compile(r"(^|[,/:=])(gpu|shard|mps)([:=,]|$)")


@dataclass(frozen=True)
class SlurmJob:
    name: str
    """As `sbatch --parsable` prints it: an id, or `id;cluster`."""

    @property
    def id(self) -> str:
        return self.name.partition(";")[0]

    def is_queued(self) -> bool:
        queue = self._ask("squeue", "--all", "--noheader", "--format=%F", f"--jobs={self.id}")
        # A controller that does not answer has not said that the job is over.
        if queue.returncode:
            return "Invalid job id" not in queue.stderr
        return self.id in queue.stdout.split()

    def cancel(self) -> None:
        self._ask("scancel", self.id, timeout_s=_CANCEL_TIMEOUT_S)

    def _ask(
        self, program: str, *arguments: str, timeout_s: float = _TIMEOUT_S
    ) -> subprocess.CompletedProcess[str]:
        cluster = self.name.partition(";")[2]
        where = [f"--clusters={cluster}"] if cluster else []
        return _run(program, *where, *arguments, timeout_s=timeout_s)


class Watch:
    """May be asked at any rate, and asks Slurm seldom."""

    def __init__(self, job: SlurmJob) -> None:
        self._job, self._pause_s = job, _FIRST_PAUSE_S
        self._asked_at = time.monotonic()

    def is_queued(self) -> bool:
        if time.monotonic() - self._asked_at < self._pause_s:
            return True
        self._asked_at, self._pause_s = time.monotonic(), min(2 * self._pause_s, _LONGEST_PAUSE_S)
        return self._job.is_queued()


def submit(*arguments: str) -> SlurmJob:
    submitted = _run("sbatch", "--parsable", *arguments)
    # A site's wrapper may print more.
    names = re.findall(r"^\d+(?:;\S+)?$", submitted.stdout, re.MULTILINE)
    if submitted.returncode or not names:
        said = submitted.stderr.strip() or submitted.stdout.strip()
        raise LaptimeError(f"sbatch refused the sweep: {said}")
    return SlurmJob(names[-1])


def with_a_gpu(options: Sequence[str]) -> list[str]:
    """Only the last `--gres` counts, so ours must repeat whatever else the user's asks for."""
    gres = _value(options, "--gres") or os.environ.get("SBATCH_GRES", "")
    has_gpu = (
        any(_GPU_RESOURCE.search(text) for text in (gres, _value(options, "--tres-per-task")))
        or any(option.startswith(("--gpus", "-G")) for option in options)
        or any(name.startswith("SBATCH_GPUS") for name in os.environ)
    )
    others = f"{gres}," if gres and gres.lower() != "none" else ""
    return list(options) if has_gpu else [*options, f"--gres={others}gpu:1"]


def _value(options: Sequence[str], name: str) -> str:
    values = re.findall(rf"(?:^| ){name}[= ](\S+)", " ".join(options))
    return values[-1] if values else ""


def _run(*command: str, timeout_s: float = _TIMEOUT_S) -> subprocess.CompletedProcess[str]:
    environment = {k: v for k, v in os.environ.items() if not k.startswith(_FILTER_VARIABLES)}
    try:
        done = processes.run(command, timeout_s, environment=environment)
    except processes.TimedOut:
        return subprocess.CompletedProcess(command, 1, "", f"no answer in {timeout_s} s")
    output, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    return subprocess.CompletedProcess(command, done.returncode, output, errors)
