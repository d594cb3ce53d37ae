"""A call that is ready to be timed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch


def tensors_in(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def map_tensors(change: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: map_tensors(change, item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [map_tensors(change, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


@dataclass
class Case:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)
    flops: float | None = None
    counts_bytes: bool = False
    """Whether the operator reads and writes each of its tensors once."""
    is_repeatable: bool = True
    """Whether its answer is unique, and so can be checked."""
    baseline: Callable[..., Any] | None = None
    _originals: list[tuple[torch.Tensor, torch.Tensor]] = field(default_factory=list)

    def __call__(self) -> Any:
        return self.function(*self.arguments, **self.keywords)

    def first_call(self) -> Any:
        """A copy of the answer. Also learns which inputs the call writes to."""
        inputs = [t for t in tensors_in(self.arguments) if t.layout == torch.strided]
        before = [(t, t.detach().clone(), t._version) for t in inputs]
        result = self()
        # A Triton kernel writes without telling torch, so the values are compared too.
        self._originals = [
            (t, copy) for t, copy, version in before if t._version != version or not _same(t, copy)
        ]
        answer = map_tensors(
            torch.clone, [t for t, _ in self._originals] if result is None else result
        )
        self.restore()
        return answer

    @property
    def is_in_place(self) -> bool:
        return bool(self._originals)

    def restore(self) -> None:
        """Left alone, in-place operators drift to NaN, which can be many times slower."""
        for tensor, original in self._originals:
            if tensor.shape != original.shape:
                tensor.resize_(original.shape)
            tensor.copy_(original)


def _same(tensor: torch.Tensor, copy: torch.Tensor) -> bool:
    return bool(torch.equal(tensor, copy) or ((tensor == copy) | (copy != copy)).all())
