"""The projects in `tests/cases/histories`, each of which once misled laptime about main."""

import json

import pytest

from laptime.notifications.notifier import announce
from tests.gates.helpers import command
from tests.support import CASES, build, keeping_open, rows, serving


@pytest.fixture(scope="module")
def home(new_home):
    home = new_home()
    for folder in (CASES / "histories").iterdir():
        command(home, "ingest", folder / "main", "--project", folder.name)
    build(home)
    with keeping_open(home):
        yield home


@pytest.mark.parametrize(
    ("project", "question", "answer"),
    [
        ("blip", "run_id, test_count from incidents", [("4", 10)]),
        ("blip", "test_name from flaky_tests", []),
        ("blip", "test_name from quarantined_tests", []),
        ("matrix", "test_name, failing_runs from failing_tests", [("test_cart_2", 5)]),
        ("matrix", "test_name from flaky_tests", []),
        ("merge-queue", "test_name from flaky_tests", [("test_net_0",)]),
        ("merge-queue", "test_name from quarantined_tests", []),
        ("renamed-flake", "test_file from quarantined_tests", [("tests/test_network.py",)]),
        ("renamed-flake", "failures, passes_since from flaky_tests", [(2, 3)]),
        ("old-regression", "commit, state from findings", [("c9", "open")]),
        ("benchmark-branch", "commit, state from findings", [("c9", "open")]),
        ("same-commit", "previous_commit, commit from findings", [("c8", "c8")]),
        ("same-commit", "confidence from findings", [("suspected",)]),
        ("wrong-on-main", "kernel, commit from failing_benchmarks", [("rope", "c4")]),
    ],
)
def test_the_right_answer(home, project, question, answer):
    assert rows(home, f"select {question} where project = ?", project) == answer


@pytest.mark.parametrize(
    ("project", "said"),
    [
        ("old-regression", "tests/test_cart.py"),
        ("same-commit", "no commit is to blame"),
        ("wrong-on-main", "gives a wrong answer"),
    ],
)
def test_mains_gate_fails(home, project, said):
    assert (
        said in command(home, "regressions", "--project", project, "--fail-on-new", status=1).stdout
    )


def test_an_incident_is_listed(home):
    listed = json.loads(command(home, "health", "--project", "blip", "--format", "json").stdout)
    assert [(row["kind"], row["test_count"]) for row in listed] == [("incident", 10)]
    assert "database refused" in command(home, "health", "--project", "blip").stdout


def test_a_history_reaches_back_past_a_rename(home):
    asked = ("history", "tests/test_network.py::test_net_0", "--format", "json")
    points = json.loads(command(home, *asked, "--project", "renamed-flake").stdout)
    assert [point["mark"] for point in points].count("failed") == 2


def test_trouble_is_announced_once_and_without_its_secret(home):
    with serving((200, {}, b"")) as (url, requests):
        home.settings_file.write_text(f'notifications.webhook_url = "{url}"')
        assert announce(home).new_findings
        assert not announce(home).new_findings
    sent = "\n".join(json.loads(request.body)["text"] for request in requests)
    assert all(x in sent for x in ("1 newly failing benchmark", "1 incident", "app:***@db"))
    assert "secret: `tests/test_user.py::test_user_0`" in sent
    assert "correct-horse" not in sent
