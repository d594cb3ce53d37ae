"""A branch's run shows what the gate says of it."""

import html

import pytest

from laptime.explorer.links import link
from laptime.explorer.page import write_report
from tests.support import build, day, ingest, junit, kernel_csv

MARKUP = "<b>total</b> is 3"


def report(home, number, messages, **labels):
    cases = [
        ("tests.test_a", name, 1, f'<failure message="{html.escape(said)}"/>' if said else "")
        for name, said in messages.items()
    ]
    ingest(home, junit(*cases), date=day(number), run_id=f"n{number}", **labels)


@pytest.fixture(scope="module")
def page(new_home):
    home = new_home()
    on_main = {"test_adds": None, "test_connects": "no route", "test_pays": None}
    report(home, 0, on_main)
    report(home, 1, on_main | {"test_pays": MARKUP}, branch="broken")
    report(home, 2, on_main, branch="harmless")
    ingest(home, kernel_csv({"k": [100] * 5}))
    ingest(home, kernel_csv({"k": [300]}, 9), branch="slower", run_id="n9")
    build(home)
    return write_report(home)


def run_page(number):
    return link("run", "default", str(day(number)), f"n{number}")


def test_the_authors_failures_come_before_the_excused(page, visit):
    visitor = visit(page, run_page(1))
    assert "This run fails the gate: 1 failed." in visitor.text
    assert visitor.column("Verdict") == ["failed", "broken on main"]
    assert visitor.column("Message") == [MARKUP, "no route"]
    assert "test_pays" in visitor.follow("test_pays").title


def test_a_run_whose_failures_are_excused_passes(page, visit):
    visitor = visit(page, run_page(2))
    assert "This run passes the gate." in visitor.text
    assert visitor.column("Verdict") == ["broken on main"]


def test_a_run_of_main_has_its_failures_and_no_verdict(page, visit):
    visitor = visit(page, run_page(0))
    assert "the gate" not in visitor.text
    assert visitor.column("Message") == ["no route"]


def test_a_run_of_benchmarks(page, visit):
    visitor = visit(page, run_page(9))
    assert "This run fails the gate: 1 slower." in visitor.text
    assert [*visitor.column("Main"), *visitor.column("Here")] == ["100 µs", "300 µs"]
