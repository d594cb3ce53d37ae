"""A format is recognised only by what marks it."""

import pytest

from laptime.core.errors import BadInput, UnknownFormat, UnreadFormat
from laptime.core.labels import Labels
from laptime.formats.parsing.document import Document
from laptime.formats.registry import FORMATS
from tests.formats.examples import ALL
from tests.support import CASES, as_bytes, corpus, read

# The first of each is a narrower kind of the second, and is asked first.
NARROWER = {("metric-csv", "kernel-csv")}


def claimants(content):
    document = Document("file", as_bytes(content), Labels())
    names = []
    for name, format in FORMATS.items():
        try:
            names += [name] if format.recognises(document) else []
        except BadInput:
            assert document.is_json_lines and not format.takes_json_lines
    return tuple(names)


def test_no_reader_claims_anothers_sample():
    paths = [*(CASES / "tools/written").iterdir(), *(CASES / "formats").rglob("*.*")]
    paths += [*(CASES / "runners/written").rglob("*.*"), *(CASES / "reports").iterdir()]
    found = {claimants(content) for content in (*paths, *(text for _, text in ALL))}
    assert {names for names in found if len(names) != 1} <= NARROWER


def test_no_reader_claims_anothers_public_sample():
    assert {len(claimants(path)) for path in corpus("formats").iterdir()} == {1}


@pytest.mark.parametrize(
    "content",
    [
        {"total": {"lines": {"total": 10, "covered": 5, "skipped": 0, "pct": 50}}},
        {"packages": {"left-pad": {"resolved": "x", "license": "MIT"}}},
        {"results": {"bert": {"mean": 1.5, "median": 1.25}}},
        '{"level": "info"}\n{"level": "warn"}\n',
        '<assembly manifestVersion="1.0"><assemblyIdentity name="x"/></assembly>',
        "size,mean (ms),std (ms)\n1,2.5,0.5\n",
        "name,before (ms),after (ms)\nadd,2.5,0.5\n",
        "epoch,loss\n1.0,0.25\n",
    ],
)
def test_other_files_are_no_format(content):
    with pytest.raises(UnknownFormat):
        read(content)


@pytest.mark.parametrize(
    ("content", "name", "remedy"),
    [
        ("TAP version 13\nok 1 - adds\n1..1\n", "TAP", "--test-reporter=junit"),
        ("1..2\nok 1\nnot ok 2\n", "TAP", "TAP::Formatter::JUnit"),
        ('<?xml version="1.0"?>\n<testng-results total="1"/>', "TestNG", "junitreports"),
        ('<robot generator="Robot 7"/>', "Robot", "--xunit"),
        ({"numTotalTestSuites": 1, "testResults": []}, "Jest", "jest-junit"),
        ({"stats": {"suites": 1, "tests": 2}, "tests": []}, "Mocha", "mocha-junit-reporter"),
        ('{"$report_type": "SessionStart"}\n{"$report_type": "x"}\n', "pytest", "--junitxml"),
        ("=== RUN   TestA\n--- PASS: TestA (0.00s)\n", "go test -v", "go test -json"),
        ('"Benchmark","Mode","Threads","Score"\n"a","avgt",1,2.5\n', "JMH", "-rf json"),
        ("Method,Job,Mean\nAdd,DefaultJob,2 ns\n", "BenchmarkDotNet", "--exporters json"),
    ],
)
def test_a_known_format_that_is_not_read_is_named(content, name, remedy):
    with pytest.raises(UnreadFormat) as caught:
        read(content)
    assert name in str(caught.value) and remedy in str(caught.value)
