"""The explorer on hostile names, long histories and damaged folders."""

import html
import json
import shutil
from datetime import timedelta

import pytest

from laptime.core import clock
from laptime.explorer import parts, search, segments, today
from laptime.explorer.links import link
from laptime.explorer.page import write_report
from laptime.findings.health import Health
from tests.explorer.visitor import expect
from tests.support import (
    CASES,
    build,
    day,
    git,
    ingest,
    junit,
    kernel_csv,
    laptime,
    offer,
    rows,
    touch,
)
from tests.sweep.made_up import sweep

SCRIPT = "</script><img src=x onerror=window.pwned=1><!--"
# In the order of code points, which is not that of JavaScript's strings.
NAMES = [SCRIPT, "__proto__", "a/b?c#d%20 +&e", "datum['x'].y", "\uff21", "\U0001f680"]
DAYS = 40


@pytest.fixture(scope="module")
def awkward(new_home):
    home = new_home()
    series = {name: [number] * DAYS for number, name in enumerate(NAMES, 1)}
    ingest(home, kernel_csv({**series, SCRIPT: [10] * (DAYS - 5) + [20] * 5}))
    skips = {
        "test_good (m.C)": ["1", "https://example.org/1", []],
        "test_bad (m.C)": ["2", "javascript:alert(1)", [SCRIPT]],
    }
    for number in range(8):
        ingest(home, skips, date=day(number))
        cases = [("tests.test_a", "test_slow", 50 if number < 5 else 150)]
        cases.append(
            ("tests.test_b", html.escape(SCRIPT), 1, f"<failure>{html.escape(SCRIPT)}</failure>")
        )
        ingest(home, junit(*cases), date=day(number), run_id=f"n{number}")
    for name in ("blip", "renamed-flake"):
        for path in (CASES / "histories" / name / "main").iterdir():
            ingest(home, path, project=name)
    git(home.root, "init", "-qb", "main", "code")
    (home.root / "code/CODEOWNERS").write_text("tests/test_a.py @org/a")
    touch(home.root / "code", "tests/test_a.py")
    git(home.root / "code", "add", ".")
    git(home.root / "code", "commit", "-qm", "Owners")
    home.settings_file.write_text('projects.default.repository = "code"')
    ingest(home, {"tests/test_c.py::test_weighed": 1.5}, ".test_durations", date=day(7), job="j")
    ingest(home, junit(("C", "t", 1, "<failure/>"), ("C", "u", 1)), project="old", date=day(0))
    ingest(home, {"other": {"c": {"f": 1}}}, project="old", date=day(60))
    ingest(home, {"abs": {"result": "failed", "reason": SCRIPT, "details": []}})
    ingest(home, sweep(0, {"abs": [{"time_us": 1, "is_accurate": False}]}), project="wrong")
    offer(home, "{", "<b>.json")
    build(home)
    return home


@pytest.fixture
def small_parts(monkeypatch):
    """A segment for every two days, and a part for every key and name."""
    monkeypatch.setattr(segments, "_RUNS", 2)
    monkeypatch.setattr(segments, "_LEAST_POINTS", 1)
    monkeypatch.setattr(search, "_NAMES_IN_A_PART", 1)
    monkeypatch.setattr(parts, "_TABLE_PART_BYTES", 1)


def test_users_text_stays_text(awkward, visit):
    assert laptime(awkward, "report").stdout.strip() == str(awkward.report / "index.html")
    visitor = visit(awkward.report / "index.html")
    outside = set()
    for target in ("#/", link("findings"), *(link(p, "default") for p in ("health", "skips"))):
        assert SCRIPT in visitor.go(target).text
        links = "a:not([href^='#'])"
        outside |= set(visitor.page.eval_on_selector_all(links, "links => links.map(a => a.href)"))
    assert outside == {"https://example.org/1"}
    assert SCRIPT in visitor.go(link("operator", "default", "abs")).text
    assert "<b>.json" in visitor.go(link("data", "default")).text
    assert visitor.page.evaluate("[window.pwned, document.images.length]") == [None, 0]


def test_any_name_is_found_and_has_a_link(awkward, visit, small_parts, over):
    visitor = visit(write_report(awkward), over=over)
    for number, name in enumerate(NAMES[1:], 2):
        assert visitor.search(name).title == name
        assert f"at {number} us" in visitor.go("").go(link("kernel", "default", name)).text
    assert visitor.search("TUM['X").title == "datum['x'].y"
    assert visitor.search("test_c.py::test_weighed").title == "tests/test_c.py"


def test_older_runs_load_when_they_are_asked_for(awkward, visit, small_parts, tmp_path):
    target = link("kernel", "default", SCRIPT)
    visitor = visit(write_report(awkward), target)
    assert "16 points" in visitor.text
    assert f"{DAYS} points" in visitor.follow("Load the older runs").text
    visitor.page.get_by_text("Points and commits").click()
    visitor.page.get_by_role("button", name="Show all").click()
    assert visitor.column("Value") == ["20 us"] * 5 + ["10 us"] * (DAYS - 5)

    alone = visit(write_report(awkward, path=tmp_path / "one.html"), target)
    assert "16 points" in alone.text
    assert "This file holds the recent runs only" in alone.text


def test_one_file_needs_nothing_else(awkward, visit, tmp_path):
    laptime(awkward, "report", "--output", tmp_path / "one.html")
    assert [path.name for path in tmp_path.iterdir()] == ["one.html"]
    visitor = visit(tmp_path / "one.html").search("test_slow")
    assert "8 points" in visitor.text
    assert visitor.requests == [visitor.url]


def test_findings_filter_by_owner(awkward, visit):
    visitor = visit(write_report(awkward), link("findings"))
    assert len(visitor.column("What")) == 2
    [title] = visitor.choose("Owner", "@org/a").column("What")
    assert title.startswith("tests/test_a.py")


def test_without_a_plan_a_run_is_held_against_the_one_before(awkward, visit):
    visitor = visit(write_report(awkward), link("run", "default", str(day(5)), "n5"))
    assert [visitor.column(name, 1) for name in ("Predicted", "Actual")] == [["51 s"], ["2.52 min"]]
    assert visitor.column("Message") == [SCRIPT]
    assert "the predictions are from the run n4" in visitor.text


def test_an_operator_that_passes_with_wrong_answers_is_no_all_clear(awkward, visit):
    visitor = visit(write_report(awkward))
    assert "1 benchmark failing or wrong on main" in visitor.page.inner_text("#project-wrong")
    assert "wrong answer" in visitor.go(link("health", "wrong")).column("How")[0]
    assert visitor.go(link("operator", "wrong", "abs")).column("Status") == ["failed wrong"]


def test_an_incident_is_listed_and_leads_to_its_run(awkward, visit):
    visitor = visit(write_report(awkward), link("health", "blip"))
    assert visitor.column("Tests") == ["10"]
    assert "report 1 replaced" in visitor.follow("4").text


def test_a_history_reaches_back_past_a_rename(awkward, visit):
    visitor = visit(write_report(awkward), link("file", "renamed-flake", "tests/test_network.py"))
    assert "7 points" in visitor.text
    test = ("tests/test_network.py", "tests.test_network", "test_net_0")
    assert "9 points" in visitor.go(link("test", "renamed-flake", *test)).text


def test_a_job_that_stopped_while_it_was_failing_is_no_all_clear(awkward, visit):
    said = visit(write_report(awkward)).page.inner_text("#project-old")
    assert ("while tests were failing" in said, "No test fails" in said) == (True, False)
    assert "but no recent run is whole" in said
    assert "has 1 failed test, but is older" in laptime(awkward, "health").stdout


@pytest.mark.parametrize(
    ("days_ago", "tone"),
    [([1], "good"), ([None, 30, 1], "good"), ([30], "plain"), ([None], "plain")],
)
def test_no_flakes_is_green_only_after_a_recent_whole_run(days_ago, tone):
    """None is a job whose every run was partial or an outage."""
    runs = [{"last_complete_at": days and clock.now() - timedelta(days)} for days in days_ago]
    [line] = today.flaky("p", Health([], [], [], [], [], [], runs))
    assert (line.tone, "no recent run is whole" in line.text) == (tone, tone == "plain")


def test_what_is_new_since_an_earlier_day_is_marked(awkward, visit):
    awkward.report.mkdir(exist_ok=True)
    [(old,), _] = rows(awkward, "select finding_id from findings")
    (awkward.report / ".findings.json").write_text(json.dumps({"2020-01-01": {old: "open"}}))
    for _ in range(2):
        assert "2 open findings, 1 new" in visit(write_report(awkward)).text


def test_a_page_without_its_data_says_so_and_the_next_report_mends_it(awkward, visit):
    index, target = write_report(awkward), link("kernel", "default", SCRIPT)
    whole = {path: path.read_bytes() for path in awkward.report_data.glob("*.js")}
    for path in whole:
        path.write_bytes(b"")
    visitor = visit(index, target)
    assert "cannot be loaded" in visitor.text
    assert "findings" in visitor.go(link("findings")).text

    (awkward.report_data / "0123.js").write_text("of an earlier day")
    write_report(awkward)
    assert {path: path.read_bytes() for path in awkward.report_data.glob("*.js")} == whole
    expect(visitor.go(target).page.locator(".chart svg")).to_be_visible()


def test_a_site_that_was_added_to_equals_a_fresh_one(new_home, small_parts):
    def written():
        write_report(home)
        return {path.name: path.stat().st_mtime_ns for path in home.report_data.glob("*.js")}

    def add_day(number, seconds):
        ingest(home, {"j": {"c": {"f": seconds}}}, date=day(number))
        ingest(home, kernel_csv({"k": [seconds]}, number))
        ingest(home, junit(("C", "t", seconds)), date=day(number), run_id=f"n{number}")

    home = new_home()
    for number in range(6):
        add_day(number, 10 + number)
    build(home)
    before = written()
    # A new day, and a correction of an old one.
    add_day(6, 16)
    add_day(1, 9)
    build(home)
    after = written()
    kept = before.keys() & after.keys()
    assert kept
    assert all(before[name] == after[name] for name in kept)
    shutil.rmtree(home.report_data)
    assert written().keys() == after.keys() != before.keys()
