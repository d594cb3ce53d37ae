"""What is failing, flaky, slow, in quarantine or returnable."""

import json

from pytest import approx

from benchmarks import simulation
from tests.marts.stories import FAILED, SKIPPED, START, Stories, file
from tests.support import day, git, junit, laptime, touch

story = Stories()

STEADY = file("z", *[1] * 9)
INSIDES = {"p": "", "f": FAILED, "s": SKIPPED, "r": "<flakyFailure/>"}


def play(project, *outcomes, **labels):
    """A run for each letter of each test's text. `-` is missing, `O` an outage, `r` a retry."""
    for letters in zip(*outcomes, strict=True):
        cases = [
            ("tests.test_a", f"test_{number}", 6, INSIDES.get(letter, FAILED))
            for number, letter in enumerate(letters)
            if letter != "-"
        ]
        others = [(*case, FAILED) for case in STEADY] if "O" in letters else STEADY
        project.run(cases + others, **labels)


def health(project, *options, status=0):
    done = laptime(project.home, "health", "--project", project.name, *options, status=status)
    return done.stdout + done.stderr


@story
def only_a_pass_is_a_recovery(project):
    play(project, "ppffss", "ppff--", "ppffpp", "--ffff", "ppffOO")
    yield
    assert project.failing == [
        ("test_0", "c2", "c3", 2),
        ("test_1", "c2", "c3", 2),
        ("test_3", None, "c3", 2),
        ("test_4", "c2", "c3", 2),
    ]
    shown = health(project)
    for words in ("now skipped", "now missing", "has never passed", "r6, is an outage"):
        assert words in shown


@story
def a_deleted_test_stops_failing_but_not_one_that_crashes_hide(project):
    play(project, "pf------", "pppppppp")
    for outcome in ("", FAILED):
        project.run(file("b", (1, outcome)) + STEADY, job="other")
    project.run(file("z", (1, FAILED)), times=8, job="other")
    yield
    assert project.select("job, test_file", "failing_tests") == [
        ("other", "tests/test_b.py"),
        ("other", "tests/test_z.py"),
    ]


@story
def a_skipped_test_stays_failing_unless_it_has_never_passed(project):
    play(project, "pfsssssss", "sssssfsss", "ssssssfss")
    yield
    assert [name for name, *_ in project.failing] == ["test_0", "test_2"]


@story
def a_file_that_can_be_imported_again_has_recovered(project):
    project.run([("", "tests.test_a", 0, '<error message="collection failure"/>'), *STEADY])
    yield
    assert project.select("message", "failing_tests") == ["collection failure"]
    play(project, "p")
    yield
    assert project.failing == []


@story
def the_last_good_commit_may_be_long_ago(project):
    play(project, "pf")
    project.run_count = 1000
    play(project, "f")
    yield
    assert project.failing == [("test_0", "c1", "c2", 2)]


@story
def a_branchs_failures_and_fixes_are_not_mains(project):
    play(project, "pf", "pp")
    play(project, "pppppp", "pfpfpf", branch="topic")
    yield
    assert (project.failing, project.flaky) == ([("test_0", "c1", "c2", 1)], [])


@story
def what_one_commit_broke_is_one_breakage(project):
    def failure(text):
        return (1, f"<failure>\n  {text}\ntrace</failure>")

    refused = [failure(f"refused 'db{n}' at port {5000 + n}") for n in range(3)]
    project.run(file("a", 1, 1, 1, 1) + STEADY)
    project.run(file("a", *refused[:2], 1, failure("assert 0")) + STEADY)
    project.run(file("a", *refused, failure("assert 0")) + STEADY)
    yield
    first, *others = project.select("group_id", "failing_tests", order="test_name")
    assert [id == first for id in others] == [True, False, True]
    shown = health(project, "--format", "markdown")
    assert shown.count("### Failing on main") == 2
    assert "assert 0" in shown and "refused" in shown

    # A nightly job finds the same a commit later.
    project.send(junit(*file("a", 1), *STEADY, timestamp=START), job="nightly", commit="c1")
    project.report(file("a", refused[0]) + STEADY, job="nightly")
    yield
    assert project.select("group_id", "failing_tests", "job = 'nightly'") == [first]


@story
def broken_and_fixed_is_not_flaky(project):
    play(project, "pppfpppppppppp", "pfffpfffpfffpp", "ffpppppppppppp", "pffppffppppppp")
    yield
    assert project.flaky == project.failing == []


@story
def flipping_on_main_is_flaky(project):
    play(project, "pfppfppppp", "pffpffpffp", "pppppppppr")
    yield
    assert project.select(
        "evidence, failures, attempts, builds_lost, minutes_lost", "flaky_tests", order="test_name"
    ) == [
        ("flips on main", 2, 10, 2, 2 * 27 / 60),
        ("flips on main", 6, 10, 6, approx(6 * 27 / 60)),
        ("on one commit", 1, 11, 0, 0.1),
    ]
    interval = project.select("failure_rate_low, failure_rate_high", "flaky_tests", "failures = 2")
    assert interval == [(0.057, 0.51)]


@story
def two_failures_far_apart_are_not(project):
    play(project, "pf" + 51 * "p" + "fp")
    yield
    assert project.flaky == []


@story
def outages_make_nothing_flaky(project):
    play(project, "pOpOpOp")
    play(project, "Op", commit="same")
    yield
    assert project.flaky == project.failing == []


@story
def a_run_that_stops_at_its_first_failures_is_no_outage(project):
    project.run(file("a", *[1] * 6) + STEADY)
    project.run(file("a", 1, *[(1, FAILED)] * 5))
    yield
    assert (project.statuses, len(project.failing)) == ("cp", 5)


@story
def a_shard_that_fails_wholly_is_broken_and_its_retry_shows_no_flake(project):
    project.run(file("a", *[(1, FAILED)] * 5), STEADY)
    yield
    assert len(project.failing) == 5
    project.report(file("a", *[1] * 5), minutes=9, attempt=2)
    yield
    assert project.flaky == project.failing == []


@story
def one_branch_can_show_a_flake_but_not_quarantine_it(project):
    play(project, "p")
    play(project, "fp", branch="one", commit="x")
    yield
    assert (project.flaky, project.quarantined) == (["test_0"], [])
    play(project, "fp", branch="two", commit="y")
    yield
    assert project.quarantined == ["test_0"]


@story
def other_jobs_on_one_commit_are_no_flake(project):
    play(project, "f", job="windows", commit="x")
    play(project, "p", job="linux", commit="x")
    yield
    assert project.flaky == []


@story
def a_rarer_flake_waits_longer_for_its_release(project):
    play(project, "pfpfpfpfpf" + 9 * "p", "pppppppfpf" + 9 * "p")
    yield
    assert project.select("passes_to_go", "quarantined_tests", order="test_name") == [1, 9]
    play(project, "p", "p")
    yield
    assert project.quarantined == ["test_1"]


@story
def a_flake_that_fails_every_time_leaves_quarantine(project):
    play(project, "pfpfpff")
    yield
    assert (project.quarantined, project.select("is_broken", "failing_tests")) == (
        ["test_0"],
        [False],
    )
    play(project, "f")
    yield
    assert (project.quarantined, project.select("is_broken", "failing_tests")) == ([], [True])


@story
def settings_pin_tests_in_and_out(project):
    play(project, "pfpfp", "ppppp", "ppppp")
    project.configure(
        quarantine=["tests/test_a.py::*"], never_quarantine=["*::test_0", "*_2", "*[1]"]
    )
    yield
    assert project.select("test_name, reason", "quarantined_tests") == [("test_1", "pinned")]


@story
def a_disabled_test_returns_once_luck_is_unlikely(project):
    play(project, "pfpfpf", "pppfff")
    project.ingest("tests/test_a.py::test_0\ntests/test_a.py::test_1", "disabled.txt", date=day(50))
    project.run_count = 50 * 12
    play(project, "ppppp", "ppppp")
    yield
    assert project.select("test_name", "returnable_tests") == ["test_1"]
    play(project, "p", "p")
    yield
    assert project.select("passes_needed", "returnable_tests", order="test_name") == [6, 3]


@story
def a_test_is_slow_by_its_passes_and_not_by_one(project):
    for times in ((5, 5, 90, 5), (5, 90, 90, 5), (900, 90, (1, FAILED), (900, FAILED))):
        project.run(file("a", *times) + STEADY)
    yield
    assert project.select("test_name, is_failing", "slow_tests") == [
        ("test_1", False),
        ("test_2", True),
    ]
    assert json.loads(project.exports["slow-tests.json"]) == {"tests/test_a.py::test_1": 90}


@story
def owners_come_from_the_repository(project):
    repository = project.home.root / "owned"
    git(project.home.root, "init", "-qb", "main", "owned")
    lines = [
        "* @all",
        "tests/test_[ @typo",
        "/tests/* @org/Core me@example.org # why",
        "[Docs] @docs",
        "/my\\ suite/",
    ]
    (repository / ".github").mkdir()
    (repository / ".github/CODEOWNERS").write_text("\r\n".join(lines), encoding="utf-8-sig")
    touch(repository, "tests/test_a.py", "tests/test_b.py", "tests/deep/test_b.py")
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "owners")
    project.configure(repository="owned")
    for number in range(8):
        deep = [("tests.deep.test_b", "test_deep", 1, FAILED)]
        project.run(file("a", 100 if number < 5 else 300) + file("b", (1, FAILED)) + deep)
        project.ingest(
            f"kernel,mean_us\nk,{1 + (number > 4)}", suite="my suite/gemm", date=day(number)
        )
    yield
    core = ["@org/Core", "me@example.org"]
    assert project.select("owners", "failing_tests", order="test_name") == [core, ["@all"]]
    assert project.select("owners", "findings", order="kind") == [["@docs"], core]
    assert "test_deep" not in health(project, "--owner", "org/core")
    assert "Owners: @all, @docs" in health(project, "--owner", "@nobody", status=1)
    gate = ("regressions", "--project", project.name, "--fail-on-new", "--owner")
    laptime(project.home, *gate, "@all")
    assert "test_a" not in laptime(project.home, *gate, "@docs", status=1).stdout


@story
def a_long_list_is_summarised_and_counted_whole(project):
    others = file("z", *[1] * 100)
    for job in ("linux", "mac"):
        project.run(file("a", *[1] * 25), file("b", *[1] * 5), others, job=job)
    project.run_count += 1
    for job in ("linux", "mac"):
        broken = file("a", *[(1, '<failure message="no key"/>')] * 25)
        project.report(broken, file("b", *[(1, FAILED)] * 5), others, job=job)
    yield
    shown = health(project)
    assert shown.count("::test_") == 20
    for words in (
        "60 failing",
        "And 40 more, of 60. `--all`",
        "2 jobs: linux / default (30), mac / default (30)",
        "2 files: tests/test_a.py (50), tests/test_b.py (10)",
        "2 messages: no key (50), (none) (10)",
    ):
        assert words in shown
    whole = health(project, "--all")
    assert (whole.count("::test_"), "more, of" in whole) == (60, False)
    assert health(project, "--format", "json").count('"kind": "failing"') == 60


@story
def old_breakages_are_counted_and_not_listed(project):
    play(project, *("p" * start + "f" * (23 - start) for start in range(1, 23)), *["p" * 23] * 30)
    yield
    shown = health(project)
    assert shown.count("Failing on main") == 20
    assert "And 2 older breakages, with 2 failures." in shown
    assert health(project, "--all").count("Failing on main") == 22


@story
def a_simulated_history_gives_its_truth(project):
    flaky, runs = simulation.history(0)
    for run in runs:
        project.send(
            run.report({}), run_id=str(run.number), commit=f"c{run.number}", branch=run.branch
        )
    yield
    assert set(project.flaky) == flaky
    last = [run for run in runs if run.branch == "main" and not run.lost][-1]
    assert {name for name, *_ in project.failing} == last.failed


test_story = story.as_test()
