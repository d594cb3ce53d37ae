"""The pull requests in `tests/cases/gates`, from their files and as stored runs."""

import json
import shutil

import pytest

from tests.gates.helpers import command
from tests.support import CASES, build, corpus, rows

FOLDER = CASES / "gates"
PAY, CART = "tests/test_pay.py", "tests/test_cart.py"
# For each: the rows that are not `unchanged` or `no baseline`, and words that the output has.
RED = {
    "other-job": ({f"{CART}::test_cart_2": "failed"}, "total is 3, not 4"),
    "other-error": ({f"{CART}::test_cart_2": "failed"}, "main too, but with another error"),
    "new-file": (None, "its file is new"),
    "same-name": ({"cart.test.js::cart adds an item": "failed"}, "total is 3"),
    "matrix": ({f"{CART}::test_cart_2": "failed"}, "--laptime-label config="),
    "browsers": ({"cart.spec.js::[chromium] pays": "failed"}, "total is 3"),
    "branch-flake": (None, "it does not fail on main"),
    "quarantined-other-error": (None, "in quarantine, but for another error"),
    "lost-files": (
        {f"tests/test_{name}.py": "missing" for name in ("net", "pay", "user")},
        f"--allow-missing {PAY}",
    ),
    "suite-error": (None, "report.xml"),
    "not-a-number": (None, "mean_us is nan"),
    "other-unit": ({"copy": "worse"}, "converted from 'MiB/s'"),
    "go-failure": ({"BenchmarkCopy/size-1024": "failed"}, "it failed"),
    "new-wrong-kernel": ({"rope": "wrong"}, "its answer is wrong"),
}
GREEN = {
    "clean": [],
    "broken-on-main": ["broken on main"],
    "known-flake": ["quarantined"],
    "instant-tests": [],
    "renamed-file": ["renamed"],
}


@pytest.fixture(scope="module")
def home(new_home):
    home = new_home()
    for case in FOLDER.iterdir():
        command(home, "ingest", case / "main", "--project", case.name)
        command(home, "ingest", case / "pr", "--project", case.name, "--branch", "feature")
    build(home)
    return home


def gate(home, name, *options, status):
    source = options or [FOLDER / name / "pr"]
    arguments = ("compare", "--project", name, "--fail-on-new", *source)
    found = json.loads(command(home, *arguments, "--format", "json", status=status).stdout)
    return found, command(home, *arguments, status=status).stdout


def notable(found):
    return {
        r["name"]: r["verdict"] for r in found if r["verdict"] not in ("unchanged", "no baseline")
    }


def test_every_case_has_its_answer():
    assert {case.name for case in FOLDER.iterdir()} == {*RED, *GREEN}


@pytest.mark.parametrize("name", RED)
def test_red(home, name):
    verdicts, words = RED[name]
    found, shown = gate(home, name, status=1)
    assert not found[0]["passes"] and "may not merge" in shown.splitlines()[0]
    assert words in shown
    assert notable(found) == (verdicts or notable(found))


@pytest.mark.parametrize("name", GREEN)
def test_green(home, name):
    found, shown = gate(home, name, status=0)
    assert list(notable(found).values()) == GREEN[name]
    assert shown.startswith("Commit c20 may merge")


def test_both_browsers_count_toward_the_files_time(home):
    found, _ = gate(home, "browsers", status=1)
    assert [(r["value"], r["baseline"]) for r in found if r["kind"] == "test"] == [(120, 120)]


@pytest.mark.parametrize("name", [*RED, *GREEN])
def test_a_stored_run_gets_the_same_verdicts(home, name):
    def listed(found):
        # A report is named by its path from where it was ingested or compared.
        return [
            (r["kind"], r["name"].removeprefix(f"{FOLDER / name}/"), r["verdict"], r["reason"])
            for r in found
        ]

    status = int(name in RED)
    of_files = listed(gate(home, name, status=status)[0])
    assert listed(gate(home, name, "--branch", "feature", status=status)[0]) == of_files
    sql = "select kind, name, verdict, reason from run_verdicts where project = ? and branch = ?"
    assert rows(home, f"{sql} order by row_number", name, "feature") == of_files


@pytest.mark.parametrize("stored_count", [24, 25], ids=["new", "stored as main's"])
def test_a_real_boards_last_run(new_home, tmp_path, stored_count):
    home = new_home()
    shutil.unpack_archive(corpus("ci-history/zephyr_frdm_k64f.tar.gz"), tmp_path)
    runs = sorted(path.parent for path in tmp_path.rglob("report.xml"))
    command(home, "ingest", *runs[:stored_count])
    build(home)
    done = command(home, "compare", runs[-1], "--fail-on-new", "--format", "json", status=1)
    failures = [(r["name"], r["verdict"]) for r in json.loads(done.stdout) if r["kind"] == "case"]
    assert failures == [
        *(
            (f"boards.frdm_k64f.i2c.i2c_{name}", "failed")
            for name in ("sync", "transfer_cb", "transfer_signal")
        ),
        *(
            (f"subsys.rtio.api.userspace.{name}spsc_threaded", "broken on main")
            for name in ("", "submit_sem.")
        ),
    ]
