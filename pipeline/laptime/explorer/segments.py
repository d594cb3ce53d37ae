"""Cuts a project's histories into segments of consecutive days.

A run that adds a day changes only the last segment, so the others are not written again. A page
loads one small part of each segment, however many series there are.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from laptime.core.tabular import Record
from laptime.explorer.histories import HISTORIES, History
from laptime.explorer.parts import Parts
from laptime.explorer.source import ProjectMarts
from laptime.findings.points import SEPARATOR

RECENT_SEGMENTS = 8
"""A page loads this many unless it is asked for more, and a report in one file has no more."""

# A segment ends once one job has this many runs in it, unless it is still small.
_RUNS = 16
_LEAST_POINTS = 20_000
_WITH_PAGES = ("file", "test", "kernel", "operator")
_NUMBERED = "with numbered as (select unnest($keys) as run_key, unnest(range(len($keys))) as run)"


@dataclass(frozen=True)
class Segment:
    runs: list[Record]
    directory: str
    """The part that has its runs, and says which parts have its tables."""
    names: dict[str, str]
    """For each kind of page, the part that lists the names in this segment."""


def write_segments(
    source: ProjectMarts, parts: Parts, only_recent: bool
) -> tuple[dict[str, list[Segment]], list[str]]:
    """Each history's segments from the oldest on, and the histories that lost older ones."""
    written, cut = {}, []
    for name, history in HISTORIES.items():
        runs = source.rows(f"from ({history.runs}) order by day, run_key")
        groups = list(in_segments(runs))
        if only_recent and len(groups) > RECENT_SEGMENTS:
            groups = groups[-RECENT_SEGMENTS:]
            cut.append(name)
        written[name] = [_write(source, parts, history, group) for group in groups]
    return written, cut


def in_segments(runs: Iterable[Record]) -> Iterator[list[Record]]:
    segment: list[Record] = []
    for _, runs_of_day in groupby(runs, lambda run: run["day"]):
        segment += runs_of_day
        most_runs = max(Counter((run.get("job"), run.get("config")) for run in segment).values())
        if most_runs >= _RUNS and sum(run["point_count"] for run in segment) >= _LEAST_POINTS:
            yield segment
            segment = []
    if segment:
        yield segment


def _write(source: ProjectMarts, parts: Parts, history: History, runs: list[Record]) -> Segment:
    # A run's status and its place in the order can change later, so the tables leave them out.
    inputs = [source.project, history.runs, [(run["run_key"], run.pop("checksum")) for run in runs]]
    written = parts.remembered(inputs, lambda: _write_tables(source, parts, history, runs))
    return Segment(runs, parts.add({"runs": runs, "tables": written["tables"]}), written["names"])


def _write_tables(
    source: ProjectMarts, parts: Parts, history: History, runs: list[Record]
) -> Record:
    def query(sql: str) -> Iterator[Any]:
        return source.tuples(
            f"{_NUMBERED} from ({sql})",
            keys=[run["run_key"] for run in runs],
            first_day=runs[0]["day"],
            last_day=runs[-1]["day"],
        )

    tables, names = {}, {}
    for kind, sql in history.tables.items():
        keys: list[str] = []
        tables[kind] = parts.add_table(_noting_keys(query(sql), keys))
        if kind in _WITH_PAGES:
            names[kind] = parts.add(keys)
    for kind, sql in history.names.items():
        names[kind] = parts.add(sorted(row[0] for row in query(sql)))
    return {"tables": tables, "names": names}


def _noting_keys(rows: Iterable[Any], keys: list[str]) -> Iterator[tuple[str, str]]:
    """As search lists them: each after its name, if it has one."""
    for key, value, *name in rows:
        keys.append(SEPARATOR.join([*filter(None, name), key]))
        yield key, value
