"""Under the worker's interpreter: our timer and `torch.utils.benchmark`, in turns, on one call."""

import json
import statistics
import sys
from pathlib import Path

import torch
from torch.utils.benchmark import Timer

sys.path.insert(0, str(Path(__file__).parents[1] / "pipeline/laptime/sweep"))
from worker import aten, timing
from worker.protocol import Method
from worker.recipes.inputs import Inputs, shapes_for

OPERATORS = (
    "exp",
    "add",
    "softmax",
    "cumsum",
    "mm",
    "conv2d",
    "layer_norm",
    "max_pool2d",
    "gather",
)
CPU = torch.device("cpu")

torch.set_num_threads(1)
medians = {}
for name in OPERATORS:
    variant = aten.resolve(name)
    case = variant.case(
        Inputs(shapes_for([name], variant.recipe.family, {})[0], torch.float32, CPU)
    )
    case.first_call()
    peer = Timer("case()", globals={"case": case})
    turns = [
        (
            timing.measure(case, CPU, Method()).median_us,
            1e6 * peer.blocked_autorange(min_run_time=0.2).median,
        )
        for _ in range(9)
    ]
    medians[name] = (
        statistics.median(a / b for a, b in turns),
        statistics.median(b for _, b in turns),
    )
json.dump(medians, sys.stdout)
