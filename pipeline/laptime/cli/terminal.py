"""Messages and progress, on standard error."""

import logging
import re
import sys
from contextlib import AbstractContextManager

from laptime.core import progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


class _Bar(logging.Handler):
    """For a terminal: one line that changes, and is gone at the end."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

        super().__init__()
        columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn())
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
        self._task = self._bar.add_task("Starting", total=None)
        self._bar.start()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno != logging.INFO:
            say(record.getMessage())
            return
        done, total = getattr(record, "done", None), getattr(record, "total", None)
        self._bar.update(
            self._task,
            description=printable(progress.describe(record)),
            completed=done or 0,
            total=total,
        )

    def close(self) -> None:
        self._bar.stop()
        super().close()


def showing_progress(verbose: bool = False, with_bar: bool = True) -> AbstractContextManager[None]:
    has_bar = with_bar and sys.stderr.isatty() and not verbose
    handler = _Bar() if has_bar else progress.Lines(lambda _, text: say(text))
    return progress.sending_to(handler, logging.DEBUG if verbose else logging.INFO)
