"""The projects in `tests/cases`. A report is a run of `linux`. Its stem is its id and commit."""

import json
import shutil
from datetime import date, datetime, timedelta

import pytest
from pytest import approx

from laptime.archive.refusals import Refusals
from laptime.core import clock
from tests.marts.stories import START, Stories
from tests.support import CASES, arrival, build, corpus, git, laptime, offer_all, rows, run_pytest

story = Stories()


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat("2026-12-26"))


def ingest_case(project, **labels):
    """`labels` has further ones for some reports, by their stems."""
    arrivals = []
    for path in sorted((CASES / "ci" / project.name.replace("_", "-")).glob("*.*")):
        own = {
            "job": "linux",
            "run_id": path.stem,
            "commit": path.stem,
            **labels.get(path.stem, {}),
        }
        own = own if path.suffix == ".xml" else labels.get(path.stem, {})
        arrivals.append(arrival(path, path.name, project=project.name, **own))
    offer_all(project.home, arrivals)


@story
def pull_request(project):
    ingest_case(project, pr77={"branch": "pr-77"})
    yield
    assert project.weights == {"a": approx(100, rel=0.05), "b": approx(50, rel=0.05)}
    assert project.findings == []
    assert project.select("test_name", "slow_tests") == ["test_x"]
    assert project.select("run_id, branch", "runs", "not is_main") == [("pr77", "pr-77")]


@story
def blame(project):
    ingest_case(project)
    yield
    assert project.findings == [("tests/test_a.py", "d5c2", "d5c3", "open")]


@story
def rename(project):
    ingest_case(project)
    yield
    assert project.weights["a"] == approx(100, rel=0.05)
    assert project.findings == []


@story
def seed(project):
    ingest_case(project)
    yield
    assert project.weights["a"] == approx(60, rel=0.05)
    assert set(project.statuses) == {"c"}


@story
def crash(project):
    ingest_case(project)
    yield
    assert project.weights["a"] == approx(100, rel=0.05)
    assert project.statuses == "ccccccp"


@story
def crash_fixed(project):
    ingest_case(project)
    yield
    assert project.findings == []
    assert project.statuses == "ccccppppccc"


@story
def moved(project):
    ingest_case(project)
    yield
    shards = project.plan(2, "linux").shards
    assert [shard.predicted_s for shard in shards] == approx([500, 100], rel=0.05)
    assert len(project.select("test_name", "slow_tests")) == 2


@story
def one_test(project):
    ingest_case(project)
    yield
    found = project.select("test_name, commit, before_s, after_s", "test_case_regressions")
    assert found == [("test_7", "d8", approx(5, rel=0.05), approx(50, rel=0.05))]
    assert project.findings == [("tests/test_a.py::test_7", "d7", "d8", "open")]


@story
def skipped_weight(project):
    ingest_case(project)
    yield
    assert project.weights["a"] == approx(10, rel=0.05)


@story
def frozen_clock(project):
    ingest_case(project)
    yield
    assert project.weights["a"] == approx(2, rel=0.05)
    [warning] = project.select("message", "loads", "message != ''")
    assert "304 s" in warning


@story
def future_clock(project):
    ingest_case(project)
    yield
    assert project.weights == {"a": 300, "b": 200, "c": 100}
    [held] = Refusals(project.home).all()
    assert (held.name, "2031-01-01" in held.reason) == ("clock.xml", True)


@story
def outage(project):
    same = {"run_id": "r1", "commit": "c1"}
    ingest_case(project, try1=same, try2={**same, "attempt": 2})
    yield
    assert project.select("status, test_s, failed_count", "runs") == [("complete", 20, 0)]
    assert project.flaky == project.failing == []


@story
def flaky(project):
    ingest_case(project)
    yield
    assert project.flaky == ["test_flaky"]
    assert project.failing == [("test_broken", "c06", "c07", 5)]


@story
def quarantine(project):
    ingest_case(project, disabled={"date": date(2026, 12, 1)})
    yield
    assert project.flaky == ["test_flaky"]
    assert project.select("test_key", "disabled_tests") != []
    assert project.select("test_key", "returnable_tests") == []


def run_suite(project):
    """The case's suite, under the exported slow list."""
    folder = shutil.copytree(
        CASES / "ci" / project.name / "suite", project.home.root.parent / project.name
    )
    (folder / "slow.json").write_text(project.exports["slow-tests.json"])
    return [run_pytest(folder, "--laptime-slow=slow.json", *extra) for extra in ([], ["-n2"])]


@story
def spike(project):
    ingest_case(project)
    yield
    assert project.select("test_name", "slow_tests") == []
    for done in run_suite(project):
        assert (done.returncode, "1 failed, 1 passed" in done.stdout) == (1, True)


@story
def prefix(project):
    ingest_case(project)
    yield
    for done in run_suite(project):
        assert "2 failed, 1 passed, 2 skipped" in done.stdout
        assert "the slow list took out 2 tests" in done.stdout
    assert project.exports["pytorch/slow-tests.json"] == "{}\n"


@story
def layout(project):
    folder = shutil.copytree(CASES / "ci/layout", project.home.root.parent / "layout")
    for job, options in (("plain", ["--continue-on-collection-errors"]), ("xdist", ["-n2"])):
        run_pytest(folder, "--junitxml=report.xml", *options)
        project.ingest(folder / "report.xml", job=job)
    yield
    real = {path.relative_to(folder).as_posix() for path in folder.glob("tests/**/*.py")}
    for job in ("plain", "xdist"):
        files = project.select("test_file", "test_case_results", f"job = '{job}'")
        assert set(files) == {*real, "docs/guide.rst"}


def check_bisection(project):
    assert project.findings == [("k", "c093", "c100", "open")]
    assert project.select("direction", "kernel_changes") == ["slower"]


@story
def bisection_by_repository(project):
    repository = project.home.root / "code"
    git(project.home.root, "init", "-qb", "main", "code")
    for number in sorted([*range(0, 150, 10), 91, 92, 93]):
        git(repository, "commit", "--allow-empty", "-qm", "work")
        git(repository, "tag", f"c{number:03}")
    project.configure(repository="code")
    project.ingest(CASES / "kernels/bisect.csv")
    yield
    check_bisection(project)


@story
def bisection_by_commit_times(project):
    header, *lines = (CASES / "kernels/bisect.csv").read_text().splitlines()
    for line in lines:
        minutes = int(line.split(",")[5].removeprefix("c"))
        made_at = START + timedelta(minutes=minutes)
        project.ingest(f"{header}\n{line}", committed_at=made_at)
    yield
    check_bisection(project)


test_case = story.as_test()


def test_a_real_history_loads_from_its_own_label_files(new_home):
    home = new_home()
    laptime(home, "ingest", corpus("ci-history/zephyr_frdm_k64f.tar.gz"))
    build(home)
    runs = rows(home, "select run_id, status, commit from runs")
    assert len({commit for *_, commit in runs if commit}) == len(runs) == 25
    assert [run_id for run_id, status, _ in runs if status != "complete"] == ["012"]

    listed = json.loads(laptime(home, "health", "--format", "json").stdout)
    failing = [row for row in listed if row["kind"] == "failing"]
    found = [("i2c" in row["test_name"], row["has_ever_passed"]) for row in failing]
    assert found == 3 * [(True, True)] + 2 * [(False, False)]
    assert {row["commit"][:12] for row in failing[:3]} == {"42db096d2840"}
