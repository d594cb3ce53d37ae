"""What a sweep measures: the code, the interpreter and its packages.

A sweep resumes only if these are unchanged. Starting again costs some hours, but a sweep that mixes
two versions gives wrong times that nobody can spot. So whatever may be part of the code counts,
whether or not an operator uses it.
"""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from laptime.core.errors import LaptimeError
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.settings.projects import Project
from laptime.sweep import checkout, interpreter, source_files
from laptime.sweep.checkout import SweptCheckout
from laptime.sweep.interpreter import WORKER, Probe
from laptime.sweep.worker.protocol import Method


@dataclass(frozen=True)
class SweptCode:
    checkouts: list[SweptCheckout]
    code: str
    """A digest of the source files."""
    environment: str
    """A digest of the interpreters and their packages."""
    loaded: dict[str, str | None]
    """The digests of the files that the operators are known to load."""
    beside: dict[str, str | None]
    """Those of the other source files in their folders and checkouts."""

    @property
    def changes(self) -> list[str]:
        """What has not been committed."""
        return [name for found in self.checkouts for name in found.changes]


def identify(home: Home, project: Project, method: Method, python: str, probe: Probe) -> SweptCode:
    places = [
        Path(place) for place in ([method.directory] if method.directory else method.callables)
    ]
    checkouts = list(dict.fromkeys(filter(None, (checkout.find(x, project) for x in places))))
    probes = [probe, *_commands_interpreter(home, method, python)]
    import_path = [Path(entry) for each in probes for entry in each.import_path]
    packages = [p for x in import_path for p in (*x.glob("*.dist-info"), *x.glob("*.egg-info"))]

    named = list(_named_files(method))
    loaded = source_files.digests([*named, *map(Path, probe.imported)])
    own_folders = {
        *(place if place.is_dir() else place.parent for place in places),
        *(path.parent for path in named if path.suffix == ".py"),
        *(found.root for found in checkouts),
    }
    own = _digests_below(own_folders)
    # A module may be imported only when its operator runs, from any of these.
    other_folders = {
        WORKER,
        *(folder for folder in import_path if not folder.name.endswith("-packages")),
        *filter(None, map(_editable_source, packages)),
    }
    other = _digests_below(other_folders - own_folders)
    edited = source_files.digests(x.root / name for x in checkouts for name in x.changes)
    # A package's record holds the hash of each file, so it tells two builds of one version apart.
    records = source_files.digests(package / "RECORD" for package in packages)
    # Without their names, since a library may generate a module under a new name each time.
    contents = sorted(filter(None, loaded.values()))
    return SweptCode(
        checkouts,
        code=short_hash([found.commit for found in checkouts], contents, own, other, edited),
        environment=short_hash(python, [each.version for each in probes], records),
        loaded=loaded,
        beside={k: v for k, v in own.items() if Path(k).suffix in source_files.WRITTEN_SUFFIXES},
    )


def _digests_below(folders: set[Path]) -> dict[str, str | None]:
    return source_files.digests(path for folder in folders for path in source_files.below(folder))


def _program(method: Method) -> str | None:
    if not method.command or not method.directory:
        return None
    name = method.command[0]
    return shutil.which(Path(method.directory, name) if "/" in name else name)


def _commands_interpreter(home: Home, method: Method, python: str) -> Sequence[Probe]:
    """A command may name another Python than the worker's, and an older one."""
    program = _program(method)
    if program and program != python and re.fullmatch(r"python[\d.]*", Path(program).name):
        with suppress(LaptimeError):
            return [interpreter.describe(home, program)]
    return []


def _named_files(method: Method) -> Iterator[Path]:
    yield from map(Path, method.callables)
    if program := _program(method):
        yield Path(program)
    for argument in method.command:
        path = Path(method.directory or "", argument)
        if path.suffix in source_files.CODE_SUFFIXES:
            yield path


def _editable_source(package: Path) -> Path | None:
    with suppress(OSError, ValueError, KeyError):
        origin = json.loads((package / "direct_url.json").read_bytes())
        if origin["dir_info"]["editable"]:
            return Path(unquote(urlsplit(origin["url"]).path))
    return None
