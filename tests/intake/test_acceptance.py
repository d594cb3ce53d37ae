import gzip
from datetime import date, datetime

import pytest

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core import clock
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.home import Home
from tests.support import day, ingest, offer

A, B = b'{"j": {"c": {"f": 1}}}', b'{"j": {"c": {"f": 2}}}'


@pytest.mark.parametrize("content", [A, gzip.compress(A)])
def test_the_archive_gives_back_the_same_bytes(home, content):
    assert Archive(home).content(ingest(home, content)) == content


def test_the_same_bytes_and_labels_load_once(home):
    first = ingest(home, A, "a.json")
    assert offer(home, A, "renamed.json").known == [first]
    assert offer(home, A, project="other").accepted
    assert offer(home, A, "2026-01-05.json").accepted


def test_a_date_comes_from_the_label_then_the_name_then_the_clock(home):
    assert ingest(home, A, "t-20260105.json", date=day(0)).measured_on == day(0)
    assert ingest(home, A, "t-20260105.json").measured_on == date(2026, 1, 5)
    assert ingest(home, A, "t.json").measured_on == clock.today()


def test_an_undated_snapshot_can_return(home, monkeypatch):
    def on(number, content):
        monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(str(day(number))))
        return bool(offer(home, content).accepted)

    assert [on(0, A), on(1, A), on(2, B), on(3, A), on(4, A)] == [True, False, True, True, False]


def test_replacing_a_snapshot_is_mentioned(home):
    ingest(home, A, "a.json")
    assert "replaces a.json" in ingest(home, B).warnings[0]


def test_a_refused_file_is_kept_beside_its_reason(home):
    [refusal] = offer(home, A[:-3], "../times.json").refused
    kept = Refusals(home).content_path(refusal)
    assert kept == home.rejected / refusal.refusal_id / "times.json"
    assert kept.read_bytes() == A[:-3]
    assert "truncated" in kept.with_name("reason.txt").read_text()
    assert not Archive(home).ids()


def test_ingesting_again_repairs_a_damaged_copy(home):
    archive, load = Archive(home), ingest(home, A)
    archive.content_path(load.load_id).write_bytes(gzip.compress(B))
    with pytest.raises(BadInput, match="checksum"):
        archive.content(load)
    ingest(home, A)
    assert archive.content(load) == A


def test_a_newer_home_is_refused(home):
    home.format_file.write_text('{"version": 99}')
    with pytest.raises(LaptimeError, match="newer laptime"):
        Home.find(home.root)
