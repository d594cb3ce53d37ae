"""Gathers all that the explorer shows of one project."""

from dataclasses import dataclass

from laptime.core.home import Home
from laptime.core.records import Record
from laptime.core.settings import Settings
from laptime.explorer import today
from laptime.explorer.links import link
from laptime.explorer.parts import Parts
from laptime.explorer.search import write_index
from laptime.explorer.sections import (
    findings,
    health,
    judgements,
    loads,
    skips,
    sweeps,
    test_time,
    verdicts,
)
from laptime.explorer.segments import write_segments
from laptime.explorer.source import ProjectMarts
from laptime.findings.health import read_health


@dataclass(frozen=True)
class ProjectEntry:
    name: str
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

    def gather(self, source: ProjectMarts) -> ProjectEntry:
        name, parts = source.project, self.parts
        found = findings.read(source)
        listed = [findings.listed(f, today.is_new(f, self.states_before)) for f in found]
        evidence = parts.add_table(findings.evidence(source, found))
        lists: Record = {
            "data": loads.read(source),
            "time": test_time.read(source, parts, self.settings.plans),
            "skips": skips.read(source),
        }
        data: Record = {"name": name, "findings": listed, "tables": {"evidence": evidence}}
        data |= {"segments": {}, "cut_histories": []}
        if source.is_current:
            lines = self._add_current(source, data, lists)
        else:
            text = "An earlier laptime published this warehouse. Run `laptime run` to see it all."
            lines = [*today.slower(name, listed, {})]
            lines.append(today.Line("Stale", "warning", text, link("data", name)))
        lines += today.held(source, self.home)
        page = link("data", name)
        lists["data"]["warnings"] = [line.text for line in lines if line.link == page]
        data["lists"] = {page: parts.add(value) for page, value in lists.items()}
        first_parts = [*data["lists"].values(), *(part for _, part in evidence)]
        return ProjectEntry(name, lines, _pages(data, lists), data, first_parts)

    def _add_current(self, source: ProjectMarts, data: Record, lists: Record) -> list[today.Line]:
        """Adds what needs this release's marts, and returns the lines of the first page."""
        name, parts = source.project, self.parts
        tests, statuses = read_health(source.database, name), judgements.counts(source)
        segments, data["cut_histories"] = write_segments(source, parts, self.only_recent)
        lists["health"] = health.lists(tests)
        lists["health"]["benchmarks"] = health.benchmark_list(source)
        lists["unjudged"] = statuses
        lists["inventory"] = sweeps.inventory(source)
        lists["shifts"] = judgements.shifts(source)
        data["tables"]["changes"] = parts.add_table(judgements.changes(source))
        data["tables"]["statuses"] = parts.add_table(judgements.statuses(source))
        data["tables"]["formers"] = parts.add_table(judgements.former_keys(source))
        data["tables"]["devices"] = parts.add_table(sweeps.usual_times(source))
        data["tables"]["verdicts"] = parts.add_table(verdicts.by_run(source))
        data["devices"] = sweeps.devices(source)
        data["names"] = write_index(source, parts, segments)
        data["segments"] = {
            history: [(segment.runs[0]["day"], segment.directory) for segment in of_history]
            for history, of_history in segments.items()
        }
        return [
            *today.broken_tests(name, tests),
            *today.broken_benchmarks(source),
            *today.swept_operators(source),
            *today.slower(name, data["findings"], statuses),
            *today.flaky(name, tests),
            *today.partial(name, tests),
            *today.stale(source, lists["data"]["formats"], tests.last_runs),
        ]


def _pages(data: Record, lists: Record) -> list[str]:
    segments = data["segments"]
    has_content = {
        "findings": True,
        "health": segments.get("reports") or lists.get("health", {}).get("benchmarks"),
        "runs": any(segments.values()),
        "time": lists["time"]["files"],
        "skips": any(lists["skips"].values()),
        "sweeps": segments.get("sweeps") or lists.get("inventory"),
        "compare": segments.get("sweeps") or data.get("devices", [])[1:],
        "unjudged": lists.get("unjudged"),
        "data": True,
    }
    return [page for page, content in has_content.items() if content]
