"""Backward operators, on the arguments that autograd really gives them."""

from typing import Any

import torch

from ..case import Observer, map_tensors, tensors_in
from ..errors import Unsupported
from .inputs import Build, Call, Inputs


class _Recorder(Observer):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.call: Call | None = None

    def __torch_dispatch__(
        self, op: Any, types: Any, arguments: Any = (), keywords: Any = None
    ) -> Any:
        if op.overloadpacket.__name__ == self.name and not self.call:
            # Attention's kernels want their forward pass's outputs in the layout that it chose.
            keep = torch.clone if "attention" in self.name else torch.Tensor.contiguous
            kept = map_tensors(lambda tensor: keep(tensor.detach()), (arguments, keywords or {}))
            self.call = Call(self.name, *kept)
        return op(*arguments, **(keywords or {}))


def backward_of(forward: Build, name: str) -> Build:
    """Run the forward operator and its gradient once, and keep the call that was made to `name`."""

    def build(inputs: Inputs) -> Call:
        call = forward(inputs)
        leaf = next(tensors_in(call.arguments)).requires_grad_()
        packet = getattr(torch.ops.aten, str(call.function).partition(".")[0])
        output = next(tensors_in(packet(*call.arguments, **call.keywords)))
        # A scalar loss: passing a gradient would import sympy to check its shape.
        loss = (output * inputs.like(output)).sum()
        with _Recorder(name) as recorder:
            torch.autograd.grad(loss, leaf)
        recorded: Call | None = recorder.call
        if not recorded:
            raise Unsupported(f"autograd does not call {name} on {inputs.device.type}")
        return recorded

    return build
