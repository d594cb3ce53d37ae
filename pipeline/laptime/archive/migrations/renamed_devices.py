"""The ids of findings on GPUs that have lost the index from their names.

The first NVBench reader called a GPU `H100 (1)` whenever a like one was visible, and not only
when both ran. A finding's id comes from its device's name.
"""

import gzip
import json
from collections import Counter
from collections.abc import Iterator
from hashlib import md5
from pathlib import Path

from laptime.core.tabular import Record

_METHODS = ("nvbench", "nvbench-batch", "nvbench-cpu")


def renamed_ids(load: Record, content: Path) -> Iterator[tuple[str, str]]:
    """The former and the present id of each slowdown or shift that could begin in this file."""
    results = json.loads(gzip.decompress(content.read_bytes()))
    states = [(x["name"], state) for x in results["benchmarks"] for state in x["states"] or []]
    models = {device["id"]: device["name"] for device in results["devices"] or []}
    visible = Counter(models.values())
    used = Counter(map(models.get, {state.get("device") for _, state in states}))
    for kernel, state in states:
        model = models.get(index := state.get("device"))
        if model and visible[model] > 1 and used[model] == 1:
            shape = " ".join(x for x in state["name"].split() if not x.startswith("Device="))
            former = _ids(load, kernel, f"{model} ({index})", shape)
            yield from zip(former, _ids(load, kernel, model, shape), strict=True)


def _ids(load: Record, kernel: str, device: str, shape: str) -> Iterator[str]:
    labels, day = load["labels"], load["measured_on"]
    project, suite = labels["project"], labels.get("suite") or "default"
    run_id = labels.get("run_id") or "-".join(filter(None, [day, labels.get("commit", "")[:12]]))
    # A run whose id is used again is named with its day.
    for run in (run_id, f"{run_id}@{day}"):
        yield stable_hash("shift", project, device, run)[:12]
        for method in _METHODS:
            series_id = int(stable_hash(project, suite, kernel, device, "", shape, method)[:15], 16)
            yield stable_hash(series_id, run, "slower")[:12]


def stable_hash(*parts: object) -> str:
    """As the marts' `stable_id` and `stable_number` make it."""
    return md5("\x1f".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()
