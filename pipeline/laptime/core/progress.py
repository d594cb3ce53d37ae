"""Progress is logged, so that the library need not know who is watching."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("laptime")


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
