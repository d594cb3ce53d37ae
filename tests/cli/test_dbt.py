"""`laptime dbt`. The tests share one home, which none of them may change."""

import json
import shutil

import pytest

from laptime.core.home import Home
from laptime.core.installation import BUNDLED
from tests.support import build, ingest, junit, kernel_csv, laptime, marts, value


@pytest.fixture(scope="module")
def home(demo, tmp_path_factory):
    """It has history from two builds, so that the last one's changes are not all of it."""
    folder = tmp_path_factory.mktemp("dbt") / "it's [x] %2F"
    home = Home(shutil.copytree(demo.root, folder, symlinks=True))
    for day in (1, 2):
        labels = {"run_id": f"r{day}", "commit": f"c{day}"}
        for cases in ([("C", "t", day, "<failure/>")], [("C", "t", 5), ("C", "u", 6)]):
            ingest(home, junit(*cases, timestamp=f"2026-01-0{day}T00:00:00"), **labels)
        ingest(home, kernel_csv({"k": [day]}, day))
        build(home)
    return home


def test_ls_selects_by_lineage(home):
    said = laptime(home, "dbt", "ls", "-s", "source:raw.kernel_timings+", "--output", "name").stdout
    assert {"kernel_regressions", "findings", "run_verdicts"} <= set(said.split())
    assert "shard_weights" not in said


def test_show_sees_all_of_staging_and_leaves_nothing_to_publish(home):
    sql = "select count(*) as n from {{ ref('stg_raw__test_cases') }}, {{ ref('runs') }}"
    said = laptime(home, "dbt", "show", "--inline", sql, "--output", "json", "--quiet").stdout
    assert json.loads(said)["show"] == [{"n": 6 * value(home, "select count(*) from runs")}]
    assert not home.draft_database.exists()


def test_a_full_refresh_gives_the_same_marts_and_publishes_them(home):
    before, generation = marts(home, without=()), home.warehouse.resolve()
    selection = ("--select", "config.materialized:incremental")
    assert "Published" in laptime(home, "dbt", "build", "--full-refresh", *selection).stdout
    assert home.warehouse.resolve() != generation
    assert marts(home, without=()) == before
    assert "Nothing new" in laptime(home, "run").stdout


def test_a_teams_model_is_built_tested_and_documented(home, tmp_path):
    home = Home(shutil.copytree(home.root, tmp_path / "home", symlinks=True))
    (home.models / "tests").mkdir(parents=True)
    (home.models / "mine.sql").write_text(
        "select count(*) as n from {{ ref('stg_raw__test_cases') }}"
    )
    (home.models / "tests/is_empty.sql").write_text("from {{ ref('mine') }}")
    laptime(home, "dbt", "run", "--select", "mine")
    assert value(home, "select n from mine") == 6
    assert "FAIL 1 is_empty" in laptime(home, "dbt", "test", "--select", "mine", status=1).stdout
    laptime(home, "dbt", "docs", "generate")
    catalog = json.loads((home.dbt_target / "catalog.json").read_text())
    assert {"model.team.mine", "model.laptime.findings"} <= catalog["nodes"].keys()
    assert (home.dbt_target / "index.html").exists()
    assert not [name for name in ("target", "logs") if (BUNDLED / name).exists()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("build --empty", "would change what gets published"),
        ("run --vars={luck:1}", "would change what gets published"),
        ("ls --project-dir /tmp", "sets --project-dir itself"),
        ("clean", "takes one of these commands"),
        ("run-operation build", "takes one of these commands"),
    ],
)
def test_what_could_spoil_the_warehouse_is_refused(home, arguments, cause):
    assert cause in laptime(home, "dbt", *arguments.split(), status=1).stderr


def test_an_empty_home_asks_for_a_run(tmp_path):
    said = laptime(Home(tmp_path), "dbt", "show", "--select", "runs", status=1).stderr
    assert "First `laptime run`" in said
