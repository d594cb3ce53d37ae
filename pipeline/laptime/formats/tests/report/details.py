"""All that a report says of a failure: its message, its trace, and what the test printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from laptime.core.masking import masked_together

# The manual gives these. Until a report's details come to the first number of characters, each part
# keeps the second. Otherwise an outage of 100,000 tests would take gigabytes.
_LIMITS = ((8_000_000, 64_000), (32_000_000, 2_000))
# A secret that is cut short may no longer look like one, so this much more is masked than is kept.
_LONGEST_SECRET = 8_000
_HELD_OF_AN_END = 100_000


@dataclass(slots=True)
class Part:
    """A text that comes in pieces. Of a huge one, only the ends are held."""

    title: str = ""
    text: str = ""
    dropped: int = 0

    def add(self, piece: str) -> None:
        self.text += piece
        if (middle := len(self.text) - 2 * _HELD_OF_AN_END) > 2 * _HELD_OF_AN_END:
            self.text = self.text[:_HELD_OF_AN_END] + self.text[-_HELD_OF_AN_END:]
            self.dropped += middle


class Details:
    """Those of one report."""

    def __init__(self) -> None:
        self.by_case: dict[int, str] = {}
        self._size = 0

    def add(self, cases: Iterable[int], parts: Sequence[Part]) -> None:
        """To what these cases have already."""
        texts: dict[int, str] = {}
        for case in cases:
            if not (limit := next((each for most, each in _LIMITS if self._size < most), 0)):
                return
            if limit not in texts:
                texts[limit] = _as_text(parts, limit)
            if text := texts[limit]:
                self.by_case[case] = (
                    f"{self.by_case[case]}\n\n{text}" if case in self.by_case else text
                )
                self._size += len(text)


def _as_text(parts: Sequence[Part], limit: int) -> str:
    """A part that is too long keeps both ends, since the cause is usually last."""
    parts, half = [part for part in parts if part.text.strip()], limit // 2
    wide, pieces = half + _LONGEST_SECRET, []
    for part in parts:
        is_long = len(part.text) > 2 * wide
        pieces += [part.text[:wide], part.text[-wide:]] if is_long else [part.text, ""]
    hidden, sections = masked_together(pieces), []
    for part, start, end in zip(parts, hidden[::2], hidden[1::2], strict=True):
        if end or len(start) > limit:
            left_out = len(part.text) + part.dropped - limit
            cut = f"\n[... {left_out:,} characters are left out ...]\n"
            start = start[:half] + cut + (end or start)[-half:]
        title = f"--- {part.title} ---\n" if part.title else ""
        sections.append(title + start.strip("\r\n").rstrip())
    return "\n\n".join(sections)
