"""The names that the search box finds in a project. Findings are in the page itself."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from laptime.core.tabular import Record
from laptime.explorer.parts import Parts
from laptime.explorer.sections.lists import OWNERS
from laptime.explorer.segments import NameList, Segment
from laptime.explorer.shares import in_shares
from laptime.explorer.source import ProjectMarts
from laptime.findings.points import SEPARATOR, TEST_PLACE

_NAMES_IN_A_PART = 2000

_WITHOUT_HISTORY = {
    "operator": "select op from operators where project = $project",
    "listed": """
        select test_key from disabled_tests where project = $project
        union all
        select test_key from slow_tests where project = $project
    """,
    "job": f"""
        select distinct {TEST_PLACE} from shard_weights
        where project = $project and basis = 'job_config'
        union select {TEST_PLACE} from runs where project = $project
    """,
    "owner": OWNERS,
    "project": "select $project",
    # A culprit lies between the commits that have runs.
    "commit": """
        select unnest(candidates) from experiments where project = $project
    """,
}
# From a file of durations, of which only each test file's sum has a history.
_WEIGHED = """
    from test_weights anti join run_file_timings using (project, test_file) where project = $project
"""
_WEIGHED_JOBS = f"""
    select job, config, count(*) as size, sum(hash(test_file, test_id)) as checksum
    {_WEIGHED} group by all
"""
_WEIGHED_NAMES = f"""
    select test_file || chr(31) || test_id {_WEIGHED} and job = $job and config = $config
"""


def write_index(
    source: ProjectMarts, parts: Parts, segments: dict[str, list[Segment]]
) -> dict[str, list[Record]]:
    """For each kind of name, its indexes. Large jobs have their own, so a name may be in several.

    An index has the parts that list its names, in the order of their last pieces.
    """
    by_kind = defaultdict(list)
    for names in (
        *(names for some in segments.values() for segment in some for names in segment.names),
        *_weighed_names(source, parts),
        *_other_names(source, parts, segments),
    ):
        by_kind[names.kind].append(names)
    return {kind: _indexes(parts, lists) for kind, lists in sorted(by_kind.items())}


def _weighed_names(source: ProjectMarts, parts: Parts) -> Iterator[NameList]:
    def write(job: Record) -> str:
        return parts.add(sorted(name for (name,) in source.tuples(_WEIGHED_NAMES, **job)))

    for job in source.rows(_WEIGHED_JOBS):
        part = parts.remembered([source.project, job], partial(write, job))
        yield NameList("weighed", f"{job['job']} / {job['config']}", part, job["size"])


def _other_names(
    source: ProjectMarts, parts: Parts, segments: dict[str, list[Segment]]
) -> Iterator[NameList]:
    others = {
        kind: {name for (name,) in source.tuples(sql)} for kind, sql in _WITHOUT_HISTORY.items()
    }
    for history, of_history in segments.items():
        runs = others.setdefault("sweep" if history == "sweeps" else "run", set())
        for segment in of_history:
            for run in segment.runs:
                branch = "" if run["is_main"] else run["branch"]
                runs.add(SEPARATOR.join((branch or "", str(run["day"]), run["run_id"])))
                others.setdefault("branch", set()).update(filter(None, [run.get("branch")]))
            others["commit"].update(run["commit"] for run in segment.runs if run["commit"])
    # A sweep's times are a run of kernels too, but its own page says more.
    others["run"] -= others["sweep"]
    for kind, names in others.items():
        if names:
            yield NameList(kind, "", parts.add(sorted(names)), len(names))


def _indexes(parts: Parts, lists: list[NameList]) -> list[Record]:
    by_scope = defaultdict(list)
    for names in lists:
        by_scope[names.scope].append(names)
    # A scope has much the same names in each segment.
    sizes = {scope: max(names.size for names in own) for scope, own in by_scope.items()}
    # Jobs with the very same names need one index between them.
    shares = {
        tuple(sorted({names.part for scope in scopes for names in by_scope[scope]}))
        for scopes in in_shares(sizes)
    }
    return [parts.remembered(own, partial(_write_names, parts, own)) for own in sorted(shares)]


def _write_names(parts: Parts, name_parts: tuple[str, ...]) -> Record:
    names = sorted(
        sorted({name for part in name_parts for name in parts.read(part)}), key=_last_piece
    )
    blocks: list[list[str]] = []
    for name in names:
        if not blocks or (len(blocks[-1]) >= _NAMES_IN_A_PART and _may_begin_a_part(name)):
            blocks.append([])
        blocks[-1].append(name)
    return {
        "table": [(_last_piece(block[0]), parts.add(block)) for block in blocks],
        "vocabularies": parts.add(list(map(_vocabulary, blocks))),
    }


def _may_begin_a_part(name: str) -> bool:
    """A few in each part may. So jobs that have nearly the same names share nearly every part."""
    return zlib.crc32(name.encode()) % _NAMES_IN_A_PART < 4


def _vocabulary(names: list[str]) -> str:
    """Their runs of letters. A search need not load names that lack one of its own."""
    return " ".join(sorted(set(re.findall("[a-z]+", " ".join(names).lower()))))


def _last_piece(name: str) -> str:
    """What people know it by: a test's own name, or a file's without its folders."""
    return name.rpartition(SEPARATOR)[2].rpartition("/")[2].lower()
