"""The names that the search box finds in a project. Findings are in the page itself."""

from collections import defaultdict
from collections.abc import Iterable

from laptime.findings.points import SEPARATOR
from laptime.report.parts import Parts
from laptime.report.segments import Segment
from laptime.report.source import Source

_NAMES_IN_A_PART = 5000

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
    source: Source, parts: Parts, segments: dict[str, list[Segment]]
) -> dict[str, list[str]]:
    """For each kind of name, the parts that list them."""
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
    }


def _write_names(parts: Parts, name_parts: list[str], more: set[str]) -> list[str]:
    def write() -> list[str]:
        names = _shortest_first(more.union(*map(parts.read, name_parts)))
        starts = range(0, len(names), _NAMES_IN_A_PART)
        return [parts.add(names[start : start + _NAMES_IN_A_PART]) for start in starts]

    return list(parts.remembered([name_parts, sorted(more)], write))


def _shortest_first(names: Iterable[str]) -> list[str]:
    """A search stops once it has enough, and must have met an exact match by then."""
    return sorted(sorted(names), key=lambda name: len(name) - name.rfind(SEPARATOR))
