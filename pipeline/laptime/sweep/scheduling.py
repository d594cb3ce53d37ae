"""Deals operators to devices, in rounds, until all are finished or no device is left."""

import hashlib
import json
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from pathlib import Path

from laptime.core import progress
from laptime.core.masking import masked
from laptime.sweep import launchers
from laptime.sweep.preparation import PreparedSweep
from laptime.sweep.worker import protocol
from laptime.sweep.worker.protocol import Assignment, Breakdown, Operator, Outcome, SweepFolder

_POLL_S = 0.2
# A worker that dies or is cancelled is started again, unless it keeps getting nothing done.
_IDLE_ROUNDS = 2
# For importing torch from a slow disk, and for checking the device.
_WORKER_OVERHEAD_S = 1800


def slot_for(key: str, slots: Iterable[str]) -> str:
    """Rendezvous hashing. GPUs in one box differ by a few percent, so an operator should keep its
    own, and losing one moves only what was on it."""
    return max(slots, key=lambda slot: hashlib.sha256(f"{slot} {key}".encode()).digest())


def _activity(assignments: list[Path]) -> str:
    busy = [path.stem for path in assignments if path.with_suffix(protocol.WAITING_SUFFIX).exists()]
    return "Measuring operators" + (f" (waiting for {', '.join(busy)} to be idle)" if busy else "")


class Scheduler:
    def __init__(self, job: PreparedSweep, folder: SweepFolder, lock: int) -> None:
        self.job, self.folder, self._lock = job, folder, lock
        self.outcomes: dict[str, Outcome] = dict(job.not_run)
        self.lost: dict[str, str] = {}
        """Slots that are out of use, and why."""
        self._excused: set[str] = set()
        self._idle_rounds = Counter[str]()

    @property
    def pending(self) -> list[Operator]:
        return [operator for operator in self.job.operators if operator.key not in self.outcomes]

    def collect(self) -> None:
        for operator in self.pending:
            self._is_finished(operator)

    def _is_finished(self, operator: Operator) -> bool:
        if operator.key not in self.outcomes:
            outcome = protocol.read_outcome(self.folder.outcome_file(operator.key))
            if outcome and outcome.fingerprint == self.job.fingerprint:
                self.outcomes[operator.key] = outcome
        return operator.key in self.outcomes

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.outcomes.pop(key, None)
            self.folder.outcome_file(key).unlink(missing_ok=True)

    def run(self) -> None:
        while self.pending and (slots := self.job.slots.keys() - self.lost.keys()):
            shares = defaultdict(list)
            for operator in self.pending:
                shares[slot_for(operator.key, slots)].append(operator)
            self._run_round(shares)
            self._review(shares)

    def _run_round(self, shares: dict[str, list[Operator]]) -> None:
        settings = self.job.settings
        paths = []
        for slot, operators in sorted(shares.items()):
            assignment = Assignment(
                slot=slot,
                device=self.job.slots[slot],
                fingerprint=self.job.fingerprint,
                method=self.job.method,
                operators=operators,
                timeout_s=settings.timeout_s,
                retries=settings.retries,
                breaker_after=settings.breaker_after,
                has_passed=any(
                    o.slot == slot and o.status == "passed" for o in self.outcomes.values()
                ),
                excused=sorted(self._excused),
                idle_wait_s=settings.idle_wait_s,
            )
            self.folder.breakdown_file(slot).unlink(missing_ok=True)
            path = self.folder.assignment_file(slot)
            for suffix in (
                protocol.WAITING_SUFFIX,
                protocol.DONE_SUFFIX,
                protocol.CANCELLED_SUFFIX,
            ):
                path.with_suffix(suffix).unlink(missing_ok=True)
            protocol.write(path, assignment)
            paths.append(path)

        queues = [deque(operators) for operators in shares.values()]
        launch = launchers.slurm if settings.launcher == "slurm" else launchers.local
        with launch(self.job, self.folder.path, paths, self._lock) as is_running:
            deadline = time.monotonic() + self._longest_silence_s
            while is_running():
                # A worker goes in order, so only its next operator need be looked at.
                for queue in queues:
                    while queue and self._is_finished(queue[0]):
                        queue.popleft()
                        deadline = time.monotonic() + self._longest_silence_s
                if time.monotonic() > deadline:
                    progress.log.warning("Warning: the workers hang, and are being stopped.")
                    break
                progress.report(_activity(paths), len(self.outcomes), len(self.job.operators))
                time.sleep(_POLL_S)
        self.collect()

    @property
    def _longest_silence_s(self) -> float:
        """A worker bounds its operators, and this bounds the worker. Slurm has its own limits."""
        settings = self.job.settings
        if settings.launcher == "slurm":
            return math.inf
        # An operator gets its attempts with the given dtypes, and again with its own.
        attempts_s = 2 * (settings.retries + 1) * settings.timeout_s
        has_gpu = any(device.startswith("cuda") for device in self.job.slots.values())
        return (settings.idle_wait_s if has_gpu else 0) + attempts_s + _WORKER_OVERHEAD_S

    def _review(self, shares: dict[str, list[Operator]]) -> None:
        doubtful = []
        for slot, operators in shares.items():
            path = self.folder.breakdown_file(slot)
            if path.exists():
                breakdown = Breakdown(**json.loads(path.read_bytes()))
                self.lost[slot] = masked(breakdown.reason)
                doubtful += breakdown.failed_keys
            elif not any(operator.key in self.outcomes for operator in operators):
                self._idle_rounds[slot] += 1
                if self._idle_rounds[slot] >= _IDLE_ROUNDS:
                    self.lost[slot] = f"its worker keeps stopping; see the logs in {path.parent}"
            if slot in self.lost:
                progress.log.warning("Warning: %s is out of use: %s", slot, self.lost[slot])
        # What failed on a broken device gets a chance on another.
        if len(self.lost) < len(self.job.slots):
            self.forget(doubtful)
            self._excused.update(doubtful)
