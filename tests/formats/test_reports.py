"""Test reports in other formats than JUnit, and what their outcomes mean."""

import json
from collections import Counter

import pytest

from tests.formats.examples import DOCUMENTS
from tests.support import CASES, corpus, frame, junit, read, refusal, warnings

WRITTEN, FORMATS = CASES / "tools/written", CASES / "formats"
NAMES = ["test_file", "test_class", "test_name"]


def outcomes(content):
    return dict(frame(content).filter(is_superseded=False)[["test_name", "outcome"]].rows())


def faults(content):
    return [fault["cause"] for fault in read(content).faults]


@pytest.mark.parametrize(
    ("name", "passed", "failed", "skipped", "seconds"),
    [
        ("mstest.trx", 5, 5, 1, 0.118),
        ("nunit3.xml", 3, 5, 1, 0.069),
        ("go-test.jsonl", 5, 6, 1, 4.14),
        ("xunit-net.xml", 3, 3, 1, 8.638),
        ("ctrf-mixed.json", 5, 2, 3, 8.5),
        ("ctrf-jest.json", 21, 0, 0, 0.007),
        ("playwright.json", 11, 2, 1, 0.137),
    ],
)
def test_other_peoples_reports(name, passed, failed, skipped, seconds):
    cases = frame(path := corpus(f"formats/{name}"))
    assert Counter(cases["outcome"]) == Counter(passed=passed, failed=failed, skipped=skipped)
    assert cases["duration_s"].sum() == pytest.approx(seconds, abs=0.0005)
    assert warnings(path) == ""


@pytest.mark.parametrize(
    ("own", "as_junit"),
    [
        ("playwright.json", "playwright.xml"),
        ("go-test.jsonl", "go-test.xml"),
        ("pytest-ctrf.json", "pytest.xml"),
    ],
)
def test_a_team_that_changes_format_keeps_its_history(own, as_junit):
    columns = [*NAMES, "node_id", "outcome", "retries", "is_superseded", "message"]
    first, second = (Counter(frame(WRITTEN / x)[columns].rows()) for x in (own, as_junit))
    assert first == second


def test_playwrights_tries_are_kept_with_their_output():
    [pays] = (
        frame(WRITTEN / "playwright.json").filter(test_name="[firefox] cart \u203a pays").to_dicts()
    )
    for said in ("Received: 3", "--- Standard output ---\npaying"):
        assert pays["details"].count(said) == 2
    assert "\x1b" not in pays["details"]


def test_what_fails_outside_any_test_is_a_fault():
    assert outcomes(crash := WRITTEN / "go-crash.jsonl") == {
        "TestCounts": "passed",
        "TestExits": "failed",
    }
    assert "shop/broken [build failed]" in "".join(faults(crash))
    assert faults(WRITTEN / "nunit2.xml") == ["a failure lies outside any test"]

    playwright = json.loads(DOCUMENTS["playwright"]) | {"errors": [{"message": "no config"}]}
    aborted = '<RunInfos><RunInfo outcome="Error"><Text>The active test run was aborted</Text>'
    error = "<errors><error><failure><message>no cleanup</message></failure></error></errors>"
    built = [{"Action": "build-output", "Output": "undefined: x\n"}, {"Action": "build-fail"}]
    for content, cause in (
        (playwright, "no config"),
        (DOCUMENTS["ctrf"].replace('"failed": 1', '"failed": 3'), "counts 2 failures"),
        (
            DOCUMENTS["trx"].replace(
                '"Failed"/>', f'"Failed">{aborted}</RunInfo></RunInfos></ResultSummary>'
            ),
            "aborted",
        ),
        (DOCUMENTS["trx"].replace('5" outcome="Failed', '5" outcome="Passed'), "outside any test"),
        (
            DOCUMENTS["nunit"].replace("<test-suite", '<test-suite site="TearDown"'),
            "outside any test",
        ),
        (DOCUMENTS["xunit"].replace("<collection>", f"{error}<collection>"), "no cleanup"),
        ("\n".join(map(json.dumps, built)), "undefined: x"),
        ("".join(DOCUMENTS["go-test"].splitlines(keepends=True)[:-1]), "cut off"),
    ):
        assert cause in "".join(faults(content))
    for format in ("playwright", "ctrf", "trx", "nunit", "xunit", "go-test"):
        assert faults(DOCUMENTS[format]) == []


def test_a_broken_run_in_which_no_test_failed():
    trx = DOCUMENTS["trx"].replace('5" outcome="Failed', '5" outcome="Passed')
    trx = trx.replace('"Failed"/>', '"Completed"><Counters failed="0"/></ResultSummary>')
    nunit = DOCUMENTS["nunit"].replace('"Failed"', '"Passed"').replace('failed="1"', 'label=""')
    playwright = json.loads(DOCUMENTS["playwright"])
    skipped = {"status": "skipped", "projectName": "firefox", "results": [{"status": "skipped"}]}
    playwright["suites"][0]["specs"][0]["tests"].append(skipped)
    for whole, sound, broken, cause in (
        (trx, 'failed="0"', 'failed="2"', "outside any test"),
        (trx, 'failed="0"', 'timeout="1"', "outside any test"),
        (nunit, 'label=""', 'result="Failed" label="Cancelled"', "Cancelled"),
        (json.dumps(playwright), '"skipped"}]', '"interrupted"}]', "interrupted"),
    ):
        assert faults(whole) == []
        assert cause in "".join(faults(whole.replace(sound, broken)))


@pytest.mark.parametrize("format", ["ctrf", "playwright", "benchmarkdotnet"])
def test_reports_that_were_appended_to_one_file_are_refused(format):
    line = json.dumps(json.loads(DOCUMENTS[format]))
    assert f"several {format} reports" in refusal(f"{line}\n{line}\n")
    assert "no format that laptime knows" in refusal('{"step": 1}\n{"step": 2}\n')


def test_nunit_2():
    cases = frame(WRITTEN / "nunit2.xml")
    assert set(cases["test_file"]) == {"Shop.CartTests", "Shop.StockTests"}
    assert cases["test_name"].to_list()[:3] == ["Adds(1.5d)", "Adds(2.5d)", "Pays"]
    assert cases["outcome"].to_list() == [
        "passed",
        "failed",
        "error",
        "skipped",
        "skipped",
        "passed",
    ]
    flags = (
        'executed="True" success="True" time="1,234"',
        'executed="True" success="False"',
        'executed="False"',
    )
    old = "".join(
        f'<test-case name="A.F(1.5).t{n}(&quot;a.b&quot;)" {x}/>' for n, x in enumerate(flags)
    )
    cases = frame(f'<test-results not-run="1">{old}</test-results>')
    assert cases["outcome"].to_list() == ["passed", "failed", "skipped"]
    assert cases[[*NAMES, "duration_s"]].row(0) == ("A.F", "A.F(1.5)", 't0("a.b")', 1.234)


def test_a_data_driven_test_counts_by_its_rows():
    rows = "".join(
        f'<UnitTestResult testId="1" testName="T ({n})" duration="00:00:01" outcome="{outcome}"/>'
        for n, outcome in enumerate(("Passed", "Failed"))
    )
    outer = f'testName="T" duration="00:00:02" outcome="Failed"><InnerResults>{rows}</InnerResults>'
    cases = frame(f"<TestRun><Results><UnitTestResult {outer}</UnitTestResult></Results></TestRun>")
    assert cases[["test_name", "outcome", "duration_s"]].rows() == [
        ("T (0)", "passed", 1),
        ("T (1)", "failed", 1),
    ]


def test_gos_count_is_no_retry():
    lines = DOCUMENTS["go-test"].splitlines(keepends=True)
    again = lines[0] + lines[2].replace("fail", "pass")
    assert frame("".join([*lines[:3], again, lines[3]]))["is_superseded"].to_list() == [
        False,
        False,
    ]
    rerun = "".join([*lines, again, lines[3].replace("fail", "pass")])
    assert frame(rerun)["is_superseded"].to_list() == [True, False]


@pytest.mark.parametrize(("word", "outcome"), [("Ignored", "skipped"), ("exploded", "error")])
def test_an_outcome_is_never_dropped(word, outcome):
    for content in (
        junit(("C", "t", 1)).replace("<testcase", f'<testcase status="{word}"'),
        f"test_name,outcome,duration_s\nt,{word},1\n",
        DOCUMENTS["ctrf"].replace('"status": "failed"', f'"status": "{word}"'),
        DOCUMENTS["playwright"].replace('"flaky"', f'"{word}"'),
        DOCUMENTS["trx"].replace('5" outcome="Failed', f'5" outcome="{word}'),
        DOCUMENTS["nunit"].replace('é" result="Failed', f'é" result="{word}'),
        DOCUMENTS["xunit"].replace('"Fail"', f'"{word}"'),
    ):
        assert list(outcomes(content).values()) == [outcome]
        assert (word in warnings(content)) == (outcome == "error")


@pytest.mark.parametrize("case", ['<testcase result="fail"', "<Failure/>", "<ERROR/>"])
def test_other_spellings_of_a_failure(case):
    content = junit(("C", "t", 1, case) if case.endswith(">") else ("C", "t", 1))
    content = content if case.endswith(">") else content.replace("<testcase", case)
    assert outcomes(content)["t"] in ("failed", "error")


@pytest.mark.parametrize("name", ["node-todo.xml", "catch2-mayfail.xml"])
def test_a_test_that_may_fail_is_no_failure(name):
    assert set(outcomes(FORMATS / name).values()) == {"passed", "skipped"}
    assert faults(FORMATS / name) == []
    assert outcomes(junit(("C", "t", 1, '<skipped type="pytest.skip"/><error/>'))) == {"t": "error"}


def test_a_flake_that_fails_its_run():
    cases = frame(path := FORMATS / "nextest-flaky-fail.xml")
    assert cases[["outcome", "retries"]].row(-1) == ("passed", 1)
    assert faults(path) == ["'reconnects' is flaky, which fails its run"]


def test_a_set_up_was_retried_only_if_its_class_then_ran():
    cases = frame(FORMATS / "gradle-init-error.xml")
    assert cases[["test_name", "outcome", "retries"]].row(0) == ("initializationError", "passed", 1)
    setup = ("C", "initializationError", 0, "<failure>no database</failure>")
    of_one_method = (*setup[:3], "<failure>at org.junit.jupiter.params.Provider</failure>")
    for cases in (
        [setup],
        [setup, ("D", "t", 1)],
        [setup, ("C", "t", 1, "<skipped/>")],
        [("C", "s", 1), setup, ("C", "t", 1)],
        [of_one_method, ("C", "t", 1)],
    ):
        assert outcomes(junit(*cases, suite="C"))["initializationError"] == "failed"


def test_a_retried_class_counts_once_and_only_its_failure_is_flaky():
    last = frame(FORMATS / "gradle-class-retry.xml").filter(is_superseded=False)
    assert last[["test_name", "retries", "duration_s"]].rows() == [
        ("reads()", 0, 10),
        ("writes()", 1, 10),
    ]


def test_a_table_of_tests_as_people_write_it():
    clean = frame(FORMATS / "tables/tests.csv")
    for name in ("units", "date"):
        assert frame(path := FORMATS / f"tables/tests-{name}.csv").equals(clean)
        assert warnings(path) == ""
    assert "line 2, column 'duration_s': 'n/a' is no time" in warnings(
        FORMATS / "tables/tests-na.csv"
    )
    assert frame("test_name,outcome,duration\na,ok,250 ms\nb,ok,2s\n")["duration_s"].to_list() == [
        0.25,
        2,
    ]


@pytest.mark.parametrize("format", ["trx", "nunit", "xunit"])
def test_xml_keeps_to_the_limits(format):
    text = DOCUMENTS[format]
    assert "nested more than" in refusal(text.replace("\n", "<a>" * 300, 1))
    assert "entities" in refusal('<!DOCTYPE x [<!ENTITY a "b">]>' + text)
    assert "truncated" in refusal(text[:-3])


def test_json_keeps_to_the_limits():
    for depth in (300, 3000):
        suites = '[{"suites":' * depth + "[]" + "}]" * depth
        assert "nested" in refusal(f'{{"config": {{}}, "errors": [], "suites": {suites}}}')
    assert "line 4" in refusal(DOCUMENTS["go-test"][:-9])
