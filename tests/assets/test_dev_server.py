"""`dagster dev`, started as the manual says, with a home that does not exist yet."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from laptime.core.home import Home
from tests.assets.server import running, sends_telemetry, wait_for_runs
from tests.support import ROOT, ingest, kernel_csv, rows

[COMMAND] = re.findall(r"^dagster dev.*", (ROOT / "docs/architecture.md").read_text(), re.M)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("dev") / "it's [x] %2F")


@pytest.fixture(scope="module")
def url(home, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for name in ("workspace.yaml", "dagster.yaml", ".env"):
        shutil.copy(ROOT / name, clone)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "LAPTIME_HOME": str(home.root)}
    environment.pop("DAGSTER_HOME", None)
    with running(COMMAND.split(), clone / "log", cwd=clone, env=environment) as url:
        yield url


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1600, "height": 1000}) as page:
        page.set_default_timeout(120_000)
        yield page


def launch(page):
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_role("dialog").get_by_role("button", name="Latest").click()
    page.get_by_role("dialog").get_by_role("button", name=re.compile("^Launch")).click()
    page.get_by_text(re.compile("Launched run|Created backfill|Backfill created")).wait_for()
    page.goto("about:blank")


def test_telemetry_is_off(url):
    assert not sends_telemetry(url)


def test_materialize_all_publishes_from_an_empty_home(url, home, page):
    page.goto(f"{url}/asset-groups")
    launch(page)
    wait_for_runs(url, 1)
    assert rows(home, "from findings") == []
    assert (home.report / "index.html").exists()


def test_so_does_a_backfill_of_a_raw_table_with_all_downstream(url, home, page):
    for folder in (home.build, home.generations):
        shutil.rmtree(folder)
    home.warehouse.unlink()
    ingest(home, kernel_csv({"k": [1, 2]}))
    page.goto(f'{url}/asset-groups/key:"raw%2Fkernel_timings"+')
    launch(page)
    wait_for_runs(url, 2)
    assert rows(home, "select mean_us from kernel_timings order by 1") == [(1,), (2,)]
