"""Each job's `.test_durations`, for pytest-split. They are by far the largest exports."""

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from laptime.core.files import write_atomically
from laptime.core.hashing import short_hash
from laptime.core.labels import DEFAULT
from laptime.warehouse.published import Database

_CHECKSUMS = """
    select job, config, sum(hash(test_file, test_id, weight_s)) from test_weights
    where project = ? group by all order by job, config
"""
_DURATIONS = """
    select test_file || '::' || test_id, weight_s from test_weights
    where project = ? and job = ? and config = ? order by test_file, test_id
"""


@dataclass(frozen=True)
class Stamps:
    """Each stands for one file as it lay on disk, and for the rows and the code that made it."""

    before: Collection[str] = ()
    now: list[str] = field(default_factory=list)


def write_durations(database: Database, project: str, folder: Path, stamps: Stamps) -> list[Path]:
    """One job at a time. A file whose stamp is among those from `before` is left as it is."""
    code, paths = Path(__file__).read_text(encoding="utf-8"), []
    for job, config, checksum in database.execute(_CHECKSUMS, [project]).fetchall():
        path, inputs = folder / _name(job, config), [code, project, job, config, checksum]
        if not (path.exists() and _stamp(path, inputs) in stamps.before):
            seconds = dict(database.execute(_DURATIONS, [project, job, config]).fetchall())
            write_atomically(path, json.dumps(seconds, indent=2, sort_keys=True) + "\n")
        stamps.now.append(_stamp(path, inputs))
        paths.append(path)
    return paths


def _stamp(path: Path, inputs: object) -> str:
    status = path.stat()
    return short_hash(inputs, status.st_size, status.st_mtime_ns)


def _name(job: str, config: str) -> str:
    is_default = (job, config) == (DEFAULT, DEFAULT)
    folder = "" if is_default else f"durations/{_folder(job)}/{_folder(config)}/"
    return f"{folder}.test_durations"


def _folder(name: str) -> str:
    """A name that needs changing gets a suffix, so that two never meet."""
    safe = re.sub(r"^\W|[^\w.+-]+", "_", name, flags=re.ASCII)[:100]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
