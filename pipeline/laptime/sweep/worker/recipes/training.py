"""Recurrent layers, optimisers and other operators whose arguments depend on each other."""

import torch

from .inputs import Build, Call, Inputs, call

_STEPS = 16
_INDICES_IN_A_BAG = 4
_SUM, _MEAN = 0, 1
"""The modes of `embedding_bag`."""


def _recurrent(name: str, gates: int) -> Build:
    """One layer, as wide as the shape's last size. The rows are dealt over the steps."""

    def build(s: Inputs) -> Call:
        batch, width = max(s.rows // _STEPS, 1), s.columns
        # Small weights, so that the state neither saturates nor overflows.
        weights = [s.x(gates * width, width) / width for _ in range(2)]
        biases = [s.x(gates * width) for _ in range(2)]
        state = [s.x(1, batch, width) for _ in range(2)] if name == "lstm" else s.x(1, batch, width)
        return call(
            f"{name}.input",
            s.x(_STEPS, batch, width),
            state,
            weights + biases,
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=False,
            bidirectional=False,
            batch_first=False,
        )

    return build


def _lstm_cell(s: Inputs) -> Call:
    input_gates, hidden_gates = (s.x(s.rows, 4 * s.columns) for _ in range(2))
    biases = (s.x(4 * s.columns) for _ in range(2))
    return call("_thnn_fused_lstm_cell", input_gates, hidden_gates, s.table(), *biases)


def _lstm_cell_backward(s: Inputs) -> Call:
    gradients_and_states, gates = (s.table() for _ in range(4)), s.x(s.rows, 4 * s.columns)
    return call("_thnn_fused_lstm_cell_backward_impl", *gradients_and_states, gates, True)


def _adam(s: Inputs) -> Call:
    parameters, gradients, means, variances = ([s.x()] for _ in range(4))
    steps = [torch.ones((), device=s.device)]
    return call(
        "_fused_adam",
        *(parameters, gradients, means, variances, [], steps),
        lr=1e-3,
        beta1=0.9,
        beta2=0.999,
        weight_decay=0.0,
        eps=1e-8,
        amsgrad=False,
        maximize=False,
    )


def _bags(s: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
    """Indices into a table, and where each bag of them starts."""
    indices = s.index(s.rows, _INDICES_IN_A_BAG * s.rows)
    return indices, torch.arange(0, len(indices), _INDICES_IN_A_BAG, device=s.device)


def _bag_backward(s: Inputs) -> Call:
    indices, offsets = _bags(s)
    _, *saved = torch.ops.aten._embedding_bag(s.table(), indices, offsets, False, _MEAN)
    return call(
        "_embedding_bag_dense_backward", s.table(), indices, *saved, s.rows, False, _MEAN, None
    )


def _bag_weights_backward(s: Inputs) -> Call:
    indices, offsets = _bags(s)
    bags = torch.arange(len(indices), device=s.device) // _INDICES_IN_A_BAG
    name = "_embedding_bag_per_sample_weights_backward"
    return call(name, s.table(), s.table(), indices, offsets, bags, _SUM)


def _unscale(s: Inputs) -> Call:
    found_inf, inverse_scale = (torch.full((1,), value, device=s.device) for value in (0.0, 0.5))
    return call("_amp_foreach_non_finite_check_and_unscale", [s.x()], found_inf, inverse_scale)


def _jagged_to_padded(s: Inputs) -> Call:
    _, offsets = _bags(s)
    values = s.x(_INDICES_IN_A_BAG * (s.rows - 1), s.columns)
    return call("_jagged_to_padded_dense_forward", values, [offsets], [2 * _INDICES_IN_A_BAG])


def _nested_from_buffer(s: Inputs) -> Call:
    """Each row is a component. torch reads their sizes, strides and offsets on the host."""
    sizes, strides = (torch.full((s.rows, 1), value) for value in (s.columns, 1))
    offsets = torch.arange(s.rows) * s.columns
    return call("_nested_view_from_buffer_copy", s.x(s.size), sizes, strides, offsets)


TRAINING: dict[str, Build] = {
    "lstm": _recurrent("lstm", gates=4),
    "rnn_relu": _recurrent("rnn_relu", gates=1),
    "thnn_fused_lstm_cell": _lstm_cell,
    "thnn_fused_lstm_cell_backward_impl": _lstm_cell_backward,
    "fused_adam": _adam,
    "embedding_bag_dense_backward": _bag_backward,
    "embedding_bag_per_sample_weights_backward": _bag_weights_backward,
    "amp_foreach_non_finite_check_and_unscale": _unscale,
    "nested_view_from_buffer_copy": _nested_from_buffer,
    "jagged_to_padded_dense_forward": _jagged_to_padded,
    "rrelu_with_noise_backward": lambda s: call(
        "rrelu_with_noise_backward", s.x(), s.x() - 0.5, s.x(), 0.125, 0.333, True, False
    ),
}
