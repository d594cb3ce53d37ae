"""Each story comes out as told, and no longer does once its rule is taken away."""

import re

import duckdb
import jinja2
import pytest
import yaml

from laptime.warehouse.published import connect
from tests.marts.detector_stories import STORIES
from tests.support import ROOT, arrival, build, ingest_all, keeping_open, kernel_csv

DBT = ROOT / "dbt_project"
CONSTANTS = yaml.safe_load((DBT / "dbt_project.yml").read_text())["vars"]
STEPS = ("series", "points", "histories", "shifts", "levels", "changes", "placed_changes")
MODELS = (
    *(f"int_kernel_{step}" for step in STEPS),
    "int_kernel_slowdowns",
    *("int_untriaged_kernel_regressions", "int_untriaged_kernel_run_shifts"),
    *("kernel_regressions", "kernel_run_shifts", "kernel_series"),
)
OUTCOME = """
    select concat_ws(' ', kernel, run_id, confidence, state) from kernel_regressions
    where project = $project and score < 1e6
    union all
    select concat_ws(
        ' ', 'shift', run_id, if(offset_us = 0, null, 'with offset'), confidence, state
    )
    from kernel_run_shifts where project = $project
    union all
    select kernel || ' ' || status from kernel_series
    where project = $project and status != 'judged'
"""


@pytest.fixture(scope="module")
def judged(new_home):
    home, arrivals = new_home(), []
    for name, story in STORIES.items():
        series = story.series if isinstance(story.series, dict) else {"k": story.series}
        arrivals.append(arrival(kernel_csv(series), project=name))
    ingest_all(home, arrivals)
    build(home)
    with keeping_open(home):
        yield home


@pytest.fixture(scope="module")
def compile_model():
    """dbt takes seconds to compile with other constants, and these models need only Jinja."""
    paths = set((DBT / "macros").rglob("*.sql")) - {DBT / "macros/ref.sql"}
    macros = "".join(path.read_text() for path in sorted(paths))
    templates = {
        name: jinja2.Template(
            macros + next(DBT.rglob(f"{name}.sql")).read_text(), extensions=["jinja2.ext.do"]
        )
        for name in MODELS
    }
    unused = {"config": lambda **_: "", "return": str, "is_incremental": lambda: False}
    return lambda name, constants: templates[name].render(var=constants.get, ref=str, **unused)


@pytest.fixture(scope="module")
def outcome_with(judged, compile_model):
    with duckdb.connect(judged.work_database, config={"threads": 1}) as database:
        database.execute("set search_path = 'intermediate,staging'")
        columns = "id text, note text, day_acknowledged_at timestamp"
        database.execute(f"create temp table stg_raw__acknowledgements ({columns})")

        def outcome(project, **changed):
            timings = "from intermediate.int_kernel_timings where project = ?"
            database.execute(
                f"create or replace temp table int_kernel_timings as {timings}", [project]
            )
            for name in MODELS:
                sql = compile_model(name, CONSTANTS | changed)
                database.execute(f"create or replace temp table {name} as {sql}")
            return told(database, project)

        yield outcome


def told(database, project):
    return sorted(line for (line,) in database.execute(OUTCOME, {"project": project}).fetchall())


@pytest.mark.parametrize("name", STORIES)
def test_a_story(judged, name):
    with connect(judged.root) as database:
        assert told(database, name) == sorted(STORIES[name].expected)


def test_the_models_alone_tell_a_story_as_a_build_does(outcome_with):
    assert outcome_with("new_machine") == sorted(STORIES["new_machine"].expected)


@pytest.mark.parametrize(
    ("name", "constant"), [(name, c) for name, story in STORIES.items() for c in story.needs]
)
def test_a_story_needs_its_rule(outcome_with, name, constant):
    story = STORIES[name]
    assert outcome_with(name, **{constant: story.needs[constant]}) != sorted(story.expected)


def test_each_constant_of_the_detector_has_a_story():
    section = (DBT / "dbt_project.yml").read_text().split("# The detector.")[1].split("models:")[0]
    constants = set(re.findall(r"^  (\w+):", section, re.MULTILINE))
    assert constants == {constant for story in STORIES.values() for constant in story.needs}
