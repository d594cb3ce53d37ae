"""A table's rows, a part at a time, so that a huge file is never in memory as one frame."""

import io
from collections.abc import Callable, Iterable, Iterator

import polars as pl

ROWS_IN_PART = 50_000
# Up to this many rows, a table is one part however it was put together.
_FEW_ROWS = 1000


class FrameParts:
    """Most files are one part, which is kept as it is. Further parts are kept compressed."""

    def __init__(self, frames: Iterable[pl.DataFrame] = ()) -> None:
        self._parts: list[pl.DataFrame | bytes] = []
        self.height = 0
        self.columns: list[str] = []
        for frame in frames:
            self.add(frame)

    @classmethod
    def of(cls, rows: "pl.DataFrame | FrameParts") -> "FrameParts":
        return rows if isinstance(rows, FrameParts) else cls([rows])

    def add(self, frame: pl.DataFrame) -> None:
        self.height += frame.height
        if not self._parts:
            self.columns = frame.columns
            self._parts.append(frame)
        elif self.height <= _FEW_ROWS:
            self._parts = [pl.concat([self.whole(), frame])]
        elif frame.height:
            out = io.BytesIO()
            frame.write_ipc(out, compression="zstd")
            self._parts.append(out.getvalue())

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return self.narrowed(*self.columns)

    def narrowed(self, *names: str) -> Iterator[pl.DataFrame]:
        """Each part, with only these columns."""
        wanted = list(names)
        for part in self._parts:
            if isinstance(part, bytes):
                yield pl.read_ipc(io.BytesIO(part), columns=wanted)[wanted]
            else:
                yield part if wanted == self.columns else part[wanted]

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
