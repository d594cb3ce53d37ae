"""The worker under an interpreter that has torch, and no laptime."""

import os
import subprocess

import dagster as dg
import pytest

from laptime.demo.real_samples import SAMPLES
from laptime_assets.factory import make_definitions
from tests.support import ROOT, build, ingest, laptime, rows
from tests.sweep.helpers import results

CALLED = {
    "abs_inplace": "aten.abs_.default",
    "xlogy_scalar_tensor_out": "aten.xlogy.OutScalar_Self",
    "bitwise_and_scalar": "aten.bitwise_and.Scalar",
    "max_dim": "aten.max.dim",
    "addmm_out": "aten.addmm.out",
    "avg_pool2d_backward": "aten.avg_pool2d_backward.default",
}
CALLABLES = """
import ctypes, os, time, torch

def slept(x):
    time.sleep(float(os.environ["SLEEP_S"]))
    return x.abs()

OPERATORS = {
    "mine": {"run": slept, "baseline": torch.abs, "inputs": lambda *_: torch.ones(4)},
    "mine_wrong": {"run": lambda x, y: x, "like": "add"},
    "mine_crash": {"run": lambda x: ctypes.string_at(0), "like": "abs"},
}
"""
PARTLY_WORKING = """
import torch

def small(x):
    if len(x) > 4:
        raise ValueError("too long")
    return x.abs()

def single(x):
    if x.dtype != torch.float32:
        raise TypeError("unsupported dtype")
    return x.abs()

OPERATORS = {f.__name__: {"run": f, "like": "abs", "shapes": [[4], [8]]} for f in (small, single)}
"""


@pytest.fixture(scope="module")
def swept(new_home, torch_python):
    home = new_home()
    ingest(home, SAMPLES / "inventory_main.csv")
    (home.root / "mine.py").write_text(CALLABLES)
    (home.root / "shapes.yaml").write_text("max_dim: {shapes: [[7, 9]]}\nmatrix: [[1, 8, 8, 8]]")
    home.settings_file.write_text(
        f'[sweep]\npython = "{torch_python}"\ndevices = ["cpu"]\nquick = true\n'
        'callables = ["mine.py"]\nshapes = "shapes.yaml"'
    )
    ops = ",".join([*CALLED, "mine*", "flash_mla"])
    laptime(
        home, "sweep", "--ops", ops, "--dtypes", "float16", env={**os.environ, "SLEEP_S": "0.005"}
    )
    first = results(home)

    # The second sweep is the Dagster job's.
    config = {"ops": {"sweep": {"config": {"ops": ["mine"]}}}}
    with pytest.MonkeyPatch.context() as patch, dg.instance_for_test() as instance:
        patch.setenv("SLEEP_S", "0.02")
        run = (
            make_definitions(home.root)
            .resolve_job_def("benchmark")
            .execute_in_process(config, instance=instance)
        )
        log = [entry.user_message for entry in instance.all_logs(run.run_id)]
    build(home)
    return home, first, log


def test_each_row_is_measured_as_the_variant_that_it_names(swept):
    sql = "select op, called from sweep_measurements where op not like 'mine%' and is_accurate"
    assert dict(rows(swept[0], sql)) == CALLED


def test_a_refused_dtype_falls_back_and_says_so(swept):
    entry = swept[1]["bitwise_and_scalar"]
    assert "ran with its own dtypes" in entry["reason"]
    assert entry["measurements"][0]["dtype"] == "int32"


def test_shapes_fall_back_from_operator_to_family_to_default(swept):
    shapes = [
        swept[1][op]["measurements"][0]["shape"] for op in ("max_dim", "addmm_out", "abs_inplace")
    ]
    assert shapes == ["7x9", "1x8x8x8", "1024x1024"]


def test_every_other_row_has_a_status_and_a_reason(swept):
    assert "Segmentation fault" in swept[1]["mine_crash"]["reason"]
    [(status, reason)] = rows(
        swept[0], "select sweep_status, sweep_reason from operators where op = 'flash_mla'"
    )
    assert status == "unsupported"
    assert "flash_mla" in reason


def test_a_wrong_answer_is_no_speed_up(swept):
    sql = """
        select status, speedup, baseline_us > 0 from sweep_measurements
        join sweep_results using (op, sweep_id) where op = 'mine_wrong'
    """
    assert rows(swept[0], sql) == [("failed", None, True)]


def test_an_operator_made_slower_is_a_regression(swept):
    assert rows(swept[0], "select kernel, ratio > 2 from kernel_regressions") == [("mine", True)]


def test_a_wrong_answer_says_where_and_by_how_much(swept):
    [(reason,)] = rows(
        swept[0], "select accuracy_reason from sweep_measurements where op = 'mine_wrong'"
    )
    assert "elements are wrong; at [" in reason
    assert "off by 0." in reason


def test_peak_memory_is_a_metric_and_rates_are_not(swept):
    sql = """
        select metric, unit, better, value from measurements
        where kernel in ('mine', 'mine_wrong')
    """
    assert rows(swept[0], sql) == [("peak_memory", "B", "lower", 16)] * 2
    sql = "select tflops > 0, gbps > 0, versions from sweep_measurements where op = 'addmm_out'"
    [(has_tflops, has_gbps, versions)] = rows(swept[0], sql)
    assert has_tflops
    assert has_gbps
    assert "Triton" in versions


def test_progress_reaches_dagster(swept):
    assert any("Checking the interpreter" in message for message in swept[2])


def test_a_users_operator_that_raises_on_one_shape_has_failed(home, torch_python):
    (home.root / "ops.csv").write_text("op,op_file\nsmall,small\nsingle,single\n")
    (home.root / "mine.py").write_text(PARTLY_WORKING)
    home.settings_file.write_text(
        f'[sweep]\npython = "{torch_python}"\ndevices = ["cpu"]\nmax_seconds = 0.05\n'
        'inventory = "ops.csv"\ncallables = ["mine.py"]\ndtypes = ["float16", "float32"]'
    )
    laptime(home, "sweep")

    assert {
        op: (entry["status"], entry["reason"], len(entry["measurements"]))
        for op, entry in results(home).items()
    } == {
        "small": ("failed", "no result for float16 8: ValueError: too long", 2),
        "single": ("passed", "no result for float16 4: TypeError: unsupported dtype", 2),
    }


def test_no_torch_and_no_gpu_are_explained(home, torch_python):
    assert "has no torch" in laptime(home, "sweep", status=1).stderr
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    message = laptime(home, "sweep", "--python", torch_python, status=1, env=hidden).stderr
    assert "sees no GPU" in message
    assert "--devices cpu" in message


def test_the_workers_own_tests(torch_python):
    done = subprocess.run(
        [torch_python, "-m", "pytest", "tests/worker"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
