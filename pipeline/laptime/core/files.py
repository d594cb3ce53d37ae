"""File writes that a crash cannot leave half done."""

import json
import os
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

GZIP_MAGIC = b"\x1f\x8b"
# `ingest` and sweeps write without the lock, so a younger scratch file may still be in use.
_ABANDONED_AFTER_S = 24 * 3600


def sync_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path, is_durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path that becomes `path`, whole, if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        yield scratch
        if is_durable:
            sync_to_disk(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_abandoned(*folders: Path) -> None:
    """The scratch files of processes that were killed."""
    for path in (path for folder in folders for path in folder.rglob(".*.partial")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S:
                path.unlink()


def write_atomically(path: Path, content: bytes | str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """As `write_atomically`, for many files. All are written before the first wait for the disk."""
    with ExitStack() as files:
        # The stack ends the last one first, and they must appear in their order.
        for path in reversed(list(contents)):
            files.enter_context(replacing(path)).write_bytes(contents[path])


def has_text(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2, default=str) + "\n").encode()


def write_json(path: Path, value: object) -> None:
    write_atomically(path, as_json(value))
