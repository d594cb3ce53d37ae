"""Copies files to a folder in a bucket."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from laptime.core import progress
from laptime.core.bucket_urls import BucketUrl
from laptime.core.buckets import REQUESTS_AT_ONCE, Bucket, Entry, in_parallel
from laptime.core.files import as_json
from laptime.exports.folder import WRITTEN


def upload_folder(
    bucket: Bucket, folder: BucketUrl, files: Mapping[str, Path], is_everything: bool
) -> int:
    """Sends the files that the bucket lacks or has otherwise, and returns their number.

    With `is_everything`, it also removes what an earlier such call sent and this one does not.
    The list of those is kept in the bucket, so that it outlasts the home folder.
    """
    present = {entry.key.removeprefix(folder.prefix): entry for entry in bucket.list(folder.prefix)}
    changed = [name for name, path in files.items() if not _is_same(present.get(name), path)]
    recorded = _recorded(bucket, present.get(WRITTEN)) if is_everything else set()
    stale = (recorded & present.keys()) - files.keys()
    if is_everything and files.keys() - recorded:
        # Recorded first, so that a later call can remove what an interrupted one has sent.
        recorded |= files.keys()
        bucket.write(folder.prefix + WRITTEN, as_json(sorted(recorded)))
    # A page goes last, so that it never refers to data that the bucket lacks.
    pages = [name for name in changed if name.endswith(".html")]
    others = [name for name in changed if name not in pages]
    # In rounds, so that nothing more is begun after a failure.
    for start in range(0, len(others), REQUESTS_AT_ONCE):
        progress.report(f"Uploading to {folder}", start, len(changed))
        names = others[start : start + REQUESTS_AT_ONCE]
        list(in_parallel(lambda name: bucket.write(folder.prefix + name, files[name]), names))
    for name in pages:
        bucket.write(folder.prefix + name, files[name])
    for name in sorted(stale):
        bucket.remove(present[name].key)
    if recorded - files.keys():
        bucket.write(folder.prefix + WRITTEN, as_json(sorted(files)))
    return len(changed)


def _is_same(entry: Entry | None, path: Path) -> bool:
    """An ETag is the content's MD5. Where it is not, as under KMS, the file is sent again."""
    if not entry or entry.size != path.stat().st_size:
        return False
    with path.open("rb") as content:
        digest = hashlib.file_digest(content, lambda: hashlib.md5(usedforsecurity=False))
    return digest.hexdigest() == entry.etag


def _recorded(bucket: Bucket, entry: Entry | None) -> set[str]:
    try:
        return set(json.loads(bucket.read(entry))) if entry else set()
    except (ValueError, TypeError):
        return set()
