"""Which results are one test. Each case must come out the same in a gate and in the marts."""

from datetime import timedelta

import pytest

from laptime.core.messages import signature
from tests.gates.helpers import ledger, written
from tests.marts.stories import FAILED, SKIPPED, START, Stories, file
from tests.support import frame, junit

story = Stories()

INSIDES = {"p": "", "f": FAILED, "s": SKIPPED}
# For each report, the test's outcome and the report's properties. `-` is a report without it.
CASES = {
    "a_stated_retry": ([("f", {}), ("p", {"attempt": 2})], "flaky"),
    "a_retry_that_began_first": ([("p", {"attempt": 2}), ("f", {"attempt": 1})], "flaky"),
    "a_later_report": ([("f", {}), ("p", {})], "failed"),
    "a_retry_that_fails": ([("p", {}), ("f", {"attempt": 2})], "failed, and flaky on main"),
    "a_retry_that_skips_it": ([("f", {}), ("s", {"attempt": 2})], "failed"),
    "a_retry_that_lacks_it": ([("f", {}), ("-", {"attempt": 2})], "failed"),
    "a_retry_of_either_leg": ([("f", {}), ("p", {}), ("p", {"attempt": 2})], "failed"),
    "a_retry_of_both_legs": ([("f", {}), ("p", {}), *2 * [("p", {"attempt": 2})]], "flaky"),
    "a_leg_that_fails_twice": (
        [("f", {}), ("p", {}), ("f", {"attempt": 2}), ("p", {"attempt": 2})],
        "failed",
    ),
    "a_job_with_a_new_id": (
        [("f", {"ci_job": "unit", "ci_job_id": 98}), ("p", {"ci_job": "unit", "ci_job_id": 105})],
        "flaky",
    ),
    "another_job_with_a_higher_id": (
        [
            ("f", {"ci_job": "unit 1/2", "ci_job_id": 8}),
            ("p", {"ci_job": "unit 2/2", "ci_job_id": 9}),
        ],
        "failed",
    ),
    "two_reports_of_one_job": (2 * [("f", {"ci_job_id": 8})] + [("p", {"ci_job_id": 8})], "failed"),
}


def report(number, outcome, properties):
    own = [] if outcome == "-" else [("tests.test_a", "test_x", 5 + number, INSIDES[outcome])]
    cases = [*own, *file("a", *[1] * 5), ("tests.test_a", f"test_seed[{number}]", 1)]
    padding = [("tests.test_a", "test_y", 1)] * (outcome == "-")
    return junit(*cases, *padding, timestamp=START + timedelta(minutes=number), **properties)


def tell(name, reports, expected):
    def case(project):
        contents = [report(number, *own) for number, own in enumerate(reports)]
        for content in contents:
            project.send(content, job="main", run_id="1", commit="a")
            project.send(content, job="pr", run_id="2", commit="b", branch="topic")
        yield
        verdict = expected.partition(",")[0]
        paths = [written(project, content, str(n)) for n, content in enumerate(contents)]
        found = ledger(
            project, *paths, "--job", "pr", "--run-id", "2", status=int(verdict != "flaky")
        )
        assert [row["verdict"] for row in found if row["kind"] == "case"] == [verdict]
        assert project.select("verdict", "run_verdicts", "kind = 'case'") == [verdict]
        seconds = [row["value"] for row in found if row["kind"] == "test"]
        assert project.select("duration_s", "branch_file_timings") == seconds
        assert project.select("failed_count", "runs", "is_main") == [verdict == "failed"]
        assert (len(project.failing), len(project.flaky)) == (
            verdict == "failed",
            "flaky" in expected,
        )

    case.__name__ = name
    story(case)


for name, (reports, expected) in CASES.items():
    tell(name, reports, expected)


@story
def a_leg_that_always_fails_is_failing_and_no_flake(project):
    for _ in range(5):
        project.run(file("a", (1, FAILED), 1), file("a", 1, 1))
    yield
    assert (project.failing, project.flaky) == ([("test_0", None, "c1", 5)], [])


@story
def a_job_that_is_retried_days_later_joins_its_run(project):
    project.run(file("a", (1, FAILED)), properties={"ci_job_id": 1})
    yield
    project.report(file("a", 1), minutes=3 * 24 * 60, properties={"ci_job_id": 2})
    yield
    assert project.select("failed_count", "runs") == [0]
    assert project.select("is_retried", "test_failures") == [True]


@story
def a_pin_holds_in_each_of_playwrights_projects(project):
    case = '<testcase classname="a.spec.ts" name="pays"/>'
    suites = (f'<testsuite name="a.spec.ts" hostname="{h}">{case}</testsuite>' for h in "xy")
    project.ingest(f'<testsuites id="">{"".join(suites)}</testsuites>')
    project.configure(quarantine=["a.spec.ts::pays"], never_quarantine=["*::[y] pays"])
    yield
    assert project.quarantined == ["[x] pays"]


test_story = story.as_test()


def suites(*contents):
    return "".join(contents).replace("</testsuites><testsuites>", "")


@pytest.mark.parametrize(
    ("attempts", "is_retry"), [((1, 1), False), ((1, 2), True), ((2, 1), False)]
)
def test_merged_reports_retry_each_other_only_by_a_higher_attempt(attempts, is_retry):
    merged = suites(
        *(
            junit(("test_a", "test_x", 1, inside), attempt=attempt)
            for inside, attempt in zip((FAILED, ""), attempts, strict=True)
        )
    )
    assert frame(merged)["is_superseded"].to_list() == [is_retry, False]


@pytest.mark.parametrize(
    ("root", "host", "name"),
    [
        ('id="" name=""', "api", "[api] pays"),
        ("", "Mobile Safari", "[Mobile Safari] pays"),
        ('id="" name=""', "", "pays"),
        ('name="unit tests"', "runner-7", "pays"),
        ("", "runner-7", "pays"),
    ],
)
def test_a_host_is_a_project_only_for_playwright(root, host, name):
    suite = f'<testsuite name="a.spec.ts" hostname="{host}">'
    report = f'<testsuites {root}>{suite}<testcase name="pays"/></testsuite></testsuites>'
    assert frame(report)["test_name"].to_list() == [name]


def go(text):
    return f'<failure message="Failed">=== RUN   TestA\n{text}\n--- FAIL: TestA (0.01s)</failure>'


def jest(received, line=3):
    opening = "Error: expect(received).toBe(expected) // Object.is equality"
    frames = f"    at Object.toBe (/ci/{line}/a.test.js:{line}:5)\n" * 20
    return f"<failure>{opening}\n\nExpected: 4\nReceived: {received}\n{frames}</failure>"


def said(*messages):
    return "".join(f'<failure message="{message}"/>' for message in messages)


LOG = "".join(f"    a_test.go:5: step {n}\n" for n in range(200))
COLLECTION = '<error message="collection failure">in /{}/tests/test_a.py\nE   {}</error>'


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        (said("no reply after 30 s"), said("no reply after 7.5 s"), True),
        (said("lost 0x7f3a at '/tmp/tmpab_c/x'"), said("lost 0xffee at '/tmp/tmpz/x'"), True),
        (said("no job 'a8Kq2x'"), said("no job 'Zz91b'"), True),
        (said("x " + "12345 " * 200), said("x " + "1234 " * 200), True),
        (said("x " + "1 " * 200), said("x " + "1234 " * 200), True),
        (said("x " + "12 in " * 30_000), said("x " + "1234 in " * 30_000), True),
        (said("a long story " * 99 + "timeout"), said("a long story " * 99 + "wrong"), False),
        (jest("a line\n" * 99 + "3"), jest("a line\n" * 99 + "50"), True),
        (jest("a line\n" * 99 + "3"), jest("a line\n" * 99 + "undefined"), False),
        (go("got 1, " * 99), go("got 22, " * 99), True),
        (go("got 1, " * 99 + "timeout"), go("got 1, " * 99 + "wrong total"), False),
        # No pattern may try each way to read these numbers.
        (said(f"assert {[1] * 60} == rows"), said(f"assert {[22] * 60} == rows"), True),
        (said("KeyError: 'user'"), said("KeyError: 'price'"), False),
        (said("failed on setup with 'OSError: 3 s'"), said("failed on setup with 'E: 3 s'"), False),
        (
            said("assert 1 == 2&#10; + where 1 = f()"),
            said("assert 1 == 2&#10; + where 1 = g()"),
            False,
        ),
        (said("part 1"), said("part 1", "part 2"), False),
        (jest(3), jest(5, line=1000), True),
        (jest(3), jest("undefined"), False),
        (go("a_test.go:9: got 1"), go("a_test.go:12: got 22"), True),
        (go("a_test.go:9: got 1"), go("panic: nil map\ngoroutine 7 [running]:\nmain.f()"), False),
        (go(f"{LOG}a_test.go:9: timeout"), go(f"{LOG}a_test.go:9: wrong total"), False),
        (
            COLLECTION.format("a", "ImportError: x"),
            COLLECTION.format("b/c", "ImportError: x"),
            True,
        ),
        (COLLECTION.format("a", "ImportError: x"), COLLECTION.format("a", "SyntaxError"), False),
        (f'<rerunFailure message="timeout"/>{said("wrong")}', said("timeout"), False),
    ],
)
def test_one_error_is_told_from_another(one, other, are_alike):
    messages = frame(junit(("C", "a", 1, one), ("C", "b", 1, other)))["message"]
    assert (signature(messages[0]) == signature(messages[1])) == are_alike
