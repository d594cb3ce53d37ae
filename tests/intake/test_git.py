import json
import shutil

import pytest

from laptime.archive.loads import Archive
from laptime.core import progress
from laptime.core.repository import Repository
from laptime.core.settings import Settings
from laptime.core.settings.sources import Source
from laptime.intake import projects
from laptime.intake.acceptance import Intake
from laptime.intake.sources.pull import pull_source
from tests.support import day, git


def commit(repository, number, hour, seconds):
    (repository / "times.json").write_text(json.dumps({"j": {"c": {"f": seconds}}}))
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "update", at=f"{day(number)}T{hour:02}:00:00Z")


@pytest.fixture
def repository(tmp_path):
    path = tmp_path / "stats"
    path.mkdir()
    git(path, "init", "-qb", "stats")
    git(path, "config", "uploadpack.allowFilter", "true")
    for number, hour, seconds in [(0, 1, 99), (0, 23, 1), (1, 5, 2), (3, 5, 1)]:
        commit(path, number, hour, seconds)
    return path


def pull(home, repository, intake=None, **settings):
    settings = {"branch": "stats", "path": "times.json", **settings}
    intake = intake or Intake(home)
    error = pull_source(
        home, Source(name="s", git=f"file://{repository}", **settings), intake
    ).error
    return error or intake.receipt.handled


def snapshots(home):
    archive = Archive(home)
    return [(x.measured_on, json.loads(archive.content(x))["j"]["c"]["f"]) for x in archive.loads()]


def test_following_a_branch_misses_no_day(home, repository):
    assert [pull(home, repository), pull(home, repository)] == [1, 0]
    commit(repository, 4, 1, 4)
    commit(repository, 5, 1, 5)
    assert pull(home, repository) == 2
    assert snapshots(home) == [(day(3), 1), (day(4), 4), (day(5), 5)]


def test_an_interrupted_backfill_resumes(home, repository):
    class Interrupted(Intake):
        def take_all(self, arrivals):
            if self.receipt.accepted:
                raise KeyboardInterrupt
            super().take_all(arrivals)

    commit(repository, 40, 1, 4)
    with pytest.raises(KeyboardInterrupt):
        pull(home, repository, Interrupted(home), backfill=True)
    assert pull(home, repository, backfill=True) == 1
    assert snapshots(home) == [(day(0), 1), (day(1), 2), (day(3), 1), (day(40), 4)]


def test_a_backfill_can_start_at_a_day(home, repository):
    assert pull(home, repository, since=day(1)) == 2


def test_what_is_missing_is_named(home, repository):
    assert "refs/heads/nope" in pull(home, repository, branch="nope")
    assert "no file nope.json" in pull(home, repository, path="nope.json")


def shallow_clone(repository, depth, allows_filter="true"):
    path = repository.with_name("shallow")
    shutil.rmtree(path, ignore_errors=True)
    git(repository, "clone", "-q", f"--depth={depth}", f"file://{repository}", path)
    git(path, "config", "uploadpack.allowFilter", allows_filter)
    return path


@pytest.fixture
def warnings(monkeypatch):
    said = []
    monkeypatch.setattr(progress.log, "warning", lambda text, *values: said.append(text % values))
    return said


@pytest.mark.parametrize("allows_filter", ["true", "false"])
def test_a_shallow_clone_gives_the_days_that_it_has(home, repository, allows_filter, warnings):
    shallow = shallow_clone(repository, 2, allows_filter)
    assert pull(home, shallow, backfill=True) == 2
    assert f"days before {day(1)} may be missing" in warnings.pop()
    git(shallow, "fetch", "-q", "--unshallow")
    assert pull(home, shallow, backfill=True) == 1
    assert sorted(snapshots(home)) == [(day(0), 1), (day(1), 2), (day(3), 1)]
    assert warnings == []


def test_a_shallow_clone_that_is_made_anew_is_followed(home, repository, warnings):
    assert (pull(home, shallow_clone(repository, 1)), warnings) == (1, [])
    commit(repository, 4, 1, 4)
    commit(repository, 5, 1, 5)
    assert pull(home, shallow_clone(repository, 1)) == 1
    assert snapshots(home) == [(day(3), 1), (day(5), 5)]
    assert f"days before {day(5)} may be missing" in warnings.pop()


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_shallow_clone_orders_the_commits_that_it_has(home, repository, scheme, warnings):
    (repository / "CODEOWNERS").write_text("* @org/ml")
    commit(repository, 4, 1, 4)
    project = {"repository": f"{scheme}{shallow_clone(repository, 2)}", "main_branch": "stats"}
    settings = Settings(projects={"mine": project})
    projects.keep_up(home, settings)
    known = Repository(home, "mine", settings.project("mine"))
    hashes = git(repository, "rev-list", "HEAD").split()
    assert {c.hash: c.position for c in known.main_commits(hashes).values()} == {
        hashes[1]: 0,
        hashes[0]: 1,
    }
    assert known.code_owners() == ("CODEOWNERS", "* @org/ml")
    assert known.main_paths() == ["CODEOWNERS", "times.json"]
    assert "the repository of mine is a shallow clone" in warnings.pop()


def test_a_source_whose_newest_version_is_refused_fails_until_it_is_mended(home, repository):
    commit(repository, 4, 5, "<html>")
    for _ in range(2):
        assert "was refused" in pull(home, repository, backfill=True)
    commit(repository, 5, 5, 3)
    assert pull(home, repository, backfill=True) == 1
