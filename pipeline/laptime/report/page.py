"""Gathers the sections and writes the page."""

import json
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from laptime.core import clock, tabular
from laptime.core.errors import counted
from laptime.core.files import write_atomically, write_json
from laptime.core.home import Home
from laptime.core.settings import read_settings
from laptime.findings import health as health_words
from laptime.findings import wording
from laptime.intake.sources.state import all_states
from laptime.report import axes, stamp
from laptime.report.sections import (
    freshness,
    health,
    regressions,
    skips,
    sweeps,
    test_time,
    unjudged,
)
from laptime.report.source import Source
from laptime.warehouse.published import check_project, connect, projects

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def write_report(home: Home, project: str | None = None, path: Path | None = None) -> Path:
    plans, made_from = read_settings(home).plans, stamp.made_from(home)
    with connect(home.root) as database:
        check_project(database, project)
        yesterday = _remember_states(home, database)
        sources = [
            Source(database, name) for name in ([project] if project else projects(database))
        ]
        reports = [
            {
                "name": source.project,
                "freshness": freshness.read(source, yesterday),
                "health": health.read(source),
                "regressions": regressions.read(source),
                "test_time": test_time.read(source, plans),
                "skips": skips.read(source),
                "sweeps": sweeps.read(source),
                "unjudged": unjudged.read(source),
            }
            for source in sources
        ]
    page = _environment().get_template("page.html")
    path = path or (home.report / f"{project}.html" if project else stamp.index_path(home))
    write_atomically(
        path, page.render(projects=reports, sources=all_states(home), made_at=clock.now())
    )
    if path == stamp.index_path(home) and not project:
        stamp.record(home, made_from)
    return path


def _remember_states(home: Home, database: "DuckDBPyConnection") -> dict[str, str] | None:
    """Notes each finding's state today, and returns those of the last earlier day."""
    path, today = home.report / ".findings.json", str(clock.today())
    days: dict[str, dict[str, str]] = {}
    with suppress(FileNotFoundError, ValueError):
        days = json.loads(path.read_bytes())
    earlier = {day: days[day] for day in sorted(days) if day < today}
    kept = dict(list(earlier.items())[-1:])
    states = dict(database.execute("select finding_id, state from findings").fetchall())
    # Someone who may only read the home can still have a report elsewhere.
    with suppress(PermissionError):
        write_json(path, {**kept, today: states})
    return next(iter(kept.values()), None)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_shown,
    )
    environment.filters.update(
        duration=wording.duration,
        percent=wording.percent,
        size=wording.size,
        span=wording.span,
        bisection=wording.bisection,
        headline=wording.title,
        counted=counted,
        number=_number,
        quoted=shlex.quote,
        shorten=tabular.shorten,
        anchor=lambda name: name.replace(" ", "~"),
    )
    environment.tests["web_link"] = lambda url: bool(
        re.fullmatch(r"https?://\S+", url or "", re.IGNORECASE)
    )
    environment.globals.update(axes=axes, health=health_words)
    return environment


def _as_shown(value: Any) -> Any:
    return "" if value is None else value
