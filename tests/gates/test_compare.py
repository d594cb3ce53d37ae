"""`compare`: a green gate means that everything was measured, and nothing got worse."""

import json
from datetime import timedelta

from laptime.core import clock
from tests.gates import helpers
from tests.gates.helpers import compare, google, sweep, verdicts, written
from tests.marts.stories import FAILED, SKIPPED, START, Stories, file
from tests.support import CASES, day, git, junit, kernel_csv, laptime

story = Stories()

SWEEPS, KERNELS = CASES / "sweeps", CASES / "kernels"
FILE = "tests/test_a.py"
STEADY = [100, 101, 100, 99, 100]
PASSED = ("passed", {"time_us": 100})


def steady(project, make, **labels):
    for number in range(3):
        project.send(make(number), date=day(number), **labels)


@story
def wrong_and_crashed_operators_fail_the_gate(project):
    for path in sorted((SWEEPS / "history").iterdir()):
        project.send(path)
    candidate = SWEEPS / "wrong-and-crashed.json"
    project.ingest(candidate, branch="topic")
    yield
    for source in ([candidate], ["--branch", "topic"]):
        found = verdicts(project, *source, status=1)
        assert (found["my_gelu"], found["my_relu"]) == ("wrong", "failed")
    gate = ("compare", candidate, "--project", project.name, "--fail-on-new")
    shown = laptime(project.home, *gate, status=1).stdout
    assert "illegal memory access" in shown
    assert "2 wrong, 2 failed" in shown and "since main is noisy" in shown


def failures_in(make):
    def a_failed_benchmark_is_named(project):
        steady(project, lambda number: make(a=100 + number, b=200 + number))
        project.send(make(a=100, b=200), date=day(4), branch="one")
        project.send(make(a=101, b=None), date=day(5), branch="one")
        project.send(make(a=None, b=None), date=day(5), branch="all")
        project.send(make(a=100, b=None), date=day(4), branch="mended")
        project.send(make(a=101, b=200), date=day(5), branch="mended")
        yield

        def outcomes(*source, status=1):
            return [v for _, v in sorted(verdicts(project, *source, status=status).items())]

        one, both = ["unchanged", "failed"], ["failed", "failed"]
        assert outcomes(written(project, make(a=100, b=None))) == one
        assert outcomes(written(project, make(a=None, b=None))) == both
        assert outcomes("--branch", "one") == one
        assert outcomes("--branch", "all") == both
        assert outcomes("--branch", "mended", status=0) == ["unchanged", "unchanged"]
        with_new = written(project, make(a=100, b=200, new=None))
        assert outcomes(with_new) == ["unchanged", "unchanged", "failed"]

        project.send(make(a=100, b=None, new=None), date=day(6))
        yield
        excused = ["unchanged", "broken on main", "broken on main"]
        assert outcomes(written(project, make(a=100, b=None, new=None)), status=0) == excused
        assert outcomes(written(project, make(a=None, b=200)))[:2] == ["failed", "unchanged"]
        project.send(make(a=100, b=200), date=day(7))
        yield
        assert outcomes(written(project, make(a=100, b=None))) == one

    a_failed_benchmark_is_named.__name__ += f"_in_{make.__name__}"
    story(a_failed_benchmark_is_named)


for tool in (
    google,
    helpers.hyperfine,
    helpers.asv,
    helpers.go,
    helpers.nvbench,
    helpers.flaggems,
    helpers.akg,
):
    failures_in(tool)


@story
def a_go_package_that_dies_fails_what_it_did_not_reach(project):
    steady(project, lambda number: helpers.go(a=100 + number, b=200))
    yield
    ending = "panic: boom\nexit status 2\nFAIL\texample/a\t0.1s\n"
    found = verdicts(project, written(project, helpers.go(a=100) + ending), status=1)
    assert found == {"Benchmark_a/n": "unchanged", "Benchmark_b/n": "failed"}
    found = verdicts(project, written(project, helpers.go() + ending), status=1)
    assert set(found.values()) == {"failed"}


@story
def one_failed_repetition_fails_its_benchmark(project):
    steady(project, lambda number: google(a=100 + number))
    yield
    content = google(a=100)
    content["benchmarks"] += google(a=None)["benchmarks"]
    assert verdicts(project, written(project, content), status=1) == {"a": "failed"}
    files = (
        written(project, google(a=None), "1"),
        written(project, google("2030-01-01", a=100), "2"),
    )
    assert verdicts(project, *files, status=1) == {"a": "failed"}


@story
def a_sweeps_time_counts_only_if_it_is_sound(project):
    partly = ("failed", {"time_us": 100})
    steady(project, lambda n: sweep(f"s{n}", day(n), a=PASSED, partly=partly))
    yield

    def verdict(*a, is_gating):
        path = written(project, sweep("pr", day(9), a=a, partly=partly, never=("unsupported",)))
        compare(project, path, status=int(is_gating))
        found = verdicts(project, path, status=1)
        assert "never" not in found
        # It fails on main too, in a case that has never had a time.
        assert found["partly"] == "broken on main"
        return found["a"]

    assert verdict("failed", {"time_us": 1, "is_accurate": False}, is_gating=True) == "wrong"
    assert verdict("timeout", is_gating=True) == "failed"
    assert verdict("passed", {"time_us": None}, is_gating=True) == "failed"
    assert verdict("passed", {"time_us": 0}, is_gating=True) == "failed"
    assert verdict("failed", {"time_us": 100}, is_gating=True) == "failed"
    assert verdict("skipped", is_gating=True) == "missing"
    assert verdict("passed", {"time_us": 100, "throttling": "hot"}, is_gating=False) == "not judged"
    assert verdict("passed", {"time_us": 200, "throttling": "hot"}, is_gating=True) == "slower"


@story
def a_wrong_answer_is_excused_only_if_mains_is_wrong_alike(project):
    def wrong(where):
        return ("passed", {"time_us": 100, "is_accurate": False, "accuracy_reason": where})

    steady(project, lambda n: sweep(f"s{n}", day(n), a=PASSED, b=PASSED))
    project.send(sweep("s3", day(3), a=wrong("3 values are off by 0.5"), b=PASSED))
    yield
    for where, verdict in (("9 values are off by 0.7", "broken on main"), ("it has NaN", "wrong")):
        path = written(project, sweep("pr", day(9), a=wrong(where), b=PASSED))
        assert verdicts(project, path, status=int(verdict == "wrong"))["a"] == verdict


@story
def a_flaggems_folder_is_read_whole(project):
    def summary(number, accuracy):
        stages = {"accuracy": {"status": accuracy}, "performance": {"status": "Passed"}}
        env = {"torch": {"device_name": "H100"}}
        return {"timestamp": str(day(number)), "env": env, "result": {"a": stages}}

    def folder(number, accuracy):
        written(project, helpers.flaggems(a=1), f"{number}/a/performance_result.json")
        return written(project, summary(number, accuracy), f"{number}/summary.json").parent

    helpers.command(project.home, "ingest", folder(0, "Passed"), "--project", project.name)
    yield
    assert verdicts(project, folder(1, "Passed")) == {"a": "unchanged"}
    assert verdicts(project, folder(2, "Failed"), status=1) == {"a": "wrong"}


@story
def a_test_file_that_failed_or_stopped_early_is_not_faster(project):
    project.run(file("a", 50, 50, 50), times=3)
    project.run(file("a", 50, (1, FAILED)), branch="topic")
    yield

    def judged(*seconds, status):
        return verdicts(project, written(project, junit(*file("a", *seconds))), status=status)[FILE]

    assert judged(10, 10, 10, status=0) == "faster"
    assert judged(50, 50, status=1) == judged(50, 50, (0, SKIPPED), status=1) == "not judged"
    assert "only 2 of its 3" in compare(project, written(project, junit(*file("a", 5, 5)))).stdout
    assert verdicts(project, "--branch", "topic", status=1) == {
        f"{FILE}::test_1": "failed",
        FILE: "missing",
    }

    project.run(file("a", 50, 50, (50, FAILED)), times=2)
    yield
    assert judged(50, 50, (50, FAILED), status=0) == "unchanged"
    assert judged(50, 50, (1, FAILED), status=1) == "not judged"


@story
def what_is_missing_is_named(project):
    project.ingest(KERNELS / "gate_history.csv")
    yield
    candidate = KERNELS / "gate_pr_missing.csv"
    shown = compare(project, candidate, status=1).stdout
    assert "missing  softmax" in shown and "1 missing, 1 unchanged." in shown
    assert verdicts(project, candidate, status=1) == {"softmax": "missing", "mm": "unchanged"}


@story
def only_what_the_run_should_have_is_missing(project):
    project.ingest(kernel_csv({"vanished": [1, 1]}), suite="own")
    project.ingest(kernel_csv({"a": STEADY, "softmax": STEADY}, first_run=60), suite="own")
    project.ingest(kernel_csv({"b": STEADY}, first_run=60), suite="other")
    project.ingest(helpers.hyperfine(of_another_tool=1), suite="own", date=day(64))
    yield
    path = written(project, kernel_csv({"a": [100], "fused_softmax": [1], "relu": [1]}))
    assert verdicts(project, path, "--suite", "own", status=1) == {
        "a": "unchanged",
        "softmax": "missing",
        "fused_softmax": "no baseline",
        "relu": "no baseline",
    }
    shown = compare(project, path, "--suite", "own", status=1).stdout
    assert "renamed to 'fused_softmax'?" in shown
    assert "holds nothing of 1 of main's 2 suites and devices" in shown


@story
def what_main_added_after_the_merge_base_is_not_missing(project):
    git(project.home.root, "init", "-qb", "main", project.name)
    repository, hashes = project.home.root / project.name, []
    for number in range(4):
        git(repository, "commit", "--allow-empty", "-qm", str(number))
        hashes.append(git(repository, "rev-parse", "HEAD"))
        later = file("later", 20) if number > 1 else []
        project.run([*file("a", 20), *file("b", 20), *later], commit=hashes[-1])
    git(repository, "branch", "topic", hashes[1])
    project.configure(repository=project.name)
    yield
    path = written(project, junit(*file("a", 20), branch="topic"))
    assert verdicts(project, path, status=1) == {FILE: "unchanged", "tests/test_b.py": "missing"}


@story
def a_branchs_earlier_commit_does_not_vouch_for_its_last(project):
    project.ingest(kernel_csv({"a": STEADY, "b": STEADY}))
    project.ingest(kernel_csv({"a": [100], "b": [100]}, 8), branch="topic", commit="first")
    project.ingest(kernel_csv({"a": [101]}, 9), branch="topic", commit="second")
    yield
    assert verdicts(project, "--branch", "topic", status=1) == {"a": "unchanged", "b": "missing"}
    assert set(verdicts(project, "--branch", "topic", "--commit", "fi").values()) == {"unchanged"}


@story
def files_of_two_runs_are_refused(project):
    steady(project, lambda number: google(a=100 + number, b=100))
    yield

    def refusal(*contents):
        paths = [written(project, content, str(n)) for n, content in enumerate(contents)]
        said = compare(project, *paths, status=1).stderr
        assert "are of two runs" in said and "laptime diff" in said
        return said

    cases = file("a", 1)
    assert "20261225-164930" in refusal(SWEEPS / "history/c1.json", SWEEPS / "history/c4.json")
    assert "'r0' and 'r1'" in refusal(kernel_csv({"a": [1]}), kernel_csv({"b": [1]}, 1))
    assert "'c1' and 'c10'" in refusal(junit(*cases, commit="c1"), junit(*cases, commit="c10"))
    for tool in (google, helpers.hyperfine, helpers.flaggems):
        assert "same things again" in refusal(tool(a=300), tool(a=100))
    assert "same things again" in refusal(*(junit(*cases, timestamp=day(n)) for n in (0, 2)))


@story
def the_files_of_one_run_are_judged_together(project):
    steady(project, lambda number: google(a=100 + number, b=100))
    project.run(file("a", 20), job="linux")
    project.run(file("a", 20), job="mac")
    project.ingest("Instances,Avg (us),Name\n1,100,k", suite="ranks")
    yield

    def judged(*contents, options=(), status=0):
        paths = [written(project, content, str(n)) for n, content in enumerate(contents)]
        return compare(project, *paths, *options, status=status).stdout

    assert "2 unchanged" in judged(google("2026-02-01T01:00", a=100), google("2026-02-01", b=100))
    jobs = (
        junit(*file("a", 20), job=job, run_id=job, commit=commit, timestamp=START)
        for job, commit in (("linux", "abcdef1"), ("mac", "abcdef1234"))
    )
    assert "2 unchanged" in judged(*jobs)
    shards = [junit(*file(name, 20), job="mac", run_id=name) for name in "ab"]
    assert "1 unchanged" in judged(*shards, options=("--run-id", "both"))
    records = (helpers.flaggems(**{op: 1}) for op in "ab")
    assert "3 no baseline" in judged(sweep("s", day(0), c=PASSED), *records, status=1)
    ranks = (f"Instances,Avg (us),Name\n1,{time},k" for time in (300, 100))
    assert "1 slower" in judged(*ranks, options=("--suite", "ranks"), status=1)


@story
def of_a_file_with_several_runs_the_last_is_judged(project):
    project.ingest(kernel_csv({"a": STEADY, "b": STEADY}))
    yield
    path = written(project, kernel_csv({"a": [300, 100], "b": [100, None]}))
    assert "its last one, r1, is taken" in compare(project, path, status=1).stdout
    assert verdicts(project, path, status=1) == {"a": "unchanged", "b": "missing"}


@story
def one_gpu_is_one_device(project):
    for path in sorted((KERNELS / "nvbench-device/history").iterdir()):
        project.ingest(path, path.name)
    yield
    assert project.select("distinct device", "kernel_series") == ["Example GPU"]
    shown = compare(project, KERNELS / "nvbench-device/gpu-visible.json", status=1).stdout
    assert "+100%" in shown and "1 slower, 1 unchanged." in shown


@story
def a_like_gpu_lends_its_baseline(project):
    for device in ("H100 (0)", "H100 (1)", "cuda:1"):
        project.ingest(kernel_csv({"a": STEADY}), device=device)
    yield
    path = written(project, kernel_csv({"a": [200]}))
    for device in ("H100", "cuda:0"):
        assert verdicts(project, path, "--device", device, status=1) == {"a": "slower"}
    assert (
        "baseline is of the device cuda:1"
        in compare(project, path, "--device", "cuda", status=1).stdout
    )
    found = verdicts(project, path, "--device", "A100", status=1)
    assert found == {"the run": "no evidence", "a": "no baseline"}


def metrics(run, **values):
    lines = (
        f"k,r{run},{day(run)},{name},{value},{'higher' if name == 'tflops' else 'lower'}"
        for name, value in values.items()
    )
    return "\n".join(["kernel,run_id,run_at,metric,value,better", *lines])


@story
def other_metrics_are_judged_in_their_own_direction(project):
    usual = {"memory": 1e9, "tflops": 600, "allocs": 0, "loss": -10}
    for run, drift in enumerate([0.1, -0.2, 0, 0.3, -0.1, 0.2, -0.3, 0.1]):
        project.send(metrics(run, **usual, drift=drift))
    project.send(metrics(9, **{**usual, "allocs": 5}), branch="topic")
    yield
    path = written(project, metrics(9, memory=1.5e9, tflops=100, allocs=5, loss=-8, drift=-0.2))
    assert list(verdicts(project, path, status=1).items()) == [
        *((f"k {name}", "worse") for name in ("allocs", "tflops", "memory", "loss")),
        ("k drift", "unchanged"),
    ]
    path = written(project, metrics(9, memory=0, tflops=900, allocs=0, loss=-20, drift=0.2))
    assert "3 better, 2 unchanged." in compare(project, path).stdout
    found = verdicts(project, "--branch", "topic", status=1)
    assert (found["k allocs"], found["k drift"]) == ("worse", "missing")


@story
def a_benchmark_that_is_missing_is_listed_without_its_metrics(project):
    header = "kernel,mean_us,peak_mem_mb"
    steady(project, lambda number: f"{header}\na,{100 + number},1\nb,100,1")
    yield
    assert verdicts(project, written(project, "kernel,mean_us\na,100"), status=1) == {
        "a": "unchanged",
        "a peak_mem_mb": "missing",
        "b": "missing",
    }


@story
def another_unit_is_converted_or_else_red(project):
    header = "kernel,metric,value,unit,better\n"
    steady(project, lambda number: f"{header}k,rate,{2000 + number},MB/s,higher")
    yield

    def verdict(row, *options, status=0):
        return verdicts(project, written(project, f"{header}k,rate,{row}"), *options, status=status)

    assert verdict("2,GB/s,higher") == verdict("2,MB/ms,higher") == {"k rate": "unchanged"}
    assert verdict("1000,MB/s,lower", status=1) == {"k rate": "worse"}
    for unit in ("Mb/s", "items/s", ""):
        assert verdict(f"2000,{unit},higher", status=1)["k rate"] == "other unit"


@story
def only_a_stated_retry_mends_a_benchmark(project):
    steady(project, lambda number: google(a=100 + number))
    for branch, attempt in (("later", None), ("retried", 2)):
        labels = {"branch": branch, "run_id": "7"}
        project.send(google("2026-02-01T01:00", a=None), **labels)
        project.send(google("2026-02-01T02:00", a=100), attempt=attempt, **labels)
    yield
    for branch, attempt, verdict in (("later", 1, "failed"), ("retried", 2, "unchanged")):
        written(project, google("2026-02-01T01:00", a=None), f"{branch}/1.json")
        written(project, {"attempt": attempt}, f"{branch}/2/laptime.json")
        folder = written(project, google("2026-02-01T02:00", a=100), f"{branch}/2/2.json").parents[
            1
        ]
        for source in ([folder, "--run-id", "7"], ["--branch", branch]):
            assert verdicts(project, *source, status=int(attempt == 1)) == {"a": verdict}


@story
def a_series_with_two_modes_changes_only_beyond_them(project):
    project.ingest(KERNELS / "bimodal.csv")
    yield
    [(kernel, device, shape, low, high)] = project.select(
        "kernel, device, shape, low_mode_us, high_mode_us", "kernel_series", "status = 'two_modes'"
    )

    def verdict(time, status=0):
        path = written(project, f"kernel,device,shape,mean_us\n{kernel},{device},{shape},{time}")
        done = compare(project, path, "--format", "json", status=status)
        return json.loads(done.stdout)[0]["verdict"]

    assert verdict(low) == verdict(high) == "unchanged"
    assert (verdict(low / 2), verdict(high * 1.5, status=1)) == ("faster", "slower")


@story
def a_stale_baseline_is_said_to_be(project):
    project.ingest("kernel,mean_us\nk,1", date=clock.today() - timedelta(days=20))
    yield
    path = written(project, "kernel,mean_us\nk,1")
    assert "1 of 1 is stale" in compare(project, path).stderr
    project.ingest("kernel,mean_us\nk,1", date=clock.today(), name="today.csv")
    assert "not yet published, and so not judged: today.csv" in compare(project, path).stderr
    yield
    assert compare(project, path).stderr == ""


@story
def names_and_reasons_stay_text(project):
    name = "<b>@org/all\x1b[2J"
    steady(project, lambda number: google(a=100 + number, **{name: 1}))
    yield
    path = written(project, google(a=100, **{name: None}))
    assert (
        "`<b>@org/all\\x1b[2J`" in compare(project, path, "--format", "markdown", status=1).stdout
    )
    assert "\x1b" not in compare(project, path, status=1).stdout


test_story = story.as_test()
