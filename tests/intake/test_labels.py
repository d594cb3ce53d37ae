"""Where labels come from, and what is held for its date."""

import json
import os
from datetime import datetime, timedelta

import pytest

from laptime.archive.loads import Archive
from laptime.core import clock
from laptime.core.labels import Labels
from laptime.formats.parsing.containers import pack
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.sources import inbox
from laptime.intake.sources.local import take_paths
from tests.gates.helpers import command
from tests.support import junit, laptime, offer, refusal

CASE = ("tests.test_a", "test_x", 1)
REPORT = junit(CASE, job="from-report", branch="from-report", commit="from-report")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_text(text)
        os.utime(folder / name, (1, 1))


def take(home, path, **labels):
    intake = Intake(home)
    take_paths(intake, [path], Arrival("", b"", Labels(**labels), "ingest"))
    return intake.receipt


def test_options_outrank_the_nearest_label_file_which_outranks_properties(home, tmp_path):
    files = {
        "laptime.json": {"config": "outside"},
        "in/laptime.json": {"run_id": "further"},
        "in/7/laptime.json": {"job": "from-file", "branch": "from-file", "run_id": 7},
        "in/7/shard/a.xml": REPORT,
    }
    write(tmp_path, files)
    [load] = take(home, tmp_path / "in", job="from-option").accepted
    assert load.labels == Labels(
        job="from-option", branch="from-file", commit="from-report", run_id="7"
    )
    assert take(home, tmp_path / "in", job="from-option").known == [load]


def test_a_label_file_works_inside_an_archive(home):
    members = {f"{n}/laptime.json": json.dumps({"run_id": n}).encode() for n in "12"}
    members |= {f"{n}/a.xml": REPORT.encode() for n in "12"}
    receipt = offer(home, pack(members))
    assert [load.labels.run_id for load in receipt.accepted] == ["1", "2"]
    assert not receipt.passed_over


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_label_file_may_be_saved_by_powershell(home, tmp_path, encoding):
    write(tmp_path, {"in/a.xml": REPORT})
    (tmp_path / "in/laptime.json").write_text('{"branch": "é"}\r\n', encoding=encoding)
    assert take(home, tmp_path / "in").accepted[0].labels.branch == "é"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"branch": "pr', "bad JSON"),
        ({"brnach": "pr"}, "'brnach'"),
        ({"project": "other"}, "cannot name a project"),
        ({"committed_at": "soon"}, "'soon'"),
        ({"job": ["a"]}, "is not text"),
    ],
)
def test_a_faulty_label_file_lets_no_report_pass_for_mains(home, tmp_path, content, cause):
    write(tmp_path, {"in/pr/laptime.json": content, "in/pr/a.xml": REPORT, "in/b.xml": REPORT})
    receipt = take(home, tmp_path / "in")
    assert [load.name for load in receipt.accepted] == ["in/b.xml"]
    [refused] = receipt.refused
    assert "pr/laptime.json" in refused.reason
    assert cause in refused.reason


def test_a_runs_labels_in_the_inbox_reach_its_late_shards(home):
    def drain(files):
        write(home.inbox, files)
        intake = Intake(home)
        inbox.drain(home, intake)
        return {(x.labels.job, x.labels.run_id) for x in intake.receipt.accepted}

    labels = {"p/laptime.json": {"job": "always"}, "p/7/laptime.json": {"run_id": "7"}}
    assert drain({**labels, "p/7/a.xml": junit(CASE)}) == {(None, "7")}
    assert not (home.inbox / "p/7/laptime.json").exists()
    late = {"p/7/b.xml": junit(CASE, CASE), "p/c.xml": junit(CASE)}
    assert drain(late) == {(None, "7"), ("always", None)}


def test_a_report_of_two_commits_is_refused():
    suites = (
        junit(CASE, commit=name)[len("<testsuites>") : -len("</testsuites>")] for name in "ab"
    )
    assert "both 'a' and 'b'" in refusal(f"<testsuites>{''.join(suites)}</testsuites>")


def test_the_options_take_a_time_as_git_prints_it(home, tmp_path):
    write(tmp_path, {"k.csv": "kernel,mean_us\nk,1"})
    options = ("ingest", tmp_path / "k.csv", "--branch", "topic", "--committed-at")
    laptime(home, *options, "2026-01-01T12:00:00+02:00")
    [load] = Archive(home).loads()
    assert load.labels.branch == "topic"
    assert load.labels.committed_at == datetime.fromisoformat("2026-01-01T10:00")
    assert "--committed-at" in laptime(home, *options, "noon", status=2).stderr


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        (junit(CASE, timestamp="2999-01-01"), {}),
        ("kernel,run_at,mean_us\nk,2199-01-01,1", {}),
        (junit(CASE), {"committed_at": datetime.fromisoformat("2999-01-01")}),
    ],
)
def test_what_is_dated_far_ahead_is_held_until_it_is_accepted(home, content, labels):
    [held] = offer(home, content, **labels).refused
    assert "99-01-01" in held.reason
    assert not Archive(home).ids()
    Intake(home).accept_held(held.refusal_id)
    assert len(Archive(home).ids()) == 1


def test_tomorrow_is_only_another_time_zone(home):
    assert offer(home, junit(CASE, timestamp=clock.today() + timedelta(days=1))).accepted


def test_labels_that_have_left_the_inbox_reach_no_other_runs_report(home):
    def drained(files):
        write(home.inbox / "p", files)
        intake = Intake(home)
        inbox.drain(home, intake)
        [load] = intake.receipt.accepted
        return load.labels.run_id, load.labels.branch, load.labels.config

    first = {
        "laptime.json": {"run_id": "7", "branch": "main", "config": "py"},
        "a.xml": junit(CASE),
    }
    assert drained(first) == ("7", "main", "py")
    assert drained({"b.xml": junit(CASE, run_id=8, branch="topic")}) == ("8", "topic", None)
    assert drained({"c.xml": junit(CASE, commit="c9")}) == (None, None, None)
    assert drained({"d.csv": "kernel,run_id,mean_us\nk,9,1"}) == (None, None, None)
    assert drained({"e.xml": junit(CASE, run_id=7)}) == ("7", "main", "py")


def benchmark(branch):
    stats = {"mean": 1, "min": 1, "max": 1, "rounds": 1}
    commit = {"id": "c1", "branch": branch}
    rows = [{"fullname": "k", "stats": stats}]
    return {"machine_info": {}, "commit_info": commit, "benchmarks": rows}


GITHUB = {"GITHUB_ACTIONS": "true", "GITHUB_SHA": "c1", "GITHUB_REF_NAME": "main"}
GITLAB = {"GITLAB_CI": "true", "CI_COMMIT_SHA": "c1", "CI_DEFAULT_BRANCH": "trunk"}


@pytest.mark.parametrize(
    ("variables", "content", "branch"),
    [
        ({}, benchmark("topic"), "topic"),
        ({}, benchmark("(unknown)"), None),
        ({}, benchmark("(detached head)"), "detached"),
        ({}, {"context": {"branch": "topic"}, "benchmarks": []}, "topic"),
        (GITHUB, benchmark("(detached head)"), "main"),
        (GITHUB | {"GITHUB_SHA": "c2"}, benchmark("(detached head)"), "detached"),
        (GITHUB, junit(CASE), None),
        (GITHUB | {"GITHUB_HEAD_REF": "topic"}, junit(CASE, run_id=1), "topic"),
        (GITHUB | {"GITHUB_HEAD_REF": "main"}, "kernel,mean_us\nk,1", "pull/main"),
        (GITHUB | {"GITHUB_HEAD_REF": "topic"}, REPORT, "from-report"),
        (GITHUB | {"GITHUB_HEAD_REF": "topic"}, "kernel,branch,mean_us\nk,main,1", None),
        (GITLAB | {"CI_COMMIT_BRANCH": "trunk"}, junit(CASE), None),
        (GITLAB | {"CI_COMMIT_BRANCH": "topic"}, junit(CASE), "topic"),
    ],
)
def test_a_files_own_branch_comes_first_and_then_the_ci_jobs(
    home, tmp_path, monkeypatch, variables, content, branch
):
    write(tmp_path, {"file": content})
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for _ in range(2):
        command(home, "ingest", tmp_path / "file")
    assert [load.labels.branch for load in Archive(home).loads()] == [branch]
