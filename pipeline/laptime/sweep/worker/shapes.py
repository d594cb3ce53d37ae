"""The built-in shapes. The first of each family is the one that `--quick` takes."""

Shapes = list[list[int]]

_IMAGES = [[8, 32, 56, 56], [32, 64, 112, 112], [64, 512, 14, 14]]
BUILT_IN: dict[str, Shapes] = {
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
    merged = {**BUILT_IN, **({names[0]: own} if own else {}), **user}
    return next(merged[key] for key in (*names, family, "default") if key in merged)
