"""Measures one operator, for each shape and dtype. It runs in a child of its own."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import torch

from . import accuracy, aten, callables, devices, timing
from .case import Case, map_tensors, tensors_in
from .errors import Unsupported, describe
from .protocol import Assignment, Method, Operator, Outcome, SweepFolder
from .recipes.inputs import Inputs
from .shapes import Shapes, shapes_for

_OWN_DTYPES = ["float32", "int32", "complex64"]


def run(
    assignment: Assignment, folder: SweepFolder, operator: Operator, dtypes: list[str], attempt: int
) -> Outcome:
    method = assignment.method
    device = torch.device("cpu" if assignment.device.startswith("cpu") else assignment.device)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    rows: list[dict[str, Any]] = []
    failures: list[str] = []
    try:
        make_case, shapes = _find(operator, method)
        for shape in shapes[:1] if method.quick else shapes:
            # Each requested dtype is measured. Of the operator's own, the first that works is.
            for choices in [[dtype] for dtype in dtypes] or [_OWN_DTYPES]:
                errors = []
                for dtype in choices:
                    try:
                        torch.manual_seed(0)
                        inputs = Inputs(shape, getattr(torch, dtype), device)
                        rows.append(_measure(make_case(inputs), inputs, method))
                        break
                    except Exception as error:
                        if isinstance(error, Unsupported) or timing.is_poisoned(error, device):
                            raise
                        errors.append(describe(error))
                        print(shape, dtype, errors[-1])
                else:
                    failures.append(errors[0])
    except Unsupported as error:
        return Outcome("unsupported", str(error))
    return _outcome(rows, failures, device)


def _find(operator: Operator, method: Method) -> tuple[Callable[[Inputs], Case], Shapes]:
    user = callables.load(method.callables).get(operator.op)
    if user and (make_inputs := user.inputs):

        def own_case(inputs: Inputs) -> Case:
            made = make_inputs(tuple(inputs.shape), inputs.dtype, inputs.device)
            arguments = (made,) if isinstance(made, torch.Tensor) else tuple(made)
            return Case(user.run, arguments, is_repeatable=False, baseline=user.baseline)

        return own_case, shapes_for([operator.op], "default", method.shapes, user.shapes)

    variant = aten.resolve((user and user.like) or operator.op, operator.op_names)
    names = [operator.op, operator.op_names, variant.stem]
    shapes = shapes_for(names, variant.recipe.family, method.shapes, user.shapes if user else None)
    if not user:
        return variant.case, shapes

    def borrowed_case(inputs: Inputs) -> Case:
        case = variant.case(inputs)
        baseline = user.baseline or partial(case.function, **case.keywords)
        return replace(case, function=user.run, keywords={}, baseline=baseline)

    return borrowed_case, shapes


def _measure(case: Case, inputs: Inputs, method: Method) -> dict[str, Any]:
    answer = case.first_call()
    is_accurate = accuracy.is_accurate(case, answer)
    result = timing.measure(case, inputs.device, method)
    seconds = max(result.median_us, 1e-3) / 1e6
    tensors = list(tensors_in((case.arguments, answer)))
    moved_bytes = sum(tensor.numel() * tensor.element_size() for tensor in tensors)
    # The dtype that ran. An operator on masks or indices ignores the one that was asked for.
    dtypes = [tensor.dtype for tensor in tensors]
    dtype = inputs.dtype if inputs.dtype in dtypes or not dtypes else dtypes[0]
    row = {
        **asdict(result),
        "dtype": str(dtype).removeprefix("torch."),
        "shape": "x".join(map(str, inputs.shape)),
        "called": aten.name_of(case.function),
        "is_accurate": is_accurate,
        "gbps": moved_bytes / seconds / 1e9 if case.counts_bytes else None,
        "tflops": case.flops / seconds / 1e12 if case.flops else None,
        "throttling": devices.throttling() if inputs.device.type == "cuda" else None,
    }
    if case.baseline:
        case.restore()
        baseline = Case(case.baseline, map_tensors(torch.clone, case.arguments))
        baseline.first_call()
        row["baseline_us"] = timing.measure(baseline, inputs.device, method).median_us
    return row


def _outcome(rows: list[dict[str, Any]], failures: list[str], device: torch.device) -> Outcome:
    reason = failures[0] if failures else None
    if not rows and reason and "with arguments from the" in reason:
        return Outcome("unsupported", f"torch has no {device.type} kernel for it")
    if wrong := [row for row in rows if row["is_accurate"] is False]:
        return Outcome("failed", f"wrong answer for {wrong[0]['dtype']} {wrong[0]['shape']}", rows)
    return Outcome("passed" if rows else "failed", reason, rows)
