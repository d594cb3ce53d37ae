"""What is no evidence of a flake: an incident, or one pull request that is seen twice."""

import random

from tests.marts.stories import Stories, file

story = Stories()

LOST = "ConnectionError: no database at 10.0.0.{} after 3 tries"


def suite(failures, tag="failure"):
    """Sixty tests, and the message of each that fails, by its number."""
    inside = {number: f'<{tag} message="{text}"/>' for number, text in failures.items()}
    return file("a", *((1, inside.get(number, "")) for number in range(60)))


def lost(numbers):
    return {number: LOST.format(number) for number in numbers}


def retried(project, failures, **labels):
    project.run(suite(failures), **labels)
    project.report(suite({}), minutes=5, attempt=2, **labels)


def incidents(project):
    return project.select("run_id, test_count, run_count", "incidents")


@story
def a_real_flake_in_the_same_run_is_still_one(project):
    retried(project, lost(range(8)) | {50: "AssertionError: unlucky"})
    yield
    assert (incidents(project), project.quarantined) == ([("r1", 8, 1)], ["test_50"])


@story
def it_may_end_without_a_retry_and_come_again(project):
    for numbers in ((), range(8), (), range(8), range(9), (), range(8), ()):
        project.run(suite(lost(numbers)))
    yield
    assert incidents(project) == [("r2", 8, 1), ("r4", 9, 2), ("r7", 8, 1)]
    assert (project.flaky, project.failing) == ([], [])


@story
def until_they_pass_they_are_failing(project):
    project.run(suite({}))
    project.run(suite(lost(range(8))))
    yield
    assert (incidents(project), len(project.failing)) == ([], 8)


@story
def a_runners_own_retries_show_one_too(project):
    project.run(suite(lost(range(8)), "flakyFailure"))
    yield
    assert (incidents(project), project.flaky) == ([("r1", 8, 1)], [])


@story
def it_may_be_spread_over_jobs_and_branches(project):
    for branch in ("one", "two"):
        project.run_count += 1
        for job in range(3):
            project.report(suite(lost([job, job + 10])), job=f"j{job}", branch=branch)
            project.report(suite({}), minutes=5, attempt=2, job=f"j{job}", branch=branch)
    yield
    assert (incidents(project), project.flaky) == ([("r1", 6, 1), ("r2", 6, 1)], [])


@story
def it_adds_nothing_to_a_known_flake(project):
    retried(project, {0: "AssertionError: unlucky"})
    retried(project, lost(range(8)))
    yield
    [(failures, flakes)] = project.select("failures, flakes", "flaky_tests")
    assert (failures, [flake["message"] for flake in flakes]) == (1, ["AssertionError: unlucky"])


@story
def timeouts_that_every_run_has_are_flakes(project):
    chance = random.Random(0)
    for _ in range(12):
        retried(project, dict.fromkeys(chance.sample(range(20), 6), "Timeout"))
    retried(project, dict.fromkeys(range(30, 55), "Timeout"))
    yield
    assert (incidents(project), len(project.flaky)) == ([("r13", 25, 1)], 20)


@story
def a_test_that_fails_more_often_gets_more_reruns(project):
    for number in range(20):
        retried(project, {0: "a"} | ({1: "b"} if number == 19 else {}))
    project.run(suite({}) + file("b", (1, "<flakyFailure/>" * 6)))
    yield
    often, seldom, sticky = project.select("reruns", "quarantined_tests", order="node_id")
    assert 3 <= seldom < often <= sticky == 15


def queue(number, hash):
    return f"gh-readonly-queue/main/pr-{number}-{hash * 40}"


def sources(is_enough, *branches):
    def told(project):
        project.run(suite({}))
        for branch in branches:
            retried(project, {0: "unlucky"}, branch=branch)
        yield
        assert (project.flaky, project.quarantined) == (["test_0"], ["test_0"] * is_enough)

    return told


for name, *given in [
    ("a pull request that is queued twice", False, "topic", queue(7, "a"), queue(7, "b")),
    ("a numbered pull request", False, "refs/pull/7/merge", "PR-7", queue(7, "a")),
    ("two spellings of a branch", False, "topic", "origin/topic", "detached"),
    ("a queue with no numbers", False, "topic", "mergify/merge-queue/0a1b2c3d4e"),
    ("two pull requests in the queue", True, queue(7, "a"), queue(8, "b")),
    ("a pull request and another in the queue", True, "pull/7", queue(8, "b")),
    ("two branches", True, "one", "two"),
]:
    told = sources(*given)
    told.__name__ = name
    story(told)


test_story = story.as_test()
