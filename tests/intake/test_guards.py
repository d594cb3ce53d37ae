import gzip
import io
import zipfile

import pytest

from laptime.formats.parsing import limits
from laptime.formats.parsing.containers import pack
from laptime.intake.acceptance import Intake
from tests.support import corpus, day, ingest, junit, offer, refusal

FULL = {f"test_{i} (m.C)": ["1", "url", []] for i in range(20)}
REPORT = junit(("C", "t", 1)).encode()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    return gzip.compress(pack(members))


def test_an_empty_list_after_a_full_one_is_held_until_accepted(home):
    ingest(home, FULL, "2026-01-01.json")
    [held] = offer(home, "{}", "2026-01-02.json").refused
    assert f"laptime accept {held.refusal_id}" in held.reason

    intake = Intake(home)
    intake.accept_held(held.refusal_id)
    [load] = intake.receipt.accepted
    assert (load.measured_on, load.row_counts) == (day(1), {"disabled_tests": 0})
    assert not intake.refusals.all()


def test_a_large_fall_loads_with_a_warning(home):
    ingest(home, FULL, date=day(0))
    [warning] = ingest(home, dict(list(FULL.items())[:3]), date=day(1)).warnings
    assert "from 20 rows on 2026-01-01 to 3" in warning


def test_real_history_loads_whole(home):
    loads = [ingest(home, p, p.name) for p in sorted(corpus("pytorch-history").glob("*/*.gz"))]
    assert sum(load.row_counts.get("test_times", 0) for load in loads) == 824_889
    assert [load.name for load in loads if load.warnings] == ["2026-05-26.json.gz"]


@pytest.mark.parametrize("packed", [zipped, tarred])
def test_archives_give_their_reports_and_unpack_nothing(home, packed):
    inner = zipped({"b.xml": junit(("C", "u", 1))})
    members = {"../../a.xml": REPORT, "log.txt": b"hello", "bad.xml": REPORT[:-4], "in.zip": inner}
    receipt = offer(home, packed(members), "all")
    assert [load.name for load in receipt.accepted] == ["all/../../a.xml", "all/in.zip/b.xml"]
    assert [refused.name for refused in receipt.refused] == ["all/bad.xml"]
    assert receipt.passed_over == ["all/log.txt"]
    assert not list(home.root.parent.rglob("a.xml"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.xml": REPORT})[:-9], "truncated"),
        (pack({"a.xml": REPORT, "b.xml": REPORT})[:1024], "truncated"),
        (zipped({"a": zipped({"b": zipped({"c": zipped({})})})}), "nested more than 3"),
        (zipped({str(i): b"" for i in range(11)}), "more than 10 members"),
        (tarred({"a": bytes(2 << 20)}), "more than 1 MiB"),
        (gzip.compress(bytes(2 << 20)), "more than 1 MiB"),
        (zipped({"xl/workbook.xml": b"<workbook/>"}), "Save the sheet as CSV"),
    ],
)
def test_what_is_damaged_or_too_large_is_refused_whole(home, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 10)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1 << 20)
    receipt = offer(home, content)
    assert not receipt.accepted
    assert cause in receipt.refused[0].reason


def test_deep_json_is_refused():
    assert "nested too deeply" in refusal("[" * 100_000 + "]" * 100_000)
