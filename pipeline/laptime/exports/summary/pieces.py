"""Keeps the parts of a summary, so that one job's run costs only that job's part."""

import gzip
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from laptime.core import installation
from laptime.core.files import replacing
from laptime.core.hashing import short_hash
from laptime.core.masking import rules_id
from laptime.gates.main.summary_file import Columns

Piece = dict[str, Columns]
"""Some rows of some of the summary's tables."""


class Pieces:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, nothing is kept."""
        self._folder = folder
        self._used: set[Path] = set()

    def get(self, inputs: object, make: Callable[[], Piece]) -> Piece:
        """What `make` returns. It is not called if it has been for the same `inputs`."""
        path = self._folder and self._folder / short_hash(
            installation.versions(), rules_id(), inputs
        )
        text = None
        if path:
            self._used.add(path)
            with suppress(OSError, EOFError, zlib.error):
                text = gzip.decompress(path.read_bytes())
        if not text:
            text = json.dumps(make(), default=str).encode()
            if path:
                with replacing(path, is_durable=False) as scratch:
                    scratch.write_bytes(gzip.compress(text, compresslevel=1))
        return dict(json.loads(text))

    def remove_others(self) -> None:
        for path in set(self._folder.glob("*") if self._folder else ()) - self._used:
            path.unlink()
