"""`laptime sweep --self-test`: its checks without a GPU, and what it prints."""

import pytest

from laptime.cli.commands.sweep import print_checks
from laptime.core.errors import LaptimeError
from laptime.core.settings.sweep import SweepSettings
from laptime.sweep.self_test import Check, run_self_test

ACCURACY = Check("a wrong answer", "passed", "it was caught")


def test_without_a_gpu_only_the_accuracy_check_passes(home, torch_python, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    *need_a_gpu, wrong_answer = run_self_test(home, SweepSettings(python=str(torch_python)))
    assert {check.status for check in need_a_gpu} == {"skipped"}
    assert all("needs a GPU" in check.detail for check in need_a_gpu)
    assert (wrong_answer.name, wrong_answer.status) == ("a wrong answer", "passed")
    assert "at [511, 511] it is 3" in wrong_answer.detail


def test_an_interpreter_without_torch_is_explained(home):
    with pytest.raises(LaptimeError, match="Name an interpreter that has torch"):
        run_self_test(home, SweepSettings())


@pytest.mark.parametrize(("status", "is_said"), [("skipped", True), ("passed", False)])
def test_it_says_when_cuda_was_not_tested(capsys, status, is_said):
    no_triton = Check("do_bench", "skipped", "there is no Triton")
    print_checks([Check("an empty graph", status, ""), no_triton, ACCURACY])
    assert ("CUDA was not tested" in capsys.readouterr().out) == is_said


def test_a_failed_check_fails_the_command(capsys):
    with pytest.raises(LaptimeError, match="1 check failed"):
        print_checks([Check("an empty graph", "failed", "it was believed"), ACCURACY])
    assert "it was believed" in capsys.readouterr().out
