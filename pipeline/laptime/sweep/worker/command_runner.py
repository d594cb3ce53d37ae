"""Drives an outside suite from an argument template. No shell is involved."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Any

from . import protocol, visibility
from .errors import refuses_dtype
from .hooks import laptime_shapes
from .protocol import Assignment, Operator, Outcome, SweepFolder

_HOOKS = Path(laptime_shapes.__file__).parent
_PLACEHOLDER = re.compile(
    r"\{(op|op_file|op_names|file|repo|device|dtype|output|folder|shapes|replay)\}"
)


def expand(template: list[str], values: dict[str, str], dtypes: list[str]) -> list[str]:
    """An argument with `{dtype}` repeats for each dtype. One whose value is unknown is left out."""
    arguments = []
    for argument in template:
        names = _PLACEHOLDER.findall(argument)
        for dtype in dtypes if "dtype" in names else [""]:
            known = {**values, "dtype": dtype}
            if all(name in known for name in names):
                arguments.append(_fill(argument, known))
    return arguments


def _fill(argument: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values[found[1]], argument)


def run(
    assignment: Assignment, folder: SweepFolder, operator: Operator, dtypes: list[str], attempt: int
) -> Outcome:
    method, here = assignment.method, folder.operator(operator.key)
    # FlagGems merges into a file that exists, so each attempt gets a new one.
    output = here / f"output-{attempt}"
    output.unlink(missing_ok=True)
    protocol.write(here / laptime_shapes.WANTED, {"op": operator.op, "shapes": method.shapes})
    environment = {
        **os.environ,
        **visibility.only(assignment.device),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_HOOKS), os.environ.get("PYTHONPATH")])),
        "LAPTIME_OPERATOR_FOLDER": str(here),
    }
    environment.pop("REPLAY_FROM", None)
    values = {
        **vars(operator),
        "device": visibility.name_when_alone(assignment.device),
        "output": str(output),
        "folder": str(here),
    }
    if folder.shape_file.exists():
        values["shapes"] = str(folder.shape_file)
    if earlier := earlier_folder(assignment, operator):
        values["replay"] = environment["REPLAY_FROM"] = earlier

    # On a timeout the whole group gets SIGTERM. Staying alive gives the command its grace period.
    signal.signal(signal.SIGTERM, lambda *_: None)
    log = here / "run.log"
    log_start = log.stat().st_size
    command = expand(method.command, values, dtypes)
    status = subprocess.run(command, cwd=method.directory, env=environment, check=False).returncode
    with log.open("rb") as stream:
        stream.seek(log_start)
        return _judge(status, output, stream.read().decode(errors="replace"))


def earlier_folder(assignment: Assignment, operator: Operator) -> str | None:
    """The operator's folder in the sweep that this one replays."""
    if not assignment.method.replay_from:
        return None
    folder = SweepFolder(Path(assignment.method.replay_from)).operator(operator.key)
    return str(folder) if folder.is_dir() else None


def _judge(status: int, output: Path, printed: str) -> Outcome:
    text = output.read_text(errors="replace") if output.exists() else ""
    entries = _flaggems_entries(text)
    rows = [
        row
        for e in entries
        for detail in e.get("details") or []
        for row in detail.get("result") or []
    ]
    has_results = (
        any(row.get("latency") is not None for row in rows)
        if entries
        else text.strip() not in ("", "{}")
    )
    kept = output.name if has_results else None
    verdicts = {entry.get("result") for entry in entries}
    if status == 0 and has_results and "failed" not in verdicts:
        return Outcome("passed", output=kept)

    lines = [line.strip() for line in printed.splitlines() if line.strip()]
    reasons = [entry["reason"] for entry in entries if entry.get("reason")]
    if status == 0 and (
        "skipped" in verdicts or re.search(r"\b\d+ skipped\b", "".join(lines[-1:]))
    ):
        return Outcome("skipped", str((reasons or lines or ["skipped"])[-1])[:400])
    ending = f"crashed: {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"
    if status == 0 and not has_results:
        ending += " with no result and no skip"
    cause = [line for line in (*lines, *reasons) if refuses_dtype(line)] or reasons or lines[-1:]
    return Outcome("failed", ": ".join([ending, *map(str, cause[-1:])])[:400], output=kept)


def _flaggems_entries(text: str) -> list[dict[str, Any]]:
    """Empty unless the text is a FlagGems record, which tells its own outcome."""
    try:
        entries = list(json.loads(text).values())
    except (ValueError, AttributeError):
        return []
    is_record = all(isinstance(e, dict) and ("details" in e or "result" in e) for e in entries)
    return entries if is_record else []
