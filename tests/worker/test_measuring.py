import pytest
import torch
from worker import accuracy, aten, timing
from worker.case import Case
from worker.errors import Unsupported, names_a_poison
from worker.protocol import Method
from worker.recipes.inputs import Inputs

CPU = torch.device("cpu")


def test_in_place_operators_always_see_their_original_inputs():
    seen = set()

    def double(x):
        seen.add(x[0].item())
        return x.mul_(2)

    case = Case(double, (torch.ones(4),))
    assert case.first_call().tolist() == [2] * 4
    assert timing.measure(case, CPU, Method(quick=True)).calls >= 3
    assert seen == {1}


def test_a_few_wrong_values_among_millions_are_wrong():
    reference = torch.rand(4_000_000) + 1
    assert accuracy.agree(reference.bfloat16(), reference, compare_integers=True)
    for bad in (0, torch.nan):
        answer = reference.bfloat16()
        answer[-1] = bad
        assert accuracy.agree(answer, reference, compare_integers=True) is False


def test_the_hint_on_every_cuda_error_is_no_poison():
    hint = "\nCompile with `TORCH_USE_CUDA_DSA` to enable device-side assertions."
    assert not names_a_poison("CUDA error: out of memory" + hint)
    assert names_a_poison("CUDA error: device-side assert triggered" + hint)


@pytest.mark.parametrize("name", ["silu_and_mul", "amin_", "gelu_and_mul_out", "tril_out_sliced"])
def test_nothing_is_measured_under_a_relatives_name(name):
    with pytest.raises(Unsupported):
        aten.resolve(name).case(Inputs([8, 8], torch.float32, CPU))


def test_flops_are_counted():
    assert aten.resolve("bmm").case(Inputs([2, 3, 4, 5], torch.float32, CPU)).flops == 2 * 120
