"""Progress is logged, so that the library need not know who is watching."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("laptime")

_SECONDS_BETWEEN_LINES = 10


def report(
    activity: str, done: int | None = None, total: int | None = None, state: str | None = None
) -> None:
    """`state` is shown in place of the two numbers."""
    log.info(activity, extra={"done": done, "total": total, "state": state})


def describe(record: logging.LogRecord) -> str:
    if state := getattr(record, "state", None):
        return f"{record.getMessage()}: {state}"
    total = getattr(record, "total", None) or 0
    count = f": {getattr(record, 'done', 0):,} of {total:,}" if total > 1 else ""
    return record.getMessage() + count


class Lines(logging.Handler):
    """For a log: a line for each new activity, and now and then for a long one."""

    def __init__(self, write: Callable[[int, str], object]) -> None:
        super().__init__()
        self._write, self._last = write, ("", 0.0)

    def emit(self, record: logging.LogRecord) -> None:
        activity, at = self._last
        is_due = record.msg != activity or time.monotonic() - at > _SECONDS_BETWEEN_LINES
        if record.levelno != logging.INFO:
            self._write(record.levelno, record.getMessage())
        elif is_due and getattr(record, "total", None) != 1:
            self._write(record.levelno, describe(record))
            self._last = (record.msg, time.monotonic())


@contextmanager
def sending_to(handler: logging.Handler, level: int = logging.INFO) -> Iterator[None]:
    log.setLevel(level)
    log.propagate = False
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()


def track(activity: str, items: Sequence[T]) -> Iterator[T]:
    for done, item in enumerate(items):
        report(activity, done, len(items))
        yield item
