"""`laptime why` shows what each attempt said."""

import json

from tests.gates.helpers import command
from tests.marts.stories import Stories, file
from tests.support import offer

story = Stories()

TEST = "tests/test_a.py::test_1"


def cases(said=None):
    failure = (
        f'<failure message="no reply">{said}</failure><system-out>password=hunter22</system-out>'
    )
    return file("a", 1, (1, failure) if said else 1)


def why(project, *arguments, status=0):
    return command(project.home, "why", *arguments, "--project", project.name, status=status)


@story
def the_newest_failure_is_shown_on_any_branch_with_each_attempt(project):
    project.run(cases("on main"))
    project.run(cases("at first"), branch="topic", job_url="https://ci.test/1")
    project.report(cases("and again"), minutes=5, branch="topic", attempt=2)
    project.report(cases(), minutes=9, branch="topic", attempt=3)
    project.run(cases())
    yield
    for name in (TEST, "test_1", "tests/test_a.py"):
        done = why(project, name)
        said = ["attempt 1", "https://ci.test/1", "at first", "password=***", "attempt 2", "again"]
        assert sorted(said, key=done.stdout.index) == said
        assert "on main" not in done.stdout and "--run shows: r1" in done.stderr
    [row] = json.loads(why(project, TEST, "--run", "r1", "--format", "json").stdout)
    assert row["details"] == "no reply\n\non main\n\n--- Standard output ---\npassword=***"
    assert "last failed in the run 'r2'" in why(project, TEST, "--run", "r3", status=1).stderr
    assert "has failed in no stored report" in why(project, "test_0", status=1).stderr
    assert TEST in why(project, "tests/test_a.py::tset_1", status=1).stderr


@story
def a_traces_control_characters_do_not_reach_the_terminal(project):
    project.run(cases("\u009b2J\u202egone"))
    yield
    printed = why(project, TEST).stdout
    assert "gone" in printed and "\u009b" not in printed


@story
def a_refusal_is_told_of_only_in_its_own_project(project):
    name = "tests/test_own.py::test_0"
    project.run(file("own", (1, "<failure/>")))
    yield
    for owner, is_told in (("another", False), (project.name, True)):
        offer(project.home, "<testsuite><testcase", "cut.xml", project=owner)
        for verb in ("why", "history"):
            assert ("cut.xml" in command(project.home, verb, name).stderr) == is_told


test_story = story.as_test()
