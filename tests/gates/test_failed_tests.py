"""What excuses a failed test, and what does not."""

from datetime import timedelta

from tests.gates.helpers import commit, compare, ledger, repository_of, written
from tests.marts.stories import START, Stories, file
from tests.support import git, junit, touch

story = Stories()

TIMEOUT, WRONG = "TimeoutError: no reply after 30 s", "AssertionError: total is 3, not 4"
TEST = "tests/test_a.py::test_1"
STEADY = file("z", *[1] * 9)


def cases(message=None, name="a"):
    """A file whose second test fails with this message, among others."""
    second = (1, f'<failure message="{message}"/>') if message else 1
    return file(name, 1, second, 1) + STEADY


def report(message=None, minutes=0, name="a", **labels):
    at = START + timedelta(days=9, minutes=minutes)
    return junit(*cases(message, name), timestamp=at, run_id="pr", **{"branch": "topic", **labels})


def judged(project, *reports, status, options=()):
    paths = [written(project, content, f"{number}.xml") for number, content in enumerate(reports)]
    found = ledger(project, *paths, *options, status=status)
    return [(row["name"], row["verdict"]) for row in found if row["kind"] == "case"]


def flake(project, message=TIMEOUT, **labels):
    project.run(cases(message), **labels)
    project.report(cases(), minutes=5, attempt=2, **labels)


@story
def a_quarantined_test_that_fails_all_of_its_reruns_is_not_excused(project):
    flake(project)
    yield
    failed = cases(TIMEOUT)[1]
    for more, verdict, status in ((0, "quarantined", 0), (2, "quarantined", 0), (3, "failed", 1)):
        rerun = junit(*cases(TIMEOUT), *[failed] * more, branch="topic")
        assert judged(project, rerun, status=status) == [(TEST, verdict)]


@story
def mains_failure_excuses_only_the_same_job_and_config(project):
    for _ in range(2):
        project.run(cases(WRONG), job="linux", config="old")
        project.run(cases(), job="linux", config="new")
    yield
    old, new = (report(WRONG, job="linux", config=config) for config in ("old", "new"))
    assert judged(project, old, status=0) == [(TEST, "broken on main")]
    assert judged(project, new, status=1) == [(TEST, "failed")]
    assert judged(project, report(WRONG, job="mac", config="old"), status=1) == [(TEST, "failed")]


@story
def mains_failure_does_not_excuse_a_teardown_that_fails_after_it(project):
    for _ in range(2):
        project.run(cases(WRONG))
    yield
    *names, _ = cases(WRONG)[1]
    teardown = (*names, '<error message="failed on teardown with OSError"/>')
    both = junit(*cases(WRONG), teardown, branch="topic")
    assert judged(project, report(WRONG), status=0) == [(TEST, "broken on main")]
    assert judged(project, both, status=1) == [(TEST, "failed")]


@story
def a_flake_excuses_only_its_own_job(project):
    flake(project, job="windows")
    project.run(cases(), job="linux")
    yield
    assert judged(project, report(TIMEOUT, job="windows"), status=0) == [(TEST, "quarantined")]
    assert judged(project, report(TIMEOUT, job="linux"), status=1) == [(TEST, "failed")]


@story
def a_breakage_or_a_branchs_error_is_no_known_flake(project):
    flake(project)
    flake(project, "KeyError: 'user'", branch="other")
    project.run(cases(WRONG))
    project.run(cases())
    yield
    assert project.quarantined == ["test_1"]
    for message in (WRONG, "KeyError: 'user'"):
        assert judged(project, report(message), status=1) == [(TEST, "failed")]


@story
def a_pinned_test_is_excused_whatever_it_says(project):
    project.run(cases())
    project.configure(quarantine=[TEST])
    yield
    assert judged(project, report(WRONG), status=0) == [(TEST, "quarantined")]


@story
def a_renamed_file_keeps_its_excuses(project):
    project.run(cases(WRONG))
    yield
    renamed = "tests/test_b.py::test_1"
    assert judged(project, report(WRONG, name="b"), status=0) == [(renamed, "broken on main")]
    assert judged(project, report(TIMEOUT, name="b"), status=1) == [(renamed, "failed")]


@story
def a_renamed_test_keeps_its_excuse_but_lends_it_to_no_other(project):
    project.run(cases(WRONG))
    yield
    renamed = report(WRONG).replace('test_a" name="test_1"', 'test_a" name="test_x"')
    assert judged(project, renamed, status=0) == [("tests/test_a.py::test_x", "broken on main")]
    first, broken, last = cases(WRONG)[:3]
    new = ("tests.test_a", "test_x")
    for own in (
        [first, broken[:3], last, (*new, *broken[2:])],
        [(*first, broken[3]), (*new, 1), last],
    ):
        [(_, verdict)] = judged(project, junit(*own, *STEADY), status=1)
        assert verdict == "failed"


@story
def a_renamed_test_keeps_the_excuse_of_its_own_browser(project):
    def own(name, *failing):
        return [
            ("tests.test_a", f"[{browser}] {name}", 1, cases(WRONG)[1][3] * (browser in failing))
            for browser in ("chromium", "firefox")
        ]

    project.run(own("pays", "firefox") + STEADY)
    yield
    for browser, verdict in (("firefox", "broken on main"), ("chromium", "failed")):
        renamed = junit(*own("buys", browser), *STEADY)
        [(_, found)] = judged(project, renamed, status=int(verdict == "failed"))
        assert found == verdict


@story
def one_failing_leg_on_main_does_not_excuse_two(project):
    project.run(cases(WRONG), cases())
    yield
    assert judged(project, report(WRONG), report(minutes=1), status=0) == [(TEST, "broken on main")]
    assert judged(project, report(WRONG), report(WRONG, 1), status=1) == [(TEST, "failed")]


@story
def a_lost_shard_of_main_does_not_mend_it(project):
    project.run(cases(WRONG)[:3], STEADY, times=2)
    project.run(STEADY)
    yield
    assert project.statuses == "ccp"
    assert judged(project, report(WRONG), status=0) == [(TEST, "broken on main")]


@story
def an_outage_of_main_excuses_nothing(project):
    project.run(cases())
    project.run([(*case[:3], f'<failure message="{WRONG}"/>') for case in cases()])
    yield
    assert judged(project, report(WRONG), status=1) == [(TEST, "failed")]


@story
def a_run_that_is_stored_as_mains_does_not_excuse_itself(project):
    project.run(cases())
    unlabelled = junit(*cases(WRONG), timestamp=START + timedelta(days=1, minutes=7))
    project.ingest(unlabelled)
    yield
    assert judged(project, unlabelled, status=1) == [(TEST, "failed")]


@story
def what_counts_is_the_merge_base(project):
    repository = repository_of(project)
    commits = [commit(repository) for _ in range(4)]
    for hash, message in zip(commits, (None, WRONG, None, TIMEOUT), strict=True):
        project.run(cases(message), commit=hash)
    heads = []
    for number, base in enumerate(commits):
        git(repository, "switch", "-qc", f"from-{number}", base)
        heads.append(commit(repository))
        project.run(cases(WRONG), commit=heads[-1], branch=f"from-{number}")
    project.configure(repository=project.name)
    yield
    verdicts = ["failed", "broken on main", "failed", "failed"]
    for head, verdict in zip(heads, verdicts, strict=True):
        found = judged(project, report(WRONG, commit=head), status=int(verdict == "failed"))
        assert found == [(TEST, verdict)]
    assert project.select("verdict", "run_verdicts", "kind = 'case'", "branch") == verdicts
    # Main broke it only after this branch had left.
    assert judged(project, report(TIMEOUT, commit=heads[2]), status=1) == [(TEST, "failed")]
    shown = compare(project, "--branch", "from-1").stdout
    assert f"Commit {heads[1][:12]} may merge" in shown and f"at {commits[1][:12]}" in shown


@story
def the_comment_has_the_authors_failures_first_with_their_owners(project):
    repository = repository_of(project)
    (repository / "CODEOWNERS").write_text("* @org/all\n/app/tests/test_new.py @org/new")
    touch(repository, "app/tests/test_a.py", "app/tests/test_z.py")
    commit(repository)
    project.configure(repository=project.name)
    project.run(cases(WRONG))
    yield
    many = [
        ("tests.test_new", f"test_{n}", 1, f"<failure>{'|x' * 200}</failure>") for n in range(900)
    ]
    path = written(project, junit(*cases(WRONG), *many, commit="c9", branch="topic"))
    found = [row for row in ledger(project, path, status=1) if row["kind"] == "case"]
    assert [(row["verdict"], row["owners"]) for row in found] == [
        *900 * [("failed", ["@org/new"])],
        ("broken on main", ["@org/all"]),
    ]
    assert found[-1]["message"] == WRONG and found[-1]["reason"].startswith(WRONG)
    comment = compare(project, path, "--format", "markdown", status=1).stdout
    assert comment.splitlines()[0] == "**Commit c9 may not merge:** 900 tests failed."
    assert comment.index("`@org/new`") < comment.index("more, which") < comment.index(TEST)
    assert len(comment) < 65_536


@story
def passing_tests_need_no_history_but_must_have_run(project):
    project.run(cases(), job="linux")
    yield
    assert judged(project, report(job="new"), status=0) == []
    skipped = [(*case, "<skipped/>") for case in cases()]
    for job, content in (("linux", skipped), ("new", skipped), ("new", [])):
        path = written(project, junit(*content, job=job))
        assert "no test ran" in compare(project, path, "--allow-missing", "*", status=1).stdout
    assert "Give --job" in compare(project, written(project, report()), status=1).stdout
    typo = ("--project", "typo")
    assert "no project 'typo'" in compare(project, path, *typo, status=1).stderr


test_story = story.as_test()
