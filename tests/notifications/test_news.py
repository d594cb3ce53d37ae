"""What has changed between two published warehouses."""

from laptime.archive import forget
from laptime.findings import triage
from laptime.notifications.news import find_news
from laptime.notifications.snapshot import Snapshot, take_snapshot
from laptime.warehouse.published import connect
from tests.marts.stories import FAILED, SKIPPED, Stories, file
from tests.support import kernel_csv

story = Stories()
STEADY, SLOW = [100, 101, 99, 100, 101, 100], [200, 201, 199]
OTHERS = file("b", *[1] * 20)


class Reader:
    """Looks at one project from time to time, as `laptime run` does at all of them."""

    def __init__(self, project):
        self._project, self._seen = project, Snapshot()

    def news(self):
        home, name = self._project.home, self._project.name
        with connect(home.root) as database:
            now = take_snapshot(database, home)
            news = find_news(database, self._seen, now)
        self._seen = Snapshot.model_validate_json(now.model_dump_json())
        lists = {**news.findings, **{k: v for k, v in vars(news).items() if isinstance(v, list)}}
        own = {
            kind: [_name(row) for row in rows if getattr(row, "project", row) == name]
            for kind, rows in lists.items()
        }
        return {kind: names for kind, names in own.items() if names}


def _name(row):
    if summary := getattr(row, "summary", None):
        return summary.partition(",")[0]
    return getattr(row, "test_name", None) or getattr(row, "run_id", row)


def measure(project, values, first_run=0):
    project.send(kernel_csv({"k": values, "other": [50] * len(values)}, first_run))


def having_read(project, values):
    """A story's opening: a reader who has been told what these values show."""
    reader = Reader(project)
    measure(project, values)
    yield
    reader.news()
    return reader


@story
def a_finding_is_new_once_and_then_confirmed_and_fixed(project):
    reader = Reader(project)
    measure(project, [*STEADY, 200])
    yield
    assert reader.news() == {"new": ["k"]}
    assert reader.news() == {}
    measure(project, SLOW, 7)
    yield
    assert reader.news() == {"confirmed": ["k"]}
    measure(project, STEADY, 10)
    yield
    assert reader.news() == {"recovered": ["k"]}


@story
def an_acknowledged_finding_is_not_fixed_and_can_reopen(project):
    reader = yield from having_read(project, STEADY + SLOW)
    ids = project.select("finding_id", "findings")
    triage.acknowledge(project.home, ids, None)
    yield
    assert reader.news() == {"acknowledged": ["k"]}
    triage.reopen(project.home, ids)
    yield
    assert reader.news() == {"reopened": ["k"]}


@story
def a_spike_is_withdrawn_and_not_fixed(project):
    reader = yield from having_read(project, [*STEADY, 200])
    measure(project, STEADY, 7)
    yield
    assert reader.news() == {"withdrawn": ["k"]}


@story
def a_kernel_that_is_no_longer_measured_is_not_fixed(project):
    reader = yield from having_read(project, STEADY + SLOW)
    measure(project, [None] * 3, 50)
    yield
    assert reader.news() == {"gone": ["k"]}


@story
def a_finding_whose_start_moves_is_not_new(project):
    reader = yield from having_read(project, [*STEADY, None, *SLOW])
    ids = project.select("finding_id", "findings")
    measure(project, [200], len(STEADY))
    yield
    assert project.select("finding_id", "findings") != ids
    assert reader.news() == {}


@story
def a_second_step_just_after_a_finding_is_new(project):
    reader = yield from having_read(project, STEADY + SLOW)
    measure(project, [800, 801, 799, 800], 9)
    yield
    assert len(project.findings) == 2
    assert reader.news()["new"] == ["k"]


@story
def a_test_fails_once_in_each_job_and_passes_again(project):
    reader = Reader(project)
    project.run(file("a", 1) + OTHERS)
    project.run(file("a", (1, FAILED)) + OTHERS)
    yield
    assert reader.news() == {"newly_failing": ["test_0"]}
    project.run(file("a", (1, FAILED)) + OTHERS)
    project.run(file("a", (1, SKIPPED)) + OTHERS)
    yield
    assert reader.news() == {}
    project.run(file("a", (1, FAILED)) + OTHERS, job="arm")
    yield
    assert reader.news() == {"newly_failing": ["test_0"]}
    project.run(file("a", 1) + OTHERS)
    yield
    assert reader.news() == {"passing_again": ["test_0"]}


@story
def a_deleted_test_is_not_passing_again_even_if_a_branch_passes_it(project):
    reader = Reader(project)
    project.run(file("a", 1, 1) + OTHERS)
    project.run(file("a", 1, (1, FAILED)) + OTHERS)
    yield
    reader.news()
    project.run(file("a", 1, 1) + OTHERS, branch="fix")
    project.run(file("a", 1) + OTHERS, times=7)
    yield
    assert reader.news() == {"no_longer_listed": ["test_1"]}


@story
def a_flake_and_a_partial_run_of_main_are_new_once(project):
    reader = Reader(project)
    project.run(file("a", 1), OTHERS, times=3)
    yield
    assert reader.news() == {}
    project.run(file("a", (1, FAILED), 1), OTHERS)
    project.report(file("a", 1, 1), minutes=10, attempt=2)
    project.run(file("a", 1, 1), branch="small")
    project.run(file("a", 1, 1))
    yield
    assert reader.news() == {"newly_flaky": ["test_0"], "unfinished_runs": ["r6"]}
    assert reader.news() == {}


@story
def a_forgotten_project_has_nothing_fixed(project):
    reader = Reader(project)
    measure(project, STEADY + SLOW)
    project.run(file("a", (1, FAILED)) + OTHERS)
    yield
    reader.news()
    forget.forget(project.home, forget.select(project.home, [project.name]))
    yield
    assert reader.news() == {"forgotten_projects": [project.name]}


test_news = story.as_test()
