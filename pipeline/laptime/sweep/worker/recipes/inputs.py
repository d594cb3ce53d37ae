"""What a recipe is, and the shapes and tensors that it builds from."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch

Shapes = list[list[int]]

_IMAGES = [[8, 32, 56, 56], [32, 64, 112, 112], [64, 512, 14, 14]]
# The first of each family is the one that `--quick` takes.
_BUILT_IN: dict[str, Shapes] = {
    "default": [[1024, 1024], [4096, 4096], [64, 512, 512]],
    "matrix": [[4, 256, 256, 256], [4, 2048, 2048, 2048], [2, 4096, 4096, 1024]],  # B, M, N, K
    "linalg": [[256], [1024]],  # N
    "norm": _IMAGES,  # N, C, H, W
    "convolution": _IMAGES,
    "pooling": _IMAGES,
    "attention": [[2, 8, 256, 64], [4, 16, 2048, 128]],  # batch, heads, sequence, head size
}


def shapes_for(
    names: list[str], family: str, user: dict[str, Shapes], own: Shapes | None = None
) -> Shapes:
    """By operator, then family, then default, with the user's file over the built-in shapes."""
    merged = {**_BUILT_IN, **({names[0]: own} if own else {}), **user}
    return next(merged[key] for key in (*names, family, "default") if key in merged)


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
