"""`laptime check` passes a known flake only if the runner finished."""

import json
from contextlib import chdir

from tests.gates.helpers import command, written
from tests.marts.stories import Stories
from tests.support import junit

story = Stories()

FLAKE = '<failure message="no reply after 30 s"/>'
ERRORS = '<testsuite name="vitest unhandled errors" errors="{}"/>'


def cases_of(*files, first=""):
    """Four in each file, with `first` inside the very first."""
    cases = [(file, f"Test{number}", 1) for file in files for number in range(4)]
    return [(*cases[0], first), *cases[1:]]


def flaked(project, *files, suite, **labels):
    for attempt, first in ((1, FLAKE), (2, "")):
        content = junit(*cases_of(*files, first=first), suite=suite, attempt=attempt)
        project.send(content, run_id="1", commit="c1", **labels)


def check(project, *reports, runner=1, options=(), status):
    paths = [written(project, content, f"{number}.xml") for number, content in enumerate(reports)]
    listed = written(project, project.exports["quarantine.json"], "quarantine.json")
    stated = () if runner is None else ("--runner-status", runner)
    done = command(None, "check", *paths, "--quarantine", listed, *stated, *options, status=status)
    return done.stdout + done.stderr


@story
def mavens_skipped_modules_and_a_kill(project):
    flaked(project, "a.CartTest", "b.PayTest", suite="maven")
    yield
    whole = junit(*cases_of("a.CartTest", "b.PayTest", first=FLAKE), suite="maven")
    assert "QUARANTINED a.CartTest::Test0" in check(project, whole, status=0)
    for runner in (137, -9, 2):
        assert f"exited with {runner}" in check(project, whole, runner=runner, status=1)
    assert "another error" in check(project, whole.replace("no reply", "null"), status=1)
    stopped = junit(*cases_of("a.CartTest", first=FLAKE), suite="maven")
    for runner in (1, 0, None):
        assert "MISSING b.PayTest" in check(project, stopped, runner=runner, status=1)
    check(project, stopped, options=("--allow-missing", "b.*"), status=0)
    assert "no reply" not in project.exports["quarantine.json"]


@story
def a_runner_that_passed_vouches_for_its_shard(project):
    flaked(project, "a.CartTest", "b.PayTest", suite="maven")
    yield
    shard = junit(*cases_of("b.PayTest"), suite="maven", shard="2/2")
    check(project, shard, runner=0, status=0)
    check(project, shard, runner=None, status=1)
    whole = junit(*cases_of("a.CartTest", "b.PayTest"), suite="maven")
    assert "no failure explains" in check(project, whole, status=1)
    skipped = junit(("b.PayTest", "Test0", 0, "<skipped/>"), suite="maven")
    assert "no test ran" in check(project, skipped, runner=0, status=1)


@story
def a_go_package_that_ends_early(project):
    flaked(project, "x.org/cart", suite="x.org/cart")
    yield
    cases = cases_of("x.org/cart", first=FLAKE)
    check(project, junit(*cases, suite="x.org/cart"), status=0)
    assert "3 of its 4 tests" in check(project, junit(*cases[:3], suite="x.org/cart"), status=1)
    for name in ("cart/a_test.go", "vendor/x/a_test.go", "pay/pay.go"):
        written(project, "", f"checkout/{name}")
    with chdir(written(project, "", "checkout/go.mod").parent):
        check(project, junit(*cases, suite="x.org/cart"), status=0)
        written(project, "", "checkout/pay/pay_test.go")
        assert "no report has pay," in check(project, junit(*cases, suite="x.org/cart"), status=1)


@story
def a_jest_file_that_did_not_load(project):
    flaked(project, "a.test.js", "b.test.js", suite="jest tests")
    yield
    whole = junit(*cases_of("a.test.js", "b.test.js", first=FLAKE), suite="jest tests")
    without = junit(*cases_of("a.test.js", first=FLAKE), suite="jest tests")
    assert "MISSING b.test.js" in check(project, without, status=1)
    for name in ("a.test.js", "b.test.js", "cart.js", "e2e/c.test.js"):
        written(project, "", f"checkout/{name}")
    with chdir(written(project, "", "checkout/package.json").parent):
        check(project, whole, status=0)
        written(project, "", "checkout/new.test.js")
        assert "no report has new.test.js" in check(project, whole, status=1)


@story
def vitest_must_count_its_unhandled_errors(project):
    flaked(project, "a.test.js", suite="vitest tests")
    yield
    report = junit(*cases_of("a.test.js", first=FLAKE), suite="vitest tests")
    assert "leaves out unhandled errors" in check(project, report, status=1)
    assert "counts 1 failure" in check(project, report, ERRORS.format(1), status=1)
    check(project, report, ERRORS.format(0), status=0)


@story
def a_folder_whose_stated_retry_passed(project):
    flaked(project, "a.CartTest", suite="maven")
    yield
    broken = cases_of("a.CartTest")
    broken[2] = (*broken[2], "<error/>")
    first = junit(*broken, suite="maven").replace("<testsuite ", '<testsuite errors="2" ')
    later, retry = (junit(*cases_of("a.CartTest"), suite="maven", attempt=n) for n in (1, 2))
    assert "FLAKY a.CartTest::Test2" in check(project, first, retry, runner=0, status=0)
    assert "legs of a matrix" in check(project, first, later, runner=0, status=1)


@story
def unlabelled_reports_must_pass_as_any_job_that_they_could_be_of(project):
    flaked(project, "a.CartTest", suite="maven", job="windows")
    flaked(project, "c.OwnTest", suite="maven", job="own")
    project.send(junit(*cases_of("a.CartTest"), suite="maven"), job="linux")
    yield
    check(project, junit(*cases_of("c.OwnTest", first=FLAKE), suite="maven"), status=0)
    report = junit(*cases_of("a.CartTest", first=FLAKE), suite="maven")
    assert "Give --job" in check(project, report, status=1)
    check(project, report, options=("--job", "windows"), status=0)
    assert "not flaked in this job" in check(project, report, options=("--job", "linux"), status=1)


test_story = story.as_test()


def test_a_list_without_mains_files_cannot_show_that_the_runner_finished(tmp_path):
    entry = {"node_id": None, "test_file": "C", "test_class": "C", "test_name": "Test0"}
    (tmp_path / "q.json").write_text(json.dumps({"version": 1, "tests": [entry]}))
    (tmp_path / "r.xml").write_text(junit(*cases_of("C", first=FLAKE), suite="maven"))
    arguments = ("check", tmp_path / "r.xml", "--quarantine", tmp_path / "q.json")
    assert "reached every file" in command(None, *arguments, "--runner-status=1", status=1).stderr
