"""Test files that move, go missing, or lie in a part of the repository."""

import json

import pytest

from laptime.core.owners import OwnerRule, Owners
from laptime.findings import triage
from laptime.gates.checkout import Checkout
from laptime.warehouse.load.owners import parse
from tests.gates.helpers import command, commit, ledger, repository_of, written
from tests.marts.stories import FAILED, Stories, file
from tests.support import git, junit, touch

story = Stories()

STEADY = [("tests.test_z", f"test_steady_{number}", 1) for number in range(40)]
FLAKE = (1, '<flakyFailure message="unlucky"/>')


def in_repository(project, *paths, owners=None, **settings):
    repository = repository_of(project)
    touch(repository, *paths)
    if owners:
        (repository / "CODEOWNERS").write_text(owners)
    commit(repository)
    project.configure(repository=project.name, **settings)
    return repository


def quarantined(project):
    return project.select("node_id", "quarantined_tests")


@story
def a_flake_follows_two_moves_and_a_new_test(project):
    project.run(file("a", FLAKE, 1, 1) + STEADY)
    project.run(file("b", 1, 1, 1, 1) + STEADY)
    project.run([("unit.test_b", *case[1:]) for case in file("b", 1, 1, 1, 1)] + STEADY)
    yield
    assert quarantined(project) == ["unit/test_b.py::test_0"]
    assert project.select("passes_since", "flaky_tests") == [2]


@story
def files_with_the_same_tests_each_follow_their_own(project):
    for folder, first in (("old", FLAKE), ("new", 1)):
        cases = file("a", 1, 1) + file("b", first, 1) + file("c", 1, 1)
        project.run([(f"{folder}.{case[0]}", *case[1:]) for case in cases])
    yield
    assert quarantined(project) == ["new/tests/test_b.py::test_0"]


@story
def a_copy_and_an_unlike_file_inherit_nothing(project):
    other = [("tests.test_c", name, 1) for name in ("test_0", "test_x", "test_y")]
    project.run(file("a", FLAKE, 1, 1) + file("d", FLAKE, 1, 1, 1, 1, 1, 1, 1)[::4] + STEADY)
    project.run(file("a", 1, 1, 1) + other + STEADY)
    project.run(file("a", 1, 1, 1) + other + file("b", 1, 1, 1)[1:] + STEADY)
    yield
    assert quarantined(project) == ["tests/test_a.py::test_0", "tests/test_d.py::test_0"]


@story
def pins_follow_a_move(project):
    project.configure(
        quarantine=["tests/test_a.py::test_1"], never_quarantine=["tests/test_a.py::*0"]
    )
    project.run(file("a", FLAKE, 1) + STEADY)
    project.run(file("b", FLAKE, 1) + STEADY)
    yield
    assert quarantined(project) == ["tests/test_a.py::test_1", "tests/test_b.py::test_1"]


@story
def a_breakage_keeps_its_commit(project):
    for name, first in (("a", 1), ("a", (1, FAILED)), ("b", (1, FAILED))):
        project.run(file(name, first, 1) + STEADY)
    yield
    assert project.failing == [("test_0", "c1", "c2", 2)]
    assert project.select("test_file", "failing_tests") == ["tests/test_b.py"]


@story
def a_regression_keeps_its_id_and_its_acknowledgement(project):
    project.run(file("a", 20, 20) + STEADY, times=5)
    project.run(file("a", 60, 20) + STEADY, times=4)
    yield
    [id] = project.select("finding_id", "findings")
    triage.acknowledge(project.home, [id], "known")
    project.run_count += 500
    project.run(file("a", 60, 20) + STEADY)
    project.run(file("b", 60, 20) + STEADY, times=2)
    yield
    assert project.select("finding_id", "findings") == [id]
    assert project.findings == [("tests/test_b.py", "c5", "c6", "acknowledged")]


@story
def a_slowdown_that_comes_with_a_move_is_found(project):
    project.run(file("a", 20, 20) + STEADY, times=5)
    project.run(file("b", 60, 20) + STEADY, times=3)
    yield
    assert project.findings == [("tests/test_b.py", "c5", "c6", "open")]


@story
def a_branch_from_before_the_move_has_the_quarantine_too(project):
    repository = in_repository(project, "tests/test_a.py", "tests/test_z.py")
    before = git(repository, "rev-parse", "HEAD")
    project.run(file("a", FLAKE, 1) + STEADY, commit=before)
    git(repository, "mv", "tests/test_a.py", "tests/test_b.py")
    project.run(file("b", 1, 1) + STEADY, commit=commit(repository))
    git(repository, "switch", "-qc", "topic", before)
    head = commit(repository)
    yield
    cases = file("a", (1, '<failure message="unlucky"/>'), 1) + STEADY
    found = ledger(project, written(project, junit(*cases, commit=head, branch="topic")))
    assert [row["verdict"] for row in found if row["kind"] == "case"] == ["quarantined"]


@story
def a_file_that_the_repository_still_has_is_not_deleted(project):
    paths = [f"app/tests/test_{name}.py" for name in "abz"]
    repository = in_repository(project, *paths, "other/tests/test_c.py", owners="/app/ @app")
    for first in (5, (5, FAILED)):
        project.run(file("a", first, 5) + file("b", 7) + file("c", 9) + STEADY)
    project.run(STEADY)
    project.report(file("b", 7), job="slow", minutes=1)
    project.run_count += 1000
    project.run(STEADY, times=7)
    yield
    listed = project.select("path, missing_runs, owners", "missing_files")
    assert listed == [("app/tests/test_a.py", 8, ["@app"])]
    assert (project.weights["a"], "c" in project.weights) == (10, False)
    assert (
        "app/tests/test_a.py" in command(project.home, "health", "--project", project.name).stdout
    )

    triage.acknowledge(project.home, project.select("missing_id", "missing_files"), None)
    yield
    assert "test_a" not in command(project.home, "health", "--project", project.name).stdout

    git(repository, "rm", "-q", paths[0])
    commit(repository)
    yield
    assert (project.select("path", "missing_files"), "a" in project.weights) == ([], False)


@story
def a_failure_stays_listed_while_its_file_is_missing(project):
    in_repository(project, "tests/test_a.py", "tests/test_z.py")
    for first in (5, (5, FAILED)):
        project.run(file("a", first, 5) + STEADY)
    project.run(STEADY, times=14)
    yield
    assert project.failing == [("test_0", "c1", "c2", 1)]


@story
def owners_go_by_the_path_in_the_repository(project):
    paths = [f"{part}/tests/test_{name}.py" for part, name in ("xa", "xb", "ya", "yc")]
    in_repository(project, *paths, owners="* @all\n/x/ @x\n/y/ @y\n/tests/ @wrong")
    failed = (1, FAILED)
    project.run(file("a", failed) + file("b", 1) + file("lost", failed), job="one")
    project.report(file("a", failed) + file("c", 1), job="two")
    yield
    assert project.select("job, owners", "failing_tests", order="job, test_file") == [
        ("one", ["@x"]),
        ("one", []),
        ("two", ["@y"]),
    ]
    asked = ("health", "--project", project.name, "--owner", "@y", "--format", "json")
    done = command(project.home, *asked)
    assert [row["job"] for row in json.loads(done.stdout)] == ["two"]
    assert "1 test file cannot be found in the repository" in done.stderr


GITLABS = """
* @all
docs/*.md @docs
/lib/**/deep_?.py @deep
/vendor @nobody
[Backend] @backend
api/
!api/generated/
api/generated/kept.py @late
^[Security][2] @security
/src/api/auth\\ v[12].py
[backend]
/src/api/special.py @special
"""
OWNED = {
    "a.py": ["@all"],
    "site/docs/a.md": ["@docs"],
    "docs/more/a.md": ["@all"],
    "lib/deep_a.py": ["@deep"],
    "x/lib/y/deep_a.py": ["@all"],
    "vendor/a.py": ["@all"],
    "src/api/a.py": ["@all", "@backend"],
    "src/api/generated/kept.py": ["@all"],
    "src/api/auth v1.py": ["@all", "@backend", "@security"],
    "src/api/special.py": ["@all", "@special"],
}


@story
def gitlabs_rules_hold_in_the_marts(project):
    in_repository(project, *OWNED, owners=GITLABS)
    rows = "".join(f"{path},t,1,failed\n" for path in OWNED)
    passing = "".join(f"a.py,t{number},1,passed\n" for number in range(20))
    project.ingest(f"test_file,test_name,duration_s,outcome\n{rows}{passing}")
    yield
    assert dict(project.select("test_file, owners", "failing_tests")) == OWNED


test_story = story.as_test()


def test_gitlabs_rules_hold_in_the_gates():
    rules = [
        OwnerRule(row["regex"], row["owners"].split(), row["section"], row["is_exclusion"])
        for row in parse("p", GITLABS, is_gitlabs=True)
    ]
    assert {path: Owners(rules).of(path) for path in OWNED} == OWNED


PATHS = [
    *("web/src/a.test.js", "admin/src/a.test.js", "a.test.js", "test/test_ops.py"),
    *("main_test.go", "cart/cart_test.go", "services/pay/api/api_test.go"),
    "shop/src/test/java/org/shop/CartTest.java",
]


@pytest.mark.parametrize(
    ("job", "found"),
    [
        ("unit", {"src/a.test.js": None}),
        ("test-web", {"src/a.test.js": "web/src/a.test.js"}),
        ("unit", {"a.test.js": "a.test.js", "gone/a.test.js": None}),
        ("unit", {"/home/runner/work/admin/src/a.test.js": "admin/src/a.test.js"}),
        ("unit", {"test_ops": "test/test_ops.py"}),
        ("unit", {"org.shop.CartTest": PATHS[-1], "org.other.CartTest": None}),
        (
            "unit",
            {"x.org/m": "main_test.go", "x.org/m/cart": "cart/cart_test.go", "x.org/m/no": None},
        ),
        ("unit", {"x.org/pay/api": "services/pay/api/api_test.go"}),
    ],
)
def test_each_runners_names_are_found(job, found):
    located = Checkout(PATHS.copy).locate(found, job, ())
    assert {name: located.get(name) for name in found} == found
