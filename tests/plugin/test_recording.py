"""What the plugin adds to a JUnit report. `laptime label` follows the same cases."""

import json
import os
from contextlib import chdir
from unittest import mock

import pytest

from laptime.core.labels import Labels
from laptime.gates.run.candidate import from_readings
from pytest_laptime import labels as plugins
from tests.gates.helpers import command
from tests.support import git, junit, read

SHA = 40 * "a"
SYSTEMS = {
    "GITHUB_ACTIONS=true GITHUB_JOB=unit GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=2 GITHUB_SHA={sha}": (
        "GITHUB_REF_NAME={branch} GITHUB_HEAD_REF=",
        "GITHUB_REF_NAME=5/merge GITHUB_HEAD_REF={branch} GITHUB_BASE_REF=main",
    ),
    "GITLAB_CI=true CI_JOB_NAME=unit CI_PIPELINE_ID=7 CI_COMMIT_SHA={sha}": (
        "CI_COMMIT_BRANCH={branch}",
        "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME={branch} CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
    ),
    "BUILDKITE=true BUILDKITE_STEP_KEY=unit BUILDKITE_BUILD_NUMBER=7 BUILDKITE_COMMIT={sha}": (
        "BUILDKITE_BRANCH={branch} BUILDKITE_PULL_REQUEST=false",
        "BUILDKITE_BRANCH={branch} BUILDKITE_PULL_REQUEST=5",
    ),
    "CIRCLECI=true CIRCLE_JOB=unit CIRCLE_WORKFLOW_ID=7 CIRCLE_SHA1={sha}": (
        "CIRCLE_BRANCH={branch}",
        "CIRCLE_BRANCH=pull/{branch}",
    ),
    "JENKINS_URL=x BUILD_NUMBER=7 GIT_COMMIT={sha}": (
        "JOB_NAME=unit GIT_BRANCH=origin/{branch}",
        "JOB_NAME=unit/PR-5 BRANCH_NAME=PR-5 CHANGE_BRANCH={branch} CHANGE_TARGET=main",
    ),
}


def variables(text, branch="main"):
    return dict(pair.split("=") for pair in text.format(sha=SHA, branch=branch).split())


@pytest.fixture(params=["the plugin", "laptime label"])
def find_labels(request, tmp_path):
    def by_the_command(environment, checkout):
        path = tmp_path / "reports/laptime.json"
        path.unlink(missing_ok=True)
        own = {"PATH": os.environ["PATH"], **environment}
        with mock.patch.dict(os.environ, own, clear=True), chdir(checkout):
            command(None, "label", path.parent)
        return json.loads(path.read_text())

    return plugins.find_labels if request.param == "the plugin" else by_the_command


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (
            "GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://ci.test GITHUB_REPOSITORY=a/b "
            "GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=2",
            "https://ci.test/a/b/actions/runs/7/attempts/2",
        ),
        ("GITLAB_CI=true CI_JOB_URL=https://ci.test/jobs/9", "https://ci.test/jobs/9"),
        (
            "BUILDKITE=true BUILDKITE_BUILD_URL=https://ci.test/7 BUILDKITE_JOB_ID=j",
            "https://ci.test/7#j",
        ),
        ("CIRCLECI=true CIRCLE_BUILD_URL=https://ci.test/7", "https://ci.test/7"),
        ("JENKINS_URL=x BUILD_URL=https://ci.test/job/7/", "https://ci.test/job/7/"),
    ],
)
def test_each_ci_system_gives_a_link(find_labels, tmp_path, text, link):
    assert find_labels(variables(text), tmp_path)["job_url"] == link


def test_labelling_again_keeps_only_what_the_user_chose(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = command(None, "label", ".", "--config", "py3", "--run-id", "1", "--attempt", "2").stderr
    assert "will count as main's" in said
    command(None, "label", ".", "--branch", "topic")
    found = json.loads((tmp_path / "laptime.json").read_text())
    assert found == {"config": "py3", "branch": "topic"}


@pytest.mark.parametrize("common", SYSTEMS, ids=lambda text: text.partition("=")[0])
def test_each_ci_system_labels_a_push_and_a_forks_main(find_labels, tmp_path, common):
    push, fork = (find_labels(variables(f"{common} {own}"), tmp_path) for own in SYSTEMS[common])
    expected = {"job": "unit", "run_id": "7", "commit": SHA}
    assert push.items() >= {**expected, "branch": "main"}.items()
    assert fork.items() >= {**expected, "branch": "pull/main"}.items()


def test_shards_and_attempts_share_their_job(find_labels, tmp_path):
    assert find_labels({"GITLAB_CI": "1", "CI_JOB_NAME": "unit 2/8"}, tmp_path)["job"] == "unit"
    retried = {"BUILDKITE": "true", "BUILDKITE_RETRY_COUNT": "1", "BUILDKITE_COMMIT": "HEAD"}
    assert find_labels(retried, tmp_path) == {"attempt": "2"}


@pytest.mark.parametrize(
    ("common", "first", "second", "is_retry"),
    [
        ("GITHUB_ACTIONS=true", "GITHUB_RUN_ATTEMPT=1", "GITHUB_RUN_ATTEMPT=2", True),
        ("GITHUB_ACTIONS=true", "GITHUB_RUN_ATTEMPT=2", "GITHUB_RUN_ATTEMPT=2", False),
        ("GITLAB_CI=true", "CI_JOB_RETRY_COUNT=0", "CI_JOB_RETRY_COUNT=1", True),
        ("GITLAB_CI=true CI_JOB_NAME=a", "CI_JOB_ID=9999999999", "CI_JOB_ID=10000000003", True),
        ("GITLAB_CI=true", "CI_JOB_NAME=a_1/2 CI_JOB_ID=8", "CI_JOB_NAME=a_2/2 CI_JOB_ID=9", False),
        ("BUILDKITE=true", "BUILDKITE_RETRY_COUNT=0", "BUILDKITE_RETRY_COUNT=1", True),
        (
            "CIRCLECI=true CIRCLE_WORKFLOW_WORKSPACE_ID=w",
            "CIRCLE_BUILD_NUM=8",
            "CIRCLE_BUILD_NUM=12",
            True,
        ),
        ("JENKINS_URL=x BUILD_NUMBER=7", "AXIS=a", "AXIS=b", False),
    ],
)
def test_a_retry_is_stated_and_another_leg_is_not(
    find_labels, tmp_path, common, first, second, is_retry
):
    readings = []
    for inside, own in (("<failure/>", first), ("", second)):
        labels = find_labels(variables(f"{common} {own}"), tmp_path) | {"job": "unit"}
        readings.append((own, read(junit(("test_a", "test_x", 1, inside), **labels))))
    [tests] = from_readings(readings, Labels()).jobs.values()
    assert [failure.stands for failure in tests.failures.values()] == [not is_retry]


def test_without_a_ci_system_git_says_it(find_labels, tmp_path):
    assert find_labels({}, tmp_path) == {}
    git(tmp_path, "init", "-qb", "topic")
    git(tmp_path, "commit", "--allow-empty", "-qm", "work", at="2026-01-01T12:00:00+02:00")
    expected = {
        "commit": git(tmp_path, "rev-parse", "HEAD"),
        "branch": "topic",
        "committed_at": "2026-01-01T12:00:00+02:00",
    }
    assert find_labels({}, tmp_path) == expected
    git(tmp_path, "switch", "-q", "--detach")
    assert find_labels({}, tmp_path) == expected


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A checkout, and its commits: `old` and `main` on main, `merged` into it, and a `fork`'s."""
    folder, hashes = tmp_path_factory.mktemp("history"), {}

    def add(name, *command):
        git(folder, *command or ("commit", "--allow-empty"), "-qm", name)
        hashes[name] = git(folder, "rev-parse", "HEAD")

    git(folder, "init", "-qb", "main")
    add("old")
    git(folder, "switch", "-q", "--detach")
    add("merged")
    git(folder, "switch", "-q", "main")
    add("main", "merge", "--no-ff", hashes["merged"])
    git(folder, "switch", "-q", "--detach")
    add("fork")
    return folder, hashes


PULL = {"workflow_run": {"event": "pull_request", "head_branch": "main", "head_sha": "{fork}"}}
PUSH = {"workflow_run": {"event": "push", "head_branch": "main", "head_sha": "{old}"}}
COMMENT = {"issue": {"number": 7, "pull_request": {}}}


@pytest.mark.parametrize(
    ("event", "payload", "checked_out", "branch"),
    [
        (None, {}, "old", "main"),
        (None, {}, "merged", "detached"),
        (None, {}, "fork", "detached"),
        ("push", {}, "main", "main"),
        ("workflow_dispatch", {}, "fork", "detached"),
        ("workflow_run", PULL, "fork", "pull/main"),
        ("workflow_run", PULL, "main", "main"),
        ("workflow_run", PUSH, "old", "main"),
        ("workflow_run", PUSH, "fork", "detached"),
        ("workflow_run", {}, "fork", "detached"),
        ("issue_comment", COMMENT, "fork", "pull/7"),
        ("issue_comment", COMMENT, "main", "main"),
    ],
)
def test_what_is_checked_out_is_labelled(
    find_labels, history, tmp_path, event, payload, checked_out, branch
):
    folder, hashes = history
    git(folder, "switch", "-q", "--detach", hashes[checked_out])
    text = json.dumps(payload).replace("{fork}", hashes["fork"]).replace("{old}", hashes["old"])
    (tmp_path / "event").write_text(text)
    github = variables(f"GITHUB_ACTIONS=true GITHUB_SHA={hashes['main']} GITHUB_REF_NAME=main")
    github |= {"GITHUB_EVENT_NAME": event, "GITHUB_EVENT_PATH": str(tmp_path / "event")}
    labels = find_labels(github if event else {}, folder)
    assert (labels["commit"], labels["branch"]) == (hashes[checked_out], branch)


def test_a_forks_main_that_a_comment_checked_out_is_not_main(find_labels, tmp_path):
    git(tmp_path, "init", "-qb", "main")
    git(tmp_path, "commit", "--allow-empty", "-qm", "work")
    github = (
        "GITHUB_ACTIONS=1 GITHUB_SHA={sha} GITHUB_REF_NAME=main GITHUB_EVENT_NAME=issue_comment"
    )
    assert find_labels(variables(github), tmp_path)["branch"] == "pull/main"


@pytest.mark.parametrize("extra", [[], ["-n1"]])
def test_a_report_carries_its_labels_and_its_costs(pytester, monkeypatch, extra):
    common, (push, _) = next(iter(SYSTEMS.items()))
    for name, value in variables(f"{common} {push}").items():
        monkeypatch.setenv(name, value)
    fixture = "@pytest.fixture(scope='{}', autouse=True)\ndef {}(): time.sleep({})\n"
    pytester.makeconftest("import time, pytest\n" + fixture.format("session", "server", 0.3))
    pytester.makepyfile(
        test_a="import time, pytest\n"
        + fixture.format("module", "data", 0.1)
        + "def test_x(): pass"
    )
    pytester.runpytest_subprocess("--junitxml=r.xml", "--laptime-label=config=py3", *extra)

    reading = read(pytester.path / "r.xml")
    [case] = next(iter(reading.frames.values())).to_dicts()
    labels = {"job": "unit", "config": "py3", "run_id": "7", "branch": "main", "attempt": 2}
    assert case.items() >= labels.items()
    assert case["file_setup_s"] >= 0.1
    assert case["wall_s"] > case["overhead_s"] > case["session_setup_s"] >= 0.3
