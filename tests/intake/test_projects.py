"""A project's repository and its links, and which branches' files are pruned."""

import pytest

from laptime.archive.loads import Archive
from laptime.core.labels import Labels
from laptime.core.repository import Repository, range_url
from laptime.core.settings import Settings
from laptime.core.settings.projects import Project
from laptime.intake import projects
from tests.support import day, git, ingest, junit

CASE = ("tests.test_a", "test_x", 1)


def test_branches_are_pruned_only_by_the_stated_rule(home):
    for number, branch in ((0, "main"), (0, None), (0, "old"), (5, "recent"), (9, "main")):
        ingest(home, junit(CASE), date=day(number), branch=branch)
    ingest(home, junit(CASE), date=day(0), branch="old", project="other")
    ingest(home, "kernel,run_id,branch,mean_us\nk,1,main,1\nk,2,old,1", date=day(0), branch="old")
    before = set(Archive(home).ids())
    projects.keep_up(home, Settings(projects={"default": Project()}))
    assert Archive(home).ids() == before

    [old] = [
        x
        for x in Archive(home).loads()
        if x.labels == Labels(date=day(0), branch="old") and x.format == "junit"
    ]
    projects.keep_up(home, Settings(projects={"default": Project(keep_branch_days=4)}))
    assert Archive(home).ids() == before - {old.load_id}


@pytest.mark.parametrize(
    ("settings", "link"),
    [
        ({}, None),
        ({"url": "https://example.org/a/b/"}, "https://example.org/a/b/compare/{good}...{bad}"),
        ({"url": "https://example.org/{good}..{bad}"}, "https://example.org/{good}..{bad}"),
        (
            {"repository": "https://me:secret@gitlab.example.org/a/b.git"},
            "https://gitlab.example.org/a/b/-/compare/{good}...{bad}",
        ),
        (
            {"repository": "ssh://git@example.org:22/a/b.git"},
            "https://example.org/a/b/compare/{good}...{bad}",
        ),
        ({"repository": "file:///srv/code"}, None),
    ],
)
def test_links_to_a_range(home, settings, link):
    assert range_url(home, "p", Project(**settings)) == link


def test_a_repositorys_url_is_fetched_at_each_pull(home, tmp_path):
    git(tmp_path, "init", "-qb", "trunk", "code")
    project = Project(repository=(tmp_path / "code").as_uri(), main_branch="trunk")
    hashes = []
    for _ in range(2):
        git(tmp_path / "code", "commit", "--allow-empty", "-qm", "work")
        hashes.append(git(tmp_path / "code", "rev-parse", "HEAD"))
        projects.keep_up(home, Settings(projects={"p": project}))
        found = Repository(home, "p", project).main_commits([*hashes, "unknown", "--all", "HEAD~"])
        assert {name: commit.position for name, commit in found.items()} == {
            name: position for position, name in enumerate(hashes)
        }


TRUNK = [(number, "trunk") for number in range(1, 20, 3)]
QUEUE = "gh-readonly-queue/main/pr-1-0a1b2c3d"


@pytest.mark.parametrize(
    "files",
    [TRUNK, [(0, "master"), *TRUNK], [*TRUNK, (19, None)], [(0, QUEUE), (19, "main")]],
    ids=["no main", "a former main", "a stray file", "a queue"],
)
def test_what_may_be_the_main_line_is_never_pruned(home, files):
    for number, branch in files:
        ingest(home, junit(CASE), date=day(number), branch=branch)
    ingest(home, "kernel,mean_us\nk,1", date=day(19), branch="main")
    projects.keep_up(home, Settings(projects={"default": Project(keep_branch_days=4)}))
    assert len(Archive(home).ids()) == len(files) + 1


def test_of_a_queues_runs_only_those_that_were_not_merged_are_pruned(home):
    git(home.root, "init", "-qb", "main", "code")
    git(home.root / "code", "commit", "--allow-empty", "-qm", "work")
    merged = git(home.root / "code", "rev-parse", "HEAD")
    for number, commit in ((0, merged), (1, "dropped"), (19, merged)):
        ingest(home, junit(CASE), date=day(number), branch=QUEUE, commit=commit)
    project = Project(keep_branch_days=4, repository="code")
    projects.keep_up(home, Settings(projects={"default": project}))
    assert [load.labels.commit for load in Archive(home).loads()] == [merged, merged]
