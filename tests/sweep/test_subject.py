"""A sweep knows what it measured, and resumes only the same."""

import json
import os
import shutil
import sys
import venv
from datetime import datetime

import pytest

from laptime.archive.loads import Archive
from laptime.core.labels import Labels
from laptime.core.settings import read_settings
from laptime.core.settings.projects import Project
from laptime.sweep import checkout
from laptime.sweep.preparation import prepare
from tests.support import CASES, git, laptime, read, start, wait_for
from tests.sweep.helpers import SUITE, configure, newest_results, results, starts, sweep


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "kernels"
    (folder / "lib").mkdir(parents=True)
    (folder / "lib/impl.py").write_text("BLOCK = 64\n")
    shutil.copy(SUITE, folder / "bench.py")
    git(folder, "init", "--quiet", "--initial-branch=main")
    commit(folder)
    return folder


def commit(folder):
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=change")
    return git(folder, "rev-parse", "HEAD")


def labels_of(place, **given):
    found = checkout.find(place, Project())
    labels = checkout.labelled(Labels(**given), [found], bool(found.changes))
    return labels.commit, labels.branch


def configure_in(home, folder, **settings):
    command = [sys.executable, "-S", "bench.py", "{op}", "{device}", "{output}"]
    configure(home, ["a"], **{"directory": str(folder), "command": command, **settings})


def test_the_archive_and_a_copy_of_the_results_both_name_the_commit(home, repository):
    configure_in(home, repository)
    sweep(home, labels=Labels(run_id="nightly-7"))
    [load] = Archive(home).loads()
    for labels in (load.labels, read(newest_results(home)).labels):
        assert (labels.commit, labels.branch) == (git(repository, "rev-parse", "HEAD"), "main")
        assert labels.run_id == "nightly-7"
        assert labels.committed_at.date() == datetime.fromisoformat("2026-01-01").date()
    # The benchmark has left a log in the checkout.
    assert json.loads(newest_results(home).read_text())["is_dirty"] is False
    assert checkout.find(repository, Project()).changes == ()


@pytest.mark.parametrize("name", ["lib/impl.py", "lib/new kernel.cu"])
def test_changed_code_is_no_sample_of_its_commit_or_of_main(repository, name):
    head = git(repository, "rev-parse", "HEAD")
    (repository / name).write_text("BLOCK = 128\n")
    assert labels_of(repository / "bench.py") == (f"{head}-dirty", "main-dirty")
    assert labels_of(repository, commit="abc") == ("abc", "main")


def test_a_detached_head_is_on_main_only_if_git_or_ci_says_so(repository, monkeypatch):
    git(repository, "checkout", "--quiet", "--detach")
    assert labels_of(repository)[1] == "main"
    head = commit(repository)
    assert labels_of(repository) == (head, "detached")
    assert labels_of(repository, branch="main") == (head, "main")
    for variables, branch in [
        ({"GITHUB_ACTIONS": "1", "GITHUB_SHA": "elsewhere", "GITHUB_REF_NAME": "main"}, "detached"),
        ({"GITHUB_SHA": head}, "main"),
        ({"GITHUB_HEAD_REF": "faster"}, "faster"),
        ({"GITHUB_HEAD_REF": "main"}, "pull/main"),
    ]:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        assert labels_of(repository)[1] == branch


def test_a_file_that_git_ignores_has_no_commit(repository):
    (repository / ".gitignore").write_text("scratch.py")
    (repository / "scratch.py").touch()
    assert checkout.find(repository / "scratch.py", Project()) is None


def test_the_fingerprint_follows_code_and_packages_and_nothing_else(
    home, repository, tmp_path, monkeypatch
):
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = (tmp_path / "env/lib").glob("*/site-packages")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
    configure_in(home, repository, python=str(tmp_path / "env/bin/python"))
    seen = [prepare(home, read_settings(home).sweep).fingerprint]

    def is_new_after_writing(path, text):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        seen.append(prepare(home, read_settings(home).sweep).fingerprint)
        return seen[-1] not in seen[:-1]

    assert not is_new_after_writing(repository / "result.log", "fast")
    assert is_new_after_writing(repository / "lib/impl.py", "BLOCK = 32")
    assert is_new_after_writing(repository / "lib/impl.py", "BLOCK = 16")
    assert is_new_after_writing(tmp_path / "elsewhere/lazy.py", "")
    assert is_new_after_writing(packages / "triton-3.0.dist-info/RECORD", "one build")
    assert is_new_after_writing(packages / "triton-3.0.dist-info/RECORD", "another")


@pytest.mark.parametrize(("name", "stored"), [("bench.py", []), ("lib/impl.py", ["main-dirty"])])
def test_an_edit_during_the_sweep_is_noticed(home, repository, name, stored):
    with (repository / "bench.py").open("a") as bench:
        bench.write(f"Path({name!r}).write_text('')\n")
    commit(repository)
    configure_in(home, repository)
    failure = sweep(home).failure
    assert [load.labels.branch for load in Archive(home).loads()] == stored
    assert failure is None if stored else "changed during the sweep" in failure


def test_naming_a_sweep_of_other_code_leaves_it_alone(home):
    configure(home, ["a"])
    first = sweep(home)
    (home.root / "helper.py").touch()
    assert sweep(home, resume=first.sweep_id).sweep_id != first.sweep_id
    assert len(starts(home)) == 2


def test_a_change_to_an_imported_module_starts_a_new_sweep(home, tmp_path, torch_python):
    code = shutil.copytree(CASES / "sweeps/resume", tmp_path / "code")
    command = ["sweep", "--python", torch_python, "--devices", "cpu", "--quick"]
    command += ["--callables", code / "ops.py"]
    # The last two operators sleep to leave time for a stop. First they wait for it, and then not.
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    (hooks / "sitecustomize.py").write_text(
        "import os, time\nsleep = time.sleep\n"
        "time.sleep = lambda s: sleep(int(os.environ['SLEEP_S']) if s == 4 else s)"
    )
    environment = {**os.environ, "PYTHONPATH": str(hooks)}
    with start(home, *command, env={**environment, "SLEEP_S": "600"}) as first:
        wait_for(lambda: len(list(home.sweeps.glob("*/*/ops/*/outcome.json"))) == 2)
        first.terminate()
    (code / "impl.py").write_text("def relu(x): return x.clamp(min=0)\n")
    said = laptime(home, *command, env={**environment, "SLEEP_S": "0"}).stderr
    assert "The code differs" in said
    assert "Resuming" not in said
    assert len(list(home.sweeps.glob("*/*/sweep.json"))) == 2
    assert [entry["status"] for entry in results(home).values()] == ["passed"] * 4
