"""Files that tell of the same run, replace each other, or make up for a refusal."""

import json
import shutil
from itertools import permutations

import pytest

from laptime.archive import forget
from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from tests.formats.examples import TABLES
from tests.gates.helpers import command
from tests.support import CASES, arrival, ingest, junit, offer, offer_all

WRITTEN = CASES / "tools/written"
RUNS = [
    ("playwright.json", "playwright.xml", "playwright-ctrf.json"),
    ("go-test.jsonl", "go-test.xml"),
    ("jest.xml", "jest-ctrf.json"),
    ("pytest.xml", "pytest-ctrf.json"),
]


def stored(home):
    return sorted(load.name for load in Archive(home).loads())


@pytest.mark.parametrize("names", [order for run in RUNS for order in permutations(run)])
def test_one_run_in_several_formats_counts_once_however_often_it_comes(home, names):
    best = next(run[0] for run in RUNS if names[0] in run)
    for _ in range(2):
        receipt = offer_all(home, [arrival(WRITTEN / name, name) for name in names])
        assert stored(home) == [best]
        assert len(receipt.remarks) == len(names) - 1 and "same run as" in receipt.remarks[0]
    assert len(list(Archive(home).rows.folder.glob("test_cases/*"))) == 1


def test_a_gate_counts_it_once_too(tmp_path):
    for name in (name for run in RUNS for name in run):
        shutil.copy(WRITTEN / name, tmp_path)
    said = command(None, "diff", tmp_path, tmp_path, "--format=json")
    names = sorted(row["name"] for row in json.loads(said.stdout)["rows"])
    assert names == ["cart.spec.js", "cart.test.js", "example.org/shop/cart", "test_cart.py"]


def test_other_runs_and_other_legs_are_kept(home):
    report = (WRITTEN / "pytest.xml").read_text()
    files = {
        "later": arrival(report.replace("T02:", "T05:"), "later"),
        "passed": arrival(report.replace("failure", "system-out"), "passed"),
        "job": arrival(report, "job", job="mac"),
        "file": arrival(report.replace("test_cart", "test_shop"), "file"),
        "ctrf": arrival(WRITTEN / "pytest-ctrf.json", "ctrf"),
    }
    offer_all(home, files.values())
    assert stored(home) == sorted(files)


def test_a_profile_and_its_statistics_count_once(home):
    offer_all(home, [arrival(TABLES[name], name) for name in ("rocprof-trace", "rocprof-stats")])
    assert stored(home) == ["rocprof-stats"]


def test_a_file_says_whose_rows_it_replaces(home):
    def remarks(name, rows, **labels):
        return "".join(offer(home, f"kernel,mean_us\n{rows}\n", name, **labels).remarks)

    assert remarks("a.csv", "add,1\nmul,2") == remarks("grown.csv", "add,1\nmul,2\nneg,3") == ""
    assert remarks("b.csv", "add,5\nabs,1").startswith("b.csv replaces 1 row of grown.csv")
    for labels in ({"run_id": "2"}, {"device": "H100"}, {"project": "other"}, {"branch": "x"}):
        assert remarks("c.csv", "add,9", **labels) == ""
    ingest(home, {"job": {"config": {"test_a": 1}}}, "first.json")
    [said] = offer(home, {"job": {"config": {"test_a": 2}}}, "second.json").warnings
    assert said.startswith("Warning: second.json: it replaces first.json")


def test_a_folder_names_what_it_cannot_read(home, tmp_path):
    (folder := tmp_path / "reports").mkdir()
    (folder / "a.xml").write_text(junit(("C", "t", 1)))
    (folder / "b.tap").write_text("TAP version 13\nok 1\n")
    assert "b.tap: this is TAP" in command(home, "ingest", folder).stderr


def test_a_refusal_ends_when_its_file_is_accepted(home):
    table, whole = "kernel,mean\nk,1\n", junit(("C", "t", 1))
    for project in ("a", "b"):
        offer(home, table, "times.csv", project=project)
    ingest(home, table, "renamed.csv", project="a", unit="ms")
    assert [refusal.labels.project for refusal in Refusals(home).all()] == ["b"]

    [cut] = offer(home, whole[:-5], "report.xml", run_id="1").refused
    ingest(home, whole, "report.xml", run_id="2")
    assert Refusals(home).has(cut.refusal_id)
    ingest(home, whole, "report.xml", run_id="1")
    assert not Refusals(home).has(cut.refusal_id)
    assert Refusals(home).content_path(cut).read_text() == whole[:-5]
    forget.forget(home, forget.select(home, ["default"]))
    assert not Refusals(home).content_path(cut).exists()


def test_a_namesake_in_the_same_command_hides_no_refusal(home):
    whole = junit(("C", "t", 1))
    offer_all(home, [arrival(whole[:-5], "report.xml"), arrival(whole, "report.xml")])
    assert len(Refusals(home).all()) == 1
