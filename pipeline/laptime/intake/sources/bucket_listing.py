"""Which objects an `s3://` address stands for, and the `laptime.json` that labels each."""

import glob
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from fsspec.utils import glob_translate

from laptime.core.bucket_urls import BucketUrl
from laptime.core.buckets import Bucket, Entry
from laptime.core.errors import LaptimeError
from laptime.core.hashing import short_hash
from laptime.formats.parsing.containers import is_hidden
from laptime.formats.sweeps.flaggems_folders import RECORD, SUMMARY, sweep_folders
from laptime.intake import label_files


@dataclass(frozen=True)
class Listed:
    """One file to accept: an object, or the objects of a FlagGems sweep."""

    key: str
    name: str
    parts: tuple[Entry, ...]
    label_file: Entry | None
    is_named: bool = False
    """The address is this object's own, so it is refused if it is of no known format."""

    @property
    def is_sweep(self) -> bool:
        return self.key != self.parts[0].key

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    @property
    def modified_at(self) -> datetime:
        return max(part.modified_at for part in self.parts)

    @property
    def stamp(self) -> str:
        stamps = [(part.key, part.stamp) for part in self.parts]
        return short_hash(stamps) if self.is_sweep else self.parts[0].stamp


def list_files(bucket: Bucket, url: BucketUrl, left_out: Sequence[str] = ()) -> list[Listed]:
    """Oldest first, so that of two undated snapshots the newer one counts.

    `left_out` holds prefixes that are passed over unless the address lies within them.
    """
    is_pattern = glob.has_magic(url.key)
    entries = [] if is_pattern else list(bucket.list(url.prefix))
    is_folder = bool(entries) or (not is_pattern and url.key == url.prefix)
    fixed = url.prefix if is_folder else re.split(r"[*?[]", url.key)[0]
    root = _folder_of(fixed)
    if not is_folder:
        entries = list(bucket.list(fixed))
    # A mistyped path must not pass for a source that has nothing new.
    if not entries and root and (is_pattern or is_folder) and not any(bucket.list(root)):
        raise LaptimeError(f"There is nothing in {BucketUrl(url.bucket, root)}.")

    labels = {_folder_of(e.key): e for e in entries if label_files.is_label_file(e.key)}
    if fixed != root and (found := bucket.find(root + label_files.NAME)):
        labels[root] = found
    if named := next((e for e in entries if e.key == url.key and not e.key.endswith("/")), None):
        if label_files.is_label_file(named.key):
            raise LaptimeError(f"{url} holds only labels. Name its folder.")
        return [Listed(named.key, named.key.removeprefix(root), (named,), labels.get(root), True)]
    if not is_pattern and not is_folder:
        raise LaptimeError(f"There is nothing at {url}.")

    pattern = re.compile(glob_translate(_with_plain_stars(url.key.rstrip("/"))))
    skipped = tuple(prefix for prefix in left_out if not root.startswith(prefix))
    files = {
        entry.key: entry
        for entry in entries
        # A key that ends in a slash only stands for a folder.
        if not entry.key.endswith("/")
        and not entry.key.startswith(skipped)
        and not label_files.is_label_file(entry.key)
        and not is_hidden(entry.key.removeprefix(root))
        and (entry.key.startswith(url.prefix) or _matches(pattern, entry.key))
    }
    # A folder's own name can date its files, as it does on disk.
    base = _folder_of(root.removesuffix("/")) if is_folder else root
    listed = []
    for folder, parts in _take_sweeps(files).items():
        name = f"{folder.rstrip('/').rpartition('/')[2] or url.bucket}.tar"
        listed.append(Listed(folder, name, parts, _nearest(folder, labels)))
    for key, entry in files.items():
        listed.append(Listed(key, key.removeprefix(base), (entry,), _nearest(key, labels)))
    return sorted(listed, key=lambda file: (file.modified_at, file.key))


def _folder_of(key: str) -> str:
    return key[: key.rfind("/") + 1]


def _folders_above(key: str) -> list[str]:
    """The nearest first. `pathlib` would change a key that holds `//` or `./`."""
    return ["", *(key[: slash.end()] for slash in re.finditer("/", key))][::-1]


def _with_plain_stars(pattern: str) -> str:
    """On disk `**.xml` means `*.xml`, and fsspec refuses it."""
    parts = pattern.split("/")
    return "/".join(part if part == "**" else re.sub(r"\*+", "*", part) for part in parts)


def _matches(pattern: re.Pattern[str], key: str) -> bool:
    """A pattern that matches a folder takes all that is below it."""
    return any(pattern.match(name.removesuffix("/")) for name in (key, *_folders_above(key)[:-1]))


def _nearest(key: str, labels: Mapping[str, Entry]) -> Entry | None:
    return next((labels[folder] for folder in _folders_above(key) if folder in labels), None)


def _take_sweeps(files: dict[str, Entry]) -> dict[str, tuple[Entry, ...]]:
    """Each sweep's summary and records, by its folder. `files` loses all that is in those."""
    summaries = {str(folder / SUMMARY) for folder in sweep_folders(files)} & files.keys()
    parts = {_folder_of(key): [files[key]] for key in summaries}
    for key in sorted(files) if parts else ():
        if folder := [above for above in _folders_above(key) if above in parts]:
            entry = files.pop(key)
            if key.removeprefix(folder[0]).split("/")[1:] == [RECORD]:
                parts[folder[0]].append(entry)
    return {folder: tuple(entries) for folder, entries in parts.items()}
