"""What a release promised. The files beside this one may be added to, and never changed."""

import json
import shutil
from pathlib import Path

import pytest

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core.home import FORMAT_VERSION
from laptime.warehouse.writer import open_writer
from tests.releases import interface
from tests.support import build, laptime, raw_rows, rows

HERE = Path(__file__).parent


def test_no_command_flag_setting_or_column_disappears(demo):
    promised, present = set(interface.PROMISED.read_text().splitlines()), set(interface.names(demo))
    assert promised - present == set()
    assert present - promised == set(), "run `python -m tests.releases.interface`"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_home_opens_whole(new_home, version):
    home = new_home()
    shutil.copytree(HERE / f"home-{version}", home.root, dirs_exist_ok=True)
    build(home)
    loaded = rows(home, "select load_id from loads where status != 'refused'")
    assert {load_id for (load_id,) in loaded} == Archive(home).ids()
    assert [refusal.name for refusal in Refusals(home).all()] == ["bad.csv"]
    assert rows(home, "select name, state, note from findings where project = 'triaged'") == [
        ("k", "acknowledged", "new driver")
    ]
    assert rows(home, "select distinct plan_name from shard_plans") == [("ci",)]


def test_a_stored_plan_runs_the_same_tests_in_each_shard(pytester):
    pytester.makepyfile(
        test_long="def test_a(): pass\ndef test_b(): pass", test_short="def test_c(): pass"
    )
    ran = []
    for shard in ("1/2", "2/2"):
        options = [f"--laptime-plan={HERE / 'plan-1.json'}", f"--laptime-shard={shard}"]
        passed, _, _ = pytester.inline_run(*options).listoutcomes()
        ran.append(sorted(report.head_line for report in passed))
    assert ran == [["test_a"], ["test_b", "test_c"]]


def test_a_newer_home_is_refused_and_left_alone(home):
    stamp = json.dumps({"version": FORMAT_VERSION + 1})
    home.format_file.write_text(stamp)
    for command in ("run", "status"):
        assert "written by a newer laptime" in laptime(home, command, status=1).stderr
    assert home.format_file.read_text() == stamp


def test_other_models_start_again_from_the_archive(demo_copy):
    with open_writer(demo_copy) as writer, writer.connect() as database:
        database.execute("update raw.build set fingerprint = 'of another version'")
    with open_writer(demo_copy) as writer:
        assert not writer.has_published()
        writer.load_all()
        assert raw_rows(writer, "loads") == 5
