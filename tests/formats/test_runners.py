"""What real runners wrote for the small projects in `tests/cases/runners`."""

import pytest
from pytest import approx

from laptime.core.schemas import MEASUREMENTS
from tests.support import CASES, frame, read, run_pytest, warnings

WRITTEN = CASES / "runners/written"
JEST = ["passed", "passed", "failed", "passed", "skipped", "passed"]


@pytest.mark.parametrize(
    ("report", "outcomes"),
    [
        ("jest.xml", {"cart": JEST, "price": ["passed"]}),
        ("jest-with-files.xml", {"jest/cart.test.js": JEST, "jest/price.test.js": ["passed"]}),
        ("vitest.xml", {"vitest/cart.test.mjs": ["failed", "passed"]}),
        ("node.xml", {"Cart": ["failed"], "Price": ["passed"], "test": ["passed"]}),
        (
            "mocha.xml",
            {
                "Root Suite": ["passed"],
                "/ci/js/mocha/cart.spec.js": ["failed", "passed"],
                "/ci/js/mocha/price.spec.js": ["passed"],
            },
        ),
        (
            "ctest.xml",
            {
                "ok": ["passed"],
                "test_bad": ["failed"],
                **{name: ["skipped"] for name in ("Cart.skips", "disabled")},
                **{name: ["error"] for name in ("missing", "needs_bad", "needs_file")},
            },
        ),
    ],
)
def test_files_and_outcomes(report, outcomes):
    cases = frame(WRITTEN / report)
    assert dict(cases.group_by("test_file").agg("outcome").rows()) == outcomes
    assert not cases["is_superseded"].any()
    assert ("addFileAttribute" in warnings(WRITTEN / report)) == (report == "jest.xml")


def test_jests_set_up_counts():
    assert frame(WRITTEN / "jest.xml")["suite_setup_s"][0] == approx(1.5, abs=0.5)


def test_go_counts_each_sleep_once_and_shows_its_retry():
    cases = frame(WRITTEN / "gotestsum.xml")
    assert cases["duration_s"].sum() == approx(0.6 + 2 * 0.2, abs=0.05)
    assert cases.filter("is_superseded")["test_name"].to_list() == ["TestFlaky"]


def test_gos_benchmarks():
    found = read(WRITTEN / "go-bench.txt")
    timings = frame(WRITTEN / "go-bench.txt").select("suite", "kernel", "shape", "calls")
    assert timings.rows() == [("example.test/shop/cart", "BenchmarkTotal/size=8", "cpu=2", 300)]
    assert [fault["kernel"] for fault in found.faults if not fault["place"]] == [
        "BenchmarkTotal/broken"
    ]
    directions = dict(found.frames[MEASUREMENTS].select("metric", "better").rows())
    assert directions == {"MB/s": "higher", "B/op": "lower", "allocs/op": "lower"}


def test_hyperfine_has_no_time_for_a_command_that_failed():
    timings = frame(WRITTEN / "hyperfine.json").select("kernel", "shape", "mean_us")
    assert timings.rows() == [("sleep 0.01", "n=1", approx(15_000, abs=5000))]
    assert "'sleep 0.0x' (n=x): it has no time" in warnings(WRITTEN / "hyperfine.json")


PROJECT = {
    "base.py": "class Shared:\n    def test_shared(self): pass",
    "test_db.py": """
import time, pytest
from base import Shared

class TestSqlite(Shared): pass

@pytest.fixture
def database():
    yield
    raise OSError

def test_fails_twice(database): assert False

def test_subtests(subtests):
    with subtests.test():
        start = time.monotonic()
        time.sleep(0.5)
        open("seconds", "w").write(str(time.monotonic() - start))
""",
}


@pytest.mark.parametrize("options", [[], ["-p", "no:laptime", "-o", "junit_family=xunit1"]])
def test_pytest(tmp_path, options):
    for name, text in PROJECT.items():
        (tmp_path / name).write_text(text)
    run_pytest(tmp_path, "--junitxml=report.xml", *options)
    cases = frame(tmp_path / "report.xml")
    assert cases.select("node_id", "outcome", "retries").rows() == [
        ("test_db.py::TestSqlite::test_shared", "passed", 0),
        ("test_db.py::test_fails_twice", "failed", 0),
        ("test_db.py::test_subtests", "passed", 0),
    ]
    # Without the plugin, pytest counts the subtest's time twice.
    times_counted = cases["duration_s"][2] / float((tmp_path / "seconds").read_text())
    assert (times_counted >= 1.99) == bool(options)
