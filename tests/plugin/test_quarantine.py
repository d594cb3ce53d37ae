"""Quarantine, under pytest and for other runners."""

import json
from itertools import count

import pytest

from laptime.core.settings import read_settings
from laptime.exports import upkeep
from laptime.notifications.notifier import announce
from tests.support import build, frame, git, ingest, junit, laptime, run_pytest, serving, warnings

SUITE = """
import pytest

@pytest.fixture
def own():
    yield
    raise OSError("its own teardown")

@pytest.fixture(scope="module")
def shared():
    yield
    raise OSError("everyone's teardown")

@pytest.mark.xdist_group("g")
def test_flaky(): assert 0, "unlucky"
def test_parts(subtests):
    with subtests.test(): assert 0
def test_torn(own): pass
def test_fine(): pass
def test_flaky_more(): assert 0
def test_last(shared): pass
"""


def quarantine(path, *names, **fields):
    tests = [
        {"node_id": f"test_a.py::{name}", "test_file": "C", "test_class": "C", "test_name": name}
        for name in names
    ]
    path.write_text(json.dumps({"version": 1, "tests": [test | fields for test in tests]}))
    return path


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "test_a.py").write_text(SUITE)
    quarantine(
        tmp_path / "q.json", "test_flaky", "test_parts", "test_torn", "test_last", reason="pinned"
    )
    return lambda *options: run_pytest(tmp_path, "--laptime-quarantine=q.json", *options)


@pytest.mark.parametrize("extra", [[], ["-n1", "--dist=loadgroup"]])
def test_pinned_failures_are_reported_but_stop_nothing(suite, tmp_path, extra):
    (tmp_path / "test_a.py").write_text(SUITE.partition("def test_flaky_more")[0])
    done = suite("-x", "--junitxml=r.xml", *extra)
    assert done.returncode == 0, done.stdout
    assert "in quarantine, 3 ran and 3 failed" in done.stdout
    assert "failed" not in done.stdout.splitlines()[-1]
    assert "quarantined" in done.stdout.splitlines()[-1]
    cases = frame(tmp_path / "r.xml")
    assert cases["outcome"].to_list() == ["failed", "failed", "error", "passed"]
    assert "unlucky" in cases["message"][0]


@pytest.mark.parametrize(("chosen", "summary"), [("flaky", "1 failed"), ("last", "1 error")])
def test_any_other_failure_keeps_the_build_red(suite, chosen, summary):
    done = suite("-k", chosen)
    assert (done.returncode, summary in done.stdout.splitlines()[-1]) == (1, True)


UNLUCKY = """
import collections, unittest, pytest

tries = collections.Counter()
def flake(name):
    tries[name] += 1
    assert tries[name] > 2, "unlucky"

@pytest.fixture(scope="module")
def server(): flake("server")
@pytest.fixture
def fresh():
    yield []
    flake("teardown")

def test_call(tmp_path):
    assert not list(tmp_path.iterdir())
    (tmp_path / "left").touch()
    flake("call")
def test_setup(server): pass
def test_teardown(fresh): pass
def test_parts(subtests):
    with subtests.test(): flake("parts")
class TestOld(unittest.TestCase):
    def test_old(self): flake("old")
def test_fine(): pass
"""
FLAKES = ("test_call", "test_setup", "test_teardown", "test_parts", "TestOld::test_old")


@pytest.mark.parametrize("extra", [[], ["-n1"]])
def test_a_flake_is_run_until_it_passes_and_the_report_has_every_attempt(tmp_path, extra):
    (tmp_path / "test_a.py").write_text(UNLUCKY)
    quarantine(tmp_path / "q.json", *FLAKES, "test_fine", reruns=4)
    done = run_pytest(tmp_path, "--laptime-quarantine=q.json", "-x", "--junitxml=r.xml", *extra)
    assert done.returncode == 0, done.stdout
    assert "in quarantine, 6 ran and 5 failed" in done.stdout
    cases = frame(tmp_path / "r.xml")
    assert not warnings(tmp_path / "r.xml")
    last = cases.filter(is_superseded=False)
    assert last["outcome"].to_list() == ["passed"] * 6
    assert last["retries"].to_list() == [2, 3, 2, 2, 2, 0]
    assert all("unlucky" in message for message in cases.filter(retries=1)["message"][:3])


@pytest.mark.parametrize(
    ("later", "extra"), [("assert 0", ["-n1"]), ("pytest.skip()", []), ("pytest.xfail()", [])]
)
def test_one_that_never_passes_fails_the_build(tmp_path, later, extra):
    body = f"tries.append(0); assert tries[1:]; {later}"
    (tmp_path / "test_a.py").write_text(f"import pytest\ntries = []\ndef test_x(): {body}")
    quarantine(tmp_path / "q.json", "test_x", reruns=3)
    done = run_pytest(tmp_path, "--laptime-quarantine=q.json", "--junitxml=r.xml", *extra)
    assert (done.returncode, "BROKEN test_a.py::test_x" in done.stdout) == (1, True)
    assert frame(tmp_path / "r.xml")["outcome"].to_list() == ["failed"] * 4


@pytest.mark.parametrize(("is_moved", "status"), [(True, 0), (False, 1)])
def test_a_flake_is_known_in_a_moved_file_but_not_in_a_copy(tmp_path, is_moved, status):
    (tmp_path / "test_b.py").write_text(UNLUCKY)
    if not is_moved:
        (tmp_path / "test_a.py").touch()
    quarantine(tmp_path / "q.json", "test_call")
    assert run_pytest(tmp_path, "--laptime-quarantine=q.json", "-k", "call").returncode == status


@pytest.mark.parametrize(
    ("report", "options", "status", "said"),
    [
        (junit(("C", "flaky", 1, "<error/>"), suite="j"), [], 0, "1 more in"),
        (
            junit(("C", "flaky", 1, "<error/>"), ("D", "flaky", 1, "<error/>"), suite="j"),
            [],
            1,
            "FAILED D::flaky",
        ),
        (junit(("C", "fine", 1)), ["--runner-status=137"], 1, "no failure explains"),
        (
            junit(("C", "fine", 1)).replace("</testsuite>", "<error/></testsuite>"),
            [],
            1,
            "outside any test",
        ),
        (junit(("C", "fine", 1))[:-9], [], 1, "truncated"),
        ("kernel,mean_us\nk,1", [], 1, "no test report"),
    ],
    ids=["quarantined", "namesake", "crash", "stray", "cut off", "no report"],
)
def test_other_runners_reports_are_checked(home, tmp_path, report, options, status, said):
    (tmp_path / "report").write_text(report)
    listed = quarantine(tmp_path / "q.json", "flaky")
    done = laptime(
        home, "check", tmp_path / "report", "--quarantine", listed, *options, status=status
    )
    assert said in done.stdout + done.stderr


FLAKY = """
import os
luck = [False] * int(os.getenv("UNLUCKY", 0))
def test_flaky(): assert luck.pop() if luck else True
"""
FIXED = "def test_flaky(): pass\n"


def test_the_whole_loop(new_home, tmp_path):
    """A flake is found, quarantined, fixed and released, and a breakage keeps the build red."""
    home = new_home()
    git(tmp_path, "init", "-qb", "main")
    attempts = count(1)
    exported = home.exports / "default/quarantine.json"

    def push(**files):
        for name, text in files.items():
            (tmp_path / (name if name.isupper() else f"{name}.py")).write_text(text)
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "--allow-empty", "-qm", "work")
        return git(tmp_path, "rev-parse", "HEAD")

    def is_green(**variables):
        listed = [f"--laptime-quarantine={exported}"] if exported.exists() else []
        listed.append(f"--laptime-label=attempt={next(attempts)}")
        done = run_pytest(tmp_path, f"--junitxml={home.root / 'r.xml'}", *listed, **variables)
        ingest(home, home.root / "r.xml")
        return done.returncode == 0

    def quarantined():
        build(home)
        upkeep.refresh(home, read_settings(home))
        announce(home)
        return [test["node_id"] for test in json.loads(exported.read_text())["tests"]]

    with serving((200, {}, b"")) as (url, requests):
        home.settings_file.write_text(
            f'projects.default.repository = "{tmp_path}"\nnotifications.webhook_url = "{url}"\n'
            "tests.passes_to_release = 4"
        )
        push(test_a=FLAKY, test_b="def test_sound(): pass", CODEOWNERS="test_b.py @org/b")
        assert not is_green(UNLUCKY="1")
        assert is_green()
        assert quarantined() == ["test_a.py::test_flaky"]

        good = push()
        assert is_green(UNLUCKY="1")
        assert not is_green(UNLUCKY="99")
        assert is_green(UNLUCKY="3")
        bad = push(test_b="def test_sound(): assert 1 == 2")
        assert not is_green()
        assert quarantined() == ["test_a.py::test_flaky"]
        push(test_a=FIXED)
        assert not any(is_green() for _ in range(5))
        assert quarantined() == []

    shown = laptime(home, "health", "--owner", "@org/b").stdout
    assert all(part in shown for part in ("test_b.py::test_sound", good[:12], bad[:12], "6 runs"))
    flake, breakage = (json.loads(request.body)["text"] for request in requests)
    assert "1 new flaky test" in flake
    assert all(part in breakage for part in ("1 new breakage", "test_sound", "1 == 2", "@org/b"))
