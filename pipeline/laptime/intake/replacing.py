"""Says when a file of benchmarks takes the place of another's rows."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date

from laptime.archive.loads import Archive, Load
from laptime.core.text import counted

# The columns of a row's series and run, as the marts go by them, and its value.
_KEY = ["suite", "kernel", "device", "dtype", "shape", "method", "branch", "run_id"]
_COLUMNS = {
    "kernel_timings": [*_KEY, "mean_us"],
    "measurements": [*_KEY, "metric", "unit", "value"],
}
_MOST_ROWS = 200_000


class Replacements:
    def __init__(self, archive: Archive, history: Callable[[], list[Load]]) -> None:
        self._archive, self._history = archive, history
        self._by_day: dict[tuple[str, date], dict[int, tuple[float, str]]] = {}
        """The value of each row so far and its file's name, by the hash of its key."""

    def add(self, load: Load, parquet: Mapping[str, bytes]) -> Iterator[str]:
        if _COLUMNS.keys().isdisjoint(parquet):
            return
        day = load.labels.project, load.measured_on
        if day not in self._by_day:
            self._by_day[day] = self._stored(*day)
        known, replaced = self._by_day[day], Counter[str]()
        for key, value in _rows(load, parquet):
            # A growing file may be sent again and again, and changes nothing that it had.
            if key in known and known[key][0] != value:
                replaced[known[key][1]] += 1
            known[key] = value, load.name
        for name, count in replaced.items():
            yield (
                f"{load.name} replaces {counted(count, 'row')} of {name}, which are of the same "
                f"series, run and day ({load.measured_on}). To keep both, give each a --run-id, a "
                "--suite or a --device."
            )

    def _stored(self, project: str, day: date) -> dict[int, tuple[float, str]]:
        known: dict[int, tuple[float, str]] = {}
        for load in self._history():
            if (load.labels.project, load.measured_on) == (project, day):
                paths = {
                    x: self._archive.rows.path(x, load.load_id)
                    for x in _COLUMNS.keys() & load.row_counts
                }
                # Stored rows are only a cache, and the next run mends them.
                with suppress(OSError, ValueError):
                    parquet = {table: path.read_bytes() for table, path in paths.items()}
                    known |= {key: (value, load.name) for key, value in _rows(load, parquet)}
        return known


def _rows(load: Load, parquet: Mapping[str, bytes]) -> Iterator[tuple[int, float]]:
    import pyarrow.parquet as pq

    for table in _COLUMNS.keys() & parquet.keys():
        if load.row_counts[table] <= _MOST_ROWS:
            rows = pq.ParquetFile(io.BytesIO(parquet[table])).read(
                _COLUMNS[table], use_threads=False
            )
            for *key, value in zip(*rows.to_pydict().values(), strict=True):
                yield hash(tuple(key)), value
