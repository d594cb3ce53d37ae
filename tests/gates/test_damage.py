"""Damaging or dropping any part of a red run's files never turns it green."""

import json
import re
import shutil
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.gates.helpers import command, google, sweep
from tests.marts.stories import START
from tests.support import build, day, ingest, junit

FAILURE = '<failure message="AssertionError: total is 3, not 4"/>'
FLAKE = '<failure message="TimeoutError: no reply"/>'


def report(files, number, failing=None, **labels):
    """As runners write them, with their counts. `failing` has the insides of tests, by name."""
    cases = [
        (f"tests.test_{file}", f"test_{file}{n}", 1, (failing or {}).get(f"{file}{n}", ""))
        for file in files
        for n in range(4)
    ]
    text = junit(*cases, timestamp=START + timedelta(minutes=number), **labels)
    return text.replace("<testsuite ", f'<testsuite failures="{text.count("<failure")}" ')


def run(name, is_red):
    """The files of a run of main, or of a pull request with one thing wrong."""
    broken, time = {"b2": FAILURE} if is_red else {}, None if is_red else 100
    ok = ("passed", {"time_us": 100, "is_accurate": True})
    return {
        "shards": [report("a", 0), report("bc", 1, broken)],
        "new file": [report("ab", 0), report("c" + "n" * is_red, 1, {"n0": FAILURE})],
        "legs": [report("ab", 0, broken), report("ab", 1)],
        "configs": [report("ab", 0, broken, config="x"), report("ab", 1, config="y")],
        "retried legs": [
            report("ab", 2 * attempt + leg, {} if leg else broken, attempt=attempt)
            for attempt in ((1, 2) if is_red else (1,))
            for leg in (0, 1)
        ],
        "red main": [report("a", 0, {"a1": FLAKE}), report("b", 1, broken)],
        "crash": [json.dumps(google(a=100)), json.dumps(google(b=100, c=time))],
        "wrong": [
            json.dumps(
                sweep("s", day(0), a=ok, b=("passed", {"time_us": 100, "is_accurate": not is_red}))
            )
        ],
    }[name]


NAMES = ("shards", "new file", "legs", "configs", "retried legs", "red main", "crash", "wrong")


@pytest.fixture(scope="module")
def home(new_home):
    home = new_home()
    for name in NAMES:
        for content in run(name, is_red=False):
            ingest(home, content, project=name, run_id="1")
    build(home)
    return home


def gate(home, name, files, status):
    folder = home.root / "pr"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number, text in files.items():
        (folder / f"{number}.{'json' if name in ('crash', 'wrong') else 'xml'}").write_text(text)
    options = ("--project", name, "--branch", "topic", "--fail-on-new")
    command(home, "compare", folder, *options, status=status)


@pytest.mark.parametrize("name", NAMES)
def test_each_run_is_red_only_by_what_is_wrong_with_it(home, name):
    for is_red in (False, True):
        gate(home, name, dict(enumerate(run(name, is_red))), status=int(is_red))


@st.composite
def damaged(draw, text):
    start = draw(st.integers(0, len(text) - 1))
    end = draw(st.integers(start + 1, len(text)))
    parts = re.findall(r'<testcase .*?</testcase>|<failure .*?/>|\{"name".*?\}', text)
    return draw(
        st.sampled_from(
            [
                text[:start],
                text[start + 1 :],
                text[:start] + "\0" * (end - start) + text[end:],
                "<html><body>Sign in</body></html>",
                *(text.replace(part, "") for part in draw(st.permutations(parts))[:2]),
            ]
        )
    )


@settings(max_examples=100)
@given(st.sampled_from(NAMES), st.data())
def test_damage_never_turns_a_red_run_green(home, name, data):
    files = dict(enumerate(run(name, is_red=True)))
    for number in data.draw(st.sets(st.sampled_from(list(files)), min_size=1)):
        if data.draw(st.booleans()):
            del files[number]
        else:
            files[number] = data.draw(damaged(files[number]))
    gate(home, name, files, status=1)
