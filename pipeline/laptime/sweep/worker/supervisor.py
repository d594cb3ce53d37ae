"""Works through one device's operators: isolation, retries, dtype fallbacks and the breaker."""

import re
import signal
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import devices, idle, protocol, remarks
from .errors import describe, refuses_dtype
from .isolation import run_isolated
from .protocol import Assignment, Breakdown, Operator, Outcome, SweepFolder

Runner = Callable[[Assignment, SweepFolder, Operator, list[str], int], Outcome]
"""Takes the dtypes to try (none means the operator's own) and the attempt's number."""

_CHECK_TIMEOUT_S = 120
# A device that has worked, and still passes its check, is given up only after this many times
# `breaker_after` failures. Related operators sort together, and often fail together.
_PATIENCE = 3


class Supervisor:
    def __init__(self, assignment: Assignment, folder: SweepFolder, runner: Runner) -> None:
        self.assignment, self.folder, self.runner = assignment, folder, runner

    def run(self) -> None:
        assignment = self.assignment
        check = self._check_device()
        if check.status != "passed":
            self._give_up(str(check.reason), [])
            return
        streak: list[str] = []
        has_passed = assignment.has_passed
        for operator in assignment.operators:
            outcome = self._earlier_outcome(operator)
            if not outcome:
                if trouble := self._wait_for_device():
                    self._give_up(trouble, [])
                    return
                outcome = self._finish(operator)
                outcome.slot, outcome.fingerprint = assignment.slot, assignment.fingerprint
                outcome.environment = check.environment | outcome.environment
                protocol.write(self.folder.outcome_file(operator.key), outcome)
            if outcome.status == "passed":
                streak, has_passed = [], True
            elif outcome.status in ("failed", "timeout") and operator.key not in assignment.excused:
                streak.append(operator.key)
                if self._is_broken(len(streak), has_passed):
                    self._give_up(
                        f"{len(streak)} operators failed in a row: {outcome.reason}", streak
                    )
                    return

    def _earlier_outcome(self, operator: Operator) -> Outcome | None:
        """Slurm starts a requeued task from the top, with the same assignment."""
        outcome = protocol.read_outcome(self.folder.outcome_file(operator.key))
        return outcome if outcome and outcome.fingerprint == self.assignment.fingerprint else None

    def _wait_for_device(self) -> str | None:
        assignment = self.assignment
        sign = self.folder.assignment_file(assignment.slot).with_suffix(protocol.WAITING_SUFFIX)
        if load := idle.wait(assignment.device, assignment.idle_wait_s, sign):
            return (
                f"another program kept it {load} for {assignment.idle_wait_s:g} s; to share it, "
                "set idle_wait_s = 0 in [sweep]"
            )
        return None

    def _is_broken(self, failures: int, has_passed: bool) -> bool:
        limit = self.assignment.breaker_after
        if failures % limit:
            return False
        is_hopeless = not has_passed or failures >= _PATIENCE * limit
        return is_hopeless or self._check_device().status != "passed"

    def _give_up(self, reason: str, failed_keys: list[str]) -> None:
        protocol.write(
            self.folder.breakdown_file(self.assignment.slot), Breakdown(reason, failed_keys)
        )

    def _check_device(self) -> Outcome:
        device, needs_torch = self.assignment.device, not self.assignment.method.command
        return in_child(
            lambda: Outcome("passed", environment=devices.check(device, needs_torch)),
            self.folder.slot(self.assignment.slot),
            _CHECK_TIMEOUT_S,
        )

    def _finish(self, operator: Operator) -> Outcome:
        dtypes = self.assignment.method.dtypes
        first = outcome = self._with_retries(operator, dtypes, self.assignment.retries, attempts=0)
        if outcome.status == "failed" and dtypes and not outcome.rows and not outcome.output:
            # A refusal is cured by the operator's own dtypes. Any other failure might be: try once.
            retries = self.assignment.retries if refuses_dtype(outcome.reason) else 0
            outcome = self._with_retries(operator, [], retries, outcome.attempts)
            if outcome.status == "passed":
                outcome.reason = f"ran with its own dtypes, after: {first.reason}"
        if outcome.status == "passed":
            is_replay = bool(self.assignment.method.replay_from)
            found = remarks.gather(self.folder.operator(operator.key), is_replay)
            outcome.reason = "; ".join(filter(None, [outcome.reason, *found])) or None
        return outcome

    def _with_retries(
        self, operator: Operator, dtypes: list[str], retries: int, attempts: int
    ) -> Outcome:
        last_cause = None
        for attempt in range(attempts + 1, attempts + retries + 2):
            remarks.clear(self.folder.operator(operator.key))
            outcome = in_child(
                partial(self.runner, self.assignment, self.folder, operator, dtypes, attempt),
                self.folder.operator(operator.key),
                self.assignment.timeout_s,
            )
            outcome.attempts = attempt
            # Addresses and process ids differ between two showings of one failure.
            cause = re.sub(r"0x[0-9a-f]+|\d{4,}", "", outcome.reason or "")
            if outcome.status != "failed" or cause == last_cause or refuses_dtype(cause):
                break
            last_cause = cause
        return outcome


def in_child(work: Callable[[], Outcome], folder: Path, timeout_s: float) -> Outcome:
    folder.mkdir(parents=True, exist_ok=True)
    answer = folder / "attempt.json"
    answer.unlink(missing_ok=True)

    def answering() -> None:
        try:
            protocol.write(answer, work())
        except Exception as error:
            protocol.write(answer, Outcome("failed", describe(error)))
            raise

    status = run_isolated(answering, folder / "run.log", timeout_s)
    outcome = protocol.read_outcome(answer)
    answer.unlink(missing_ok=True)
    if status is None:
        return Outcome("timeout", f"no result after {timeout_s:g} s")
    if status < 0:
        return Outcome("failed", f"crashed: {signal.strsignal(-status)}")
    return outcome or Outcome("failed", f"exited with status {status} and no result")
