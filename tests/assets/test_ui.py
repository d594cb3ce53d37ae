import json
import re
import shutil
import time
from urllib.parse import quote

import pytest

from laptime.core.home import Home
from laptime.warehouse.load.raw import row_count
from laptime.warehouse.writer import open_writer
from tests.assets.server import running, runs, sends_telemetry
from tests.support import LAPTIME, explorer_text, rows, serving, wait_for
from tests.sweep.helpers import survivors

CALLABLES = """
import os, pathlib, time, torch

def held(x):
    here = pathlib.Path(__file__).parent
    while not (here / "open").exists():
        (here / "held.pids").write_text(str(os.getpid()))
        time.sleep(600)
    return x.abs()

OPERATORS = {"my_quick": {"run": torch.abs, "like": "abs"}, "my_held": {"run": held, "like": "abs"}}
"""


@pytest.fixture(scope="module")
def webhook():
    with serving((200, {}, b"")) as served:
        yield served


@pytest.fixture(scope="module")
def demo_copy(demo, tmp_path_factory, webhook):
    folder = tmp_path_factory.mktemp("ui") / "it's [x] %2F"
    home = Home(shutil.copytree(demo.root, folder, symlinks=True))
    with home.settings_file.open("a") as settings:
        settings.write(f'\n[notifications]\nwebhook_url = "{webhook[0]}"')
    return home


@pytest.fixture(scope="module")
def ui(demo_copy):
    log = demo_copy.root.parent / "log"
    with running([*LAPTIME, "ui", "--home", str(demo_copy.root)], log) as url:
        yield url
    assert not re.findall("Traceback|DEBUG", log.read_text()), log.read_text()


def test_telemetry_is_off_whatever_the_homes_path(ui):
    assert not sends_telemetry(ui)


def test_the_ui_does_what_it_says_to_one_mart_and_to_one_partition(ui, demo_copy, browser):
    def assets_of_each_ui_run():
        time.sleep(1)
        found = [run for run in runs(ui) if run["id"] not in earlier]
        assert "FAILURE" not in [run["status"] for run in found]
        return [run["status"] for run in found] == ["SUCCESS"] * 2 and sorted(
            [event["assetKey"]["path"] for event in run["assetMaterializations"]] for run in found
        )

    earlier = {run["id"] for run in runs(ui)}
    generation = demo_copy.warehouse.resolve()
    emptied = ("draft.marts.disabled_tests", "draft.marts.slow_tests", "raw.operators")
    with open_writer(demo_copy) as writer, writer.databases.both() as database:
        for table in emptied:
            database.execute(f"delete from {table}")

    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{ui}/assets/marts/disabled_tests")
    page.get_by_role("button", name="Materialize").first.click()
    page.get_by_text("Launched run").wait_for()
    page.goto(f"{ui}/assets/raw/operators?view=partitions")
    page.get_by_role("button", name="Materialize").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Latest").click()
    page.get_by_role("button", name="Launch 1 run").click()
    page.get_by_text("Launched run").wait_for()
    page.goto("about:blank")

    made = wait_for(assets_of_each_ui_run, seconds=300)
    assert made == [[["marts", "disabled_tests"]], [["raw", "operators"]]]
    page.goto(f"{ui}/assets/marts/disabled_tests?view=events")
    page.get_by_text("Not published").wait_for()
    page.close()
    assert demo_copy.warehouse.resolve() == generation
    with open_writer(demo_copy) as writer, writer.databases.both() as database:
        assert [row_count(database, table) for table in emptied] == [314, 0, 1015]
    with open_writer(demo_copy) as writer:
        stale = set(writer.lineage.names(writer.stale()))
    assert {"stg_raw__operators", "operators"} <= stale
    assert "shard_weights" not in stale


def test_a_sweep_is_launched_cancelled_resumed_and_published_from_the_launchpad(
    ui, demo_copy, browser, torch_python, tmp_path, webhook
):
    (tmp_path / "mine.py").write_text(CALLABLES)
    config = {
        "project": "mine",
        "python": str(torch_python),
        "devices": ["cpu"],
        "ops": ["my_*"],
        "callables": [str(tmp_path / "mine.py")],
        "quick": True,
    }
    page = browser.new_page(viewport={"width": 1600, "height": 1000})
    page.set_default_timeout(120_000)

    def launch():
        text = quote(json.dumps({"ops": {"sweep": {"config": config}}}))
        page.goto(f"{ui}/locations/laptime/jobs/benchmark/playground/setup?config={text}")
        page.get_by_text("my_*").first.wait_for()
        page.get_by_role("button", name="Launch Run").click()
        page.wait_for_url("**/runs/*")

    def newest_run_ends_as(job, status):
        time.sleep(1)
        run = runs(ui)[0]
        assert run["status"] != "FAILURE"
        return (run["jobName"], run["status"]) == (job, status)

    launch()
    # The page of a live run keeps a core busy, so it is left until there is something to see.
    run_page = page.url
    page.goto("about:blank")
    wait_for(lambda: any(path.read_text() for path in tmp_path.glob("held.pids")), seconds=240)
    page.goto(run_page)
    page.get_by_text("Measuring operators: 1 of 2").wait_for()
    page.get_by_role("button", name="Terminate").click()
    page.get_by_role("dialog").get_by_role("button", name="Terminate 1 run").click()
    wait_for(lambda: newest_run_ends_as("benchmark", "CANCELED"))
    wait_for(lambda: not survivors(Home(tmp_path)))
    assert not webhook[1]

    (tmp_path / "open").touch()
    launch()
    page.close()
    wait_for(lambda: newest_run_ends_as("republish", "SUCCESS"), seconds=600)
    assert rows(demo_copy, "select count(*) from sweep_measurements where project = 'mine'") == [
        (2,)
    ]
    [sweep] = demo_copy.sweeps.glob("mine/2*")
    assert sweep.name in explorer_text(demo_copy)
