"""`compare --branch` never judges an older result while there is a newer one."""

from laptime.archive.loads import Archive
from tests.gates.helpers import compare, ledger, sweep
from tests.marts.stories import FAILED, Stories, file
from tests.support import day, junit, kernel_csv, offer

story = Stories()

A = file("a", 1, 1)


def red_rows(project, *options):
    found = ledger(project, "--branch", "topic", *options, status=1)
    return [(row["name"], row["verdict"]) for row in found if not row["passes"]]


@story
def one_that_is_not_published(project):
    project.run(A)
    project.run(A, branch="topic")
    yield
    project.ingest(junit(*A, branch="other"))
    project.ingest(junit(*A))
    assert "Commit c2 may merge" in compare(project, "--branch", "topic").stdout
    project.ingest(junit(*A, branch="topic", commit="c3"), "new.xml")
    project.ingest("kernel,branch,mean_us\nk,topic,1\nk,other,2", "new.csv")
    assert red_rows(project) == [("new.csv", "unpublished"), ("new.xml", "unpublished")]


@story
def one_that_waits_in_the_inbox(project):
    project.run(A)
    project.run(A, branch="topic")
    yield
    folder = project.home.inbox / project.name
    folder.mkdir()
    (folder / "other.xml").write_text(junit(*A, branch="topic-two"))
    compare(project, "--branch", "topic")
    (folder / "own.xml").write_text(junit(*A, branch="topic"))
    assert red_rows(project) == [(f"{project.name}/own.xml", "unpublished")]


@story
def one_that_was_refused(project):
    def refuse(name, **labels):
        assert offer(project.home, junit(*A, **labels)[:-9], name, project=project.name).refused

    project.run(A)
    refuse("old.xml", branch="topic", commit="c0")
    project.run(A, branch="topic")
    refuse("other.xml", branch="other")
    yield
    compare(project, "--branch", "topic")
    refuse("new.xml", branch="topic", commit="c3")
    yield
    assert red_rows(project) == [("new.xml", "unreadable")]
    project.run_count += 1
    project.report(A, branch="topic", name="new.xml")
    yield
    assert "Commit c3 may merge" in compare(project, "--branch", "topic").stdout


@story
def one_that_was_swept_from_a_dirty_checkout(project):
    passed = ("passed", {"time_us": 100})
    project.send(sweep("main", day(0), a=passed))
    project.send(sweep("clean", day(1), a=passed), branch="topic", commit="c1")
    project.send(sweep("dirty", day(2), a=("failed",)), branch="topic-dirty", commit="c1-dirty")
    yield
    assert red_rows(project) == [("dirty", "unpublished")]
    compare(project, "--branch", "topic", "--commit", "c1")
    project.send(sweep("again", day(3), a=passed), branch="topic", commit="c2")
    yield
    assert "Commit c2 may merge" in compare(project, "--branch", "topic").stdout


@story
def a_job_that_has_not_run_the_newest_commit(project):
    for labels in ({}, {"branch": "topic"}):
        project.run(A, job="linux", **labels)
        project.report(A, job="mac", **labels)
    project.run(A, job="linux", branch="topic")
    yield
    assert red_rows(project) == [("mac / default", "missing")]
    compare(project, "--branch", "topic", "--job", "linux")


@story
def verdicts_follow_main_and_what_is_forgotten(project):
    broken = file("a", (1, FAILED), 1)
    project.run(A)
    project.run(broken, branch="topic")
    project.ingest(kernel_csv({"k": [100] * 5}))
    slower = project.ingest(kernel_csv({"k": [300]}, 9), branch="topic")
    yield
    listed = ("name, verdict", "run_verdicts", "verdict != 'unchanged'")
    assert project.select(*listed) == [("k", "slower"), ("tests/test_a.py::test_0", "failed")]
    project.run(broken)
    Archive(project.home).remove(slower.load_id)
    yield
    assert project.select(*listed) == [("tests/test_a.py::test_0", "broken on main")]


@story
def an_old_run_is_judged_again_only_if_its_past_changes(project):
    def verdicts():
        return [
            row[1] for row in project.select("run_on, verdict", "run_verdicts", "kind = 'case'")
        ]

    broken = junit(*file("a", (1, FAILED), 1))
    project.ingest(junit(*A), date=day(0))
    for number in range(2, 24):
        project.ingest(broken, date=day(number), branch=f"topic-{number}")
    yield
    assert verdicts() == ["failed"] * 22
    project.ingest(broken, date=day(30))
    yield
    assert verdicts() == ["failed"] * 2 + ["broken on main"] * 20
    project.ingest(broken, date=day(1))
    yield
    assert verdicts() == ["broken on main"] * 22


test_story = story.as_test()
