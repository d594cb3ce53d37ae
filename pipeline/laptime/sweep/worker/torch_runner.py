"""Measures one operator, for each shape and dtype. It runs in a child of its own."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from . import aten, callables, cuda, measuring
from .case import USER, Case
from .command_runner import earlier_folder
from .errors import Unsupported, describe, refuses_dtype
from .gpu_timing import CaptureGuard
from .hooks import laptime_autotune
from .protocol import Assignment, Method, Operator, Outcome, SweepFolder
from .recipes.inputs import Inputs, Shapes, shapes_for

_OWN_DTYPES = ["float32", "int32", "complex64"]
# Flash attention and cuDNN's take only half types.
_OWN_DTYPES_BY_FAMILY = {"attention": ["float32", "float16", "bfloat16"]}


def run(
    assignment: Assignment, folder: SweepFolder, operator: Operator, dtypes: list[str], attempt: int
) -> Outcome:
    laptime_autotune.watch(str(folder.operator(operator.key)), earlier_folder(assignment, operator))
    method = assignment.method
    device = torch.device("cpu" if assignment.device.startswith("cpu") else assignment.device)
    if device.type == "cuda":
        torch.cuda.set_device(device)
        # Before the user's file is loaded, which may turn it on.
        cuda.turn_tf32_off()
    guard = CaptureGuard(folder.operator(operator.key) / "capturing")
    if attempt == 1:
        guard.clear()
    rows: list[dict[str, Any]] = []
    failures: list[tuple[str, str]] = []
    try:
        user = callables.load(method.callables).get(operator.op)
        make_case, shapes, family = _find(operator, method, user)
        own_dtypes = _OWN_DTYPES_BY_FAMILY.get(family, _OWN_DTYPES)
        for shape in shapes[:1] if method.quick else shapes:
            # Each requested dtype is measured. Of the operator's own, the first that works is.
            for choices in [[dtype] for dtype in dtypes] or [own_dtypes]:
                errors = []
                for dtype in choices:
                    try:
                        torch.manual_seed(0)
                        inputs = Inputs(shape, getattr(torch, dtype), device)
                        rows.append(measuring.measure(make_case(inputs), inputs, method, guard))
                        break
                    except Exception as error:
                        if isinstance(error, Unsupported) or cuda.is_poisoned(error, device):
                            raise
                        errors.append(describe(error))
                        print(shape, dtype, errors[-1])
                else:
                    failures.append((f"{choices[0]} {'x'.join(map(str, shape))}", errors[0]))
    except Unsupported as error:
        return Outcome("unsupported", str(error))
    return _outcome(rows, failures, device, is_users=bool(user))


def _find(
    operator: Operator, method: Method, user: callables.UserOperator | None
) -> tuple[Callable[[Inputs], Case], Shapes, str]:
    """How to make its cases, their shapes, and the family of its inputs."""
    if user and (make_inputs := user.inputs):

        def own_case(inputs: Inputs) -> Case:
            made = make_inputs(tuple(inputs.shape), inputs.dtype, inputs.device)
            arguments = (made,) if isinstance(made, torch.Tensor) else tuple(made)
            return _users_case(operator.op, user, arguments, user.baseline)

        return own_case, shapes_for([operator.op], "default", method.shapes, user.shapes), USER

    variant = aten.resolve((user and user.like) or operator.op, operator.op_names)
    family = variant.recipe.family
    names = [operator.op, operator.op_names, variant.stem]
    shapes = shapes_for(names, family, method.shapes, user.shapes if user else None)
    if not user:
        return variant.case, shapes, family

    def borrowed_case(inputs: Inputs) -> Case:
        case = variant.case(inputs)
        baseline = user.baseline or partial(case.function, **case.keywords)
        return _users_case(operator.op, user, case.arguments, baseline, case.flops)

    return borrowed_case, shapes, family


def _users_case(
    name: str,
    user: callables.UserOperator,
    arguments: tuple[Any, ...],
    baseline: Callable[..., Any] | None,
    flops: float | None = None,
) -> Case:
    return Case(
        user.run,
        arguments,
        flops=(user.flops(*arguments) if callable(user.flops) else user.flops) or flops,
        is_repeatable=False,
        baseline=baseline,
        may_write=user.in_place or name.endswith(("_", "_inplace")),
        rtol=user.rtol,
        atol=user.atol,
    )


def _outcome(
    rows: list[dict[str, Any]],
    failures: list[tuple[str, str]],
    device: torch.device,
    is_users: bool,
) -> Outcome:
    """`failures` holds each case that raised, with its error."""
    reason = failures[0][1] if failures else None
    if not rows and reason and "with arguments from the" in reason:
        return Outcome("unsupported", f"torch has no {device.type} kernel for it")
    if wrong := next((row for row in rows if row["is_accurate"] is False), None):
        reason = f"wrong answer for {wrong['dtype']} {wrong['shape']}: {wrong['accuracy_reason']}"
        return Outcome("failed", reason, rows)
    if not rows or not failures:
        return Outcome("passed" if rows else "failed", reason, rows)
    # One of torch's operators may not take a recipe's inputs. The user's own must take theirs.
    faults = [failure for failure in failures if is_users and not refuses_dtype(failure[1])]
    case, error = (faults or failures)[0]
    return Outcome("failed" if faults else "passed", f"no result for {case}: {error}", rows)
