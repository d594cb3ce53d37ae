"""zl_bench's rules for dismissing operators and for sharing GPUs."""

import os
import signal

import pytest

from laptime.core.errors import LaptimeError
from laptime.core.settings.sweep import SweepSettings
from laptime.sweep.selection import select
from laptime.sweep.worker import command_runner, idle, visibility
from laptime.sweep.worker.protocol import Assignment, Method, Operator, Outcome, SweepFolder
from laptime.sweep.worker.supervisor import Supervisor
from tests.support import read
from tests.sweep.helpers import configure, sweep

INVENTORY = """repo,op,op_file,collected
main,glu,glu,yes
vllm,glu,glu,yes
vllm,mla,mla,yes
main,mla,mla,yes
main,old,old,no
"""


def not_run(home, **settings):
    (home.root / "ops.csv").write_text(INVENTORY)
    chosen, outcomes = select(home, SweepSettings(inventory="ops.csv", **settings), {}, home.root)
    return {f"{op.repo}:{op.op}": outcomes[op.key].reason for op in chosen if op.key in outcomes}


def test_dismissals_name_a_repo_and_a_reason(home):
    listing = home.root / "dismiss.txt"
    listing.write_text("# A title\n\n# does not\n# compile\nglu\nvllm:mla  # needs vllm\n")
    assert not_run(home, dismiss_file="dismiss.txt", dismiss={"main:m*": "too slow"}) == {
        "main:glu": "does not compile",
        "vllm:mla": "needs vllm",
        "main:mla": "too slow",
        "main:old": "not collected, says the inventory",
    }
    listing.write_text("# A title\n\nglu\n")
    with pytest.raises(LaptimeError, match="line 3: give the reason"):
        not_run(home, dismiss_file="dismiss.txt")


def test_the_summary_reads_back_as_zl_benchs(home):
    configure(home, ["fine", "skip", "silent", "bad"], retries=0, **{"dismiss.bad": "hangs"})
    frames = read(sweep(home).folder / "summary.csv").frames
    [statuses] = [rows["status"] for table, rows in frames.items() if table.name == "sweep_results"]
    assert statuses.to_list() == ["passed", "skipped", "failed", "dismissed"]


def test_a_command_sees_only_its_own_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")
    assert visibility.only("cuda:1") == {"CUDA_VISIBLE_DEVICES": "5"}
    monkeypatch.setenv("HIP_VISIBLE_DEVICES", "6,7")
    assert visibility.only("cuda:1")["HIP_VISIBLE_DEVICES"] == "7"
    assert visibility.only("cpu") == {}
    assert [visibility.name_when_alone(name) for name in ("cuda:1", "cpu")] == ["cuda:0", "cpu"]


def test_a_command_is_told_the_name_under_which_it_sees_its_gpu(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")
    # The runner has a process of its own, and ignores SIGTERM there.
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    folder, add = SweepFolder(tmp_path), Operator("add", "add")
    folder.operator(add.key).mkdir(parents=True)
    (folder.operator(add.key) / "run.log").touch()
    method = Method(command=["sh", "-c", 'echo {device} $CUDA_VISIBLE_DEVICES > "$0"', "{output}"])
    assignment = Assignment("cuda:1", "cuda:1", "", method, [add], 1, 0, 1)
    outcome = command_runner.run(assignment, folder, add, [], 1)
    assert (folder.operator(add.key) / outcome.output).read_text() == "cuda:0 5\n"


@pytest.mark.parametrize(
    ("answers", "wait_s", "is_measured"),
    [(["97, 9000", "97, 9000", "97, 3"], 600, True), (["97, 9000"] * 3, 1e-9, False)],
)
def test_an_operator_waits_for_an_idle_gpu(tmp_path, monkeypatch, answers, wait_s, is_measured):
    queue = tmp_path / "answers"
    queue.write_text("\n".join(answers))
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\nhead -1 '{queue}'; sed -i 1d '{queue}'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(idle, "_SECONDS_BETWEEN_LOOKS", 0)
    for step in ("_check_device", "_finish"):
        monkeypatch.setattr(Supervisor, step, lambda *_: Outcome("passed"))
    (tmp_path / "work").mkdir()
    folder, add = SweepFolder(tmp_path), Operator("add", "add")
    assignment = Assignment("cuda:0", "cuda:0", "", Method(), [add], 1, 0, 1, idle_wait_s=wait_s)
    Supervisor(assignment, folder, None).run()
    assert folder.outcome_file(add.key).exists() == is_measured
    if is_measured:
        assert queue.read_text() == ""
    else:
        assert "97% busy" in folder.breakdown_file("cuda:0").read_text()
