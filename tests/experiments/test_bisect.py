import json
import sys

import pytest

from laptime.core.errors import LaptimeError
from laptime.experiments import bench
from tests.experiments.repository import COMMAND
from tests.support import git, junit, laptime

CRASH = {"crash": "does not compile"}
FAILED = '<failure message="boom"/>'


def test_the_command_names_the_culprit_past_commits_that_do_not_run(repository, home):
    lacks_it, cut_short = {"times": {"other": 1}}, {"times": {"k": 1}, "status": 2}
    repo = repository(100, 100, lacks_it, CRASH, cut_short, CRASH, 100, 110, 110)
    files = repo.files()
    options = ("--repo", repo.folder, "--good", "HEAD~8", "--bad", "main", "--name", "k")
    done = laptime(home, "bisect", *options, "--format", "json", "--", *COMMAND)
    found = json.loads(done.stdout)
    assert (found["verdict"], found["culprit"]) == ("found", repo.commits[7])
    assert (found["candidates"], found["subject"]) == ([repo.commits[7]], "Commit 7")
    assert "against its parent, k changed by +" in found["evidence"]
    assert "exited with 2. The search steps around it." in done.stderr
    assert repo.files() == files and not list(home.experiments.glob("checkouts-*"))


def test_commits_that_do_not_build_can_hide_the_culprit(repository, home):
    repo = repository(100, 100, CRASH, CRASH, 120, 120)
    found = repo.bisect(home, setup=("sh", "-c", "! grep -q crash bench.sh"))
    assert (found.verdict, found.culprit) == ("ambiguous", None)
    assert found.candidates == repo.commits[2:5]
    assert "The 2 commits between would not run" in found.evidence


def test_benchmarks_that_slowed_together_have_one_culprit_and_others_have_theirs(repository, home):
    states = [(1, 1, 1), (1, 1, 1), (2, 3, 1), (2, 3, 1), (2, 3, 2)]
    repo = repository(*({"times": dict(zip("abc", state, strict=True))} for state in states))
    assert repo.bisect(home, name="[ab]").culprit == repo.commits[2]
    assert repo.bisect(home).candidates == [repo.commits[2], repo.commits[4]]


def test_a_merge_is_blamed_for_what_its_branch_did(repository, home):
    repo = repository(100, 100)
    git(repo.folder, "switch", "--quiet", "--create", "topic", "HEAD~1")
    on_branch = repo.commit(100, "Prepare")
    repo.commit(150, "Slow down")
    git(repo.folder, "switch", "--quiet", "main")
    git(repo.folder, "merge", "--quiet", "--no-ff", "-m", "Merge topic", "topic")
    merge = git(repo.folder, "rev-parse", "HEAD")
    repo.commit(150, "Later")
    assert repo.bisect(home).culprit == repo.bisect(home, base=on_branch).culprit == merge
    with pytest.raises(LaptimeError, match="swapped"):
        repo.bisect(home, base="HEAD", head=on_branch)
    with pytest.raises(LaptimeError, match="must come first, on the same branch"):
        repo.bisect(home, base=repo.commits[1], head=on_branch)


def test_a_broken_test_is_found_past_an_import_error_and_another_failure(repository, home):
    def report(*failing):
        cases = [
            ("test_a", name, 0.01, FAILED * (name in failing)) for name in ("test_x", "test_y")
        ]
        return {"text": junit(*cases), "status": int(bool(failing))}

    uncollected = {"text": junit(("", "test_a", 0, "<error/>")), "status": 2}
    sound, broken = report("test_y"), report("test_x", "test_y")
    repo = repository(report(), sound, sound, uncollected, sound, broken, broken)
    found = repo.bisect(home, name="test_x")
    assert (found.verdict, found.culprit) == ("found", repo.commits[5])
    assert "runs at the head: boom" in found.evidence


def test_real_pytest_reports_are_read(repository, home):
    repo = repository(1)
    for number in (1, 2):
        (repo.folder / "test_a.py").write_text(f"def test_one(): assert {number} == 1")
        repo.commit(1, "A test")
    command = (sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--junitxml={output}")
    found = repo.ab(home, base="HEAD~1", command=command, pairs=1, name="test_a.py::test_one")
    [only] = found.values()
    assert only.reason == "failed in 1 of 1 run at the head: assert 2 == 1"


def test_a_search_whose_time_runs_out_clears_no_commit_and_goes_on_later(
    repository, home, tmp_path, monkeypatch
):
    repo, runs = repository(*[100] * 5, *[120] * 4), tmp_path / "runs"
    runs.touch()
    monkeypatch.setenv("RUNS", str(runs))

    def run_count():
        return len(runs.read_text().splitlines())

    # Each run takes a minute by this clock.
    monkeypatch.setattr(bench, "monotonic", lambda: run_count() * 60)
    early = repo.bisect(home, minutes=8)
    assert (early.verdict, early.is_finished) == ("not-reproduced", False)
    assert "time ran out" in early.evidence
    later = repo.bisect(home, minutes=20)
    assert (later.verdict, later.culprit, later.is_finished) == ("ambiguous", None, False)
    assert later.candidates == repo.commits[1:]
    found = repo.bisect(home, minutes=99)
    assert found.culprit == repo.commits[5]
    pair_count = sum(compared.judgements[0].pair_count for compared in found.comparisons)
    assert run_count() - 2 * pair_count == len(set(runs.read_text().splitlines()))
