"""Which runs are complete, and what the others may change."""

from datetime import timedelta

from pytest import approx

from tests.marts.stories import FAILED, SKIPPED, START, Stories, file
from tests.support import day, junit

story = Stories()

A, B, C = file("a", *[10] * 10), file("b", *[5] * 10), file("c", *[2] * 10)
WHOLE = {"a": 100, "b": 50, "c": 20}
CRASHED = file("a", 10, (1, FAILED))


@story
def five_crashes_are_no_new_normal(project):
    project.run(A + B + C, times=4)
    project.run(CRASHED, times=5)
    yield
    assert (project.statuses, project.weights) == ("ccccppppp", WHOLE)
    assert project.select("missing_count", "runs", "run_id = 'r9'") == [28]
    project.run(A + B + C, times=3)
    yield
    assert (project.statuses, project.findings) == ("ccccpppppccc", [])


@story
def nor_are_five_runs_that_were_killed_without_a_failure(project):
    project.run(A + B + C, times=4)
    project.run(A[:3], times=5)
    yield
    assert (project.statuses, project.weights) == ("ccccppppp", WHOLE)


@story
def crashes_that_go_on_stay_partial(project):
    project.run(A + B + C, times=2)
    project.run(CRASHED, times=9)
    yield
    assert (project.statuses, project.weights) == ("cc" + 9 * "p", WHOLE)


@story
def a_crash_may_be_the_first_run(project):
    project.run(CRASHED)
    project.run(A + B + C, times=4)
    yield
    assert (project.statuses, project.findings) == ("pcccc", [])


@story
def deleted_tests_become_the_new_normal(project):
    project.run(A + B + C, times=4)
    project.run(A[:5] + B, times=2)
    yield
    assert (project.statuses, project.weights) == ("ccccpp", WHOLE)
    project.run(A[:5] + B, times=4)
    yield
    assert (project.statuses, project.weights) == (10 * "c", {"a": 50, "b": 50})


@story
def a_small_deletion_settles_sooner(project):
    project.run(A + B + C, times=2)
    project.run(A[:6] + B + C, times=3)
    yield
    assert (project.statuses, project.weights["a"]) == ("ccccc", 60)


@story
def one_test_less_is_not_clearly_fewer(project):
    project.run(A + B + C, times=2)
    project.run(A + B + C[:9])
    yield
    assert project.statuses == "ccc"


@story
def a_few_tests_that_hold_much_time_are(project):
    project.run(C + B + file("a", 500), times=2)
    project.run(C + B)
    yield
    assert (project.statuses, project.weights["a"]) == ("ccp", 500)


@story
def a_lost_shard_lowers_no_weight(project):
    project.run(A[:5] + B, A[5:] + C, times=3)
    project.run(A[:5] + B)
    yield
    assert (project.statuses, project.weights) == ("cccp", WHOLE)
    project.report(A[5:] + C, minutes=1)
    yield
    assert project.statuses == "cccc"
    assert project.select("test_s, wall_s, report_count", "runs", "run_id = 'r4'") == [
        (170, 100, 2)
    ]


@story
def even_a_small_lost_shard_is_noticed(project):
    project.run(A + B, C[:1], times=2)
    project.run(A + B)
    yield
    assert project.statuses == "ccp"


@story
def fewer_shards_of_the_same_tests_are_complete(project):
    project.run(A, B, C, times=2)
    project.run(A + B + C)
    yield
    assert project.statuses == "ccc"


@story
def a_selection_is_partial_but_its_whole_files_count(project):
    project.run(A + B + C, times=4)
    project.run(A[:1] + file("b", *[15] * 10))
    yield
    assert project.statuses == "ccccp"
    assert project.weights == {**WHOLE, "b": 150}


@story
def a_run_that_skips_everything_is_partial(project):
    project.run(A + B, times=3)
    project.run([(*case[:2], 0, SKIPPED) for case in A + B])
    yield
    assert (project.statuses, project.weights) == ("cccp", {"a": 100, "b": 50})


@story
def an_outage_is_no_baseline(project):
    project.run(A + B, times=2)
    project.run([(*case[:2], 0.1, FAILED) for case in A + B], times=4)
    yield
    assert (project.statuses, project.weights) == ("ccoooo", {"a": 100, "b": 50})
    project.run(A + B, times=3)
    yield
    assert project.findings == []


@story
def two_failures_in_three_tests_are_no_outage(project):
    project.run(file("a", (1, FAILED), (1, FAILED), 1))
    yield
    assert project.statuses == "c"


@story
def fixing_a_test_that_failed_early_is_no_regression(project):
    project.run(file("a", 100, 1) + B, times=2)
    project.run(file("a", (1, FAILED), 1) + B, times=6)
    yield
    assert (project.statuses, project.weights["a"]) == (8 * "c", 101)
    project.run(file("a", 100, 1) + B, times=3)
    yield
    assert project.findings == []


@story
def a_retried_shard_replaces_its_first_attempt(project):
    project.run(file("a", 300, (1, FAILED)), B)
    project.report(A, minutes=30, attempt=2)
    yield
    assert project.select("status, test_s, failed_count, report_count", "runs") == [
        ("complete", 150, 0, 2)
    ]


@story
def a_retry_that_says_so_belongs_to_its_run_days_later(project):
    project.run([("tests.test_a", "test_x[seed1]", 9), *A], B)
    retry = [("tests.test_a", "test_x[seed2]", 7), *A]
    project.report(retry, minutes=3 * 24 * 60, properties={"attempt": 2})
    yield
    assert project.select("test_s", "runs") == [157]


@story
def a_rerun_of_the_failures_replaces_only_those(project):
    project.run(file("a", 10, (90, FAILED), 10))
    project.report([("tests.test_a", "test_1", 20)], minutes=5, attempt=2)
    yield
    assert project.select("test_s, failed_count", "runs") == [(40, 0)]


@story
def each_job_has_its_own_neighbours(project):
    for _ in range(3):
        project.run(A + B + C, job="full")
        project.report(C, job="smoke")
    yield
    assert project.statuses == 6 * "c"


@story
def a_branch_is_held_to_the_size_of_main(project):
    project.run(A + B, times=2)
    project.run(CRASHED, branch="crashed")
    project.run(A + B + C, branch="grown")
    project.run(A + B)
    yield
    assert project.select("branch, status", "runs", "not is_main") == [
        ("crashed", "partial"),
        ("grown", "complete"),
    ]
    assert project.statuses == "ccc"


@story
def unlabelled_reports_add_up_by_the_day(project):
    for number in range(2):
        for hour, cases in enumerate([A[:5], A[5:], B]):
            project.send(junit(*cases, timestamp=START + timedelta(days=number, hours=9 * hour)))
    yield
    assert project.select("run_id, test_s", "runs") == [(str(day(n)), 150) for n in range(2)]


@story
def shared_set_up_counts_once_however_the_file_is_cut(project):
    def piece(cases):
        notes = (("file", 4), ("session", 3))
        named = (f'<property name="laptime_{kind}_setup_s" value="{s}"/>' for kind, s in notes)
        return [
            (*cases[0][:2], 10 + 4 + 3, f"<properties>{''.join(named)}</properties>"),
            *cases[1:],
        ]

    project.run(piece(A), properties={"wall_s": 109, "overhead_s": 5})
    project.run(piece(A[:5]), piece(A[5:]), properties={"wall_s": 59, "overhead_s": 5})
    yield
    assert project.weights == {"a": 104}
    assert [shard.predicted_s for shard in project.plan(2).shards] == approx([59, 59])


@story
def a_shards_cost_is_learnt_from_any_runners_wall_time(project):
    for number, cases in enumerate([A, B, A + B]):
        wall = f'name="pytest" time="{sum(case[2] for case in cases) + 12}"'
        report = junit(*cases, timestamp=START + timedelta(minutes=number))
        project.send(report.replace('name="pytest"', wall), run_id=str(number // 2))
    yield
    assert [shard.predicted_s for shard in project.plan(1).shards] == approx([162])


test_story = story.as_test()
