"""The names that the search box finds in a project. Findings are in the page itself."""

import re
from collections import defaultdict

from laptime.core.tabular import Record
from laptime.explorer.parts import Parts
from laptime.explorer.segments import Segment
from laptime.explorer.source import ProjectMarts
from laptime.findings.points import SEPARATOR

_NAMES_IN_A_PART = 2000

_WITHOUT_HISTORY = {
    "operator": "select op from operators where project = $project",
    "listed": """
        select test_key from disabled_tests where project = $project
        union all
        select test_key from slow_tests where project = $project
    """,
    # From a file of durations, of which only each test file's sum has a history.
    "weighed": """
        select test_file || chr(31) || test_id from test_weights
        anti join run_file_timings using (project, test_file) where project = $project
    """,
    # A culprit lies between the commits that have runs.
    "commit": """
        select unnest(candidates) from experiments where project = $project
    """,
}


def write_index(
    source: ProjectMarts, parts: Parts, segments: dict[str, list[Segment]]
) -> dict[str, Record]:
    """For each kind of name, the parts that list them in the order of their last pieces."""
    in_parts: dict[str, set[str]] = defaultdict(set)
    others = {
        kind: {name for (name,) in source.tuples(sql)} for kind, sql in _WITHOUT_HISTORY.items()
    }
    for history, of_history in segments.items():
        runs = others.setdefault("sweep" if history == "sweeps" else "run", set())
        for segment in of_history:
            for kind, part in segment.names.items():
                in_parts[kind].add(part)
            runs.update(f"{run['day']}{SEPARATOR}{run['run_id']}" for run in segment.runs)
            others["commit"].update(run["commit"] for run in segment.runs if run["commit"])
    # A sweep's times are a run of kernels too, but its own page says more.
    others["run"] -= others["sweep"]
    return {
        kind: _write_names(parts, sorted(in_parts[kind]), others.get(kind, set()))
        for kind in sorted({*in_parts, *others})
        if in_parts[kind] or others.get(kind)
    }


def _write_names(parts: Parts, name_parts: list[str], more: set[str]) -> Record:
    def write() -> Record:
        names = sorted(sorted(more.union(*map(parts.read, name_parts))), key=_last_piece)
        blocks = [
            names[at : at + _NAMES_IN_A_PART] for at in range(0, len(names), _NAMES_IN_A_PART)
        ]
        return {
            "table": [(_last_piece(block[0]), parts.add(block)) for block in blocks],
            "vocabularies": parts.add(list(map(_vocabulary, blocks))),
        }

    return dict(parts.remembered([name_parts, sorted(more)], write))


def _vocabulary(names: list[str]) -> str:
    """Their runs of letters. A search need not load names that lack one of its own."""
    return " ".join(sorted(set(re.findall("[a-z]+", " ".join(names).lower()))))


def _last_piece(name: str) -> str:
    """What people know it by: a test's own name, or a file's without its folders."""
    return name.rpartition(SEPARATOR)[2].rpartition("/")[2].lower()
