"""A table's rows, a part at a time, so that a huge file is never in memory as one frame."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence

import polars as pl

ROWS_IN_PART = 50_000
# Up to this many rows, a table is one part however it was put together.
_FEW_ROWS = 1000


class FrameParts:
    """Most files are one part, which is kept as it is. Further parts are kept compressed.

    Each column is compressed by itself, so that it can pass to another table unread.
    """

    def __init__(self, frames: Iterable[pl.DataFrame] = ()) -> None:
        self._first: pl.DataFrame | None = None
        self._further: list[dict[str, bytes]] = []
        self.height = 0
        self.columns: list[str] = []
        for frame in frames:
            self.add(frame)

    @classmethod
    def of(cls, rows: "pl.DataFrame | FrameParts") -> "FrameParts":
        return rows if isinstance(rows, FrameParts) else cls([rows])

    def add(self, frame: pl.DataFrame) -> None:
        self.height += frame.height
        if self._first is None:
            self._first, self.columns = frame, frame.columns
        elif self.height <= _FEW_ROWS:
            self._first = pl.concat([self._first, frame])
        elif frame.height:
            self._further.append({column.name: _compressed(column) for column in frame})

    def take_columns(self, other: "FrameParts", names: Sequence[str]) -> None:
        """Add these columns of a table whose parts are as long."""
        self.columns = [*self.columns, *names]
        if self._first is not None and other._first is not None:
            self._first = self._first.hstack([other._first[name] for name in names])
        for ours, theirs in zip(self._further, other._further, strict=True):
            ours.update({name: theirs[name] for name in names})

    def __len__(self) -> int:
        return (self._first is not None) + len(self._further)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return self.narrowed(*self.columns)

    def narrowed(self, *names: str) -> Iterator[pl.DataFrame]:
        """Each part, with only these columns."""
        wanted = list(names)
        if self._first is not None:
            yield self._first if wanted == self.columns else self._first[wanted]
        for part in self._further:
            yield pl.DataFrame([pl.read_ipc(io.BytesIO(part[name]))[name] for name in wanted])

    def column(self, name: str) -> Iterator[pl.Series]:
        """From each part, or nothing if there is no such column."""
        return (part[name] for part in self.narrowed(name)) if name in self.columns else iter(())

    def whole(self, *names: str) -> pl.DataFrame:
        """These columns of all rows, or else every column."""
        frames = list(self.narrowed(*(names or self.columns)))
        return frames[0] if len(frames) == 1 else pl.concat(frames)

    def map(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "FrameParts":
        return FrameParts(map(change, self))

    def with_offsets(self, *names: str) -> Iterator[tuple[int, pl.DataFrame]]:
        offset = 0
        for part in self.narrowed(*(names or self.columns)):
            yield offset, part
            offset += part.height


def _compressed(column: pl.Series) -> bytes:
    out = io.BytesIO()
    column.to_frame().write_ipc(out, compression="zstd")
    return out.getvalue()
