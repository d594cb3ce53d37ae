"""Writes the explorer: a page with its data in a folder beside it, or all in one file."""

from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2

from laptime import curves
from laptime.core import clock
from laptime.core.cluster import Cluster
from laptime.core.files import write_atomically
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.core.settings import read_settings
from laptime.explorer import stamp, today
from laptime.explorer.links import link
from laptime.explorer.parts import Parts, as_json
from laptime.explorer.project import Gatherer, ProjectEntry
from laptime.explorer.segments import RECENT_SEGMENTS, Workers
from laptime.explorer.source import ProjectMarts
from laptime.findings import points
from laptime.intake.sources.state import all_states
from laptime.warehouse import databases
from laptime.warehouse.published import check_project, connect_within_limit, projects

_FOLDER = Path(__file__).parent
# The site's page holds this much data itself, so that a copy of it alone is still of use.
_EMBEDDED_BYTES = 1_000_000
_PAGE_TITLES = {
    "main": "Main",
    "findings": "Findings",
    "health": "Test health",
    "runs": "Runs",
    "minutes": "Minutes",
    "time": "Test time",
    "skips": "Skips",
    "sweeps": "Sweeps",
    "compare": "Compare",
    "unjudged": "Not judged",
    "data": "Data",
}


def write_report(
    home: Home, project: str | None = None, path: Path | None = None, cluster: Cluster | None = None
) -> Path:
    """With a project or a path it writes one file, and otherwise the home's site."""
    if project or path:
        path = path or home.report / f"{project}.html"
        with TemporaryDirectory() as folder:
            parts = Parts(Path(folder), version="")
            gathered = _gather(home, parts, project, only_recent=True)
            write_atomically(path, _render(home, gathered, parts, parts.sizes))
        return path
    # Without the lock, two writers would remove each other's parts.
    with locked(home.report / ".lock", "another report"):
        made_from = stamp.made_from(home)
        parts = Parts(home.report_data, _version())
        gathered = _gather(home, parts, None, only_recent=False, cluster=cluster)
        wanted = [part for project in gathered for part in project.first_parts]
        wanted.sort(key=parts.sizes.__getitem__)
        totals = accumulate(map(parts.sizes.__getitem__, wanted))
        embedded = [p for p, total in zip(wanted, totals, strict=True) if total < _EMBEDDED_BYTES]
        write_atomically(home.report_page, _render(home, gathered, parts, embedded))
        parts.finish()
        write_atomically(home.report / stamp.FILE, made_from)
    return home.report_page


def _gather(
    home: Home, parts: Parts, project: str | None, only_recent: bool, cluster: Cluster | None = None
) -> list[ProjectEntry]:
    settings, workers = read_settings(home), Workers(cluster, home) if cluster else None
    with connect_within_limit(home) as database:
        check_project(database, project)
        # Every project reads these views several times, and planning them takes longer than that.
        for view in ("findings", "finding_members"):
            database.execute(f"create temp table {view} as from marts.{view}")
        states_before = today.states_before_today(home, database)
        gatherer = Gatherer(home, settings, parts, states_before, only_recent, workers)
        names = [project] if project else projects(database)
        return [gatherer.gather(ProjectMarts(database, name)) for name in names]


def _version() -> str:
    """Changes with the code and the masks that decide what a part holds."""
    of_curves = Path(curves.__file__).parent.glob("*.py")
    sources = sorted([*_FOLDER.rglob("*.py"), *of_curves, Path(points.__file__)])
    return short_hash([path.read_bytes().hex() for path in sources], databases.version())


def _render(home: Home, gathered: list[ProjectEntry], parts: Parts, embedded: Iterable[str]) -> str:
    made_at = clock.now()
    site = {
        "made_at": made_at,
        "recent_segments": RECENT_SEGMENTS,
        "page_titles": _PAGE_TITLES,
        "marks": points.MARKS,
        "statuses": points.STATUSES,
        "projects": [{**project.data, "pages": project.pages} for project in gathered],
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "site"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    scripts = sorted((_FOLDER / "site").rglob("*.js"), key=lambda p: (p.name == "router.js", p))
    return environment.get_template("page.html").render(
        projects=gathered,
        sources=all_states(home),
        made_at=made_at,
        page_titles=_PAGE_TITLES,
        link=link,
        # JSON has this character only within strings, where the escape means the same.
        site=as_json(site).decode().replace("<", "\\u003c"),
        parts={name: parts.encoded(name) for name in embedded},
        library=_chart_library(home),
        script="\n".join(path.read_text(encoding="utf-8") for path in scripts),
    )


def _chart_library(home: Home) -> str:
    """Vega-Lite as one script. Bundling it takes seconds, so the home folder keeps a copy."""
    path = home.build / f"charts-{version('vl-convert-python')}.js"
    with suppress(FileNotFoundError):
        return path.read_text(encoding="utf-8")

    import vl_convert

    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    # Someone who may only read the home can still have a report elsewhere.
    with suppress(OSError):
        write_atomically(path, script)
    return script
