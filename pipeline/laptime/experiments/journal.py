"""The pairs of an unfinished experiment, a line each, so that the same command can resume it."""

import json
from contextlib import suppress
from pathlib import Path

from laptime.experiments.bench import Bench
from laptime.experiments.comparison import Comparison
from laptime.experiments.samples import Pair, Sample


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, comparison: Comparison, pair: Pair) -> None:
        entry = {
            "comparison": [comparison.purpose, comparison.base, comparison.head],
            "samples": [pair.base.to_json(), pair.head.to_json()],
        }
        with self._path.open("a") as file:
            # The line before may have been cut short by a kill.
            file.write(f"\n{json.dumps(entry)}")

    def restore(self, bench: Bench) -> int:
        """Returns how many pairs there were. A damaged line costs only its own pair."""
        count = 0
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                pair = Pair(*map(Sample.from_json, entry["samples"]))
                bench.comparison(*entry["comparison"]).add(pair)
                count += 1
        return count

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
