"""From nightly sweeps of an operator under git to its culprit and its cause, with no command."""

import json

import dagster as dg
import pytest

from laptime.notifications.notifier import announce
from laptime_assets.factory import make_definitions
from tests.support import build, git, laptime, rows, serving, value

OPS = """
import torch
from mine.scaling import scaled

torch.set_num_threads(1)
OPERATORS = {
    "scaled": {"run": scaled, "baseline": lambda x: x * 2, "like": "abs", "shapes": [[64, 64]]},
    "other": {"run": torch.neg, "like": "neg", "shapes": [[8, 8]]},
}
"""
FAST = "def scaled(x):\n    return x * 2\n"
SLOW = "def scaled(x):\n    x.sort()\n    return x * 2\n"


@pytest.fixture(scope="module")
def swept(new_home, torch_python, tmp_path_factory):
    """The package is on the interpreter's path, as an editable install is."""
    home, repo = new_home(), tmp_path_factory.mktemp("kernels")
    (repo / "src/mine").mkdir(parents=True)
    (repo / "ops.py").write_text(OPS)
    (repo / ".gitignore").write_text("__pycache__")
    git(repo, "init", "--quiet", "--initial-branch=main")
    commits = []

    def commit(code, subject):
        (repo / "src/mine/scaling.py").write_text(code)
        git(repo, "add", ".")
        git(repo, "commit", "--quiet", "--allow-empty", "-m", subject)
        commits.append(git(repo, "rev-parse", "HEAD"))

    with serving((200, {}, b"")) as (webhook, messages), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(repo / "src"))
        home.settings_file.write_text(
            f'[notifications]\nwebhook_url = "{webhook}"\n'
            f'[projects.default]\nrepository = "{repo}"\n'
            f'[sweep]\npython = "{torch_python}"\ndevices = ["cpu"]\nmax_seconds = 0.2\n'
            f'callables = ["{repo}/ops.py"]\n'
        )
        for night in range(6):
            if night == 3:
                commit(FAST, "Tidy up")
                commit(SLOW, "Check the order")
            commit(SLOW if night >= 3 else FAST, f"Night {night}")
            laptime(home, "sweep")
        build(home)
        announce(home)
        definitions, instance = (
            make_definitions(home.root).get_repository_def(),
            dg.DagsterInstance.ephemeral(),
        )
        context = dg.build_sensor_context(
            instance, sensor_name="new_finding", repository_def=definitions
        )
        sensor = definitions.get_sensor_def("new_finding")
        [request, *_] = sensor.evaluate_tick(context).run_requests
        definitions.get_job("bisect").execute_in_process(
            request.run_config, instance, tags=request.tags
        )
        build(home)
        announce(home)
        finding = value(home, "select finding_id from findings where name = 'scaled'")
        yield home, commits, finding, [json.loads(each.body)["text"] for each in messages]


def test_the_sensor_names_the_commit_and_the_torch_operator(swept):
    home, commits, finding, messages = swept
    sql = "select culprit, explanation_text from findings where finding_id = ?"
    [(culprit, text)] = rows(home, sql, finding)
    assert culprit == commits[4]
    assert text.startswith(
        "aten::sort (src/mine/scaling.py:1 in scaled, which the commit edited) grew"
    )
    assert text.endswith("and from 0 to 1 calls.")
    assert "Check the order" in messages[0]
    assert text in messages[-1]
    assert text in laptime(home, "regressions").stdout


def test_only_that_case_is_measured(swept):
    measured = rows(
        swept[0], "select distinct name, place like '%float32 64x64%' from experiment_results"
    )
    assert measured == [("scaled", True)]


def test_an_ab_of_the_finding_needs_no_command(swept):
    done = laptime(swept[0], "ab", swept[2], "--format=json", "--max-pairs=1")
    [row] = [row for row in json.loads(done.stdout) if row["name"] == "scaled"]
    assert row["head"] > 3 * row["base"]


def test_the_device_has_the_threads_that_the_operators_file_sets(swept):
    assert value(swept[0], "select distinct device from sweep_measurements").endswith(", 1 threads")


def test_explaining_by_name_covers_each_case_and_not_only_the_last(swept):
    home, commits, *_ = swept
    done = laptime(home, "explain", commits[3], commits[4], "--name=*", "--format=json")
    assert json.loads(done.stdout)[0]["name"] == "aten::sort"
