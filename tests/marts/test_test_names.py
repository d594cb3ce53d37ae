"""A test has one name: in the marts, in a gate that reads only reports, and in each command."""

import json

from laptime.gates.run.tests import full_name
from tests.marts.stories import FAILED, Stories
from tests.support import frame, junit, laptime

story = Stories()

# A report's suite, class and name, and what laptime calls that test.
CASES = [
    ("pytest", "tests.test_a", "test_x[a.b]", "tests/test_a.py::test_x[a.b]"),
    ("pytest", "tests.test_b.TestB.TestIn", "test_x", "tests/test_b.py::TestB::TestIn::test_x"),
    ("shop.CartTest", "shop.CartTest", "adds", "shop.CartTest::adds"),
    ("shop.PayTest", "shop.PayTest$Card", "pays", "shop.PayTest$Card::pays"),
    ("example.com/shop/cart", "cart", "TestAdd", "cart::TestAdd"),
    ("cart.test.js", "cart adds", "cart adds", "cart.test.js::cart adds"),
    ("Parser", "Parser", "Parser.reads", "Parser.reads"),
    ("Lexer", "Lexer", "Lexers", "Lexer::Lexers"),
    ("smoke", "", "boots", "smoke::boots"),
]
NAMES = sorted(case[-1] for case in CASES)


def reports(*outcome):
    return [junit((group, name, 1, *outcome), suite=suite) for suite, group, name, _ in CASES]


def found(project, *options):
    asked = ("regressions", "--project", project.name, "--format", "json", *options)
    return [(row["kind"], row["name"]) for row in json.loads(laptime(project.home, *asked).stdout)]


def test_a_gate_names_the_tests_of_a_report():
    assert sorted(full_name(frame(report).row(0, named=True)) for report in reports()) == NAMES


@story
def the_marts_and_history_give_the_same_names(project):
    for run in range(2):
        for number, report in enumerate(reports(*[FAILED] * run)):
            # A job each, since a run in which most tests fail is an outage.
            project.send(report, run_id=f"r{run}", job=f"j{number}")
    yield
    for mart in ("test_case_results", "test_failures", "failing_tests"):
        assert project.select("distinct name", mart) == NAMES
    for name in NAMES:
        asked = ("history", name, "--project", project.name, "--format", "json")
        assert {row["name"] for row in json.loads(laptime(project.home, *asked).stdout)} == {name}


@story
def a_slower_test_is_found_by_its_name_and_by_its_file(project):
    for seconds in [20] * 8 + [60] * 4:
        cases = [("shop.PayTest$Card", "pays", seconds), ("shop.PayTest", "long", 2000)]
        project.run(cases, properties={"suite": "shop"})
    yield
    name = "shop.PayTest$Card::pays"
    for spelling in (name, "shop.PayTest", "shop.PayTest::PayTest$Card::pays"):
        assert found(project, "--name", spelling) == [("test", name)]
    assert found(project, "--name", "shop.PayTest::long") == []


@story
def a_shift_counts_for_a_test_whose_name_does_not_begin_with_its_file(project):
    for factor in [100] * 8 + [150] * 4:
        project.run(
            [(f"shop.A{n}Test$In", "t", n * factor) for n in range(1, 13)],
            properties={"suite": "shop"},
        )
    yield
    assert found(project, "--name", "shop.A1Test$In::t") == [("test_shift", "All test files")]


test_story = story.as_test()
