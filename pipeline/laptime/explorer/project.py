"""Gathers all that the explorer shows of one project."""

from dataclasses import dataclass

from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.core.tabular import Record
from laptime.explorer import today
from laptime.explorer.links import link
from laptime.explorer.parts import Parts
from laptime.explorer.search import write_index
from laptime.explorer.sections import (
    curves,
    findings,
    health,
    judgements,
    main_grid,
    minutes,
    sweeps,
    test_time,
)
from laptime.explorer.sections.lists import DATA, OWNERS, SKIPS
from laptime.explorer.sections.spans import Spans
from laptime.explorer.segments import Workers, write_segments
from laptime.explorer.source import ProjectMarts
from laptime.findings import breaks
from laptime.findings.digest import read_digest
from laptime.findings.digest.measures import Measure
from laptime.findings.health import read_health
from laptime.findings.listing import Filter, list_findings


@dataclass(frozen=True)
class ProjectEntry:
    name: str
    headlines: list[Measure]
    lines: list[today.Line]
    pages: list[str]
    """Those of a project's pages that have something to show."""
    data: Record
    """What the scripts start from: the findings, and the names of parts."""
    first_parts: list[str]
    """The parts that are worth most in a page that was copied without its folder."""


@dataclass(frozen=True)
class Gatherer:
    home: Home
    settings: Settings
    parts: Parts
    states_before: dict[str, str] | None
    only_recent: bool
    workers: Workers | None

    def gather(self, source: ProjectMarts) -> ProjectEntry:
        name, parts = source.project, self.parts
        segments, cut_histories = write_segments(source, parts, self.only_recent, self.workers)
        grid, is_grid_cut = main_grid.write(source, parts, self.only_recent)
        spans = Spans(segments)
        found = list_findings(source.database, Filter(name, state=None))
        listed = [findings.listed(f, today.is_new(f, self.states_before), spans) for f in found]
        evidence = parts.add_table(findings.evidence(source, found))
        tests = read_health(source.database, name)
        statuses = dict(source.tuples(judgements.STATUS_COUNTS))
        digest = read_digest(source.database, name)
        broken_off = list(map(breaks.in_words, breaks.recent_breaks(source.database, Filter(name))))
        lists: Record = {
            "data": {key: source.rows(sql) for key, sql in DATA.items()},
            "time": test_time.read(source, parts, self.settings.plans),
            "skips": {key: source.rows(sql) for key, sql in SKIPS.items()},
            "health": health.lists(tests, spans)
            | {"benchmarks": health.benchmark_list(source, spans)},
            "minutes": minutes.page(source, digest),
            "owners": [owner for (owner,) in source.tuples(OWNERS)],
            "unjudged": statuses,
            "inventory": source.rows(sweeps.INVENTORY),
            "shifts": source.rows(judgements.SHIFTS),
        }
        lines = [
            *today.broken_tests(name, tests),
            *today.broken_benchmarks(source),
            *today.swept_operators(source),
            *today.slower(name, listed, statuses),
            *today.changed(name, broken_off),
            *today.flaky(name, tests),
            *today.partial(name, tests),
            *today.stale(source, lists["data"]["formats"], tests.last_runs),
            *today.held(source, self.home),
        ]
        lists["data"]["warnings"] = [line.text for line in lines if line.link == link("data", name)]
        data: Record = {
            "name": name,
            "findings": listed,
            "breaks": broken_off,
            "grid": grid,
            "curves": curves.write(source, parts, self.settings),
            "tables": {
                "evidence": evidence,
                "changes": parts.add_table(source.tuples(judgements.CHANGES)),
                "statuses": parts.add_table(source.tuples(judgements.STATUSES)),
                "formers": parts.add_table(source.tuples(judgements.FORMER_KEYS)),
                "devices": sweeps.write_newest_times(source, parts),
                "verdicts": parts.add_table(judgements.verdicts_by_run(source)),
            },
            "devices": [device for (device,) in source.tuples(sweeps.DEVICES)],
            "names": write_index(source, parts, segments),
            "segments": {
                history: [(segment.runs[0]["day"], segment.directory) for segment in of_history]
                for history, of_history in segments.items()
            },
            "cut_histories": cut_histories + ["grid"] * is_grid_cut,
            "lists": {page: parts.add(value) for page, value in lists.items()},
        }
        recent_grid = grid[-main_grid.RECENT_PARTS :]
        first_parts = [*data["lists"].values(), *recent_grid, *(part for _, part in evidence)]
        return ProjectEntry(
            name, minutes.headlines(source, digest), lines, _pages(data, lists), data, first_parts
        )


def _pages(data: Record, lists: Record) -> list[str]:
    segments = data["segments"]
    has_content = {
        "main": data["grid"],
        "findings": True,
        "health": segments.get("reports") or lists["health"]["benchmarks"],
        "runs": any(segments.values()),
        "minutes": lists["minutes"],
        "time": lists["time"]["files"],
        "skips": any(lists["skips"].values()),
        "sweeps": segments.get("sweeps") or lists["inventory"],
        "compare": segments.get("sweeps") or data["devices"][1:],
        "unjudged": lists["unjudged"],
        "data": True,
    }
    return [page for page, content in has_content.items() if content]
