import json
import os
import signal
import sys

import psutil
import pytest

from laptime.archive.experiments import Experiments
from laptime.core.errors import LaptimeError
from tests.experiments.repository import COMMAND
from tests.support import git, junit, laptime, start, wait_for

FAILED = '<failure message="assert 1 == 2"/>'


def left_checkouts(home):
    return list(home.experiments.glob("checkouts-*"))


def test_the_command_judges_gates_and_leaves_the_repository_alone(repository, home):
    repo = repository(
        {"times": {"slow": 100, "fast": 100, "level": 100, "dropped": 1}},
        {"times": {"slow": 120, "fast": 50, "level": 100, "<b>|new": 1}},
    )
    (repo.folder / "bench.sh").write_text("edited")
    files = repo.files()
    arguments = ("ab", "HEAD~1", "main", "--repo", repo.folder, "--fail-on-new", "--format")
    hook = {**os.environ, "GIT_DIR": "/nowhere"}
    done = laptime(home, *arguments, "json", "--", *COMMAND, status=1, env=hook)
    found = {row["name"]: row for row in json.loads(done.stdout)}
    assert {name: row["verdict"] for name, row in found.items()} == {
        "slow": "worse",
        "fast": "better",
        "level": "same",
        "dropped": "missing",
        "<b>|new": "unsure",
    }
    assert 1.15 < found["slow"]["low"] < found["slow"]["ratio"] < found["slow"]["high"] < 1.25
    assert "--allow-missing dropped" in found["dropped"]["reason"]
    assert "uncommitted changes are not measured" in done.stderr
    assert "Comparing" in done.stderr
    assert repo.files() == files
    assert not left_checkouts(home)
    assert len(Experiments(home).ids()) == 1

    markdown = laptime(
        home, *arguments, "markdown", "--name=*[lw]", "--", *COMMAND, status=1
    ).stdout
    assert "| worse | slow |" in markdown and "<b>|new" not in markdown


def cases(*files, inside=""):
    """A report with four tests in each file, and with `inside` in the last."""
    listed = [(f"test_{file}", f"test_{file[0]}{n}", 1) for file in files for n in range(4)]
    return {"text": junit(*listed[:-1], (*listed[-1], inside)), "status": int(bool(inside))}


BOTH, OTHER = {"times": {"k": 1, "more": 1}}, '<failure message="KeyError"/>'


@pytest.mark.parametrize(
    ("base", "head", "options", "status", "said"),
    [
        (1, BOTH, [], 0, "unsure"),
        (1, BOTH, ["--fail-on-unsure"], 1, "unsure"),
        (1, 1, ["--max-pairs=3"], 1, "nothing was decided"),
        (BOTH, 1, [], 1, "1 benchmark is missing"),
        (BOTH, 1, ["--allow-missing=more"], 0, "allowed"),
        (BOTH, 1, ["--name=k"], 0, "may merge"),
        (1, {"text": "kernel,mean_us\nk,1\nnew,nan"}, [], 1, "unreadable"),
        (cases("a"), cases("a", "b", inside=FAILED), [], 1, "1 test failed"),
        (cases("a", inside=FAILED), cases("a", inside=FAILED), [], 0, "may merge"),
        (cases("a", inside=FAILED), cases("a", inside=OTHER), [], 1, "another error"),
        (cases("a", "b"), cases("a"), [], 1, "1 test file is missing"),
        (cases("a", "b"), cases("a", "b2"), [], 0, "renamed"),
    ],
)
def test_a_gate_passes_only_what_it_can_account_for(
    repository, home, base, head, options, status, said
):
    repo = repository(base, head)
    arguments = ("ab", "HEAD~1", "HEAD", "--fail-on-new", *options, "--", *COMMAND)
    assert said in laptime(home, *arguments, status=status, cwd=repo.folder).stdout


def test_a_test_that_fails_is_worse_though_it_is_quicker(repository, home):
    def report(*broken):
        return junit(("test_a", "test_kept", 1), ("test_a", "test_broken", *broken))

    repo = repository({"text": report(5)}, {"text": report(0.1, FAILED), "status": 1})
    found = {name.rpartition("::")[2]: each for name, each in repo.ab(home).items()}
    assert [each.verdict for each in found.values()] == ["same", "worse", "worse"]
    assert found["test_broken"].reason.endswith("runs at the head: assert 1 == 2")


def test_standard_output_is_read_and_the_checkouts_path_is_no_part_of_a_name(repository, home):
    repo = repository(*({"text": f"kernel,mean_us\n$PWD/tool,{us}"} for us in (1, 2)))
    found = repo.ab(home, command=(*COMMAND[:-1], "/dev/stdout"))
    assert [(name, each.ratio) for name, each in found.items()] == [("tool", pytest.approx(2))]


def test_each_commit_is_set_up_once_and_no_shell_reads_the_arguments(repository, home, tmp_path):
    repo, log = repository(1, 2), tmp_path / "set-ups"
    git(repo.folder, "tag", "-am", "v1", "v1", "HEAD~1")
    script = 'echo "$1" "$(git describe)" >> "$0"; git branch --quiet mine'
    repo.ab(home, setup=("sh", "-c", script, str(log), "$HOME;{commit}"))
    base, head = log.read_text().splitlines()
    assert base == f"$HOME;{repo.commits[0]} v1" and head.startswith(
        f"$HOME;{repo.commits[1]} v1-1"
    )
    assert git(repo.folder, "branch", "--format=%(refname:short)") == "main"


@pytest.mark.parametrize(
    ("head", "options", "message"),
    [
        (1, {"head": "mian"}, "There is no commit 'mian'"),
        (1, {"head": "--all"}, "There is no commit '--all'"),
        (1, {"head": "HEAD~1..HEAD"}, "There is no commit"),
        (1, {"name": "kk"}, "does not measure 'kk'. It measures k"),
        (1, {"command": ("true", "{output}")}, "the command wrote nothing to {output}"),
        (1, {"command": ("true",)}, "has no {output} and printed nothing"),
        (1, {"command": ("make bench",)}, "no shell splits it"),
        (1, {"setup": ("sh", "-c", "echo no compiler; exit 3")}, "exited with 3(?s:.*)no compiler"),
        ({"crash": "out of luck"}, {}, "exited with 1 and wrote nothing(?s:.*)out of luck"),
        ({"text": "hello"}, {}, "cannot read(?s:.*)hello"),
        ({"times": {"k": 0.1}, "status": 9}, {}, "the command exited with 9"),
        ({"sleep": 60, "text": "late"}, {"timeout_s": 1}, "timed out after 1 s"),
    ],
)
def test_what_cannot_be_measured_is_an_error_with_its_log(repository, home, head, options, message):
    with pytest.raises(LaptimeError, match=message):
        repository(1, head).ab(home, **options)
    assert not left_checkouts(home) and not Experiments(home).ids()


def test_a_shallow_clone_serves_for_the_commits_that_it_has(repository, home, tmp_path):
    repo = repository(1, 1, 2)
    git(tmp_path, "clone", "--quiet", "--depth=2", repo.folder.as_uri(), "shallow")
    repo.folder = tmp_path / "shallow"
    with pytest.raises(LaptimeError, match="shallow clone: run `git fetch --unshallow`"):
        repo.bisect(home)
    assert repo.ab(home, base="HEAD~1", setup=("git", "log"))["k"].verdict == "worse"


def test_a_partial_clone_is_refused_and_not_taken_for_a_broken_commit(repository, home, tmp_path):
    repo = repository(1, 2)
    git(repo.folder, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", "--filter=blob:none", repo.folder.as_uri(), "partial")
    repo.folder = tmp_path / "partial"
    with pytest.raises(LaptimeError, match="partial clone"):
        repo.ab(home)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_stopped_experiment_resumes_with_its_pairs(repository, home, tmp_path, stop, status):
    repo, runs, gate = repository(1, 2), tmp_path / "runs", tmp_path / "gate"
    # The thirteenth run hangs: two warm up, and ten make five pairs.
    script = f'if [ "$(cat {runs} | wc -l)" = 12 ] && [ ! -e {gate} ]; then echo $$ > {gate}; sleep 99; fi; "$@"'  # noqa: E501
    arguments = ("ab", "HEAD~1", "HEAD", "--format=json", "--", "sh", "-c", script, "-", *COMMAND)
    options = {"cwd": repo.folder, "env": {**os.environ, "RUNS": str(runs)}}
    with start(home, *arguments, **options) as process:
        pid = int(wait_for(lambda: gate.exists() and gate.read_text()))
        process.send_signal(stop)
        assert process.wait() == status
    wait_for(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie", 10)
    assert bool(left_checkouts(home)) == (stop == signal.SIGKILL)

    done = laptime(home, *arguments, **options)
    [row] = json.loads(done.stdout)
    assert "Resuming with 5 pairs" in done.stderr and row["verdict"] == "worse"
    assert len(runs.read_text().splitlines()) == 2 * row["pair_count"] + 4
    assert not left_checkouts(home) and not list(home.experiments.rglob("*.jsonl"))


def test_wrong_usage_says_what_is_missing(home):
    for arguments, message in [
        (["ab", "a", "b"], "after `--`"),
        (["ab", "a", "b", "--setup=make && make install", "--", "x"], "no shell runs it"),
        (["bisect", "--good=a", "--", sys.executable], "both --good and --bad"),
    ]:
        assert message in laptime(home, *arguments, status=2).stderr
