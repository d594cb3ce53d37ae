"""Starts a round's workers: here, one for each device, or as a Slurm job array."""

import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from laptime.core import processes, progress
from laptime.sweep.preparation import PreparedSweep
from laptime.sweep.slurm import SlurmJob, Watch, submit, with_a_gpu
from laptime.sweep.worker.protocol import DONE_SUFFIX

IsRunning = Callable[[], bool]

# A worker needs a few seconds to end its operator's processes.
_GRACE_S = 30


@contextmanager
def local(
    job: PreparedSweep, folder: Path, assignments: Sequence[Path], lock: int
) -> Iterator[IsRunning]:
    """Workers stop when their standard input closes, and hold the sweep's lock until they have."""
    workers = []
    try:
        for assignment in assignments:
            with assignment.with_suffix(".log").open("a") as log:
                command = [job.python, str(folder / "worker"), "work", str(folder), str(assignment)]
                workers.append(
                    subprocess.Popen(
                        [*command, "--watch-stdin"],
                        stdin=subprocess.PIPE,
                        stdout=log,
                        stderr=log,
                        pass_fds=[lock],
                        start_new_session=True,
                    )
                )
        yield lambda: any(worker.poll() is None for worker in workers)
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            with worker:
                with suppress(subprocess.TimeoutExpired):
                    worker.communicate(timeout=_GRACE_S)
                processes.kill_group(worker.pid)


@contextmanager
def slurm(
    job: PreparedSweep, folder: Path, assignments: Sequence[Path], lock: int
) -> Iterator[IsRunning]:
    """The nodes need the sweep's folder and the interpreter, at the same paths."""
    script = folder / "work" / "task.sh"
    worker = shlex.join([job.python, str(folder / "worker"), "work", str(folder)])
    script.write_text(
        f"#!/bin/bash\nassignments=({shlex.join(map(str, assignments))})\n"
        f'exec {worker} "${{assignments[$SLURM_ARRAY_TASK_ID]}}"\n'
    )
    options = job.settings.slurm_options
    submitted = submit(
        *(f"--array=0-{len(assignments) - 1}", f"--chdir={script.parent}", "--job-name=laptime"),
        # A requeued task would otherwise empty its log.
        "--open-mode=append",
        *(options if "cpu" in job.slots.values() else with_a_gpu(options)),
        str(script),
    )
    watch = Watch(submitted)

    def is_running() -> bool:
        are_done = all(path.with_suffix(DONE_SUFFIX).exists() for path in assignments)
        return not are_done and watch.is_queued()

    try:
        _job_file(folder).write_text(submitted.name)
        progress.log.warning("Submitted Slurm job %s.", submitted.id)
        yield is_running
    except BaseException:
        submitted.cancel()
        raise
    _job_file(folder).unlink()


def wait_for_abandoned_job(folder: Path) -> None:
    """A Slurm job outlives a sweep that was killed, and its work still counts."""
    if not _job_file(folder).exists():
        return
    job = SlurmJob(_job_file(folder).read_text())
    if job.is_queued():
        watch = Watch(job)
        while watch.is_queued():
            progress.report(f"Waiting for Slurm job {job.id}, which this sweep started earlier")
            time.sleep(1)
    _job_file(folder).unlink()


def _job_file(folder: Path) -> Path:
    return folder / "work" / "slurm-job"
