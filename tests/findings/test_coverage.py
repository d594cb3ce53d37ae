"""`regressions --fail-on-new` says what its pass does not cover."""

import subprocess
import sys
from datetime import timedelta

from laptime.core import clock
from laptime.intake.sources.state import SourceState, state_path
from tests.gates.helpers import command, sweep
from tests.marts.stories import FAILED, Project, Stories, file
from tests.support import build, day, git, junit, kernel_csv, offer, touch

story = Stories()


def ago(days):
    return clock.today() - timedelta(days=days)


def recent(project, ending=0, **series):
    """Daily runs, the last of them `ending` days ago."""
    lines = [
        f"{kernel},{ago(ending + len(values) - number)},{value}"
        for kernel, values in series.items()
        for number, value in enumerate(values, 1)
    ]
    project.ingest("\n".join(["kernel,run_at,mean_us", *lines]))


def gate(project, *options, status=0):
    arguments = ("regressions", "--project", project.name, "--fail-on-new", *options)
    return command(project.home, *arguments, status=status).stderr


@story
def fresh_data_passes_in_silence_and_what_is_not_published_does_not(project):
    recent(project, a=[100, 101, 100])
    yield
    assert gate(project, "--fail-on-stale") == ""
    project.ingest("kernel,mean_us\na,900", name="topic.csv", branch="topic")
    offer(project.home, "nonsense", project="another")
    assert gate(project) == ""

    project.ingest("kernel,mean_us\na,100", name="new.csv", branch="main")
    offer(project.home, "kernel,run_at,mean_us\na,2099-01-01,1", "future.csv", project=project.name)
    offer(project.home, "nonsense", "bad.txt", project=project.name)
    (project.home.inbox / project.name).mkdir()
    (project.home.inbox / project.name / "late.csv").write_text("kernel,mean_us\na,1")
    said = gate(project)
    assert "1 file is ingested but not yet published, and so not judged: new.csv" in said
    assert "held, and so not judged: future.csv" in said
    assert "refused, and so not judged: bad.txt" in said
    assert f"waiting in the inbox, and so not judged: {project.name}/late.csv" in said
    gate(project, "--fail-on-stale", status=1)


@story
def a_failing_source_is_named(project):
    recent(project, a=[100, 101, 100])
    yield
    SourceState("nightly", error="no such folder").save(project.home)
    said = gate(project)
    state_path(project.home, "nightly").unlink()
    assert "the source nightly is failing: no such folder" in said


@story
def a_project_that_has_gone_quiet_is_stale(project):
    recent(project, ending=10, a=[100, 101, 100])
    yield
    assert f"the data is stale, with no run of what is matched since {ago(10)}" in gate(project)


@story
def series_that_are_not_judged_are_named(project):
    steady = [100, 101, 100]
    recent(project, fresh=steady, young=[1], wild=[100, 300, 50, 200, 120, 30, 250, 90])
    recent(project, ending=2, skipped=steady)
    recent(project, ending=10, old=steady)
    recent(project, ending=40, ended=steady)
    yield
    said = gate(project)
    for words in ("second run: young", "large change: wild", "last run: skipped", "week: old"):
        assert words in said
    assert "no longer measured: ended" in said
    assert gate(project, "--name", "fresh") == ""


@story
def a_series_with_two_modes_is_named(project):
    recent(project, flapping=[100, 101, 130, 131] * 10)
    yield
    assert project.select("status", "kernel_series") == ["two_modes"]
    assert "can hide a change: flapping" in gate(project)
    gate(project, "--fail-on-stale", status=1)


@story
def a_last_run_that_did_not_finish_is_named(project):
    project.run(file("a", 20, 20, 20), times=3)
    project.run(file("a", (1, FAILED)))
    passed = ("passed", {"time_us": 1})
    project.ingest(sweep("1", ago(1), relu=passed, gelu=passed))
    wrong = ("passed", {"time_us": 1, "is_accurate": False})
    project.ingest(sweep("2", ago(0), relu=("timeout",), gelu=wrong))
    yield
    said = gate(project, status=1)
    assert "the last run of default / default, r4, was partial" in said
    assert "2 kernels gave no sound time when last run: gelu, relu" in said
    assert "partial" not in gate(project, "--kind", "kernel", status=1)


@story
def a_filter_that_matches_no_series_is_an_error(project):
    recent(project, softmax=[100, 101, 100])
    yield
    assert "Did you mean 'softmax'?" in gate(project, "--name", "sofmax", status=1)
    assert "Kinds of series that there are: kernel." in gate(project, "--kind", "test", status=1)
    assert gate(project, "--name", "soft*") == ""

    project.run(file("a", 20, 20), times=2)
    project.ingest(junit(("shop.CartTest", "adds", 20), suite="java"), job="java", date=day(0))
    yield
    for name in ("tests/test_a.py", "tests/test_a.py::test_1", "*::test_0", "*::adds"):
        gate(project, "--name", name)
    said = gate(project, "--name", "tests/test_a.py::tst_1", status=1)
    assert "Did you mean 'tests/test_a.py::test_1'" in said
    said = gate(project, "--name", "softmax", "--kind", "test", status=1)
    assert f"a kernel series of {project.name}" in said


def give_owners(project, *rules):
    git(project.home.root, "init", "-qb", "main", project.name)
    repository = project.home.root / project.name
    (repository / "CODEOWNERS").write_text("\n".join(rules))
    touch(repository, *(f"tests/test_{name}.py" for name in "abcdefghijkl"))
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "Owners")
    project.configure(repository=project.name)


@story
def a_shift_fails_the_gate_of_each_owner_whose_series_it_slowed(project):
    give_owners(project, "/gpu/ @gpu", "/cpu/ @cpu", "/tests/ @qa")
    times = {name: [100 * n] * 8 + [150 * n] * 4 for n, name in enumerate("abcdefghijkl", 1)}
    project.ingest(kernel_csv(times), suite="gpu/ops", device="H100")
    project.ingest(kernel_csv({"a": [100] * 12}), suite="cpu/ops", device="Xeon")
    for run in range(12):
        project.run([case for name in times for case in file(name, times[name][run])])
    yield
    assert project.select("kind", "findings") == ["kernel_shift", "test_shift"]
    for options in (["@gpu"], ["@qa"], ["@gpu", "--name", "a"], ["@gpu", "--kind", "kernel"]):
        assert "1 open regression." in gate(project, "--owner", *options, status=1)
    gate(project, "--owner", "@cpu")
    gate(project, "--owner", "@cpu", "--name", "a")


@story
def a_recovered_finding_does_not_hide_a_shift_that_slowed_the_same_kernel(project):
    times = {name: [100 * n] * 50 + [150 * n] * 4 for n, name in enumerate("abcdefghijkl", 1)}
    times["a"][10:20] = [300] * 10
    project.ingest(kernel_csv(times))
    yield
    assert project.select("state", "findings") == ["open", "recovered"]
    gate(project, "--name", "a", "--state", "all", status=1)


@story
def an_owner_of_no_series_is_an_error(project):
    give_owners(project, "/tests/ @org/qa", "/docs/ @writers")
    project.run(file("a", 20), times=2)
    yield
    gate(project, "--owner", "org/qa")
    said = gate(project, "--owner", "@writers", status=1)
    assert (
        "--owner '@writers', so nothing is judged" in said and "Owners of series: @org/qa." in said
    )


@story
def a_project_without_series_cannot_pass(project):
    project.ingest("kernel,mean_us\na,1", branch="topic")
    yield
    assert "No series matches --project" in gate(project, status=1)
    command(project.home, "regressions", "--project", project.name)


test_story = story.as_test()


def test_a_project_that_is_only_off_main_fails_the_strict_gate_on_all_projects(new_home):
    home = new_home()
    recent(Project(home, "sound"), a=[100, 101, 100])
    Project(home, "unjudged").ingest("kernel,mean_us\nb,1", branch="trunk")
    build(home)
    said = command(home, "regressions", "--fail-on-stale", status=1).stderr
    assert "unjudged has no run of its main line" in said
    command(home, "regressions", "--fail-on-new")
    command(home, "regressions", "--fail-on-stale", "--name", "a")


def test_listing_findings_needs_no_polars(demo):
    script = (
        "import sys; from laptime.cli import app;"
        "app(['regressions', '--fail-on-new', '--home', sys.argv[1]], standalone_mode=False);"
        "sys.exit('polars' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, demo.root], check=True, capture_output=True)
