"""Gathers, scatters, searches, and changes of layout."""

from typing import Any

from .inputs import Build, call


def _scatter(name: str, *rest: Any, **keywords: Any) -> Build:
    return lambda s: call(
        name, s.table(), 1, s.distinct(s.columns).repeat(s.rows, 1), s.table(), *rest, **keywords
    )


def _by_row(name: str, *rest: Any) -> Build:
    return lambda s: call(name, s.table(), 0, s.distinct(s.rows), s.table(), *rest)


def _put(name: str, accumulate: bool) -> Build:
    return lambda s: call(name, s.table(), [s.distinct(s.rows)], s.table(), accumulate)


_REDUCTIONS = ("sum", "prod", "mean", "amax", "amin")

INDEXING: dict[str, Build] = {
    "gather": lambda s: call("gather", s.table(), 1, s.index(s.columns, s.rows, s.columns)),
    "take": lambda s: call("take", s.x(), s.index(s.size, *s.shape)),
    "index_acc": lambda s: call("index", s.table(), [s.index(s.rows, s.rows)]),
    "index_select": lambda s: call("index_select", s.table(), 0, s.index(s.rows, s.rows)),
    "embedding": lambda s: call("embedding", s.table(), s.index(s.rows, s.rows)),
    "one_hot": lambda s: call("one_hot", s.index(s.columns, s.rows), s.columns),
    "scatter_src": _scatter("scatter"),
    "scatter_add": _scatter("scatter_add"),
    "scatter_reduce_add": _scatter("scatter", reduce="add"),
    "scatter_reduce_multiply": _scatter("scatter", reduce="multiply"),
    **{f"scatter_reduce_two_{how}": _scatter("scatter_reduce", how) for how in _REDUCTIONS},
    **{f"index_reduce_{how}": _by_row("index_reduce", how) for how in _REDUCTIONS[1:]},
    "index_add": _by_row("index_add"),
    "index_copy": _by_row("index_copy"),
    "index_put_acc_false": _put("index_put", False),
    "index_put_acc_true": _put("index_put", True),
    "index_put_impl_acc_false": _put("_index_put_impl_", False),
    "index_put_impl_acc_true": _put("_index_put_impl_", True),
    "unsafe_masked_index": lambda s: call(
        "_unsafe_masked_index", s.x(s.size), s.mask(s.size), [s.index(s.size, s.size)], 0
    ),
    "unsafe_masked_index_put_accumulate": lambda s: call(
        "_unsafe_masked_index_put_accumulate",
        s.x(s.size),
        s.mask(s.size),
        [s.distinct(s.size)],
        s.x(s.size),
    ),
    "bucketize": lambda s: call("bucketize", s.x(), s.x(s.columns).sort().values),
    "searchsorted": lambda s: call("searchsorted", s.x().sort().values, s.x()),
    "searchsorted_scalar": lambda s: call("searchsorted", s.x(s.size).sort().values, 0.5),
    "isin": lambda s: call("isin", s.x(), s.x(64)),
    "nonzero_static": lambda s: call("nonzero_static", s.x(), size=s.size // 2),
    "unique_dim_dim0": lambda s: call("unique_dim", s.table(), 0),
    "unique_dim_dim1": lambda s: call("unique_dim", s.table(), 1),
    "repeat": lambda s: call("repeat", s.table(), [2, 2]),
    "tile": lambda s: call("tile", s.table(), [2, 2]),
    "repeat_interleave_self_int": lambda s: call("repeat_interleave", s.table(), 2, 0),
    "repeat_interleave_self_tensor": lambda s: call(
        "repeat_interleave", s.table(), s.index(4, s.rows), 0
    ),
    "repeat_interleave_tensor": lambda s: call("repeat_interleave", s.index(4, s.size)),
    "select_scatter": lambda s: call("select_scatter", s.table(), s.x(s.columns), 0, 0),
    "slice_scatter": lambda s: call(
        "slice_scatter", x := s.table(), s.like(x[:, ::2]), 1, 0, s.columns, 2
    ),
    "diagonal_scatter": lambda s: call("diagonal_scatter", x := s.table(), s.like(x.diagonal())),
    "diag": lambda s: call("diag", s.x(s.columns)),
    "diag_embed": lambda s: call("diag_embed", s.x(s.columns)),
    "block_diag": lambda s: call("block_diag", [s.table(), s.table()]),
    "trace": lambda s: call("trace", s.table()),
    "t_copy": lambda s: call("t_copy", s.table()),
    "tril_extreme_diagonal": lambda s: call("tril", s.x(), s.columns - 1),
    "permute_copy": lambda s: call("permute_copy", s.table(), [1, 0]),
    "as_strided_copy": lambda s: call(
        "as_strided_copy", s.table(), [s.columns, s.rows], [1, s.columns]
    ),
    "view_copy": lambda s: call("view_copy", s.x(), [s.size]),
    "unsafe_view": lambda s: call("_unsafe_view", s.x(), [s.size]),
    "reshape_alias": lambda s: call("_reshape_alias", s.x(), [s.size], [1]),
    "expand": lambda s: call("expand", s.x(s.columns), s.shape),
    "expand_as": lambda s: call("expand_as", s.x(s.columns), s.x()),
    "broadcast_to": lambda s: call("broadcast_to", s.x(s.columns), s.shape),
    "resize": lambda s: call("resize", s.x(), [s.size]),
    "narrow": lambda s: call("narrow", s.x(), -1, 0, s.columns // 2),
    "narrow_copy": lambda s: call("narrow_copy", s.x(), -1, 0, s.columns // 2),
    "unfold_view": lambda s: call("unfold", s.x(), -1, 4, 2),
    "unfold_copy": lambda s: call("unfold_copy", s.x(), -1, 4, 2),
    "chunk": lambda s: call("chunk", s.x(), 4),
    "unsafe_chunk": lambda s: call("unsafe_chunk", s.x(), 4),
    "tensor_split": lambda s: call("tensor_split", s.x(), 4),
    "chunk_cat": lambda s: call("_chunk_cat", [s.x(), s.x()], 0, 4),
    "split_with_sizes_copy": lambda s: call("split_with_sizes_copy", s.x(), [1, s.columns - 1], -1),
}
