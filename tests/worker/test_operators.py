"""Modes, implementations and failures, on the CPU and on a GPU if there is one."""

import re
from pathlib import Path

import pytest
import torch
from worker import callables

HARD_OPS = Path(__file__).parents[1] / "cases/sweeps/hard_ops.py"
SMALL = {"default": [[32, 64]]}
SQUARE = """
class Square(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        {forward}
        return x * x

    @staticmethod
    def backward(context, gradient):
        [x] = context.saved_tensors
        {backward}

OPERATORS = {{"mine": {{"run": Square.apply, "like": "square"}}}}
"""


def square(forward="pass", backward="return 2 * x * gradient"):
    return SQUARE.format(forward=forward, backward=backward)


def column(outcome, name):
    return [row[name] for row in outcome.rows]


def test_no_case_of_a_compiled_operator_runs_eagerly(sweep):
    outcome = sweep("compiled", HARD_OPS, ["float32", "bfloat16"])
    assert (outcome.status, len(outcome.rows)) == ("passed", 12)
    assert all(column(outcome, "compile_s"))
    # On a GPU, the backend's sleep is the host's, and is not timed.
    assert not sweep.is_on_cpu or min(column(outcome, "median_us")) > 5000


def test_a_wrong_gradient_fails(sweep):
    outcome = sweep("wrong_gradient", HARD_OPS)
    assert outcome.status == "failed"
    assert re.search(r"in the gradient of input 0, 5\d\d of 512 elements are wrong", outcome.reason)


def test_an_answer_that_is_cut_off_from_its_gradient_fails(sweep):
    source = """OPERATORS = {"mine": {"run": lambda x: x.detach().exp(), "baseline": torch.exp,
        "inputs": lambda shape, dtype, device: torch.ones(4, device=device, requires_grad=True)}}"""
    assert "has no gradient" in sweep("mine", source, quick=True).reason


def test_a_random_operator_is_unchecked(sweep):
    outcome = sweep("right_dropout", HARD_OPS)
    assert (outcome.status, column(outcome, "is_accurate")) == ("passed", [None])
    assert "random" in outcome.rows[0]["accuracy_reason"]


@pytest.mark.parametrize(
    ("run", "like"), [("lambda x, *_: x[0]", "dropout"), ("torch.rand_like", "abs")]
)
def test_randomness_excuses_neither_a_shape_nor_a_kernel_that_alone_varies(run, like, sweep):
    source = f'OPERATORS = {{"mine": {{"run": {run}, "like": "{like}"}}}}'
    assert column(sweep("mine", source, shapes=SMALL), "is_accurate") == [False]


def test_backward_times_only_the_backward_pass(sweep):
    slow = "time.sleep(0.005)" if sweep.is_on_cpu else "torch.cuda._sleep(10_000_000)"
    both = {"modes": ["forward", "backward"], "shapes": SMALL}
    slow_forward = sweep("mine", square(forward=slow), **both)
    slow_backward = sweep("mine", square(backward=f"{slow}; return 2 * x * gradient"), **both)
    assert [time > 4000 for time in column(slow_forward, "median_us")] == [True, False]
    assert [time > 4000 for time in column(slow_backward, "median_us")] == [False, True]
    assert column(slow_forward, "is_accurate") == [True, True]
    timer = "cpu" if sweep.is_on_cpu else "cuda-graph"
    assert column(slow_backward, "method") == [timer, f"{timer}, backward"]


def test_backward_checks_gradients_that_the_inputs_do_not_ask_for(sweep):
    source = square(backward="return x * gradient")
    outcome = sweep("mine", source, modes=["forward", "backward"], shapes=SMALL)
    assert column(outcome, "is_accurate") == [True, False]
    assert outcome.reason.startswith("wrong answer for float32 32x64 backward: in the gradient")


def test_a_backward_pass_may_write_over_what_it_saved(sweep):
    source = square(backward="return x.data.mul_(2).mul_(gradient)")
    outcome = sweep("mine", source, modes=["backward"], shapes=SMALL)
    assert (outcome.status, column(outcome, "is_accurate")) == ("passed", [True])


@pytest.mark.parametrize("name", ["softmax", "mm", "batch_norm", "relu_", "mul"])
def test_torchs_own_gradients_are_checked_and_timed(name, sweep):
    outcome = sweep(name, modes=["backward"], quick=True)
    assert (outcome.status, column(outcome, "is_accurate")) == ("passed", [True])
    assert bool(outcome.rows[0]["tflops"]) == (name == "mm")


def test_lacking_a_backward_pass_fails_only_an_operator_that_claims_one(sweep):
    entry = '"run": lambda x: x.detach().abs(), "like": "abs"'
    source = f'OPERATORS = {{"silent": {{{entry}}}, "claims": {{{entry}, "modes": ["backward"]}}}}'
    silent = sweep("silent", source, modes=["forward", "backward"], shapes=SMALL)
    assert (silent.status, column(silent, "mode")) == ("passed", ["forward"])
    assert silent.reason == "no result for float32 32x64 backward: its answer has no gradient"
    assert sweep("claims", source, shapes=SMALL).status == "failed"
    assert sweep("argmax", modes=["backward"], shapes=SMALL).status == "unsupported"


def test_compiled_is_a_series_of_its_own_and_never_eager(sweep):
    outcome = sweep("silu_and_mul", modes=["forward", "compiled"], shapes=SMALL)
    forward, compiled = outcome.rows
    assert compiled["method"] == f"{forward['method']}, compiled"
    assert (forward["compile_s"], compiled["is_accurate"]) == (None, True)
    assert compiled["compile_s"] > 0.01

    source = """
@torch.compiler.disable
def eager(x):
    return x.abs()
OPERATORS = {"mine": {"run": lambda x: eager(x), "like": "abs", "modes": ["compiled"]}}"""
    outcome = sweep("mine", source, shapes=SMALL)
    assert (outcome.status, outcome.rows) == ("failed", [])
    assert "would run eagerly" in outcome.reason


def test_a_nested_answer_is_checked(sweep):
    outcome = sweep("nested_view_from_buffer_copy", shapes=SMALL)
    assert (outcome.status, column(outcome, "is_accurate")) == ("passed", [True])


def test_implementations_share_inputs_and_fail_alone(sweep):
    source = """
def spoils(x):
    x.zero_()
    raise ValueError("broken")
def slow(x):
    return [x.abs() for _ in range(20)][0]
run = {"spoils": spoils, "wrong": torch.neg_, "slow": slow, "plain": torch.abs}
OPERATORS = {"mine": {"run": run, "like": "abs"}}"""
    outcome = sweep("mine", source, shapes=SMALL, max_seconds=0.2)
    verdicts = {row["implementation"]: row["is_accurate"] for row in outcome.rows}
    assert verdicts == {"wrong": False, "slow": True, "plain": True}
    assert outcome.reason.startswith("wrong answer for wrong float32 32x64")
    slow = outcome.rows[1]
    speedup = slow["baseline_us"] / slow["median_us"]
    assert slow["speedup_low"] <= speedup <= slow["speedup_high"] < 0.8
    only = sweep("mine", source, shapes=SMALL, implementations=["spoils", "plain"])
    assert only.reason == "no result for spoils float32 32x64: ValueError: broken"
    assert (only.status, column(only, "implementation")) == ("failed", ["plain"])


@pytest.mark.parametrize(
    ("when", "error", "status"),
    [
        ("x.dtype == torch.float16", "NotImplementedError('later')", "passed"),
        ("x.dtype == torch.float16", "TypeError('float16 is too narrow')", "passed"),
        ("x.dtype == torch.float16", "IndexError('out of range')", "failed"),
        ("len(x) == 8", "NotImplementedError('unsupported dtype')", "failed"),
    ],
)
def test_only_a_whole_dtype_can_be_refused(when, error, status, sweep):
    source = f"""
def mine(x):
    if {when}:
        raise {error}
    return x.abs()
OPERATORS = {{"mine": {{"run": mine, "like": "abs", "shapes": [[4], [8]]}}}}"""
    assert sweep("mine", source, ["float16", "float32"]).status == status


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{"run": abs, "basline": abs}', "unknown key 'basline'. The keys are run, baseline, "),
        ('{"like": "abs"}', 'needs "run"'),
        ('{"run": {"a": 1}}', 'needs "run"'),
        ('{"run": abs, "modes": "backward"}', "Give a list of any of forward, backward, compiled"),
        ("3", "must be a function or a dict"),
    ],
)
def test_a_mistake_in_an_entry_is_named(entry, message, tmp_path):
    (tmp_path / "ops.py").write_text(f'OPERATORS = {{"mine": {entry}}}')
    with pytest.raises(callables.BadOperator, match=r"ops.py: OPERATORS\['mine'\]") as caught:
        callables.load([str(tmp_path / "ops.py")])
    assert message in str(caught.value)


@pytest.fixture(autouse=True)
def threads_as_they_were():
    """One thread is seldom kept waiting, however busy the other tests keep the machine."""
    count = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(count)
