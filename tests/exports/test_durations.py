"""A job's `.test_durations` is written only when it would change, and is never stale."""

import json

import pytest

from laptime.archive import forget
from laptime.core.settings import read_settings
from laptime.exports import durations, folder, upkeep
from laptime.warehouse.published import connect
from tests.support import build, day, ingest, junit


def add(home, job, number, seconds):
    return ingest(home, junit(("tests.test_a", "test_1", seconds)), date=day(number), job=job)


def path_of(home, job):
    return home.exports / f"default/durations/{job}/default/.test_durations"


@pytest.fixture
def exported(new_home):
    home = new_home()
    for job in "abc":
        add(home, job, 0, 1)
    build(home)
    upkeep.refresh(home, read_settings(home))
    return home


@pytest.fixture
def refresh(exported, tmp_path_factory):
    """Returns the jobs whose files were written. All must equal an export made from nothing."""

    def inodes():
        return {path.parts[-3]: path.stat().st_ino for path in home.exports.rglob("*_durations")}

    def contents(root):
        files = (path for path in root.rglob("*/**/*") if path.is_file())
        return {path.relative_to(root): path.read_bytes() for path in files}

    def refresh():
        before, fresh = inodes(), tmp_path_factory.mktemp("fresh")
        upkeep.refresh(home, read_settings(home))
        with connect(home.root) as database:
            folder.export_everything(database, read_settings(home), fresh)
        assert contents(home.exports) == contents(fresh)
        return {job for job, _ in inodes().items() - before.items()}

    home = exported
    return refresh


def test_new_and_forgotten_data_touch_only_their_own_jobs(exported, refresh):
    assert refresh() == set()
    loads = [add(exported, "b", 1, 9), add(exported, "d", 1, 9)]
    build(exported)
    assert refresh() == {"b", "d"}
    assert json.loads(path_of(exported, "b").read_text()) == {"tests/test_a.py::test_1": 9}
    forget.forget(exported, forget.select(exported, [load.load_id for load in loads]))
    build(exported)
    assert refresh() == {"b"}


def test_a_file_that_was_deleted_or_edited_is_written_again(exported, refresh):
    path_of(exported, "a").unlink()
    path_of(exported, "b").write_text(path_of(exported, "b").read_text().replace("1", "2"))
    assert refresh() == {"a", "b"}


def test_other_code_or_damaged_stamps_have_all_written_again(
    exported, refresh, monkeypatch, tmp_path
):
    (exported.build / "export-stamps").write_bytes(b"\xff")
    assert refresh() == set("abc")
    (tmp_path / "newer.py").touch()
    monkeypatch.setattr(durations, "__file__", tmp_path / "newer.py")
    assert refresh() == set("abc")


def test_what_a_killed_export_wrote_is_not_taken_for_what_was_there(exported, refresh, monkeypatch):
    load = add(exported, "b", 1, 9)
    build(exported)
    with monkeypatch.context() as patch:
        patch.setattr(folder, "export_marts", lambda *_: pytest.exit("killed"))
        with pytest.raises(pytest.exit.Exception):
            refresh()
    forget.forget(exported, forget.select(exported, [load.load_id]))
    build(exported)
    assert refresh() == {"b"}
