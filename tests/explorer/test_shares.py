"""Jobs and devices that have parts of their own."""

import shutil
import time

import pytest

from laptime.archive import forget
from laptime.explorer import segments, shares
from laptime.explorer.links import link
from laptime.explorer.page import write_report
from tests.support import build, day, ingest, junit
from tests.sweep.made_up import sweep

JOBS, DEVICES = ("a", "b", "c"), ("x", "y")
DAYS = 3


def add_report(home, job, number, *more):
    cases = [("tests.test_a", "test_common", 1 + number), ("tests.test_a", f"test_of_{job}", 2)]
    return ingest(home, junit(*cases, *more), date=day(number), run_id=f"n{number}", job=job)


def add_kernels(home, device, number, mean_us=5):
    text = f"kernel,run_id,run_at,mean_us\nk,r{number},{day(number)},{mean_us}"
    return ingest(home, text, device=device)


def add_sweep(home, device):
    swept = sweep(0, {"abs": [{"device": device, "time_us": 1}]}, sweep_id=f"s{device}")
    return ingest(home, swept, project="swept")


def add_durations(home, job, name, number=0):
    return ingest(home, {f"test_w.py::{name}": 1}, ".test_durations", date=day(number), job=job)


@pytest.fixture
def wide(new_home):
    home = new_home()
    for number in range(DAYS):
        for job in JOBS:
            add_report(home, job, number)
        for device in DEVICES:
            add_kernels(home, device, number)
    for device in DEVICES:
        add_sweep(home, device)
        add_durations(home, f"weighed-{device}", f"test_weighed_{device}")
    build(home)
    return home


def apart(monkeypatch):
    monkeypatch.setattr(shares, "_SHARED_SIZE", 0)


def site(home):
    write_report(home)
    return {path.name: path.read_bytes() for path in home.report_data.glob("*.js")}


def fresh_site(home):
    shutil.rmtree(home.report_data, ignore_errors=True)
    return site(home)


def test_a_scope_that_grows_or_is_new_changes_no_other_share():
    sizes = {f"job {number}": 20_000 for number in range(40)}
    before = list(shares.in_shares(sizes))
    assert sorted(scope for share in before for scope in share) == sorted(sizes)
    assert 1 < max(map(len, before)) <= 5
    for scope in ("job 7", "another"):
        after = list(shares.in_shares({**sizes, scope: 500_000}))
        assert [scope] in after
        assert sum(share not in after for share in before) <= 1


def test_new_data_has_only_its_own_share_written_and_leaves_none_stale(wide, monkeypatch):
    def after_a_run():
        build(wide)
        written.clear()
        added_to, scopes = site(wide), sorted(written)
        assert added_to == fresh_site(wide)
        return scopes

    def write_tables(*arguments):
        written.extend(arguments[-1].scopes)
        return unwatched(*arguments)

    written, unwatched = [], segments._write_tables
    monkeypatch.setattr(segments, "_write_tables", write_tables)
    apart(monkeypatch)
    site(wide)
    assert after_a_run() == []

    report = add_report(wide, "b", DAYS, ("tests.test_a", "test_new", 1, "<failure/>"))
    # Other devices have this run too.
    kernels = add_kernels(wide, "z", 1)
    add_durations(wide, "weighed-x", "test_renamed", 1)
    assert [scope for scope in after_a_run() if scope] == ["b / default", "z"]

    add_report(wide, "a", -1)
    add_kernels(wide, "x", DAYS - 1, mean_us=7)
    forget.forget(wide, forget.select(wide, [report.load_id, kernels.load_id]))
    assert after_a_run() == ["a / default", "b / default", "x"]


def test_slices_change_nothing(wide, monkeypatch):
    whole = site(wide)
    monkeypatch.setattr(segments, "_POINTS_IN_A_SLICE", 10)
    assert fresh_site(wide) == whole


def test_pages_say_the_same_however_the_shares_fall(wide, visit, monkeypatch):
    def pages():
        fresh_site(wide)
        visitor = visit(wide.report_page)
        return [visitor.go(target).text for target in targets]

    targets = [
        link("test", "default", "tests/test_a.py", "tests.test_a", "test_common"),
        link("file", "default", "tests/test_a.py"),
        link("kernel", "default", "k"),
        link("runs", "default"),
        link("run", "default", str(day(1)), "n1"),
        link("run", "default", str(day(1)), "r1"),
        link("compare", "default"),
        link("operator", "swept", "abs"),
        link("sweep", "swept", str(day(0)), "sy"),
        link("search", q="test_common"),
        link("search", q="test_of_c"),
        link("search", q="test_weighed_y"),
    ]
    together = pages()
    assert together[0].count("3 points") == len(JOBS)
    assert all("1 result" in text for text in together[-3:])
    apart(monkeypatch)
    assert pages() == together

    # One job's chart is ready long before the page, which waits for the other jobs' parts.
    slow = visit(wide.report_page, over="http")
    slow.page.route("**/data/*", lambda route: (time.sleep(0.2), route.continue_()))
    assert slow.go(targets[4]).page.locator(".chart svg").count() == len(JOBS)
