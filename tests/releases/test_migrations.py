"""From format 1, on homes that the releases made."""

import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count

import duckdb
import pytest

from laptime.archive.loads import Archive
from laptime.archive.migrations import migrate
from laptime.archive.migrations.renamed_devices import renamed_ids
from laptime.core.home import FORMAT_VERSION, Home
from laptime.formats.kernels import columns, go_benchmark, pytest_benchmark
from laptime.warehouse.writer import open_writer
from tests.gates.helpers import nvbench
from tests.releases.earlier import restore
from tests.support import build, day, ingest, laptime, rows

FIRST, SECOND = "home-1-1e067d9", "home-1-4c54b2c"
# It is killed just before its n-th change to the disk.
DYING = """
import os, signal, sys
from laptime.archive.migrations import migrate
from laptime.core.home import Home

home, left = Home.find(sys.argv[1]), int(sys.argv[2])

def count_down(event, arguments):
    global left
    if event in ("os.rename", "os.remove") or (event == "open" and arguments[2] & os.O_WRONLY):
        if not (left := left - 1):
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count_down)
migrate(home)
"""


def files(home):
    return {
        path.relative_to(home.root).as_posix(): path.read_bytes()
        for path in home.root.rglob("[!.]*")
        if path.is_file()
    }


def with_a_label_that_is_not_utf8(home):
    loads = Archive(home).loads()
    path = Archive(home).record_path(next(x.load_id for x in loads if x.format == "junit"))
    record = json.loads(path.read_bytes())
    record["labels"]["job"] = os.fsdecode(b"caf\xe9")
    path.write_text(json.dumps(record))
    return home


@pytest.mark.parametrize("name", [FIRST, SECOND])
def test_a_run_tells_nothing_again(new_home, name):
    home = restore(name, new_home())
    shutil.rmtree(home.archive / "acknowledgements")
    # It stands for the release's warehouse, which is too large to store.
    (generation := home.generations / "20260101T000000.000000").mkdir(parents=True)
    duckdb.connect(generation / home.warehouse.name).execute("create schema marts").close()
    home.warehouse.symlink_to(generation / home.warehouse.name)
    said = laptime(home, "run").stdout
    assert "4 open regressions" in said
    assert "New findings" not in said
    assert "newly" not in said
    # The release could not deliver its message, so that one is still there.
    outbox = "".join(json.loads((home.root / "notifications.json").read_bytes())["outbox"])
    assert (outbox.count("new regression"), outbox.count("new breakage")) == (1, 1)


@pytest.mark.parametrize("name", [FIRST, SECOND])
def test_a_kill_at_any_write_loses_nothing(tmp_path, name):
    def old_home(folder):
        return with_a_label_that_is_not_utf8(restore(name, Home(tmp_path / folder)))

    migrate(whole := old_home("whole"))
    for point in count(1):
        home = old_home(str(point))
        done = subprocess.run([sys.executable, "-c", DYING, home.root, str(point)])
        migrate(home)
        assert files(home) == files(whole)
        if not done.returncode:
            break
        assert done.returncode == -signal.SIGKILL
    assert point > 6


def test_it_runs_once_and_only_for_a_writer(home):
    restore(SECOND, home)
    ingest(home, nvbench(a=1))
    laptime(home, "status")
    assert home.read_format()[0] == 1
    migrate(home)
    (record := home.root / "last-run.json").write_text("{}")
    migrate(home)
    assert record.exists()


def test_an_archive_without_a_version_gets_every_migration(tmp_path):
    stated, unstated = (restore(FIRST, Home(tmp_path / name)) for name in "ab")
    migrate(stated)
    for _ in ("in format 1", "in the present format"):
        unstated.format_file.unlink()
        assert Home.create(unstated.root).read_format()[0] == 1
        migrate(unstated)
        assert unstated.read_format()[0] == FORMAT_VERSION
        unstated.write_format(*stated.read_format())
        assert files(unstated) == files(stated)
    assert Home.create(tmp_path / "new").read_format()[0] == FORMAT_VERSION


@pytest.mark.parametrize("junk", [b"", b"\xff{", b"[1]", b"{}", b'{"labels": 1, "covers": 1}'])
def test_damaged_files_are_left_as_they_are(home, tmp_path, junk):
    archive = Archive(restore(FIRST, home))
    first, second, *_ = (load.load_id for load in archive.loads() if load.format == "nvbench")
    damaged = [archive.record_path(first), archive.content_path(second)]
    damaged += [
        home.archive / "acknowledgements/27f0fde3ef51.json",
        home.root / "notifications.json",
    ]
    for path in damaged:
        path.write_bytes(junk)
    migrate(home)
    assert {path.read_bytes() for path in damaged} == {junk}
    migrate(sound := restore(FIRST, Home(tmp_path / "sound")))
    other = "archive/acknowledgements/113e407dd163.json"
    assert files(home)[other] == files(sound)[other]


def test_a_label_that_is_not_utf8_is_escaped(new_home):
    build(home := with_a_label_that_is_not_utf8(restore(FIRST, new_home())))
    assert rows(home, "select distinct job from runs order by all") == [("caf\\udce9",), ("linux",)]


def test_a_slowdown_stays_acknowledged_when_its_series_is_renamed(new_home, monkeypatch):
    def pytests(number, time):
        stats = {"mean": time, "median": time, "min": time, "max": time, "rounds": 1}
        case = {"fullname": "a.py::test_a[8]", "params": {"n": 8}, "stats": stats}
        return {"machine_info": {}, "datetime": f"{day(number)}T03:04:05", "benchmarks": [case]}

    home = new_home()
    with monkeypatch.context() as patch:
        # As the release read them.
        patch.setattr(pytest_benchmark, "_series", lambda found: {"kernel": found.fullname})
        patch.setattr(go_benchmark, "_whole_names", lambda _: set())
        patch.setattr(columns, "_metric_name", lambda sheet, name: sheet.title(name))
        for number, time in enumerate([100, 101, 99, 100, 200, 201, 199]):
            go = f"BenchmarkGet 1 5 ns/op\nBenchmarkPut/size-4 1 {time}000 ns/op\n"
            table = f"Kernel,Mean_us,Peak MB\nk,5,{time}\n"
            for project, content in (("py", pytests(number, time)), ("go", go), ("csv", table)):
                labels = {} if project == "py" else {"date": day(number)}
                ingest(home, content, project=project, **labels)
        build(home)
    before = {id for (id,) in rows(home, "select finding_id from findings where state = 'open'")}
    assert len(before) == 3
    for id in before:
        laptime(home, "ack", id)

    home.write_format(1, home.read_format()[1])
    migrate(home)
    shutil.rmtree(Archive(home).rows.folder)
    with open_writer(home, from_scratch=True):
        pass
    build(home)
    after = dict(rows(home, "select finding_id, state from findings"))
    assert list(after.values()) == ["acknowledged"] * 3 and after.keys() != before


def test_the_ids_of_renamed_devices_are_those_of_the_marts(new_home):
    home, ids = new_home(), set()
    labels = {
        "commit": lambda number: {"commit": f"{number:02}" * 20, "suite": "cub"},
        "named": lambda number: {"run_id": f"build-{number}"},
        "reused": lambda number: {"run_id": "nightly"},
    }
    for project, labels_of in labels.items():
        for number, time in enumerate([100, 101, 99, 100, 200, 201, 199]):
            ingest(
                home, nvbench(1, 2, a=time), project=project, date=day(number), **labels_of(number)
            )
    for path in Archive(home).folder.glob("*.json"):
        pairs = renamed_ids(json.loads(path.read_bytes()), path.with_suffix(".gz"))
        ids.update(present for _, present in pairs)
    build(home)
    changes = rows(home, "select project, change_id from finding_members")
    assert {project for project, id in changes if id in ids} == labels.keys()
