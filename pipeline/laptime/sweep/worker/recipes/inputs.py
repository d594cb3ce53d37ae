"""What a recipe is, and the tensors that it builds from."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch


@dataclass(frozen=True)
class Call:
    function: str | Callable[..., Any]
    """An aten operator's name, whose overload follows from the arguments, or any callable."""
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)
    flops: float | None = None


def call(
    function: str | Callable[..., Any], *arguments: Any, flops: float | None = None, **keywords: Any
) -> Call:
    return Call(function, arguments, keywords, flops)


@dataclass(frozen=True)
class Inputs:
    shape: list[int]
    dtype: torch.dtype
    device: torch.device

    def x(self, *shape: int) -> torch.Tensor:
        """Values from 0.1 to 0.9, where nearly every function is defined; or small integers."""
        size = shape or self.shape
        if self.dtype.is_floating_point or self.dtype.is_complex:
            return torch.empty(size, dtype=self.dtype, device=self.device).uniform_(0.1, 0.9)
        return torch.randint(1, 9, size, device=self.device).to(self.dtype)

    def like(self, tensor: torch.Tensor) -> torch.Tensor:
        return self.x(*tensor.shape) if tensor.dim() else self.number()

    def number(self) -> torch.Tensor:
        return self.x(1).squeeze()

    def mask(self, *shape: int) -> torch.Tensor:
        return torch.rand(shape or self.shape, device=self.device) < 0.5

    def index(self, below: int, *shape: int) -> torch.Tensor:
        return torch.randint(below, shape, device=self.device)

    def distinct(self, count: int) -> torch.Tensor:
        """Indices without repeats, for writes that would otherwise race."""
        return torch.randperm(count, device=self.device)

    def table(self) -> torch.Tensor:
        return self.x(self.rows, self.columns)

    def image(self, dimensions: int = 2) -> torch.Tensor:
        """From a shape N, C, H, W: the same number of values in one, two or three dimensions."""
        n, c, h, w = self.shape
        return self.x(n, c, *{1: [h * w], 2: [h, w], 3: [4, h // 2, w // 2]}[dimensions])

    @property
    def rows(self) -> int:
        return math.prod(self.shape[:-1])

    @property
    def columns(self) -> int:
        return self.shape[-1]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def options(self) -> dict[str, Any]:
        return {"dtype": self.dtype, "device": self.device}


Build = Callable[[Inputs], Call]


@dataclass(frozen=True)
class Recipe:
    family: str
    build: Build
