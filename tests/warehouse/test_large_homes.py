"""What keeps a long history cheap: reused generations, gathered cases and a window of them."""

import os
import shutil

import duckdb
import pyarrow.parquet as pq
import pytest

from laptime.archive.loads import Archive
from laptime.warehouse.publish import seal
from laptime.warehouse.writer import open_writer
from tests.faults.test_damage import scribble_on
from tests.support import (
    arrival,
    build,
    day,
    ingest,
    ingest_all,
    junit,
    kernel_csv,
    marts,
    raw_rows,
    rows,
    value,
)


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr(seal, "LARGE_BYTES", 0)


def report(number, name="t", inside=""):
    return junit(("tests.test_a.T", name, 1 + number, inside), timestamp=day(number))


def clean_marts(home, new_home):
    clean = new_home()
    shutil.copytree(home.archive / "loads", clean.archive / "loads")
    build(clean)
    return marts(clean, without=())


def test_a_large_warehouse_is_published_without_a_copy(new_home, all_is_large, monkeypatch):
    def is_copied():
        copies.clear()
        build(home)
        return any(source.name == "warehouse.duckdb" for source in copies)

    home, copies, copy = new_home(), [], shutil.copyfile
    monkeypatch.setattr(shutil, "copyfile", lambda a, b: copies.append(a) or copy(a, b))
    first = ingest(home, report(0, inside="<failure/>"), job="a")
    ingest(home, report(0), job="b")
    ingest(home, kernel_csv({"k": [1, 2]}))
    build(home)
    # Each build changes something else, so what one has changed, no later one puts right.
    Archive(home).remove(first.load_id)
    ingest(home, report(1), job="b")
    assert is_copied()
    ingest(home, kernel_csv({"k": [5, 6]}, first_run=1))
    assert not is_copied()
    ingest(home, {"t (m.T)": 61.0})
    assert not is_copied()

    earlier = min(home.generations.iterdir()) / "warehouse.duckdb"
    with earlier.open("rb") as reader:
        before = reader.read()
        ingest(home, {"t (m.T)": ["1", "url", []]})
        assert is_copied()
        assert os.pread(reader.fileno(), len(before), 0) == before
    assert len(list(home.generations.iterdir())) == 2
    monkeypatch.undo()
    assert marts(home, without=()) == clean_marts(home, new_home)


def test_a_large_database_is_read_only_once_it_has_been_touched(tmp_path, all_is_large):
    path = tmp_path / "large.duckdb"
    with duckdb.connect(path) as database:
        database.execute("create table t as select random() as x from range(1000000)")
    seal.seal(path)
    path.touch()
    assert seal.is_intact(path)
    sealed = path.stat()
    scribble_on(path)
    assert not seal.is_intact(path)
    os.utime(path, ns=(sealed.st_atime_ns, sealed.st_mtime_ns))
    assert seal.is_intact(path)


def test_only_recent_cases_are_published_if_the_settings_say_so(new_home):
    def days(setting):
        home.settings_file.write_text(f"[storage]\n{setting}")
        build(home)
        assert value(home, "select count(*) from runs") == len(Archive(home).ids())
        return [
            on.day - 1 for (on,) in rows(home, "select run_on from test_case_results order by 1")
        ]

    home = new_home()
    for number in range(4):
        ingest(home, report(number))
    assert days("published_case_days = 2") == [2, 3]
    newest = ingest(home, report(4))
    assert days("published_case_days = 2") == [3, 4]
    Archive(home).remove(newest.load_id)
    assert days("published_case_days = 2") == [2, 3]
    assert days("") == [0, 1, 2, 3]


def test_a_days_reports_are_gathered_into_one_file(new_home, monkeypatch):
    def stored():
        files = sorted(folder.glob("*.parquet"))
        return len(files), sorted(pq.read_table(file)["test_name"].to_pylist() for file in files)

    home = new_home()
    home.settings_file.write_text("[storage]\npartitions = 2")
    folder, names = home.archive / "rows/test_cases", [f"t{n:02}" for n in range(12)]
    ingest_all(home, [arrival(report(0, name), job=name[-1]) for name in names])
    ingest(home, report(1, "newest"))
    build(home)
    assert list(folder.glob("default_2026-01-01_*.parquet"))
    assert stored()[0] == 2 and sorted(stored()[1][1]) == names

    forgotten = value(home, "select load_id from test_case_results where test_name = 't03'")
    Archive(home).remove(forgotten)
    ingest(home, report(0, "late"), job="1")
    build(home)
    assert stored()[0] == 3 and "t03" not in str(stored())
    assert marts(home, without=()) == clean_marts(home, new_home)

    def reload():
        with open_writer(home, from_scratch=True) as writer:
            writer.load_all()
            assert raw_rows(writer, "test_cases") == 13

    before = stored()
    with monkeypatch.context() as patch:
        patch.setattr("laptime.formats.pool.read_here", None)
        reload()
    assert stored() == before
    [gathered] = folder.glob("default_*.parquet")
    gathered.write_bytes(gathered.read_bytes().replace(b"PAR1", b"PAR0", 1))
    reload()
    assert stored()[0] == 2 and len(stored()[1][0]) + len(stored()[1][1]) == 13
