"""File writes that a crash cannot leave half done."""

import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

GZIP_MAGIC = b"\x1f\x8b"


def sync_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _scratch_for(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(6)}.partial")


@contextmanager
def replacing(path: Path, is_durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path that becomes `path`, whole, if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = _scratch_for(path)
    try:
        yield scratch
        if is_durable:
            sync_to_disk(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """As `write_atomically`, for many files. All are written before the first wait for the disk."""
    scratches = {path: _scratch_for(path) for path in contents}
    try:
        for folder in {path.parent for path in contents}:
            folder.mkdir(parents=True, exist_ok=True)
        for path, scratch in scratches.items():
            scratch.write_bytes(contents[path])
        for scratch in scratches.values():
            sync_to_disk(scratch)
        for path, scratch in scratches.items():
            scratch.replace(path)
    except BaseException:
        for scratch in scratches.values():
            scratch.unlink(missing_ok=True)
        raise


def as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2, default=str) + "\n").encode()


def write_json(path: Path, value: object) -> None:
    write_atomically(path, as_json(value))
