from collections import Counter
from datetime import date

import pytest

from laptime.formats.parsing import document, parts
from laptime.formats.tests.report import cases as report_cases
from tests.support import corpus, frame, junit, read, refusal, warnings


@pytest.mark.parametrize(
    ("suite", "classname", "file", "node_id"),
    [
        ("pytest", "tests.unit.test_a.TestA.TestB", "tests/unit/test_a.py", "TestA::TestB::t"),
        ("pytest", "checks", "checks.py", "t"),
        ("all", "org.acme.QueueTest$Inner", "org.acme.QueueTest", None),
    ],
)
def test_the_file_follows_from_the_class(suite, classname, file, node_id):
    cases = frame(junit((classname, "t", 1), suite=suite))
    assert cases.select("test_file", "node_id").rows() == [(file, node_id and f"{file}::{node_id}")]


@pytest.mark.parametrize(
    ("classname", "name", "attributes", "file"),
    [
        ("a.T", "t", 'file="./src//a_spec.rb"', "src/a_spec.rb"),
        ("a.T", "t", r'file=".\\src\\a.cs"', "src/a.cs"),
        ("./a.spec.ts", "t", "", "a.spec.ts"),
        ("example.org/shop/cart_test", "TestA", "", "example.org/shop/cart_test"),
        ("cart_test", "Adds", "", "cart_test"),
        ("test_cart", "test_cart", "", "test_cart"),
        ("pkg.test_cart", "test_adds", "", "pkg/test_cart.py"),
        ("pkg.test_cart.TestCart", "test_adds", 'file="unittest/case.py"', "pkg/test_cart.py"),
        ("cart", "TestA", "", "example.org/cart"),
    ],
)
def test_a_file_is_found_and_never_invented(classname, name, attributes, file):
    case = f'<testcase classname="{classname}" name="{name}" {attributes}/>'
    assert frame(f'<testsuite name="example.org/cart">{case}</testsuite>')["test_file"][0] == file


PASSED, FAILED = ("a.T", "t()", 1), ("a.T", "t()", 1, "<failure/>")


@pytest.mark.parametrize(
    ("suite", "cases", "retries"),
    [
        ("java", [FAILED, FAILED, PASSED], [0, 1, 2]),
        ("java", [("a.T", "t", 1, "<flakyFailure/>")], [1]),
        ("java", [PASSED, FAILED, PASSED], [0, 0, 0]),
        ("pytest", [PASSED, FAILED, PASSED], [0, 1, 2]),
        ("java", [("a.T", "t", 1, "<failure/>"), ("a.T", "t", 1)], [0, 0]),
        ("pytest", [FAILED, ("a.T", "t()", 1, "<skipped/>")], [0, 0]),
        ("jest tests", [FAILED, PASSED], [0, 0]),
    ],
)
def test_retries_are_told_from_namesakes(suite, cases, retries):
    found = frame(junit(*cases, suite=suite))
    assert found["retries"].to_list() == retries
    assert found["is_superseded"].to_list() == [bool(later) for later in [*retries[1:], 0]]


@pytest.mark.parametrize("attribute", ["name", "hostname"])
def test_a_pass_in_another_suite_is_no_retry(attribute):
    case = '<testcase classname="a.spec.ts" name="t">{}</testcase>'
    suites = (
        f'<testsuite {attribute}="{browser}">{case.format(inner)}</testsuite>'
        for browser, inner in (("firefox", "<failure/>"), ("webkit", ""))
    )
    assert not frame(f"<testsuites>{''.join(suites)}</testsuites>")["is_superseded"].any()


@pytest.mark.parametrize(
    ("time", "seconds", "said"),
    [
        ("-1", None, "negative"),
        ("NaN", None, "not a number"),
        ("soon", None, "not a number"),
        ("inf", None, "impossible"),
        ("1m30.5s", 90.5, "read as 90.5 s"),
        ("250ms", 0.25, "read as 0.25 s"),
        ("00:01:30", 90, "read as 90 s"),
    ],
)
def test_an_odd_time_harms_only_itself(time, seconds, said):
    report = junit(("C", "t", 1.5), ("C", "u", time, "<failure/>"))
    assert frame(report).select("outcome", "duration_s").rows() == [
        ("passed", 1.5),
        ("failed", seconds),
    ]
    assert warnings(report).startswith("line 3")
    assert said in warnings(report)


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("\x1b[31ma\x1b[0m", "a"),
        ("&#27;[1;31ma", "a"),
        ("a\0b", r"a\x00b"),
        ("&#xD83D;", r"\ud83d"),
    ],
)
def test_characters_that_xml_forbids(written, kept):
    report = junit(("C", "t", 1, f"<failure>{written}&#10;&#233;</failure>"))
    assert frame(report)["message"][0] == f"{kept}\né"
    assert warnings(report).startswith("line 2: XML allows no control characters")


def test_a_reference_may_straddle_two_pieces(monkeypatch):
    report = junit(("C", "t", 1, f"<failure>{'&#1;&amp;x' * 40}</failure>"))
    monkeypatch.setattr(document, "_BLOCK_BYTES", 37)
    assert frame(report)["message"][0] == r"\x01&x" * 40


@pytest.mark.parametrize(
    ("years", "year", "is_doubted"),
    [
        ((2015, 2025), 2025, True),
        ((2015, 2025, 2015, 2015), 2025, True),
        ((2025, 2099), 2025, False),
        ((2015, 2015), 2015, False),
    ],
)
def test_a_mocked_clock_does_not_date_a_report(years, year, is_doubted):
    case = '<testcase classname="C" name="t"/>'
    suites = "".join(f'<testsuite timestamp="{y}-03-01T10:00:00">{case}</testsuite>' for y in years)
    found = read(f"<testsuites>{suites}</testsuites>")
    assert (found.measured_on, bool(found.warnings)) == (date(year, 3, 1), is_doubted)


@pytest.mark.parametrize(
    ("name", "time", "classes", "setups"),
    [
        ("a.T", "12", ["a.T", "a.T$Inner"], [10, None]),
        ("a.T", "1,002.0", ["a.T", "a.T"], [1000, None]),
        ("a.T", "1.5", ["a.T", "a.T"], [None, None]),
        ("board", "12", ["a.T", "a.U"], [None, None]),
        ("pytest", "12", ["test_a", "test_a"], [None, None]),
        ("unit", "12", ["test_a", "test_a"], [None, None]),
    ],
)
def test_a_suites_own_time_goes_to_its_one_file(name, time, classes, setups):
    cases = (f'<testcase classname="{c}" name="test_{i}" time="1"/>' for i, c in enumerate(classes))
    inner = f'<testsuite name="{name}" time="{time}">{"".join(cases)}</testsuite>'
    for report in (inner, f'<testsuite time="{time}">{inner}</testsuite>'):
        assert frame(report)["suite_setup_s"].to_list() == setups


@pytest.mark.parametrize(("suite_s", "kept"), [(304, [None, 100, 200]), (0.1, [900, 100, 200])])
def test_a_case_cannot_outlast_its_suite_unless_the_suites_time_is_wrong(suite_s, kept):
    report = junit(*(("C", str(seconds), seconds) for seconds in (900, 100, 200)))
    report = report.replace('name="pytest"', f'time="{suite_s}"')
    assert frame(report)["duration_s"].to_list() == kept


def test_a_unit_applies_to_suites_too():
    report = '<testsuite time="3000"><testcase classname="C" name="t" time="500"/></testsuite>'
    found = frame(report, unit="ms").select("duration_s", "suite_setup_s", "wall_s")
    assert found.rows() == [(0.5, 2.5, 3)]


def test_a_report_of_many_parts_reads_as_one(monkeypatch):
    cases = [("p", "TestA/a/b", 1, "<failure/>"), *(("p", f"TestB{i}", i) for i in range(9))]
    report = junit(*cases, ("p", "TestA/a/b", 2), ("p", "TestA", 5), ("p", "x", "?"), suite="p")
    whole = frame(report)
    assert whole.select("duration_s", "retries").tail(3).rows() == [(2, 1), (2, 0), (None, 0)]
    monkeypatch.setattr(parts, "_FEW_ROWS", 0)
    monkeypatch.setattr(report_cases, "ROWS_IN_PART", 4)
    assert frame(report).equals(whole)


@pytest.mark.parametrize(("time", "seconds"), [("1,234.5", 1234.5), ("0,25", 0.25), ("", 0)])
def test_times_in_any_locale(time, seconds):
    assert frame(junit(("C", "t", time)))["duration_s"].to_list() == [seconds]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (junit(("C", "t", "-1")), "line 2, case 1: the time of 't' is '-1', which is negative"),
        (junit(("C", "t", "1,234")), "--decimal"),
        (junit(("C", "t", 1))[:-5], "truncated"),
        ('<!DOCTYPE x [<!ENTITY a "b">]>' + junit(("C", "&a;", 1)), "entities"),
        ("<testsuite>" * 300, "nested more than 200"),
    ],
)
def test_refusals(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("pytest-horovod.xml", (80, 0, 0, 17)),
        ("pytest-horovod-fail.xml", (3, 1, 0, 1)),
        ("unittest-xmlrunner.xml", (4, 1, 1, 2)),
        ("java-pulsar.xml", (793, 1, 0, 14)),
        ("surefire-flaky.xml", (1, 0, 0, 0)),
        ("scalatest-spark.xml", (5, 0, 0, 0)),
    ],
)
def test_real_reports(file, counts):
    found = Counter(frame(corpus(f"junit/{file}"))["outcome"])
    assert (found["passed"], found["failed"], found["error"], found["skipped"]) == counts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_character_may_straddle_the_pieces_that_a_large_report_is_read_in(encoding):
    names = [f"{'😀' * 2000}{i}" for i in range(300)]
    content = junit(*(("C", name, 1) for name in names)).encode(encoding)
    assert frame(content)["test_name"].to_list() == names


def test_a_bad_byte_far_into_a_report_is_placed():
    content = junit(("C", "é" + "a" * 2_000_000 + "?", 1)).encode().replace(b"?", b"\x81")
    place = content.index(b"\x81")
    assert f"byte {place:,}: this is not utf-8" in refusal(content)


def test_a_stray_byte_near_the_start_is_not_passed_over_in_silence():
    content = junit(("C", "é?", 1)).encode().replace(b"?", b"\xff")
    assert "read as Windows-1252" in warnings(content)


def test_utf_16_with_no_byte_order_is_explained():
    content = junit(("C", "test_a", 1)).encode("utf-16-le")
    assert "--encoding" in refusal(content, encoding="utf-16")
