"""The explorer: its size and cost on PyTorch's history, and its speed at ten times the series."""

import json
import random
import shutil
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import duckdb
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import history, reports
from benchmarks.harness import Figure, Unavailable, corpus, in_turns, laptime, ratio
from laptime.core.home import Home
from laptime.demo.real_samples import PLANS
from laptime.explorer.links import address, link
from laptime.explorer.page import write_report
from laptime.explorer.sections import main_grid
from laptime.explorer.source import ProjectMarts
from laptime.orchestration.names import REPORT

ADDED_DAYS = 8
DAYS, TESTS, TEST_RUNS = 8, 10_000, 3
REPEATS = 7
JOBS = 72
STATES = """
    create table main_states as
    select
        'default' as project, 'job ' || j as job, 'default' as config, c || '/' || j as run_key,
        c::varchar as run_id, timestamp '2026-01-01' + to_hours(c) as started_at,
        started_at::date as run_on, md5(c::varchar) as commit, c * {jobs} + j as position,
        if(hash(c, j) % 9 = 0, 'flaky', 'green') as state, 0 as new_count, 0 as old_count,
        0 as flake_count, 'Change ' || c as subject, c + 1 as commit_number,
        commit as build
    from range({commits}) as commits(c), range({jobs}) as jobs(j)
"""
NOTHING = ":not([aria-busy]) .note"
# Playwright's own waiting looks ever more seldom, which would blur the times.
UNTIL_SHOWN = """async selector => {
    const deadline = Date.now() + 60_000;
    while (!document.querySelector(selector)) {
        if (Date.now() > deadline) throw new Error(`${selector} never came`);
        await new Promise(done => setTimeout(done, 2));
    }
}"""


def real_history(scratch: Path, browser: Browser) -> Iterator[Figure]:
    home = Home.create(scratch / "pytorch")
    home.settings_file.write_text(PLANS)
    days = sorted(corpus("pytorch-history/test-times").iterdir())
    skips = corpus("pytorch-history/disabled-tests")
    laptime(home, "ingest", skips, *days[:-ADDED_DAYS], "--project", "pytorch")
    laptime(home, "run")
    costs = []
    for day in days[-ADDED_DAYS:]:
        laptime(home, "ingest", day, "--project", "pytorch")
        run_s, site_s = laptime(home, "run").seconds, last_report_s(home)
        costs.append((site_s, run_s - site_s))
    mean_s = [sum(side) / ADDED_DAYS for side in zip(*costs, strict=True)]
    yield ratio("Writing the site, over the rest of a run that adds a day", *mean_s, 0.2)
    yield ratio("The same on the worst day", *max(costs, key=lambda c: c[0] / c[1]), 0.2)

    page, requested = browser.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    open_page(page, address(home))
    loaded = sum((home.report / url.rpartition("/report/")[2]).stat().st_size for url in requested)
    whole = sum(path.stat().st_size for path in home.report.rglob("*"))
    yield Figure("MB of the first page", loaded / 1e6, 2, detail=f"{whole / 1e6:.1f} MB in all")


def last_report_s(home: Home) -> float:
    """From the asset that Dagster recorded before it."""
    import dagster as dg

    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        run_id = instance.get_runs(limit=1)[0].run_id
        made = instance.all_logs(run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION)
    at = [event.asset_materialization.asset_key for event in made].index(REPORT)
    return made[at].timestamp - made[at - 1].timestamp


def grown(folder: Path, times: int) -> Home:
    """With `times` as many test files and tests, and so series and names."""
    home, files = Home.create(folder / "home"), folder / "files"
    files.mkdir()
    for number, text in enumerate(islice(history.test_times(random.Random(0)), DAYS)):
        snapshot = json.loads(text)
        for configs in snapshot.values():
            for config, table in configs.items():
                configs[config] = table | {
                    f"{name}_{copy}": seconds
                    for name, seconds in table.items()
                    for copy in range(1, times)
                }
        day = history.FIRST_DAY + timedelta(number)
        (files / f"test-times-{day}.json").write_text(json.dumps(snapshot))
    tests = reports.suite(TESTS * times)
    for number in range(TEST_RUNS):
        started_at = datetime.fromisoformat(str(history.FIRST_DAY + timedelta(number)))
        (files / f"report-{number}.xml").write_bytes(reports.report(tests, started_at))
    laptime(home, "ingest", files, "--project", "pytorch")
    laptime(home, "run")
    return home


def open_page(page: Page, url: str) -> None:
    page.goto(url)
    page.evaluate(UNTIL_SHOWN, "main:not([aria-busy])")


def search_s(browser: Browser, text: str, until: str, home: Home, turn: int) -> float:
    """From typing until the list has the element `until`, in a page that has loaded no names."""

    def search(page: Page) -> None:
        page.fill("#search", text)
        page.evaluate(UNTIL_SHOWN, f"#suggestions{until}")

    return timed_in_page(browser, home, search)


def history_s(browser: Browser, target: str, home: Home, turn: int) -> float:
    """From following a link to the last chart."""

    def follow(page: Page) -> None:
        page.evaluate("target => location.assign(target)", target)
        page.evaluate(UNTIL_SHOWN, "main:has(.chart):not(:has([aria-busy]))")

    return timed_in_page(browser, home, follow)


def timed_in_page(browser: Browser, home: Home, act: Callable[[Page], None]) -> float:
    with browser.new_context() as context:
        open_page(page := context.new_page(), address(home))
        start = time.perf_counter()
        act(page)
        return time.perf_counter() - start


def ten_times(scratch: Path, browser: Browser) -> Iterator[Figure]:
    usual, large = grown(scratch / "usual", 1), grown(scratch / "large", 10)
    test_class, test = reports.suite(TESTS)[-1].attributes.split('"')[1::2]
    file = test_class.rpartition(".")[0].replace(".", "/") + ".py"
    for name, measure in {
        "Search for a common word": partial(search_s, browser, "conv", ":not([aria-busy]) a"),
        "Search for a file": partial(search_s, browser, "test_store", " [href$=test_store]"),
        "Search for a test": partial(search_s, browser, f"{file}::{test}", f" [href$={test}]"),
        "Search for what is not there": partial(search_s, browser, "no such name", NOTHING),
        "Search that has to read every name": partial(search_s, browser, "cuda_cuda", NOTHING),
        "A file's history": partial(history_s, browser, link("file", "pytorch", "test_ops")),
        "A test's history": partial(
            history_s, browser, link("test", "pytorch", file, test_class, test)
        ),
    }.items():
        large_s, usual_s = in_turns(REPEATS, partial(measure, large), partial(measure, usual))
        yield ratio(f"{name}, at ten times the series", large_s, usual_s, 2)


def with_commits(folder: Path, count: int) -> Home:
    """A small home whose grid is written from made-up rows, as many as `count` commits give."""
    home = Home.create(folder)
    (folder / "report.xml").write_bytes(
        reports.report(reports.suite(10), datetime.fromisoformat("2026-01-01"))
    )
    laptime(home, "ingest", folder / "report.xml")
    laptime(home, "run")
    rows, write = ProjectMarts(duckdb.connect(), "default"), main_grid.write
    rows.database.execute(STATES.format(commits=count, jobs=JOBS))
    with patch.object(main_grid, "write", lambda _, *others: write(rows, *others)):
        write_report(home)
    return home


def long_main(scratch: Path, browser: Browser) -> Iterator[Figure]:
    def grid_s(home: Home, turn: int) -> float:
        with browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            open_page(page, address(home, link("main", "default")))
            assert page.locator(".grid a.cell").count() >= 30 * JOBS
            return time.perf_counter() - start

    homes = (with_commits(scratch / str(count), count) for count in (2000, 200))
    times = in_turns(REPEATS, *(partial(grid_s, home) for home in homes))
    yield ratio(f"Opening the grid of {JOBS} jobs at 2,000 commits, over 200", *times, 2)


def run(scratch: Path) -> Iterator[Figure]:
    if not (chromium := shutil.which("chromium")):
        raise Unavailable("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield from long_main(scratch, browser)
        yield from ten_times(scratch, browser)
        yield from real_history(scratch, browser)
