"""Starts a round's workers: here, one for each device, or as a Slurm job array."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from laptime.core import processes, progress
from laptime.sweep.preparation import PreparedSweep
from laptime.sweep.slurm import SlurmJob, Watch, submit, with_a_gpu
from laptime.sweep.worker.protocol import CANCELLED_SUFFIX, DONE_SUFFIX

IsRunning = Callable[[], bool]

# A worker gives its operator 3 s to end. Dagster gives a terminated sweep 20 s for everything.
_GRACE_S = 6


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
        _stop(workers)


def _stop(workers: Sequence[subprocess.Popen[bytes]]) -> None:
    """They share one grace period, which a second interrupt only cuts short."""
    running = [worker for worker in workers if worker.poll() is None]
    try:
        for worker in running:
            worker.terminate()
        _wait(running, _GRACE_S)
    finally:
        _kill_sessions({worker.pid for worker in running})
        for worker in workers:
            assert worker.stdin
            worker.stdin.close()
            processes.kill_group(worker.pid)
        # A process that is stuck in a driver cannot die, so this wait has a limit too.
        _wait(running, 1)


def _wait(workers: Sequence[subprocess.Popen[bytes]], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while [worker for worker in workers if worker.poll() is None] and time.monotonic() < deadline:
        time.sleep(0.02)


def _kill_sessions(leaders: set[int]) -> None:
    """An operator leads a group of its own, and in a long call cannot see its worker die."""
    doomed = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) in leaders:
                doomed += [process, *process.children(recursive=True)]
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()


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
    submitted = None

    def is_running() -> bool:
        are_done = all(path.with_suffix(DONE_SUFFIX).exists() for path in assignments)
        return not are_done and watch.is_queued()

    try:
        submitted = submit(
            *(f"--array=0-{len(assignments) - 1}", f"--chdir={script.parent}"),
            # A requeued task would otherwise empty its log.
            *("--job-name=laptime", "--open-mode=append"),
            *(options if "cpu" in job.slots.values() else with_a_gpu(options)),
            str(script),
        )
        watch = Watch(submitted)
        _job_file(folder).write_text(submitted.name)
        progress.log.warning("Submitted Slurm job %s.", submitted.id)
        yield is_running
    except BaseException:
        # This also stops a job whose controller is silent, or whose id we were never told.
        for path in assignments:
            with suppress(OSError):
                path.with_suffix(CANCELLED_SUFFIX).touch()
        if submitted:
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
