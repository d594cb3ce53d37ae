"""The process that the Dagster asset starts. It reports through Dagster Pipes."""

import logging
import signal
import sys
import time

from dagster_pipes import PipesContext, open_dagster_pipes

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home

# Dagster stores each line, so a thousand quick operators must not each get one.
_SECONDS_BETWEEN_REPORTS = 2
_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGALRM)


class _ToDagster(logging.Handler):
    """Logs progress when it changes."""

    def __init__(self, pipes: PipesContext) -> None:
        super().__init__()
        self._pipes, self._last_report, self._next_report_at = pipes, "", 0.0

    def emit(self, record: logging.LogRecord) -> None:
        text = progress.describe(record)
        if record.levelno != logging.INFO:
            self._pipes.log.log(record.levelno, text)
        elif text != self._last_report and time.monotonic() >= self._next_report_at:
            self._pipes.log.info(text)
            self._last_report = text
            if getattr(record, "total", None):
                self._next_report_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS


def _cancel(number: int, frame: object) -> None:
    """Interrupts each second until the sweep unwinds, since an import or a finalizer can swallow
    an interrupt. It never interrupts the unwinding, which is what stops the workers."""
    signal.alarm(1)
    handled = sys.exception()
    while handled and not isinstance(handled, KeyboardInterrupt):
        handled = handled.__context__
    if not handled:
        raise KeyboardInterrupt


def main() -> None:
    # Dagster cancels with SIGINT, which a server started in the background would have us ignore.
    for number in _SIGNALS:
        signal.signal(number, _cancel)
    with open_dagster_pipes() as pipes:
        try:
            _sweep(pipes)
        except (LaptimeError, OSError) as error:
            pipes.report_custom_message(str(error))
        except KeyboardInterrupt:
            for number in _SIGNALS:
                signal.signal(number, signal.SIG_IGN)
            pipes.report_custom_message("Cancelled. Launch the same config again to resume.")


def _sweep(pipes: PipesContext) -> None:
    # These take a second, in which a cancellation must already be heard.
    from laptime.core.settings.sweep import SweepSettings
    from laptime.sweep.running import run_sweep

    # Polars has just made SIGINT resume a blocked call, such as the wait for another sweep.
    signal.siginterrupt(signal.SIGINT, True)
    progress.log.setLevel(logging.INFO)
    progress.log.addHandler(_ToDagster(pipes))
    home = Home.create(pipes.get_extra("home"))
    settings = SweepSettings.model_validate(pipes.get_extra("settings"))
    summary = run_sweep(home, settings, fresh=pipes.get_extra("fresh"))
    pipes.log.info(summary.describe())
    if summary.failure:
        pipes.report_custom_message(summary.failure)
    else:
        counts = {**summary.statuses, "measurements": summary.measurements}
        pipes.report_custom_message({"folder": str(summary.folder), **counts})


if __name__ == "__main__":
    main()
