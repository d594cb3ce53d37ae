"""Collects the times and other metrics of a benchmark library's file."""

from collections.abc import Mapping
from datetime import datetime

from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS
from laptime.core.tabular import Record
from laptime.formats.format import Contents
from laptime.formats.kernels import metrics
from laptime.formats.parsing.notes import Notes


def shape_of(parameters: Mapping[str, object]) -> str:
    """As in `M=1 N=2`. A whole number is written alike whether it came as a float or not."""
    plain = {
        k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in parameters.items()
    }
    return " ".join(f"{name}={value}" for name, value in plain.items() if value is not None)


class BenchmarkRows:
    def __init__(self, method: str, notes: Notes) -> None:
        self._method, self._notes = method, notes
        self._times: list[Record] = []
        self._metrics: list[Record] = []

    def add_time(self, benchmark: Record, mean_us: float, **spread: object) -> None:
        """`benchmark` has `kernel`, and any other fields of its series and its run."""
        self._times.append({"method": self._method, **benchmark, "mean_us": mean_us, **spread})

    def add_metric(
        self, benchmark: Record, name: str, value: float, unit: str, better: str | None = None
    ) -> None:
        better = better or metrics.better(name, unit, self._notes)
        measured = {"metric": name, "value": value, "unit": unit, "better": better}
        self._metrics.append({"method": self._method, **benchmark, **measured})

    def contents(self, measured_at: datetime | None = None, is_whole: bool = True) -> Contents:
        """A file that is known to be whole may have no results, as when a filter matched none."""
        if is_whole and not (self._times or self._metrics or self._notes.failures):
            self._notes.warn("it holds no results")
        frames = {
            KERNEL_TIMINGS: KERNEL_TIMINGS.frame(self._times),
            MEASUREMENTS: MEASUREMENTS.frame(self._metrics),
        }
        return Contents(frames, measured_at, may_be_empty=is_whole)
