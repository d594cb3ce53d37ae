"""Many files at once fare as each would alone."""

import os

import pytest

from laptime.archive.loads import Archive
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.formats import pool
from laptime.formats.tests import junit as junit_reader
from laptime.intake import acceptance
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival, Bundle
from tests.support import as_bytes, junit, kernel_csv, laptime, offer

A, B = {"j": {"c": {"f": 1}}}, {"j": {"c": {"f": 2}}}
FILES = [
    *((f"{number}.xml", junit(("C", "t", number))) for number in range(5)),
    ("copy.xml", junit(("C", "t", 0))),
    ("negative.xml", junit(("C", "u", -1))),
    ("cut.csv", kernel_csv({"k": [1]}) + "\nk,r1"),
    ("good.csv", kernel_csv({"k": [1]})),
    ("log.txt", "hello"),
    *(("times.json", times) for times in (A, B, A, A)),
    ("2026-01-01.json", {"t (m.C)": ["1", "url", []]}),
    ("2026-01-02.json", {}),
]


def arrivals():
    bundle = Bundle()
    for name, content in FILES:
        yield Arrival(name, as_bytes(content), Labels(), "ingest", is_update=True, bundle=bundle)


def fates(intake):
    receipt = intake.receipt
    stored = intake.archive.rows.folder.glob("*/*")
    return {
        "accepted": [(load.name, load.load_id, load.warnings) for load in receipt.accepted],
        "known": [load.load_id for load in receipt.known],
        "refused": list(map(str, receipt.refused)),
        "passed_over": receipt.passed_over,
        "rows": {path.name: path.read_bytes() for path in stored},
    }


@pytest.mark.parametrize("files_in_batch", [3, 100], ids=["in workers", "in one batch"])
def test_together_or_one_by_one(tmp_path, monkeypatch, files_in_batch):
    monkeypatch.setattr(pool, "_FILES_IN_BATCH", files_in_batch)
    alone, together = (Intake(Home.create(tmp_path / name)) for name in "ab")
    for arrival in arrivals():
        alone.take(arrival)
    together.take_all(arrivals())
    assert fates(together) == fates(alone)
    assert [len(fates(together)[fate]) for fate in fates(together)] == [10, 2, 3, 1, 10]
    assert "negative.xml: line 2" in fates(together)["refused"][0]


def test_a_file_that_trips_its_reader_harms_only_itself(home, monkeypatch):
    monkeypatch.setattr(junit_reader, "scan", lambda *_: 1 / 0)
    intake = Intake(home)
    intake.take_all(arrivals())
    assert "ZeroDivisionError" in intake.receipt.refused[0].reason
    assert "good.csv" in [load.name for load in intake.receipt.accepted]


def test_what_a_source_gave_before_it_failed_is_kept(home):
    def failing():
        yield next(arrivals())
        raise LaptimeError("gone")

    with pytest.raises(LaptimeError, match="gone"):
        Intake(home).take_all(failing())
    assert len(Archive(home).ids()) == 1


@pytest.mark.parametrize("label", ["job", "config", "run_id", "commit", "suite", "device"])
def test_a_label_that_is_not_utf8_is_refused(home, label):
    [refusal] = offer(home, A, **{label: os.fsdecode(b"caf\xe9")}).refused
    assert f"--{label.replace('_', '-')} 'caf\\udce9' is not valid UTF-8" in refusal.reason


def test_the_command_refuses_such_a_label_before_it_reads_anything(home):
    said = laptime(home, "ingest", "missing", "--job", os.fsdecode(b"caf\xe9"), status=2).stderr
    assert "not valid UTF-8" in said


def test_a_huge_file_is_compressed_on_the_way_and_kept_as_it_came(home, monkeypatch):
    monkeypatch.setattr(acceptance, "_HUGE_BYTES", 10)
    report = junit(("C", "t", 1)).encode()
    [load] = offer(home, report).accepted
    assert Archive(home).content(load) == report
    assert offer(home, report).known == [load]
    [refusal] = offer(home, report[:-9]).refused
    assert Intake(home).refusals.content_path(refusal).read_bytes() == report[:-9]
