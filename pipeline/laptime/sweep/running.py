"""A sweep from start to end. It takes its project's own lock, and never the warehouse's."""

import json
import shutil
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import yaml

from laptime.core import clock, progress
from laptime.core.ci import DETACHED
from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically, write_json
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.lock import locked
from laptime.core.masking import mask_file
from laptime.core.settings import read_settings
from laptime.core.settings.sweep import SweepSettings
from laptime.core.tabular import Record
from laptime.core.text import counted, shown
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.ci_job import find_ci_job
from laptime.sweep import checkout, launchers, results, source_files
from laptime.sweep.interpreter import WORKER
from laptime.sweep.preparation import PreparedSweep, prepare
from laptime.sweep.scheduling import Scheduler
from laptime.sweep.worker import remarks
from laptime.sweep.worker.protocol import Outcome, SweepFolder

# After this, half a sweep would be older than the code that the other half measures.
_RESUME_WITHIN = timedelta(hours=20)
_SAID_BY_WORKERS = ("*.log", "outcome.json", "*.broken")
_STATE = "sweep.json"


@dataclass(frozen=True)
class Summary:
    sweep_id: str
    folder: Path
    statuses: dict[str, int]
    measurements: int
    failure: str | None
    """Why the sweep as a whole is no good, if it is not."""

    def describe(self) -> str:
        statuses = ", ".join(f"{count:,} {status}" for status, count in self.statuses.items())
        return (
            f"Sweep {self.sweep_id}: {statuses}; {counted(self.measurements, 'measurement')}\n"
            f"Times and reasons: {self.folder / 'summary.csv'}"
        )


@dataclass
class _State:
    started_at: str
    fingerprint: str
    selection: str
    is_finished: bool = False
    code: str | None = None
    environment: str | None = None


def run_sweep(
    home: Home,
    settings: SweepSettings,
    resume: str | None = None,
    fresh: bool = False,
    labels: Labels | None = None,
) -> Summary:
    labels = replace(labels or Labels(), project=settings.project)
    progress.report("Checking the interpreter and its devices")
    project = read_settings(home).project(settings.project)
    job = prepare(home, settings, project)
    _log_commit(job, labels)
    parent = home.sweeps / settings.project
    with locked(parent / ".lock", f"another sweep of {settings.project} to finish") as lock:
        folder, state = _choose_folder(parent, job, labels, resume, fresh)
        launchers.wait_for_abandoned_job(folder.path)
        scheduler = Scheduler(job, folder, lock)
        scheduler.collect()
        # As in zl_bench, only a pass or a skip is done. A failure may be what stopped the sweep.
        scheduler.forget(
            [k for k, o in scheduler.outcomes.items() if o.status in ("failed", "timeout")]
        )
        if done := len(scheduler.outcomes) - len(job.not_run):
            progress.log.warning(
                "Resuming %s: %s already done.", folder.path.name, counted(done, "operator")
            )
        state.is_finished = False
        _set_up(folder, job, state)

        try:
            scheduler.run()
        finally:
            for path in (path for name in _SAID_BY_WORKERS for path in folder.path.rglob(name)):
                mask_file(path)
        started_at = datetime.fromisoformat(state.started_at)
        # Each operator loads the code anew, so an edit or a pull reaches a running sweep.
        has_code_changed = bool(source_files.changed(job.subject.loaded))
        summary = _conclude(home, job, folder, scheduler, started_at, labels, has_code_changed)
        state.is_finished = not scheduler.pending and len(scheduler.lost) < len(job.slots)
        if has_code_changed:
            # Undoing the change must not make these outcomes good again.
            state.fingerprint = ""
        write_json(folder.path / _STATE, vars(state))
        for old in _sweeps(parent)[: -settings.keep]:
            if old != folder.path and str(old) != job.method.replay_from:
                shutil.rmtree(old)
    return summary


def _log_commit(job: PreparedSweep, given: Labels) -> None:
    if not job.subject.checkouts:
        return
    changes = job.subject.changes
    labels = checkout.labelled(given, job.subject.checkouts, bool(changes))
    progress.log.warning("The code is commit %s, on %s.", labels.commit, labels.branch)
    if changes:
        progress.log.warning(
            "Warning: it has uncommitted changes to %s, such as %s.%s",
            counted(len(changes), "file"),
            shown(changes[0]),
            "" if given.commit or given.branch else " Its times stay off the main line.",
        )
    elif labels.branch == DETACHED:
        progress.log.warning(
            "Warning: its times stay off the main line. Give --branch if it is on it."
        )


def _sweeps(parent: Path) -> list[Path]:
    return sorted(path.parent for path in parent.glob(f"*/{_STATE}"))


def _choose_folder(
    parent: Path, job: PreparedSweep, labels: Labels, resume: str | None, fresh: bool
) -> tuple[SweepFolder, _State]:
    # Half a sweep of one commit must not be finished as a sweep of another.
    measured = [label for label in (labels.commit, labels.branch, labels.run_id) if label]
    now, selection = clock.now(), short_hash([op.key for op in job.operators], *measured)
    earlier = [path for path in _sweeps(parent) if resume in (None, path.name)]
    if resume and not earlier:
        raise LaptimeError(f"There is no sweep {shown(resume)} in {parent}.")
    if earlier and not fresh:
        state = _State(**json.loads((earlier[-1] / _STATE).read_bytes()))
        is_same = state.fingerprint == job.fingerprint
        is_recent = now - datetime.fromisoformat(state.started_at) < _RESUME_WITHIN
        is_open = not state.is_finished and is_recent and state.selection == selection
        if not is_same and (resume or is_open):
            progress.log.warning(
                "%s %s, so this is a new sweep.", _difference(job, state), earlier[-1].name
            )
        if is_same and (resume or is_open):
            return SweepFolder(earlier[-1]), state
    while (folder := parent / f"{now:%Y%m%d-%H%M%S}").exists():
        now += timedelta(seconds=1)
    code, environment = job.subject.code, job.subject.environment
    state = _State(now.isoformat(), job.fingerprint, selection, code=code, environment=environment)
    return SweepFolder(folder), state


def _difference(job: PreparedSweep, state: _State) -> str:
    if state.environment != job.subject.environment:
        return "The interpreter or its packages differ from those of"
    if state.code != job.subject.code or not state.fingerprint:
        return "The code differs from that of"
    return "The settings differ from those of"


def _set_up(folder: SweepFolder, job: PreparedSweep, state: _State) -> None:
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(WORKER, folder.path / "worker", ignore=ignore, dirs_exist_ok=True)
    folder.shape_file.unlink(missing_ok=True)
    if job.shape_file:
        write_atomically(folder.shape_file, yaml.safe_dump(job.shape_file))
    write_json(folder.path / _STATE, vars(state))


def _warn_of_gaps(entries: list[Record]) -> None:
    for remark in (remarks.NOT_PINNED, remarks.SHAPES_IGNORED):
        if names := [entry["op"] for entry in entries if remark in (entry["reason"] or "")]:
            count = counted(len(names), "operator")
            progress.log.warning("Warning: %s %s, such as %s.", count, remark, shown(names[0]))
    if not any(entry["measurements"] for entry in entries):
        progress.log.warning("Warning: nothing was measured.")


def _conclude(
    home: Home,
    job: PreparedSweep,
    folder: SweepFolder,
    scheduler: Scheduler,
    started_at: datetime,
    labels: Labels,
    has_code_changed: bool,
) -> Summary:
    lost = "; ".join(f"{slot}: {reason}" for slot, reason in scheduler.lost.items())
    never_ran = Outcome("failed", f"not run, since no device was left ({lost})")
    entries = [
        results.entry_for(folder, op, scheduler.outcomes.get(op.key, never_ran))
        for op in job.operators
    ]
    sweep_id = folder.path.name
    checkouts = job.subject.checkouts
    if edited := source_files.changed(job.subject.beside):
        progress.log.warning("Warning: %s changed during the sweep.", edited[0])
    is_dirty = has_code_changed or bool(edited or job.subject.changes)
    labels = checkout.labelled(labels, checkouts, is_dirty)
    text = results.results_json(
        sweep_id, started_at, labels, is_dirty if checkouts else None, entries
    )
    write_atomically(folder.path / "results.json", text)
    write_atomically(folder.path / "summary.csv", results.summary_csv(entries))
    intake = Intake(home)
    if not has_code_changed:
        name, ci_job = f"{sweep_id}/results.json", find_ci_job(home, labels.project)
        intake.take(Arrival(name, text.encode(), labels, "sweep", ci_job=ci_job))
        home.sweep_stamp.touch()

    statuses = Counter(entry["status"] for entry in entries)
    _warn_of_gaps(entries)
    failure = None
    if has_code_changed:
        failure = "The code changed during the sweep, so its times were not stored. Run it again."
    elif intake.receipt.refused:
        failure = f"Refused {intake.receipt.refused[0]}"
    elif len(scheduler.lost) == len(job.slots):
        failure = f"No device was left ({lost}). Run the same command again to resume."
    elif not statuses["passed"] and (statuses["failed"] or statuses["timeout"]):
        failure = "No operator passed."
    measurements = sum(len(entry["measurements"]) for entry in entries)
    return Summary(sweep_id, folder.path, dict(statuses.most_common()), measurements, failure)
