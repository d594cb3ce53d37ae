"""Checks an answer against a user's baseline, or against the operator in float64 on the CPU."""

from typing import Any

import torch

from .case import Case, map_tensors, tensors_in

# For the error's norm over the answer's. float32 allows for TF32, which convolutions use.
_TOLERANCES = {torch.float64: 1e-6, torch.float32: 2e-3, torch.complex64: 2e-3}
_LOW_PRECISION_TOLERANCE = 3e-2


def is_accurate(case: Case, answer: Any) -> bool | None:
    """None if there is nothing to check it against."""
    if case.baseline:
        reference = Case(case.baseline, map_tensors(torch.clone, case.arguments)).first_call()
        return agree(answer, reference, compare_integers=True)
    if not case.is_repeatable:
        return None
    arguments, keywords = map_tensors(_widened, (case.arguments, case.keywords))
    try:
        reference = case.function(*arguments, **keywords)
    except (RuntimeError, TypeError):
        return None
    # Indices, such as a sort's, differ wherever values tie.
    has_floats = any(tensor.is_floating_point() for tensor in tensors_in(case.arguments))
    return (
        agree(answer, reference, compare_integers=not has_floats) if reference is not None else None
    )


def agree(answer: Any, reference: Any, compare_integers: bool) -> bool | None:
    ours, theirs = _as_tensors(answer), _as_tensors(reference)
    if len(ours) != len(theirs):
        return False
    verdicts = [
        _agree(mine, expected)
        for mine, expected in zip(ours, theirs, strict=True)
        if compare_integers
        or mine.is_floating_point()
        or mine.is_complex()
        or mine.dtype == torch.bool
    ]
    return all(verdicts) if verdicts else None


def _agree(ours: torch.Tensor, reference: torch.Tensor) -> bool:
    ours, reference = ours.detach().cpu(), reference.detach().cpu()
    if ours.shape != reference.shape:
        return False
    if not (reference.is_floating_point() or reference.is_complex()):
        return bool((ours == reference).all())
    tolerance = _TOLERANCES.get(ours.dtype, _LOW_PRECISION_TOLERANCE)
    if ours.is_floating_point():
        reference = reference.to(ours.dtype)  # What overflows the dtype is rightly infinite.
    ours, reference = _widened(ours), _widened(reference)
    is_finite = reference.isfinite()
    if not is_finite.all():
        if not torch.allclose(ours[~is_finite], reference[~is_finite], equal_nan=True):
            return False
        ours, reference = ours[is_finite], reference[is_finite]
    if not ours.numel():
        return True
    error, size = (ours - reference).abs(), reference.abs()
    # The norm misses a few wrong values among millions, as from a bad mask at a block's edge.
    is_close_overall = error.norm() <= tolerance * size.norm() + 1e-12
    return bool(is_close_overall and error.max() <= 10 * tolerance * size.max() + 1e-12)


def _as_tensors(value: Any) -> list[torch.Tensor]:
    return (
        [torch.tensor(value)] if isinstance(value, (bool, int, float)) else list(tensors_in(value))
    )


def _widened(tensor: torch.Tensor) -> torch.Tensor:
    dtype = torch.float64 if tensor.is_floating_point() else tensor.dtype
    return tensor.detach().to("cpu", torch.complex128 if tensor.is_complex() else dtype, copy=True)
