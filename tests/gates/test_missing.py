"""Results that vanished are red, unless something explains them."""

from contextlib import chdir

import pytest

from laptime.gates.checkout import Checkout
from tests.gates.helpers import commit, compare, google, ledger, repository_of, written
from tests.marts.stories import FAILED, SKIPPED, Stories
from tests.support import day, git, junit, kernel_csv, touch

story = Stories()


def cases(file, names, inside=""):
    """Each letter of `names` is a test."""
    return [(f"tests.test_{file}", f"test_{name}", 5, inside) for name in names]


A, B, C = cases("a", "abcdef"), cases("b", "ghijkl"), cases("c", "mnopqr")


def judged(project, *reports, status, options=(), **labels):
    """The verdict of each file or job that lacks something, by the short form of its name."""
    paths = [
        written(project, junit(*own, timestamp=f"2026-02-01T00:0{n}", **labels), f"{n}.xml")
        for n, own in enumerate(reports)
    ]
    return {
        row["name"].removeprefix("tests/test_").removesuffix(".py"): row["verdict"]
        for row in ledger(project, *paths, *options, status=status)
        if row["kind"] != "case" and row["verdict"] not in ("unchanged", "no baseline", "faster")
    }


@story
def only_a_few_tests_may_go_from_a_file_that_finished(project):
    project.run(A + B + C)
    yield
    assert judged(project, A[:4] + B + C, status=0) == {"a": "not judged"}
    assert judged(project, A[:4] + B + C, status=1, options=["--fail-on-missing"])
    assert judged(project, A[:2] + B + C, status=1) == {"a": "missing"}
    assert judged(project, cases("a", "abcdef", SKIPPED) + B + C, status=1) == {"a": "missing"}
    assert set(judged(project, A[:4] + B[:4] + C[:4], status=1).values()) == {"missing"}


@story
def a_failure_may_have_stopped_its_file(project):
    def failing(file, index):
        return [(*case[:3], FAILED if n == index else "") for n, case in enumerate(file)]

    project.run(failing(A, 4) + B + C)
    yield
    assert judged(project, failing(A, 4)[:5] + B + C, status=1) == {"a": "missing"}
    assert judged(project, failing(A, 4)[1:] + B + C, status=0) == {"a": "not judged"}


@story
def a_file_that_main_cannot_load_either_is_not_missing(project):
    error = [("", "tests.test_a", 0, '<error message="collection failure">E  no numpy</error>')]
    project.run(A + B + C)
    project.run(error + B + C)
    yield
    assert judged(project, error + B + C, status=0) == {"a": "broken on main"}
    # Without --continue-on-collection-errors, nothing else has run.
    assert judged(project, error, status=1)["b"] == "missing"


@story
def tests_that_moved_are_found_by_their_names(project):
    project.run(A + B + C)
    yield
    for moved in (
        cases("new", "abcdef") + B,
        cases("new", "abcdeXY") + B,
        cases("one", "abc") + cases("two", "def") + B,
        A[:2] + cases("new", "cdef") + B,
    ):
        assert judged(project, moved + C, status=0) == {"a": "renamed"}
    merged = B + cases("b", "abcdef") + C
    assert judged(project, merged, status=0) == {"a": "renamed", "b": "not judged"}
    for unrelated in (cases("a2", "STUVWX"), cases("new", "ab")):
        assert judged(project, unrelated + B + C, status=1) == {"a": "missing"}
    slower = [(*case[:2], 50) for case in cases("new", "abcdef")]
    assert judged(project, slower + B + C, status=1) == {"a": "renamed", "new": "slower"}


@story
def one_new_file_stands_in_for_only_one_of_two_that_are_alike(project):
    project.run(A + cases("twin", "abcdef") + C)
    yield
    found = judged(project, cases("new", "abcdef") + C, status=1)
    assert sorted(found.values()) == ["missing", "renamed"]


@story
def the_checkout_tells_a_deleted_file_from_a_lost_one(project):
    repository = repository_of(project)
    (repository / "tests").mkdir()
    for name in "abc":
        (repository / f"tests/test_{name}.py").touch()
    whole = commit(repository)
    project.run(A + B + C, commit=whole)
    git(repository, "switch", "-qc", "topic")
    (repository / "tests/test_a.py").rename(repository / "tests/test_copy.py")
    head = commit(repository)
    project.run(B + C, branch="topic", commit=head)
    yield
    labels = {"commit": head, "branch": "topic"}
    assert judged(project, B + C, status=1, **labels) == {"a": "missing"}
    with chdir(repository / "tests"):
        assert judged(project, B + C, status=0, **labels) == {"a": "deleted"}
        assert judged(project, C, status=1, **labels) == {"a": "deleted", "b": "missing"}
        assert judged(project, cases("copy", "ghijkl") + C, status=1, **labels)["b"] == "missing"
        for other in (whole, "e" * 40):
            assert judged(project, B + C, status=1, commit=other, branch="x") == {"a": "missing"}
    for setting in (project.name, repository.as_uri()):
        project.configure(repository=setting)
        yield
        assert judged(project, B + C, status=0, **labels) == {"a": "deleted"}
    assert project.select("verdict", "run_verdicts", "name = 'tests/test_a.py'") == ["deleted"]


@story
def what_is_gone_on_purpose_can_be_allowed(project):
    project.run(A + B + C)
    yield
    options = ["--allow-missing", "tests/test_[ab].py", "--fail-on-missing"]
    assert judged(project, C, status=0, options=options) == {"a": "allowed", "b": "allowed"}
    assert judged(project, A, status=1, options=options) == {"b": "allowed", "c": "missing"}


@story
def a_lost_leg_is_missing(project):
    project.run(A, A, times=3, job="alike")
    project.run(A, times=2, job="once")
    project.run(A, A, job="once")
    for _ in range(3):
        project.run(A, job="labelled", config="old")
        project.report(A, job="labelled", config="new")
    project.report(B, job="labelled", config="nightly")
    yield
    assert judged(project, A, status=1, job="alike") == {"a": "missing"}
    assert judged(project, A, A, status=0, job="alike") == {}
    assert judged(project, A, status=0, job="once") == {}
    found = judged(project, A, status=1, job="labelled", config="new")
    assert found == {"labelled / old": "missing"}
    assert judged(project, A, status=0, job="labelled", options=["--config", "new"]) == {}


@story
def a_lost_shard_is_missing_however_little_it_held(project):
    project.run(A + B[:5], B[5:], job="few")
    project.run(A, job="named")
    yield
    assert judged(project, A + B[:5], status=1, job="few") == {"b": "missing"}
    assert judged(project, A, status=1, job="named", shard="1/2") == {"shard 2/2": "missing"}


@story
def a_benchmark_that_vanished(project):
    project.ingest(kernel_csv({"softmax": [100] * 5, "mm": [100] * 5, "dropped": [1, 1, 1]}))
    yield

    def verdict(status, *options, **times):
        path = written(project, kernel_csv({"mm": [100], **{k: [v] for k, v in times.items()}}))
        found = {r["name"]: r["verdict"] for r in ledger(project, path, *options, status=status)}
        assert found["dropped"] == "deleted"
        return found["softmax"]

    assert verdict(1) == verdict(1, relu=100) == verdict(1, fused_softmax=300) == "missing"
    assert verdict(0, fused_softmax=101) == "renamed"
    assert verdict(0, "--allow-missing", "soft*") == "allowed"


@story
def files_among_the_results_are_all_accounted_for(project):
    project.run(A)
    project.ingest(google(a=1), date=day(0))
    yield
    folder = written(project, junit(*A), "run/report.xml").parent
    for name, content in {"log.txt": "x", "coverage.xml": "<coverage/>", "o.json": "[1]"}.items():
        written(project, content, f"run/{name}")
    assert "3 passed over" in compare(project, folder).stdout
    for name, content in {
        "cut.xml": junit(*B)[:-20],
        "start.xml": '<?xml version="1.0"?><tests',
        "empty.xml": "",
        "page.xml": "<html>Sign in</html>",
        "nul.json": "\0\0\0x",
        "cut.zip": b"PK\x03\x04",
    }.items():
        path = written(project, content, f"run/{name}")
        [row] = [row for row in ledger(project, folder, status=1) if not row["passes"]]
        assert (row["name"], row["verdict"]) == (str(path), "unreadable")
        path.unlink()
    assert "No such file" in compare(project, folder, folder / "lost", status=1).stdout


def red_rows(project, *arguments):
    return [
        (r["name"], r["reason"]) for r in ledger(project, *arguments, status=1) if not r["passes"]
    ]


@story
def a_lost_leg_of_benchmarks(project):
    def leg(number, attempt, time):
        labels = {"run_id": "9", "commit": "c9", "attempt": attempt}
        written(project, labels, f"{number}-{attempt}-{time}/laptime.json")
        return written(project, google(a=time), f"{number}-{attempt}-{time}/a.json").parent

    for number in range(3):
        for time in (100, 101):
            project.ingest(
                google(a=time), run_id=str(number), commit=f"c{number}", date=day(number)
            )
    project.ingest(google(a=100), run_id="9", commit="c9", branch="topic", date=day(9))
    yield
    compare(project, leg(1, 1, 100), leg(2, 1, 101))
    for source in ([leg(1, 1, 100)], [leg(1, 1, 100), leg(1, 2, 101)], ["--branch", "topic"]):
        [(_, reason)] = red_rows(project, *source)
        assert "only 1 of the matrix's 2 legs" in reason
    compare(project, leg(1, 1, 100), "--allow-missing", "a")
    # Nothing says which leg a single retry is of.
    slow = (leg(1, 1, 300), leg(2, 1, 100), leg(2, 2, 101))
    compare(project, *slow, status=1)
    compare(project, *slow, leg(1, 2, 102))


@story
def files_that_replace_each_other_are_no_legs(project):
    for time in (100, 101):
        project.ingest(google(a=time), run_id="nightly", date=day(0))
    yield
    compare(project, written(project, google(a=100)))


@story
def a_lost_device(project):
    for number in range(3):
        for device in ("A100", "H100"):
            project.ingest(google(a=100), device=device, run_id=str(number), date=day(number))
        project.ingest(google(a=100), device="T4", run_id=f"nightly-{number}", date=day(number))
    yield
    written(project, {"device": "H100"}, "pr/laptime.json")
    folder = written(project, google(a=100), "pr/a.json").parent
    assert [name for name, _ in red_rows(project, folder)] == ["A100"]
    compare(project, folder, "--device", "H100")
    compare(project, folder, "--allow-missing", "A100")


@story
def a_deleted_class_of_dotnet_is_told_from_a_lost_one(project):
    def report(*classes):
        tests = (
            f'<test name="t{n}{x}" type="Shop.{x}" result="Pass"/>' for x in classes for n in "abc"
        )
        return (
            f'<assemblies><assembly run-date="2026-01-01">{"".join(tests)}</assembly></assemblies>'
        )

    project.ingest(report("CartTests", "PayTests"))
    yield
    (folder := project.home.root / project.name).mkdir()
    touch(folder, "Shop.Tests/CartTests.cs")
    results = written(project, report("CartTests"))
    with chdir(folder):
        assert "deleted" in compare(project, results).stdout
        touch(folder, "Shop.Tests/PayTests.cs")
        assert "missing" in compare(project, results, status=1).stdout


test_story = story.as_test()


@pytest.mark.parametrize(
    ("paths", "present", "gone", "is_deleted"),
    [
        (["web/src/a.test.js"], ["src/a.test.js"], "src/b.test.js", True),
        (["web/src/a.test.js", "api/src/b.test.js"], ["src/a.test.js"], "src/b.test.js", False),
        (["t/a.js"], ["/ci/work/t/a.js"], "/ci/work/t/b.js", True),
        (["x/t/a.py", "t/b.py"], ["x/t/a.py", "t/b.py"], "t/a.py", True),
        (
            ["cart/a_test.go", "pay/pay.go"],
            ["x.org/shop/cart", "x.org/shop"],
            "x.org/shop/pay",
            True,
        ),
        (["cart/a_test.go", "b_test.go"], ["x.org/shop/cart"], "x.org/shop", False),
        (["src/test/java/shop/CartTest.java"], ["shop.CartTest"], "shop.PayTest", True),
        (["shop/CartTest.java", "shop/PayTest.kt"], ["shop.CartTest"], "shop.PayTest", False),
        (["t/a.py"], ["t/a.py"], "a suite's title", False),
        (["t/a.py"], ["t/a.py"], "t/b.test.js", False),
        (["README.md"], ["t/a.py"], "t/b.py", False),
    ],
)
def test_only_its_own_checkout_can_have_deleted_a_file(paths, present, gone, is_deleted):
    assert Checkout(lambda: paths).has_deleted(gone, present) == is_deleted
