"""The cases of many reports, gathered into a few large Parquet files of one project and day each.

Such a file takes the place of the reports' own, in the same folder. Its name ends in its checksum,
and its footer has a summary of each report. It is never changed, only replaced by another. Where a
report has a file of its own as well, that one counts. Only the writer may use this.
"""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from laptime.archive.loads import Archive
from laptime.core.files import sync_to_disk
from laptime.core.home import Home
from laptime.core.schemas import TEST_CASES
from laptime.formats import parquet
from laptime.formats.parquet import Summary
from laptime.warehouse.publish.seal import crc32

_SUMMARIES = "laptime.reports"
_ROWS_IN_GROUP = 100_000


class Gathered:
    def __init__(self, home: Home) -> None:
        self._archive = Archive(home)
        self._folder = self._archive.rows.folder / TEST_CASES.name
        self._checked: set[Path] = set()

    @cached_property
    def files(self) -> dict[Path, dict[str, Summary]]:
        """Each file's reports. One whose footer is damaged is deleted."""
        found = {}
        for path in sorted(self._folder.glob("*_*.parquet")):
            try:
                stored = json.loads(pq.read_metadata(path).metadata[_SUMMARIES.encode()])
                found[path] = {id: Summary.from_json(each) for id, each in stored.items()}
            except (OSError, KeyError, TypeError, ValueError, pa.ArrowException):
                path.unlink()
        return found

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Each report's file."""
        return {id: path for path, summaries in self.files.items() for id in summaries}

    def summary(self, load_id: str) -> Summary | None:
        """None unless a sound file has the report."""
        path = self.paths.get(load_id)
        return self.files[path][load_id] if path and self._is_sound(path) else None

    def add(self, name: str, reports: Iterable[tuple[str, pq.ParquetFile]]) -> None:
        """Moves these reports' rows into one file, whose name begins with `name`."""
        summaries: dict[str, Summary] = {}

        def batches() -> Iterator[pa.RecordBatch]:
            for load_id, rows in reports:
                summaries[load_id] = parquet.summary(rows, TEST_CASES)
                yield from rows.iter_batches(use_threads=False)

        if self._write(name, batches(), summaries):
            for load_id in summaries:
                self._archive.rows.path(TEST_CASES.name, load_id).unlink(missing_ok=True)

    def drop_unwanted(self) -> None:
        """The reports that have been forgotten, or whose rows are elsewhere too."""
        if not self.files:
            return
        wanted = self._archive.ids() - self._archive.rows.ids(TEST_CASES.name)
        for path, summaries in list(self.files.items()):
            kept = {id: x for id, x in summaries.items() if id in wanted and self.paths[id] == path}
            if len(kept) < len(summaries) and (not kept or self._is_sound(path)):
                self._write(path.stem.rpartition("_")[0], _rows_of(path, list(kept)), kept)
                self._remove(path)

    def _write(
        self, name: str, batches: Iterable[pa.RecordBatch], summaries: Mapping[str, Summary]
    ) -> bool:
        """False if there were no rows, and so there is no file."""
        scratch, writer = self._folder / f".{secrets.token_hex(6)}.partial", None
        try:
            with ExitStack() as stack:
                for group in _in_groups(batches):
                    writer = writer or stack.enter_context(parquet.writer(scratch, group.schema))
                    writer.write_table(group)
                if not writer:
                    return False
                text = json.dumps({id: x.to_json() for id, x in summaries.items()}, default=str)
                writer.add_key_value_metadata({_SUMMARIES: text})
            sync_to_disk(scratch)
            path = scratch.replace(self._folder / f"{name}_{crc32(scratch)}.parquet")
        finally:
            scratch.unlink(missing_ok=True)
        self.files[path] = dict(summaries)
        self.paths.update(dict.fromkeys(summaries, path))
        self._checked.add(path)
        return True

    def _is_sound(self, path: Path) -> bool:
        if path not in self._checked and not path.stem.endswith(crc32(path)):
            self._remove(path)
            return False
        self._checked.add(path)
        return True

    def _remove(self, path: Path) -> None:
        path.unlink()
        for load_id in self.files.pop(path):
            if self.paths.get(load_id) == path:
                del self.paths[load_id]


def _rows_of(path: Path, load_ids: Sequence[str]) -> Iterator[pa.RecordBatch]:
    for batch in pq.ParquetFile(path).iter_batches() if load_ids else ():
        yield batch.filter(pc.is_in(batch["load_id"], pa.array(load_ids)))


def _in_groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        size += batch.num_rows
        if size >= _ROWS_IN_GROUP:
            yield pa.Table.from_batches(group)
            group, size = [], 0
    if size:
        yield pa.Table.from_batches(group)
