"""The plugin reads every list that laptime exports, whichever runner's tests are on it."""

from xml.sax.saxutils import escape

import pytest

from laptime.exports.lists import list_files
from laptime.warehouse.published import connect
from pytest_laptime.platforms import Platforms
from pytest_laptime.skips import SkipList
from tests.support import build, ingest, junit

OF_OTHER_RUNNERS = [
    ("com.shop.Outer$Inner", "adds"),
    ("com.shop.CartTest", "adds(int, int)[1] <a>"),
    ("Cart (empty)", "adds two items"),
    ("shop/cart", "TestAdd/two_items#01"),
    ("", "[chromium] pays"),
]
LISTED = ["com.shop.Outer$Inner.adds", "Outer$Inner#pays", "adds (a.Outer$Inner)", "test_off"]


def test_the_plugin_reads_each_exported_list(new_home, pytester):
    home = new_home()
    slow = [(test_class, escape(name), 900) for test_class, name in OF_OTHER_RUNNERS]
    ingest(home, junit(*slow, suite="shop"))
    (home.root / "laptime.toml").write_text('[projects.default]\nquarantine = ["*"]')
    ingest(home, "\n".join(LISTED), "disabled.txt")
    ingest(home, "\n".join([*LISTED[:-1], "test_long"]), "slow.txt")
    build(home)
    with connect(home.root) as database:
        files = list_files(database, "default")
    for name in ("slow-tests.json", "quarantine.json"):
        assert [test for _, test in OF_OTHER_RUNNERS if test not in files[name]] == []

    pytester.makepyfile("def test_on(): pass\ndef test_off(): pass\ndef test_long(): pass")
    for folder, skipped in (("", 2), ("pytorch/", 0)):
        options = [
            f"--laptime-{option}={pytester.makefile('.json', **{option: files[name]})}"
            for option, name in {
                "slow": f"{folder}slow-tests.json",
                "disabled": f"{folder}disabled-tests.json",
                "quarantine": "quarantine.json",
            }.items()
        ]
        pytester.runpytest(*options).assert_outcomes(passed=3 - skipped, skipped=skipped)


@pytest.mark.parametrize("text", ["no such test", '{"linux": {"default": {"test_ops": 1}}}'])
def test_what_is_no_list_is_still_refused(text):
    with pytest.raises(ValueError, match="names no test"):
        SkipList(text, Platforms([]))
