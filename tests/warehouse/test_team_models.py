"""A team's own models, through real runs. The tests follow one home, in their order."""

import shutil

import dagster as dg
import duckdb
import pytest

from laptime.core.home import Home
from tests.support import ingest, kernel_csv, laptime, marts, rows, value

STAMPED = "select now()::varchar as built_at, * from ({})"
FILES = {
    "open_findings.sql": STAMPED.format(
        "select count(*) as n from {{ ref('findings') }} where state = 'open'"
    ),
    "reports/doubled.sql": STAMPED.format(
        "select {{ twice('n') }} as n from {{ ref('open_findings') }}"
    ),
    "plan_sizes.sql": STAMPED.format("select count(*) as n from {{ ref('shard_plans') }}"),
    "kernel_rows.sql": STAMPED.format("select count(*) as n from {{ ref('kernel_timings') }}"),
    "a_view.sql": "{{ config(materialized='view') }} select n from {{ ref('kernel_rows') }}",
    "with-hyphen.sql": "select 1 as n",
    "macros/twice.sql": "{% macro twice(x) %}2 * {{ x }}{% endmacro %}",
    "tests/has-no_negative_times.sql": "from {{ ref('kernel_timings') }} where mean_us < 0",
    "tests/agree.sql": (
        "from {{ ref('doubled') }} as a, {{ ref('open_findings') }} as b where a.n != 2 * b.n"
    ),
    "tests/stands_alone.sql": "select 1 where false",
    "schema.yml": (
        "\ufeffmodels:\r\n  - name: doubled\r\n    description: Twice that.\r\n"
        "    columns: [{name: n, data_tests: [not_null]}]\r\n"
    ),
    ".hidden/draft.sql": "{{ not even Jinja",
}
BROKEN = {
    "bad_sql.sql": "select no_such_column from {{ ref('runs') }}",
    "bad_child.sql": "from {{ ref('bad_sql') }}",
    "bad_jinja.sql": "select {{ 1",
    "bad_ref.sql": "from {{ ref('no_such_model') }}",
    "bad_view.sql": "{{ config(materialized='view') }} from {{ ref('int_test_runs') }}",
    "egg.sql": "from {{ ref('hen') }}",
    "hen.sql": "from {{ ref('egg') }}",
    "runs.sql": "select 1 as takes_a_name",
    "größe.sql": "select 1",
    "bad.yml": "models: [",
    "tests/fails.sql": "from {{ ref('kernel_timings') }} limit 1",
}
STAMPS = ("open_findings", "doubled", "plan_sizes", "kernel_rows")


def write(home, files):
    for name, text in files.items():
        (home.models / name).parent.mkdir(parents=True, exist_ok=True)
        (home.models / name).write_bytes(text.encode())


def rebuilt_by(home, *arguments, status=0):
    def stamps():
        return {name: value(home, f"select built_at from {name}") for name in STAMPS}

    before = stamps()
    laptime(home, *arguments, status=status)
    return {name for name, stamp in stamps().items() if stamp != before[name]}


def team_check(home):
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        key = dg.AssetCheckKey(dg.AssetKey("warehouse"), "team_models")
        return instance.get_latest_asset_check_evaluation_record(key).status.value


@pytest.fixture(scope="module")
def home(demo, tmp_path_factory):
    home = Home(shutil.copytree(demo.root, tmp_path_factory.mktemp("team") / "home", symlinks=True))
    write(home, FILES)
    laptime(home, "run")
    return home


def test_they_are_published_described_and_recorded_as_assets(home, demo, tmp_path):
    count = value(demo, "select count(*) from findings where state = 'open'")
    with duckdb.connect(shutil.copy(home.warehouse, tmp_path / "copy.db"), read_only=True) as copy:
        assert copy.execute("select n from doubled").fetchall() == [(2 * count,)]
        assert copy.execute("select n > 0 from a_view").fetchall() == [(True,)]
    assert "Twice that." in laptime(home, "query").stdout
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey(["marts", "doubled"]))
        assert event.asset_materialization.metadata["dagster/row_count"].value == 1
    assert team_check(home) == "SUCCEEDED"
    assert "Nothing new" in laptime(home, "run").stdout
    laptime(home, "export", "--mart", "all", "--project", "akg", "--output", tmp_path / "out")
    assert list((tmp_path / "out").rglob("doubled.*"))


def test_an_edit_rebuilds_only_that_model_and_its_children(home):
    write(home, {"open_findings.sql": FILES["open_findings.sql"] + " -- edited"})
    assert rebuilt_by(home, "run") == {"open_findings", "doubled"}
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        [run] = instance.get_runs(limit=1)
        made = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION)
    paths = [entry.asset_materialization.asset_key.path for entry in made]
    assert [path[1] for path in paths if path[0] == "marts"] == ["open_findings", "doubled"]


def test_an_acknowledgement_reaches_the_models_that_read_findings(home):
    before = value(home, "select n from open_findings")
    id = value(home, "select min(finding_id) from findings where state = 'open'")
    assert rebuilt_by(home, "ack", id) == {"open_findings", "doubled"}
    assert value(home, "select n from open_findings") == before - 1


def test_each_that_fails_is_named_and_blocks_nothing_else(home):
    write(home, BROKEN)
    (home.models / "bad_bytes.sql").write_text("select 'é'", encoding="utf-16")
    before = value(home, "select n from a_view")
    ingest(home, kernel_csv({"k": [1, 2]}), project="new")
    said = laptime(home, "run", status=1).stderr
    named = {
        line.split()[1].rstrip(":") for line in said.splitlines() if line.startswith("Failed:")
    }
    assert named == {f"models/{name}" for name in (*BROKEN, "bad_bytes.sql")}
    assert "no_such_column" in said and "can read only marts" in said
    assert rows(home, "select count(*) from kernel_series where project = 'new'") == [(1,)]
    assert value(home, "select n from a_view") == before + 2
    assert team_check(home) == "FAILED"

    again = laptime(home, "run")
    assert "Nothing new" in again.stdout
    assert "Failed: models/bad_sql.sql" in again.stderr


def test_a_model_that_is_deleted_is_unpublished_and_its_failure_forgotten(home, demo):
    shutil.rmtree(home.models)
    assert "Failed" not in laptime(home, "run").stderr
    assert marts(home).keys() == marts(demo).keys()
    assert not rows(home, "from duckdb_views() where view_name in ('doubled', 'a_view')")
    assert team_check(home) == "SUCCEEDED"
