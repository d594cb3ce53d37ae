import pytest
import torch
from worker import aten, cuda, measuring, timing
from worker.case import Case, tensors_in
from worker.contender import Contender
from worker.errors import Unsupported, names_a_poison
from worker.protocol import Method
from worker.recipes.inputs import Inputs, Recipe, call, shapes_for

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


def test_the_hint_on_every_cuda_error_is_no_poison():
    hint = "\nCompile with `TORCH_USE_CUDA_DSA` to enable device-side assertions."
    assert not names_a_poison("CUDA error: out of memory" + hint)
    assert names_a_poison("CUDA error: device-side assert triggered" + hint)


@pytest.mark.parametrize(
    "name", ["silu_and_mul_with_clamp", "amin_", "gelu_and_mul_out", "tril_out_sliced"]
)
def test_nothing_is_measured_under_a_relatives_name(name):
    with pytest.raises(Unsupported):
        aten.resolve(name).case(Inputs([8, 8], torch.float32, CPU))


def measured(case, inputs):
    return measuring.measure({"": Contender(case, CPU)}, inputs, Method(quick=True))[0]


def row_of(name, shape):
    inputs = Inputs(shape, torch.float32, CPU)
    return measured(aten.resolve(name).case(inputs), inputs)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            "addmm_dtype",
            marks=pytest.mark.skipif(torch.__version__ < "2.13", reason="its meta kernel is wrong"),
        ),
        "convert_weight_to_int4pack",
        "scaled_mm",
        "scaled_grouped_mm_benchmark",
        "sparse_semi_structured_mm",
        "thnn_fused_lstm_cell",
        "thnn_fused_lstm_cell_backward_impl",
        "weight_int4pack_mm_with_scales_and_zeros",
        "scaled_dot_product_flash_attention",
        "scaled_dot_product_flash_attention_backward",
        "scaled_dot_product_efficient_attention_backward",
        "scaled_dot_product_cudnn_attention_backward",
    ],
)
def test_inputs_for_kernels_that_a_cpu_lacks_pass_on_the_meta_device(name):
    variant = aten.resolve(name)
    for shape in shapes_for([name], variant.recipe.family, {}):
        answer = variant.case(Inputs(shape, torch.bfloat16, torch.device("meta")))()
        assert next(tensors_in(answer)).is_meta


def test_weights_that_are_packed_with_their_scales_are_bytes():
    case = aten.resolve("dyn_quant_pack_4bit_weight").case(Inputs([8, 4, 64], torch.float32, CPU))
    assert case.arguments[0].dtype == torch.uint8
    assert case().numel() > 0


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_the_mode_of_each_row_is_no_tie(dtype):
    case = aten.resolve("mode").case(Inputs([64, 64], dtype, CPU))
    assert ((case.arguments[0] == case()[0][:, None]).sum(1) > 32).all()


def totals(row):
    """The operations and bytes that its rates stand for."""
    return round(row["tflops"] * row["median_us"] * 1e6), round(
        row["gbps"] * row["median_us"] * 1e3
    )


@pytest.mark.parametrize(
    ("name", "shape", "flops", "elements"),
    [
        ("bmm", [2, 3, 4, 5], 2 * 120, 30 + 40 + 24),
        ("mm_self_transpose", [1, 1, 4, 5], 2 * 80, 20 + 20 + 16),
        ("conv2d", [1, 2, 4, 4], 2 * 4 * 36, 32 + 36 + 8),
        ("scaled_dot_product_attention", [1, 2, 8, 4], 4 * 64 * 8, 4 * 64),
        ("add", [4, 8], 32, 3 * 32),
        ("abs_inplace", [4, 8], 32, 2 * 32),
    ],
)
def test_rates_count_operations_and_bytes(name, shape, flops, elements):
    assert totals(row_of(name, shape)) == (flops, 4 * elements)


def test_a_users_kernel_has_the_operations_of_its_baseline():
    inputs = Inputs([8, 8], torch.float32, CPU)
    opaque = Case(lambda x: (x[:, :, None] * x).sum(1), (inputs.x(),), baseline=lambda x: x @ x)
    assert totals(measured(opaque, inputs)) == (2 * 512, 4 * 128)


def test_peak_memory_counts_temporaries_but_not_inputs():
    peaks = [
        row_of(name, [64, 64])["peak_memory_bytes"] for name in ("abs_", "abs", "silu_and_mul")
    ]
    assert peaks == [0, 4 * 4096, 2 * 4 * 4096]


def test_a_view_says_that_it_launches_nothing_and_has_no_rates():
    row = row_of("einsum_transpose", [1, 8, 8, 8])
    assert "launches nothing" in row["method_reason"]
    assert (row["gbps"], row["tflops"]) == (None, None)


def test_a_composite_is_not_passed_off_as_torchs_own_kernel():
    assert row_of("swiglu", [4, 8])["called"] == "composite.swiglu"


@pytest.mark.parametrize("name", ["swiglu", "geglu", "reglu"])
def test_written_out_gradients_are_autograds(name):
    inputs = Inputs([4, 8], torch.float64, CPU)
    forward, backward = (aten.resolve(stem).case(inputs) for stem in (name, f"d{name}"))
    gradient, x = backward.arguments
    [expected] = torch.autograd.grad(forward.function(x.requires_grad_()), x, gradient)
    torch.testing.assert_close(backward(), expected)


def test_an_undefined_tensor_from_autograd_fits_its_overload():
    x = torch.ones(1, 1, 8, 8, device="meta")
    recorded = call(
        "_scaled_dot_product_efficient_attention_backward",
        *(x, x, x, x, None, x, x, x, x, 0.0, [True, True, True, False]),
    )
    variant = aten.Variant("backward", "functional", Recipe("attention", lambda _: recorded))
    assert variant.case(Inputs([1], torch.float16, CPU))()[0].shape == x.shape


def test_tf32_is_off_until_a_user_turns_it_on():
    cuda.turn_tf32_off()
    assert not cuda.allows_tf32()
    torch.set_float32_matmul_precision("high")
    assert cuda.allows_tf32()
    cuda.turn_tf32_off()
    assert not cuda.allows_tf32()
