"""Matrix products in fewer bits, or with half of the weights left out. Shapes are B, M, N, K."""

import torch

from ..errors import Unsupported
from .inputs import Build, Call, Inputs, call

_GROUP_SIZE, _INNER_K_TILES = 32, 8
# For each four weights, that the first two are the ones kept.
_FIRST_TWO_OF_FOUR = 0x4444


def _sizes(s: Inputs) -> list[int]:
    return [1, *s.shape][-4:]


def _fp8(s: Inputs, *shape: int) -> torch.Tensor:
    return s.x(*shape).to(torch.float8_e4m3fn)


def _addmm_dtype(s: Inputs) -> Call:
    _, m, n, k = _sizes(s)
    return call("addmm.dtype", s.x(m, n), s.x(m, k), s.x(k, n), torch.float32, flops=2 * m * n * k)


def _scaled_mm(s: Inputs) -> Call:
    _, m, n, k = _sizes(s)
    scales = (s.number().float() for _ in range(2))
    a, b = _fp8(s, m, k), _fp8(s, n, k).t()
    return call("_scaled_mm", a, b, *scales, out_dtype=torch.bfloat16, flops=2 * m * n * k)


def _scaled_grouped_mm(s: Inputs) -> Call:
    b, m, n, k = _sizes(s)
    matrices, scales = (_fp8(s, b, m, k), _fp8(s, b, n, k).mT), (s.x(b, m), s.x(b, n))
    operands = (*matrices, *(scale.float() for scale in scales))
    return call("_scaled_grouped_mm", *operands, out_dtype=torch.bfloat16, flops=2 * b * m * n * k)


def _pack_int4(s: Inputs) -> Call:
    _, _, n, k = _sizes(s)
    pairs = s.index(256, n, k // 2).to(torch.uint8)
    return call("_convert_weight_to_int4pack", pairs, _INNER_K_TILES)


def _pack_int4_with_scales(s: Inputs) -> Call:
    _, _, n, k = _sizes(s)
    pairs, scales = s.index(256, n, k // 2).to(torch.uint8), s.x(n, k // _GROUP_SIZE)
    return call("_dyn_quant_pack_4bit_weight", pairs, scales, None, _GROUP_SIZE, k, n)


def _int4_mm(s: Inputs) -> Call:
    _, m, n, k = _sizes(s)
    weights, groups = s.index(1 << 30, n, k // 8).int(), k // _GROUP_SIZE
    zeros = s.index(16, groups, n).to(torch.int8)
    name = "_weight_int4pack_mm_with_scales_and_zeros"
    return call(name, s.x(m, k), weights, _GROUP_SIZE, s.x(groups, n), zeros, flops=2 * m * n * k)


def _sparse_mm(s: Inputs) -> Call:
    if s.device.type == "cuda" and torch.cuda.get_device_capability(s.device)[0] != 8:
        raise Unsupported("torch has a kernel for it only on GPUs of compute capability 8")
    _, m, n, k = _sizes(s)
    dtype = s.dtype if s.dtype == torch.bfloat16 else torch.float16
    kept = torch.full((m, k // 16), _FIRST_TWO_OF_FOUR, dtype=torch.int16, device=s.device)
    weights, dense = s.x(m, k // 2).to(dtype), s.x(k, n).to(dtype)
    return call("_sparse_semi_structured_mm", weights, kept, dense, flops=m * n * k)


MATRIX: dict[str, Build] = {
    "addmm_dtype": _addmm_dtype,
    "scaled_mm": _scaled_mm,
    "scaled_grouped_mm": _scaled_grouped_mm,
    "convert_weight_to_int4pack": _pack_int4,
    "dyn_quant_pack_4bit_weight": _pack_int4_with_scales,
    "weight_int4pack_mm_with_scales_and_zeros": _int4_mm,
    "sparse_semi_structured_mm": _sparse_mm,
}
