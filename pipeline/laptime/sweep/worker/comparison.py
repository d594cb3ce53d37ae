"""Compares two tensors element by element, and says where they differ and by how much."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Tolerance:
    relative: float
    """Of an element's own size."""
    floor: float
    """Of the size of the values around it. A sum that cancels keeps its terms' rounding errors."""
    overall: float
    """For the norm of all errors over the answer's norm. Rounding is not biased, but a bug is."""
    absolute: float = 0.0


_TOLERANCES = {
    torch.float64: Tolerance(1e-7, 1e-7, 1e-7),
    # The floor admits the usual approximations, such as GELU by tanh, which is off by 5e-4.
    torch.float32: Tolerance(1e-4, 1.5e-3, 5e-4),
    # Two steps of the dtype for an element, and five or six for what cancels.
    torch.float16: Tolerance(2e-3, 6e-3, 2e-3),
    torch.bfloat16: Tolerance(1.6e-2, 4e-2, 1.6e-2),
}
TF32 = _TOLERANCES[torch.float16]
"""It has float16's ten bits of mantissa."""

# The mean of fewer values than this says little about the size of a row or a column.
_FEWEST_FOR_A_MEAN = 16
# Sizes within this factor of each other differ by chance, and count as the same.
_CHANCE_FACTOR = 4
# Where every value is positive, as from a softmax, nothing has cancelled. The floor then follows
# the values at this quantile, so that small ones count.
_SMALL_QUANTILE = 0.1
_QUANTILE_SAMPLE = 4096


def tolerance_for(dtype: torch.dtype) -> Tolerance:
    real = dtype.to_real()
    step = torch.finfo(real).eps
    return _TOLERANCES.get(real, Tolerance(step, step, step))


def is_inexact(tensor: torch.Tensor) -> bool:
    return bool(tensor.is_floating_point() or tensor.is_complex())


def difference(
    ours: torch.Tensor,
    expected: torch.Tensor,
    tolerance: Tolerance | None = None,
    also_right: Sequence[torch.Tensor] = (),
) -> str | None:
    """None if they agree. An element may match one of `also_right` instead."""
    ours, expected = _plain(ours), _plain(expected)
    if ours.shape != expected.shape:
        return f"its shape is {list(ours.shape)}, not {list(expected.shape)}"
    if not is_inexact(ours):
        return _exact_difference(ours, expected)

    tolerance = tolerance or tolerance_for(ours.dtype)
    dtype, ours = ours.dtype, _computable(ours)
    # Rounded first, since what overflows the dtype is rightly infinite.
    expected = _computable(expected.to(dtype))
    if torch.equal(ours, expected):
        return None
    error = _error(ours, expected)
    for other in also_right:
        error = error.minimum(_error(ours, _computable(other.to(dtype))))
    size = expected.abs().nan_to_num_(0, 0, 0)
    limits = torch.finfo(dtype)
    least = max(tolerance.absolute, limits.smallest_normal * limits.eps)
    allowed = size * tolerance.relative + least
    if (error > allowed).any():
        nearby = _size_nearby(size.double(), _is_positive(expected), limits.eps)
        allowed = allowed + tolerance.floor * nearby
        if (is_wrong := error > allowed).any():
            return _describe(ours, expected, is_wrong, error, allowed)
    # A few elements have no average to speak of.
    if size.numel() >= _FEWEST_FOR_A_MEAN:
        share = float(_norm((error - least).clamp_(min=0)) / _norm(size))
        if share > tolerance.overall:
            return (
                f"it is off by {share:.2%} overall, where {tolerance.overall:.2%} is allowed; "
                + _describe_worst(ours, expected, error)
            )
    return None


def change(after: torch.Tensor, before: torch.Tensor) -> str | None:
    """Like `difference`, with nothing allowed."""
    if after.shape != before.shape:
        return difference(after, before)
    return _exact_difference(_computable(_plain(after)), _computable(_plain(before)))


def _exact_difference(ours: torch.Tensor, expected: torch.Tensor) -> str | None:
    is_wrong = (ours != expected) & ~(ours.isnan() & expected.isnan())
    if not is_wrong.any():
        return None
    error = (
        _error(ours, expected) if is_inexact(ours) else (ours.double() - expected.double()).abs()
    )
    return _describe(ours, expected, is_wrong, error)


def _computable(tensor: torch.Tensor) -> torch.Tensor:
    """In at least single precision, which holds the difference of two narrower values well."""
    if not is_inexact(tensor) or tensor.dtype.to_real().itemsize >= torch.float32.itemsize:
        return tensor
    return tensor.to(torch.complex64 if tensor.is_complex() else torch.float32)


def _norm(values: torch.Tensor) -> torch.Tensor:
    return torch.linalg.vector_norm(values, dtype=torch.float64)


def _plain(tensor: torch.Tensor) -> torch.Tensor:
    tensor = (tensor.to_padded_tensor(0) if tensor.is_nested else tensor).detach().cpu()
    return tensor if tensor.layout == torch.strided else tensor.to_dense()


def _error(ours: torch.Tensor, expected: torch.Tensor) -> torch.Tensor:
    """Infinite where only one side is a number."""
    error = (ours - expected).abs()
    if error.sum().isfinite():
        return error
    is_same = (ours == expected) | (ours.isnan() & expected.isnan())
    return error.nan_to_num(torch.inf, torch.inf).masked_fill(is_same, 0)


def _is_positive(expected: torch.Tensor) -> bool:
    return not expected.is_complex() and bool((expected > 0).all())


def _size_nearby(size: torch.Tensor, is_positive: bool, step: float) -> torch.Tensor:
    """The usual size in each element's row and column, so that large ones excuse no small ones."""
    mean = size.mean()
    if not mean:
        return torch.zeros_like(size)
    table = size.reshape(-1, size.shape[-1] if size.dim() else 1)
    nearby = mean.expand_as(table)
    for dim in (0, 1):
        if table.shape[dim] >= _FEWEST_FOR_A_MEAN:
            ratio = table.mean(dim, keepdim=True) / mean
            nearby = nearby * ratio.maximum((_CHANCE_FACTOR * ratio).clamp(max=1))
    # A few huge values raise a mean, but not a quantile.
    ratios = (table / nearby)[table > 0]
    ratios = ratios[:: len(ratios) // _QUANTILE_SAMPLE | 1]
    if is_positive:
        return nearby.reshape(size.shape) * ratios.quantile(_SMALL_QUANTILE).clamp(max=1)
    # A row that cancels to zero still has the rounding errors of a float32 accumulator.
    noise = mean * min(step, torch.finfo(torch.float32).eps) / _TOLERANCES[torch.float32].floor
    above_noise = nearby.reshape(size.shape).clamp(min=noise)
    return above_noise * (_CHANCE_FACTOR * ratios.median()).clamp(max=1)


def _describe(
    ours: torch.Tensor,
    expected: torch.Tensor,
    is_wrong: torch.Tensor,
    error: torch.Tensor,
    allowed: torch.Tensor | None = None,
) -> str:
    count = int(is_wrong.sum())
    return (
        f"{count:,} of {ours.numel():,} elements {'is' if count == 1 else 'are'} wrong; "
        + _describe_worst(ours, expected, error.where(is_wrong, -1), allowed)
    )


def _describe_worst(
    ours: torch.Tensor,
    expected: torch.Tensor,
    error: torch.Tensor,
    allowed: torch.Tensor | None = None,
) -> str:
    flat = int(error.argmax())
    place: list[int] = []
    for length in reversed(error.shape):
        flat, index = divmod(flat, length)
        place.insert(0, index)
    at = tuple(place)
    digits = ".6g" if is_inexact(ours) else ""
    text = f"at {place} it is {ours[at].item():{digits}}, not {expected[at].item():{digits}}"
    if not error[at].isfinite():
        return text
    limit = "" if allowed is None else f", where {float(allowed[at]):.3g} is allowed"
    return f"{text} (off by {float(error[at]):.3g}{limit})"
