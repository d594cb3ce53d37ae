"""Main's states, `ci_minutes` and the digest."""

import json
import random

import pytest

from laptime.explorer import today
from laptime.findings.digest import read_digest
from laptime.findings.digest.measures import Measure
from laptime.findings.health import read_health
from laptime.warehouse.published import connect
from laptime_assets.digest import digest_schedule
from tests.marts.stories import FAILED, Stories, file
from tests.support import junit, laptime, serving

story = Stories()
BAD = (60, FAILED)


def digest(project, days=7):
    with connect(project.home.root) as database:
        return read_digest(database, project.name, days)


def measures(found):
    return {each.name: (each.now, each.before) for each in found.measures}


def savings(found):
    return {each.kind: each.minutes for each in found.savings}


@story
def each_run_of_main_has_a_state(project):
    others = file("b", *[60] * 8)
    project.run(file("a", 60, 60), others, times=3)
    project.run(file("a", BAD, 60), others, times=2)
    project.run(file("a", BAD, BAD), others)
    project.run(file("a", 60, 60), others)
    project.run(file("a", 60, 60))
    project.run(file("a", 60, 60), file("b", (60, "<flakyFailure/>"), *[60] * 7))
    project.run(file("a", BAD, 60), others, branch="topic")
    yield
    assert project.select("state", "main_states", order="position") == [
        *["green"] * 3,
        *("newly red", "still red", "newly red", "green", "partial", "flaky"),
    ]
    found = measures(digest(project))
    assert found["Main's pass rate"] == (pytest.approx(5 / 9), None)
    assert found["Time to mend"] == (6 * 3600, None)
    assert found["Wait for a verdict"] == (481, None)


@story
def a_run_with_a_fault_is_not_green_anywhere(project):
    project.run(file("a", 60, 60))
    stray = junit(*file("a", 60, 60)).replace("</testsuite>", '<error message="boom"/></testsuite>')
    project.send(stray, job="stray", commit="c1")
    rows = ("test_name,duration_s,outcome", "one,1,passed", "two,1,passed", "three,1,failed,why")
    project.send("\n".join(rows), "a.csv", job="odd", commit="c1")
    yield
    assert project.select("job, state, has_passed", "main_states") == [
        ("default", "green", True),
        ("odd", "partial", False),
        ("stray", "newly red", False),
    ]
    assert measures(digest(project))["Main's pass rate"][0] == 0
    said = laptime(project.home, "health", "--project", project.name).stdout
    assert said.count("has a fault: ") == 2 and "boom" in said
    with connect(project.home.root) as database:
        lines = today.broken_tests(project.name, read_health(database, project.name))
        assert [line.tone for line in lines] == ["bad"]


def test_a_pass_rate_is_whole_only_if_nothing_failed():
    rate = Measure("Main's pass rate", "share", 0.998, 1)
    assert (rate.in_words(rate.now), rate.in_words(rate.before)) == ("99%", "100%")


@story
def minutes_are_split_by_job_and_purpose(project):
    project.run(file("a", 60), properties={"wall_s": 90})
    project.report(file("a", 120), job="other")
    project.run(file("a", BAD), branch="topic")
    project.report(file("a", 180), branch="topic", minutes=5, properties={"attempt": 2})
    project.run(file("a", BAD), properties={"ci_job": "test", "ci_job_id": 7}, job="gitlab")
    retry = {"ci_job": "test", "ci_job_id": 9}
    project.report(file("a", 240), minutes=5, properties=retry, job="gitlab")
    yield
    assert project.select("job, purpose, minutes", "ci_minutes") == [
        ("default", "branch", 1),
        ("default", "main", 1.5),
        ("default", "retry", 3),
        ("gitlab", "main", 1),
        ("gitlab", "retry", 4),
        ("other", "main", 2),
    ]


@story
def a_day_is_set_against_the_day_before(project):
    project.run(file("a", 60), times=11)
    project.run(file("a", 60), file("b", 30), times=12)
    yield
    assert measures(digest(project, days=1))["Machine time"] == (18, 11)
    command = ("digest", "--project", project.name, "--days=1")
    assert "Machine time 18 min 11 min +64%" in " ".join(
        laptime(project.home, *command).stdout.split()
    )
    assert "| Machine time |" in laptime(project.home, *command, "--format=markdown").stdout
    [as_json] = json.loads(laptime(project.home, *command, "--format=json").stdout)
    assert (as_json["last_day"], as_json["minutes"][0]["minutes_before"]) == ("2026-01-02", 11)


@story
def two_flaky_tests_share_the_retry_that_they_cost(project):
    project.run(file("a", 60, 60, 60, 60, 60), times=5)
    for _ in range(3):
        project.run(file("a", 60, 60, 60, 60, 60), times=2)
        project.run(file("a", BAD, (60, '<failure message="other"/>'), 60, 60, 60))
        project.report(file("a", 60, 60, 60, 60, 60), minutes=9, properties={"attempt": 2})
    yield
    assert [(each.kind, each.minutes) for each in digest(project).savings] == [
        ("flaky test", 7.5)
    ] * 2


@story
def a_regression_is_not_counted_again_as_uneven_shards(project):
    project.run(file("a", 300), file("b", 60), times=10)
    project.run(file("a", 480), file("b", 60), times=5)
    yield
    # The slower shard is 2 minutes over an even one ten times, and 3.5 minutes five times.
    assert savings(digest(project)) == pytest.approx({"regression": 15, "shards": 37.5 - 15})


@story
def minutes_add_up_and_savings_stay_below_them(project):
    chance, total_s = random.Random(0), 0
    for run in range(40):
        for attempt in (1, 2):
            seconds = [chance.randint(50, 60) * (1 + (run > 25)) for _ in range(6)]
            cases = [(s, FAILED) if attempt == 1 and chance.random() < 0.05 else s for s in seconds]
            labels = {
                "properties": {"attempt": attempt},
                "branch": "topic" if run % 5 == 4 else None,
            }
            add = project.run if attempt == 1 else project.report
            add(file("a", *cases[:4]), file("b", *cases[4:]), minutes=9 * attempt, **labels)
            total_s += sum(seconds)
            if cases == seconds:
                break
    yield
    found = digest(project)
    assert measures(found)["Machine time"][0] == pytest.approx(total_s / 60)
    retried = sum(project.select("minutes", "ci_minutes", "purpose = 'retry'"))
    assert 0 < sum(x.minutes for x in found.savings if x.kind == "flaky test") <= retried + 1e-6
    assert sum(each.minutes for each in found.savings) < total_s / 60


@story
def the_schedule_sends_it(project):
    project.run(file("a", 60))
    yield
    home, settings = project.home, project.home.settings_file
    assert "There is no webhook" in laptime(home, "digest", "--send", status=1).stderr
    with serving((200, {}, b"")) as (webhook, messages):
        settings.write_text(f'[notifications]\nwebhook_url = "{webhook}"\n')
        assert digest_schedule(home, "0 7 * * 1").job.execute_in_process().success
    settings.unlink()
    [own] = (text for x in messages if project.name in (text := json.loads(x.body)["text"]))
    assert "Machine time: 60 s" in own


test_story = story.as_test()
