"""What a reader has to say about a file that it keeps: warnings, odd rows and failed benchmarks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from laptime.core.errors import Ambiguous, BadInput
from laptime.core.masking import masked
from laptime.core.text import counted, shown, valid_text

_LISTED = 10


@dataclass(frozen=True)
class FailedBenchmark:
    """A benchmark that was started, and gave no time."""

    kernel: str | None
    """None if all of its suite failed."""
    cause: str
    shape: str | None = None
    suite: str | None = None
    device: str | None = None


class Notes:
    def __init__(self) -> None:
        self.row_count: int | None = None
        """How many rows the file has, odd ones too. None: one for each that is kept or odd."""
        self.failures: list[FailedBenchmark] = []
        self.stray_failures: list[tuple[str, str]] = []
        """The place and the cause of each failure that is no test's or benchmark's."""
        self._unreadable: dict[int | str, tuple[str, str]] = {}
        self._about_file: dict[str, None] = {}
        self._about_rows: list[str] = []
        self._unlisted = 0
        self._odd: set[int | str] = set()
        self._first_fault: str | None = None

    def warn(self, text: str) -> None:
        """About the whole file."""
        self._about_file[text] = None

    def remark(self, place: str, text: str) -> None:
        """About a row that is sound enough."""
        if len(self._about_rows) < _LISTED:
            self._about_rows.append(f"{place}: {text}")
        else:
            self._unlisted += 1

    def odd(self, place: str, cause: str, line: int | None = None, kept: str | None = None) -> None:
        """A row with a fault. Only the first on a line is told, since it explains the rest.

        `kept` is a sentence on what is left out, if that is less than the whole row.
        """
        if not kept:
            self._unreadable.setdefault(line or place, (place, cause))
        if (line or place) not in self._odd:
            self._odd.add(line or place)
            self._first_fault = self._first_fault or f"{place}: {cause}"
            ending = "" if cause.endswith((".", "?")) else "."
            self.remark(place, f"{cause}{ending} {kept or 'It is left out.'}")

    def is_odd(self, line: int) -> bool:
        return line in self._odd

    @contextmanager
    def row(self, place: str, line: int | None = None) -> Iterator[None]:
        """Reads one row. A fault in it is noted, and the rest of the block is passed over."""
        try:
            yield
        except Ambiguous:
            raise
        except BadInput as error:
            self.odd(error.place or place, error.cause, line)

    def failed(
        self,
        kernel: str,
        cause: str,
        shape: str | None = None,
        suite: str | None = None,
        device: str | None = None,
    ) -> None:
        self.failures.append(
            FailedBenchmark(valid_text(kernel), valid_text(cause), shape, suite, device)
        )
        place = f"benchmark {shown(kernel, 160)}" + (f" ({shape})" if shape else "")
        self.remark(place, f"it has no time, since {cause}")

    def suite_failed(self, suite: str, cause: str) -> None:
        """No one benchmark is blamed, and those that were still to come did not run."""
        self.failures.append(FailedBenchmark(None, valid_text(cause), suite=suite))
        self.remark(f"suite {shown(suite, 160)}", f"it may lack benchmarks, since {cause}")

    def stray_failure(self, place: str, cause: str) -> None:
        self.stray_failures.append((place, cause))
        self.remark(place, cause)

    @property
    def unreadable(self) -> list[tuple[str, str]]:
        """The place and the fault of each row that is left out."""
        return list(self._unreadable.values())

    @property
    def has_faults(self) -> bool:
        return bool(self.failures or self.stray_failures or self._unreadable)

    def refuse_if_mostly_odd(self, kept_count: int) -> None:
        odd_count = len(self._odd)
        total = max(self.row_count or kept_count + odd_count, odd_count)
        if odd_count and (2 * odd_count > total or not kept_count):
            share = f" ({odd_count:,} of {counted(total, 'row')} are faulty)" if total > 1 else ""
            raise BadInput(f"{self._first_fault}{share}")

    @property
    def warnings(self) -> list[str]:
        texts = [*self._about_file, *self._about_rows]
        if self._unlisted:
            texts.append(f"and {counted(self._unlisted, 'more warning')} about rows")
        return [masked(valid_text(text)) for text in texts]
