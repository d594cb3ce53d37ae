import json
import shutil
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from laptime.sharding.planner import Layout, Workload, make_plan
from pytest_laptime import root_folder
from pytest_laptime.platforms import Platforms
from tests.support import CASES, run_pytest

SUITE = """
import unittest

class TestOpsCUDA(unittest.TestCase):
    def test_add_cuda_float32(self): pass
    def test_mul_cuda(self): pass
    def test_rocm(self): pass
    def test_long(self): pass

def test_plain(): pass
"""
DISABLED = {
    "test_add (__main__.TestOps)": ["1", "https://example.org/1", []],
    "test_mul (__main__.TestOps)": ["2", "https://example.org/2", []],
    "test_rocm (a.b.TestOpsCUDA)": ["3", "https://example.org/3", ["rocm", "asan"]],
    "test_ops.py::test_plain": ["4", "https://example.org/4", ["linux", "macos", "windows"]],
}
LISTS = ("--laptime-disabled=disabled.json", "--laptime-slow=slow.txt")


@pytest.fixture
def suite(pytester):
    pytester.makepyfile(test_ops=SUITE)
    plan = make_plan(Workload({"test_ops": 1}), 2, Layout(serial=("test_ops",)))
    pytester.makefile(".json", disabled=json.dumps(DISABLED), plan=plan.to_json())
    pytester.makefile(".txt", slow="test_long (__main__.TestOpsCUDA)")
    return pytester


@pytest.mark.parametrize(
    ("options", "passed", "skipped"),
    [
        ([], "mul_cuda rocm", 3),
        (["--laptime-platform=asan"], "mul_cuda", 4),
        (["--laptime-mode=with-slow"], "long mul_cuda rocm", 2),
        (["--laptime-mode=only-slow"], "long", 0),
        (["--laptime-mode=only-disabled"], "add_cuda_float32 plain", 0),
    ],
)
def test_skip_lists(suite, options, passed, skipped):
    passes, skips, _ = suite.inline_run(*LISTS, *options).listoutcomes()
    assert sorted(report.nodeid.rpartition("::test_")[2] for report in passes) == passed.split()
    assert len(skips) == skipped


def test_the_reason_is_the_issues_link(suite):
    assert "disabled: https://example.org/1" in suite.runpytest(*LISTS, "-rs").stdout.str()


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_an_empty_shard_succeeds(suite, extra):
    result = suite.runpytest_subprocess("--laptime-plan=plan.json", "--laptime-shard=2/2", *extra)
    assert result.ret == 0
    result.assert_outcomes()


def test_serial_files_can_be_run_apart(suite):
    shard = ("--laptime-plan=plan.json", "--laptime-shard=1/2")
    suite.runpytest(*shard, "--laptime-part=serial").assert_outcomes(passed=5)
    suite.runpytest(*shard, "--laptime-part=parallel").assert_outcomes(deselected=5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--laptime-plan=plan.json", "--laptime-shard=1/3"], "has 2 shards"),
        (["--laptime-plan=plan.json", "--laptime-shard=0/2"], "counting from 1"),
        (["--laptime-plan=disabled.json", "--laptime-shard=1/2"], "cannot use disabled.json"),
        (["--laptime-shard=1/2"], "go together"),
        (["--laptime-label=project=x"], "write NAME=VALUE"),
    ],
)
def test_what_could_lose_tests_is_refused(suite, options, message):
    result = suite.runpytest(*options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


@pytest.mark.parametrize(("folder", "warns"), [("", False), ("repo/", True)])
def test_a_plan_from_another_root_folder_warns(suite, folder, warns):
    plan = make_plan(Workload({f"{folder}test_ops.py": 1}), 1, Layout())
    suite.makefile(".json", plan=plan.to_json())
    result = suite.runpytest("--laptime-plan=plan.json", "--laptime-shard=1/1")
    result.assert_outcomes(passed=5)
    assert ("matches only 0 of 1 collected files" in result.stdout.str()) == warns


def test_the_summary_says_what_each_list_took_out(suite):
    shown = suite.runpytest(*LISTS, "-k", "not plain").stdout.str()
    assert "the disabled list took out 1 test\nlaptime: the slow list took out 1 test" in shown


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_a_file_that_would_move_the_root_folder_needs_an_equals_sign(tmp_path, extra):
    repo = shutil.copytree(CASES / "ci/rootdir", tmp_path / "case") / "repo"
    done = run_pytest(repo, "--laptime-disabled", "../exports/disabled.txt", *extra)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "write --laptime-disabled=../exports/disabled.txt" in done.stderr
    shutil.copy(repo / "../exports/disabled.txt", repo)
    for option in ("--laptime-disabled=../exports/disabled.txt", "--laptime-disabled disabled.txt"):
        assert "2 passed, 1 skipped" in run_pytest(repo, *option.split(), *extra).stdout


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"repo/setup.py": ""},
        {"repo/pyproject.toml": ""},
        {"repo/tox.ini": "[pytest]", "repo/tests/pyproject.toml": "", "repo/ci/setup.cfg": ""},
        {"repo/pyproject.toml": "[tool.pytest.ini_options]", "repo/ci/pytest.ini": ""},
        {"setup.cfg": "[tool:pytest]", "repo/tests/pytest.ini": ""},
    ],
    ids=str,
)
@pytest.mark.parametrize("paths", [[], ["tests/test_a.py"]], ids=str)
@pytest.mark.parametrize("file", ["list.txt", "ci/list.txt", "../list.txt"])
def test_a_space_is_refused_just_where_pytest_finds_another_root(
    pytester, monkeypatch, settings, paths, file
):
    for name, text in {"repo/tests/test_a.py": "", f"repo/{file}": "", **settings}.items():
        (pytester.path / name).parent.mkdir(parents=True, exist_ok=True)
        (pytester.path / name).write_text(text)
    monkeypatch.chdir(pytester.path / "repo")
    meant = pytester.parseconfig(*paths, f"--laptime-slow={file}")
    spaced = pytester.parseconfig(*paths, "--laptime-slow", file)
    is_misled = spaced.rootpath != meant.rootpath
    with pytest.raises(pytest.UsageError, match="with `=`") if is_misled else nullcontext():
        root_folder.check(spaced)


@pytest.mark.parametrize(
    ("flags", "hip", "has_xpu", "inferred"),
    [
        ({}, None, False, []),
        ({}, "6.2", True, ["rocm", "xpu"]),
        ({"ROCM": "0", "INDUCTOR": "1"}, "6.2", False, ["dynamo_wrapped", "inductor"]),
    ],
)
def test_platforms_are_inferred_as_pytorch_does(monkeypatch, flags, hip, has_xpu, inferred):
    xpu = SimpleNamespace(is_available=lambda: has_xpu)
    monkeypatch.setitem(
        sys.modules, "torch", SimpleNamespace(version=SimpleNamespace(hip=hip), xpu=xpu)
    )
    for name, value in flags.items():
        monkeypatch.setenv(f"PYTORCH_TEST_WITH_{name}", value)
    names = ("rocm", "xpu", "dynamo_wrapped", "inductor", "asan")
    assert [name for name in names if name in Platforms([])] == inferred
