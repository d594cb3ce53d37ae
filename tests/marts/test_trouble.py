"""What is wrong on main stays listed until it ends, and only main's own results end it."""

from datetime import timedelta

from laptime.core import clock
from laptime.findings import triage
from tests.gates.helpers import command, commit, go, google, repository_of, sweep
from tests.marts.stories import FAILED, START, Stories, file
from tests.support import day, git, junit

story = Stories()

QUEUE = "gh-readonly-queue/main/pr-1-0a1b2c3d"
RIGHT, WRONG = (("passed", {"time_us": 1, "is_accurate": is_right}) for is_right in (True, False))


def daily(project, *days):
    """A run of each list of cases, five days apart."""
    for cases in days:
        project.run_count += 59
        project.run(cases)


def gate(project, *options, status):
    asked = ("regressions", "--project", project.name, "--fail-on-new", *options)
    return command(project.home, *asked, status=status).stdout


def failing(project):
    return project.select("kernel, fault, previous_run_id, run_id", "failing_benchmarks")


@story
def an_old_regression_keeps_its_id_until_it_is_mended(project):
    daily(project, *[file("a", 30, 100) + file("b", 15, 900)] * 4)
    daily(project, *[file("a", 200, 100) + file("b", 45, 900)] * 4)
    yield
    before = project.select("change_id, name, commit, state", "finding_members")
    assert [name for _, name, *_ in sorted(before, key=lambda row: row[1])] == [
        "tests/test_a.py",
        "tests/test_b.py::test_0",
    ]
    daily(project, *[file("a", 200, 100) + file("b", 45, 900)] * 20)
    yield
    assert project.select("change_id, name, commit, state", "finding_members") == before
    daily(project, *[file("a", 30, 100) + file("b", 15, 900)] * 4)
    yield
    assert project.select("state", "findings") == ["recovered"]


@story
def an_old_regression_outlasts_one_quick_run(project):
    seconds = [30] * 5 + [90] * 20 + [2] + [90] * 30
    for number, time in enumerate(seconds):
        project.ingest(junit(*file("a", time)), date=day(8 * number - 400), commit=f"c{number}")
    yield
    assert project.findings == [("tests/test_a.py", "c4", "c5", "open")]


@story
def an_old_shift_stays_one_and_a_few_slow_files_become_none(project):
    def cases(factor, slowed):
        times = {f"f{n}": (20 + n) * factor * (3 if n < slowed else 1) for n in range(40)}
        return [case for name, seconds in times.items() for case in file(name, seconds)]

    daily(project, *[cases(1, 0)] * 4, *[cases(1, 12)] * 5, *[cases(2, 12)] * 4)
    yield
    before = project.select("finding_id, kind, state", "findings")
    assert sorted(kind for _, kind, _ in before) == ["test", "test_shift"]
    daily(project, *[cases(2, 12)] * 14)
    yield
    assert project.select("finding_id, kind, state", "findings") == before


def nights(project, *results):
    lines = (f"k,n{n},{day(n)},{name},{time + n / 10}" for n, (name, time) in enumerate(results))
    project.ingest("\n".join(["kernel,run_id,run_at,commit,mean_us", *lines]))


STEADY_NIGHTS = [(f"c{number}", 100) for number in range(8)]


@story
def a_commit_that_slows_by_itself_is_not_blamed_later_either(project):
    nights(project, *STEADY_NIGHTS, ("c7", 300), ("c7", 300), ("c8", 300))
    yield
    assert project.findings == [("k", "c7", "c7", "open")]
    assert project.select("run_id, confidence", "findings") == [("n8", "confirmed")]


@story
def one_slow_night_of_a_commit_is_withdrawn(project):
    nights(project, *STEADY_NIGHTS, ("c7", 300), ("c7", 100), ("c8", 100))
    yield
    assert project.findings == []


@story
def a_test_file_that_slows_on_one_commit_blames_none(project):
    daily(project, *[file("a", 30)] * 6)
    project.run_count += 12
    project.run(file("a", 90), commit="c360")
    yield
    assert project.findings == [("tests/test_a.py", "c360", "c360", "open")]


@story
def an_operator_fails_until_it_passes_on_main(project):
    project.ingest(sweep("1", day(1), a=RIGHT, b=RIGHT, c=RIGHT))
    project.ingest(sweep("2", day(2), a=WRONG, b=("failed",), c=RIGHT))
    project.ingest(sweep("3", day(3), a=("passed", {"time_us": 1}), b=("skipped",), c=RIGHT))
    project.ingest(sweep("4", day(4), c=RIGHT))
    project.ingest(sweep("5", day(5), a=RIGHT, b=RIGHT, c=WRONG), branch="topic")
    other = ("passed", {"time_us": 1, "is_accurate": True, "device": "A100"})
    project.ingest(sweep("6", day(6), a=other, b=other))
    yield
    assert failing(project) == [("a", "wrong", "1", "2"), ("b", "failed", "1", "2")]
    assert "gives a wrong answer" in gate(project, "--name", "a", status=1)
    gate(project, "--name", "c", status=0)

    [id] = project.select("failure_id", "failing_benchmarks", "kernel = 'a'")
    triage.acknowledge(project.home, [id], "known")
    project.ingest(sweep("7", day(7), a=WRONG, b=RIGHT))
    yield
    gate(project, status=0)
    assert "acknowledged" in gate(project, id, status=0)

    project.ingest(sweep("8", day(8), a=RIGHT))
    project.ingest(sweep("9", day(9), a=WRONG))
    yield
    assert failing(project) == [("a", "wrong", "8", "9")]
    gate(project, status=1)


@story
def a_sweep_in_which_everything_crashed_is_seen(project):
    project.ingest(sweep("1", day(1), a=("timeout",)))
    yield
    assert failing(project) == [("a", "timeout", None, "1")]
    gate(project, status=1)


@story
def a_librarys_benchmark_fails_until_it_gives_a_time(project):
    project.ingest(google(a=1, b=1), run_id="1", date=day(1))
    project.ingest(google(a=None, b=None), run_id="2", date=day(2))
    project.ingest(google(b=2), run_id="2", date=day(2), attempt=2)
    project.ingest(go(x=None, y=1), run_id="2", date=day(2))
    yield
    assert failing(project) == [("Benchmark_x", "failed", None, "2"), ("a", "failed", "1", "2")]
    project.ingest(go(x=1, y=1), run_id="3", date=day(3))
    yield
    assert failing(project) == [("a", "failed", "1", "2")]
    project.ingest(google(b=1), run_id="4", date=day(40))
    yield
    assert failing(project) == []


@story
def another_legs_time_mends_nothing(project):
    project.ingest(google(f"{day(1)}T01:00:00", a=None), run_id="1", commit="c1")
    project.ingest(google(f"{day(1)}T01:05:00", a=1), run_id="1", commit="c1")
    yield
    assert project.select("kernel", "failing_benchmarks") == ["a"]


@story
def a_queues_runs_are_mains_once_their_commit_is(project):
    repository = repository_of(project)
    project.configure(repository=project.name)
    commit(repository)
    git(repository, "switch", "-qc", "queue")
    merged = commit(repository)
    for hash, branch in ((merged, QUEUE), ("dropped", QUEUE), (merged, "topic")):
        project.run(file("a", (5, FAILED), 7), commit=hash, branch=branch)
        project.ingest(google(a=1, b=None), commit=hash, branch=branch, date=day(1))
    yield
    assert (project.weights, project.failing, failing(project)) == ({}, [], [])
    git(repository, "branch", "-f", "main")
    yield
    assert project.select("is_main", "runs", order="run_id") == [True, False, False]
    assert (project.weights, len(project.failing)) == ({"a": 12}, 1)
    assert project.select("run_count", "kernel_series") == [1]
    assert project.select("commit", "failing_benchmarks") == [merged]
    assert "r1" not in project.select("run_id", "run_verdicts")


@story
def without_a_repository_mains_own_run_shows_the_merge(project):
    project.run(file("a", 5), branch=QUEUE)
    project.run(file("a", 5), branch="detached")
    yield
    assert "set repository" in command(project.home, "health", "--project", project.name).stderr
    project.report(file("b", 5), job="docs", branch="main", commit="c1")
    yield
    assert project.select("is_main", "runs", "job = 'default'", "run_id") == [True, False]


def ahead_of_later_runs(ahead, later):
    def told(project):
        now = clock.now()
        moments = (now - timedelta(hours=9), now + ahead, now + later)
        for number, (at, inside) in enumerate(zip(moments, ("", FAILED, ""), strict=True)):
            labels = {"run_id": f"{number}", "commit": f"c{number}"}
            project.ingest(junit(*file("a", (1, inside)), timestamp=at), **labels)
            project.ingest(f"kernel,run_at,mean_us\nk,{at},1", **labels)
        yield
        assert project.select("run_id", "runs", order="run_number") == ["0", "1", "2"]
        assert project.select("commit", "kernel_runs", order="run_number") == ["c0", "c1", "c2"]
        assert project.failing == []
        assert max(project.select("run_on", "runs")) <= (now + timedelta(minutes=9)).date()

    return told


for name, later in (("before it arrived", -60), ("after it arrived", 5)):
    told = ahead_of_later_runs(timedelta(days=2), timedelta(minutes=later))
    told.__name__ = f"a fast clock does not outrank a run that began {name}"
    story(told)


@story
def nor_does_a_clock_that_is_a_few_hours_fast(project):
    """Runs are named for their dates, which may be tomorrow's, and then for their commits."""
    jobs = {"down": ["y", "x"], "hashes": ["fe12345", "ab12345"], "up": ["v", "w"]}
    for job, (first, second) in jobs.items():
        ahead = junit(*file("a", (1, FAILED)), timestamp=clock.now() + timedelta(hours=13))
        project.ingest(ahead, commit=first, job=job)
        project.ingest(junit(*file("a", 1), timestamp=clock.now()), commit=second, job=job)
    project.ingest(f"kernel,run_at,mean_us\nk,{clock.now() + timedelta(hours=13)},1", commit="y")
    project.ingest(f"kernel,run_at,mean_us\nk,{clock.now()},1", commit="x")
    yield
    in_order = [commit for commits in jobs.values() for commit in commits]
    assert project.select("commit", "runs", order="job, run_number") == in_order
    assert project.select("commit", "kernel_runs", order="run_number") == ["y", "x"]
    assert project.failing == []


@story
def nor_does_one_that_stamps_its_own_run_id(project):
    for job, form in enumerate(("run-%Y%m%d%H%M", "%Y.%m.%d_%H%M", "%Y%m%d%H%M%S")):
        for ahead, inside in ((timedelta(hours=13), ""), (timedelta(), FAILED)):
            at = clock.now() + ahead
            report = junit(*file("a", (1, inside)), timestamp=at)
            project.ingest(report, job=str(job), run_id=at.strftime(form))
    yield
    assert project.select("job", "failing_tests") == ["0", "1", "2"]


@story
def nor_does_one_that_was_fast_long_ago_unless_the_numbers_began_again(project):
    for job, numbers in (("fast", (1, 2, 4, 5, 3)), ("reset", (50, 51, 52, 1, 2))):
        for hours, number in enumerate(numbers):
            report = junit(*file("a", 1), timestamp=START + timedelta(hours=13 * hours))
            project.ingest(report, job=job, run_id=str(number))
    yield
    order = project.select("run_id::int", "runs", order="job, run_number")
    assert order == [1, 2, 3, 4, 5, 50, 51, 52, 1, 2]


@story
def nor_does_a_commit_that_is_dated_ahead(project):
    project.run(file("a", (1, FAILED)), committed_at=clock.now() + timedelta(days=2))
    project.run(file("a", 1), committed_at=START + timedelta(hours=3))
    yield
    assert project.failing == []


test_story = story.as_test()
