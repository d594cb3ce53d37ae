"""The manual's recipe for GitHub. Each job has an empty disk, and only the keeper has a home."""

import re
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from tests.buckets.server import BUCKET
from tests.hosted.github import GitHub
from tests.hosted.monorepo import a_test


@pytest.fixture
def hub(repository, machines, keys):
    # A socket's path must be short.
    with (
        tempfile.TemporaryDirectory() as folder,
        GitHub(Path(folder), repository, machines, keys) as hub,
    ):
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()


def red(run):
    """Which shard has a file is the plan's business."""
    return sorted(re.sub(r" \d/2", "", job) for job in run.failed)


def test_the_files_pass_their_linters(repository, tools):
    scripts = sorted(repository.folder.glob(".ci/*.sh"))
    workflows = sorted(repository.folder.glob(".github/workflows/*"))
    assert (len(scripts), len(workflows)) == (3, 3)
    for command in (
        [tools / "actionlint", "-shellcheck", tools / "shellcheck", "-pyflakes=", *workflows],
        [tools / "shellcheck", "--shell=bash", *scripts],
    ):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_each_build_of_a_monorepo_has_the_right_colour(hub, repository, machines, keys):
    # The first day: no plan, no history, and a fork that has no key.
    assert red(hub.on_main("keeper", "workflow_dispatch").start()) == []
    repository.commit("early", {"notes.txt": "hello"})
    run = hub.pull_request("early", is_fork=True).start()
    assert red(run) == [] and run.results["record"] == "skipped"
    assert "may merge" in run.summary
    assert "Shard 1/2 has 2 of 3 files" in run.logs["tests python 1/2"]
    assert "Shard 2/2 has 0 of 1 file" in run.logs["tests go 2/2"]
    assert hub.comment_on(run) == [f"<!-- laptime -->\n{run.summary}"]

    # A flake on main, and its retry. Then main breaks.
    run = hub.on_main("ci", "push").start(TROUBLE="flake net")
    assert red(run) == ["tests web"]
    assert red(run.start()) == []
    repository.commit("main", a_test("go", "stock", passes=False))
    assert red(hub.on_main("ci", "push").start()) == ["tests go"]
    assert red(hub.on_main("keeper", "schedule").start()) == []

    # A pull request is blamed for neither.
    repository.commit("topic", a_test("python", "gift"))
    run = hub.pull_request("topic").start(TROUBLE="flake net")
    assert red(run) == []
    assert re.search(r"\| quarantined \| .*net", run.summary)
    assert re.search(r"\| broken on main \| .*TestTotal", run.summary)
    assert f"merge base, {repository.tip()[:10]}" in run.summary
    for suite, count in (("python", 3), ("web", 3), ("go", 1)):
        assert f"The plan knows {count} of them" in run.logs[f"tests {suite} 1/2"]

    # In the queue a shard dies with no report, and is retried.
    run = hub.queue("topic").start(TROUBLE="kill gift")
    assert red(run) == ["gate", "tests python"]
    assert "may not merge" in run.summary
    assert red(run.start()) == []
    assert "may merge" in run.summary

    # Files that no plan knows are run, and their failures are the pull request's own.
    new = [a_test(suite, "wrap", passes=False) for suite in ("python", "web", "go")]
    repository.commit("topic", new[0] | new[1] | new[2])
    run = hub.pull_request("topic").start()
    assert red(run) == ["gate", "tests go", "tests python", "tests web"]
    [comment] = hub.comment_on(run)
    assert "may not merge:** 3 tests failed" in comment
    for cause in ("the total is 4", "Received: 4", "the total of wrap is 4"):
        assert cause in comment

    # What a pull request holds cannot write, and the home has only main's runs.
    with machines.new() as machine:
        reader, writer = (
            {"AWS_ACCESS_KEY_ID": keys[f"{x}_KEY_ID"], "AWS_SECRET_ACCESS_KEY": keys[f"{x}_KEY"]}
            for x in ("READER", "WRITER")
        )
        assert not machine.run(f"echo x | aws s3 cp - {BUCKET}/reports/x.xml", reader)
        assert "AccessDenied" in machine.log
        script = f"pipx install all; aws s3 cp {BUCKET}/home/home.tar - | tar -x; laptime why "
        assert machine.run(script + "TestTotal", writer)
        assert "the total of stock is 4" in machine.log
        assert "https://example.org/team/shop/actions/runs/5/attempts/1" in machine.log
