"""What a release promised. The files beside this one may be added to, and never changed."""

import json

import pytest

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core.home import FORMAT_VERSION, Home
from laptime.warehouse.writer import open_writer
from tests.releases import interface
from tests.releases.earlier import HERE, restore
from tests.support import build, laptime, raw_rows, rows

OF_EACH_KIND = [
    ("kernel", "a", "known"),
    ("kernel_shift", "All kernels", "known"),
    ("test", "tests/test_a.py", "known"),
    ("test_shift", "All test files", "known"),
]
# A home is named for its format version, and for any one release that made it.
ACKNOWLEDGED = {
    "home-1": [("kernel", "k", "new driver")],
    "home-1-1e067d9": OF_EACH_KIND,
    "home-1-4c54b2c": OF_EACH_KIND,
    "home-2": [("kernel", "k", "new driver")],
}


def test_no_command_flag_setting_or_column_disappears(demo):
    promised, present = set(interface.PROMISED.read_text().splitlines()), set(interface.names(demo))
    assert promised - present == set()
    assert present - promised == set(), "run `python -m tests.releases.interface`"


def test_each_format_has_a_stored_home_and_each_stored_home_is_tested():
    assert {path.name for path in HERE.glob("home-*")} == ACKNOWLEDGED.keys()
    versions = {Home(HERE / name).read_format()[0] for name in ACKNOWLEDGED}
    assert versions == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("name", ACKNOWLEDGED)
def test_a_stored_home_opens_whole(new_home, name):
    home, stored = restore(name, new_home()), Home(HERE / name)
    build(home)
    assert home.read_format() == (FORMAT_VERSION, stored.created_on())
    loaded = rows(home, "select load_id from loads where status != 'refused'")
    assert {load_id for (load_id,) in loaded} == Archive(stored).ids()
    assert [refusal.name for refusal in Refusals(home).all()] == ["bad.csv"]
    acknowledged = "select kind, name, note from findings where state = 'acknowledged' order by all"
    assert rows(home, acknowledged) == ACKNOWLEDGED[name]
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
