"""Trying a request again after a fault that may pass."""

from collections.abc import Callable
from typing import NoReturn, TypeVar

import tenacity

from laptime.core import progress
from laptime.core.errors import LaptimeError

T = TypeVar("T")

LONGEST_SILENCE_S = 30
"""A server that sends nothing for this long has timed out, whatever time the request has left."""
_LONGEST_WAIT_S = 120
_BACKOFF = tenacity.wait_exponential(multiplier=0.5)


class TryAgain(Exception):
    def __init__(self, cause: str, after_s: float | None = None) -> None:
        super().__init__(cause)
        self.after_s = after_s


class Outage(LaptimeError):
    """Every attempt failed, so the next request to that server would most likely fail too."""


def with_retries(request: Callable[[], T], place: str, retries: int) -> T:
    """Calls `request` again each time that it raises `TryAgain`. Messages name `place`."""

    def announce(state: tenacity.RetryCallState) -> None:
        progress.report(f"{place}: {_fault(state)}. Trying again in {state.upcoming_sleep:g} s")

    def give_up(state: tenacity.RetryCallState) -> NoReturn:
        fault = _fault(state)
        asked = fault.after_s and f"asked to wait {fault.after_s:.0f} s"
        raise Outage(f"{place}: {fault} ({asked or f'attempt {state.attempt_number}'}).")

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TryAgain),
        wait=_wait_s,
        stop=lambda state: state.attempt_number > retries or state.upcoming_sleep > _LONGEST_WAIT_S,
        before_sleep=announce,
        retry_error_callback=give_up,
    )(request)


def _wait_s(state: tenacity.RetryCallState) -> float:
    asked_s = _fault(state).after_s
    return _BACKOFF(state) if asked_s is None else asked_s


def _fault(state: tenacity.RetryCallState) -> TryAgain:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, TryAgain)
    return fault
