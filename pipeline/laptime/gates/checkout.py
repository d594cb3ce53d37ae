"""The files of the code that was tested, which tell a deleted test file from a lost one."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from os.path import commonprefix
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from laptime.core.errors import LaptimeError
from laptime.core.git import Git

_HASH = re.compile(r"[0-9a-f]{7,64}")
_CLASS = re.compile(r"(\w+\.)*[A-Z]\w*")
_FILE = re.compile(r".*(\.[a-z]+)")
_CLASS_SUFFIXES = (".java", ".kt", ".scala", ".groovy")
_DOTNET_SUFFIXES = (".cs", ".fs", ".vb")
_IGNORED_BY_GO = re.compile(r"(^|/)(vendor|testdata|[._][^/]*)/")
# A folder with more files than this is no checkout, and is not searched to its end.
_MOST_FILES = 200_000


class Checkout:
    """Reports name a file by its path from some folder, by its Go package or by its class."""

    def __init__(self, list_paths: Callable[[], Iterable[str]] = tuple) -> None:
        """The paths are listed only if they are needed."""
        self._list_paths = list_paths

    def has_deleted(self, name: str, present: Collection[str]) -> bool:
        """`present` has the run's files, here and below."""
        if not (alike := self._alike(name, present)) or _holds_any(name, alike):
            return False
        if all(other in self._paths for other in alike):
            return name not in self._paths
        return not self._paths_of(name)

    def still_has(self, name: str, present: Collection[str]) -> bool:
        alike = self._alike(name, present)
        return bool(alike and self._paths_of(name).difference(*map(self._paths_of, alike)))

    def unreported(self, names: Collection[str]) -> set[str]:
        """Its other Go packages with tests, and other `.test.js` files, that lie among these."""
        own = {path for name in names for path in self._paths_of(name)}
        scripts = {found for found in map(_folder_and_ending, own) if found[1]}
        packages = [
            path for name in names if _form(name) == "package" for path in self._paths_of(name)
        ]
        top = posixpath.commonpath([posixpath.dirname(path) for path in packages] or [""])
        others = {path for path in self._paths if _folder_and_ending(path) in scripts}
        others |= {
            posixpath.dirname(path)
            for path in self._paths
            if packages and path.endswith("_test.go") and PurePosixPath(path).is_relative_to(top)
            # Go itself passes over these.
            if not _IGNORED_BY_GO.search(path)
        }
        return others - own - {""}

    def locate(self, names: Collection[str], hint: str, gone: Collection[str]) -> dict[str, str]:
        """The paths of one job's files, which are mostly named from the same folder.

        `hint` may name that folder. Those that are `gone` from the job count only if they lie where
        its other files do, since a deleted file can have a namesake in another part of the tree.
        """
        places = {name: list(self._places_of(name)) for name in names}
        votes = Counter(place.root for name in places.keys() - set(gone) for place in places[name])
        words = set(re.findall(r"[a-z0-9]+", hint.lower()))

        def fit(place: _Place) -> tuple[int, ...]:
            hints = len(words.intersection(re.findall(r"[a-z0-9]+", place.root[1].lower())))
            return place.depth, votes[place.root], hints, not any(place.root)

        found = {}
        for name, own in places.items():
            best = max(map(fit, own), default=None)
            if len(chosen := [place for place in own if fit(place) == best]) == 1:
                found[name] = chosen[0]
        roots = {("", ""), *(found[name].root for name in found.keys() - set(gone))}
        modules = {root[0] for root, count in votes.items() if count > 1 or len(names) == 1}
        return {
            name: place.path
            for name, place in found.items()
            if (place.root in roots or _form(name) == "class") and (place.depth or name in modules)
        }

    def _places_of(self, name: str) -> Iterator["_Place"]:
        # PyTorch's lists leave the suffix out.
        spellings = (name.replace(".", "/") if _form(name) == "class" else name, f"{name}.py")
        for wanted in (spelling.replace("\\", "/").split("/") for spelling in spellings):
            for known, path in self._by_last_part.get(wanted[-1], {}).items():
                parts = known.split("/")
                depth = len(commonprefix([wanted[::-1], parts[::-1]]))  # noqa: RUF071
                before_name, before_path = "/".join(wanted[:-depth]), "/".join(parts[:-depth])
                is_absolute = not wanted[0] or wanted[0].endswith(":")
                is_package = path.endswith("_test.go") and known != path
                if not before_name or is_package or (is_absolute and not before_path):
                    yield _Place(path, (before_name, before_path), depth)
        if _form(name) == "package" and (root := self._by_last_part.get("")):
            # Go's root package is named after its module alone.
            yield _Place(root[""], (name, ""), 0)

    def _alike(self, name: str, present: Collection[str]) -> list[str]:
        """The files of its kind. None unless it has them all, or it is not their checkout."""
        alike = [other for other in present if _form(name) and _form(other) == _form(name)]
        # Go's root package is no folder of its own.
        alike = [other for other in alike if not _holds_any(other, [name, *alike])]
        return alike if all(map(self._paths_of, alike)) else []

    def _paths_of(self, name: str) -> set[str]:
        """Those that the name can stand for."""
        wanted = f"/{name.replace('.', '/') if _form(name) == 'class' else name}"
        return {
            path
            for path in self._by_last_part.get(wanted.rpartition("/")[2], ())
            if f"/{path}".endswith(wanted) or wanted.endswith(f"/{path}")
        }

    @cached_property
    def _paths(self) -> frozenset[str]:
        return frozenset(self._list_paths())

    @cached_property
    def _by_last_part(self) -> dict[str, dict[str, str]]:
        """The paths of files, packages and classes, each with a file of its own."""
        found = defaultdict[str, dict[str, str]](dict)
        for path in sorted(self._paths):
            known = path.rpartition("/")[0] if path.endswith("_test.go") else path
            found[known.rpartition("/")[2]].setdefault(known, path)
            if path.endswith(_CLASS_SUFFIXES):
                found[PurePosixPath(path).stem][path.rpartition(".")[0]] = path
            elif path.endswith(_DOTNET_SUFFIXES):
                # Its folders need not be its namespace.
                found[PurePosixPath(path).stem][PurePosixPath(path).stem] = path
        return found


class _Place(NamedTuple):
    path: str
    root: tuple[str, str]
    """What the name has before the part that it shares with the path, and what the path has."""
    depth: int
    """How many folders and files that part has."""


def paths_here(folder: Path, commit: str | None) -> list[str]:
    """Of the checkout that holds a folder. None, if the run is of a commit that it lacks."""
    try:
        [root] = Git(folder).lines("rev-parse", "--show-toplevel")
    except (LaptimeError, ValueError):
        return _paths_below(folder)
    git, hash = Git(Path(root)), _HASH.fullmatch((commit or "").removesuffix("-dirty"))
    with suppress(LaptimeError):
        if hash and len(set(git.lines("rev-parse", "HEAD", f"{hash[0]}^{{commit}}"))) > 1:
            return git.paths(hash[0])
        listed = git.names("ls-files", "--cached", "--others", "--exclude-standard")
        return list(set(listed) - set(git.names("ls-files", "--deleted")))
    return []


def _paths_below(folder: Path) -> list[str]:
    paths: list[str] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        start = Path(parent).relative_to(folder)
        paths += ((start / name).as_posix() for name in files)
        if len(paths) >= _MOST_FILES:
            return []
    return paths


def _form(name: str) -> str | None:
    """A file's suffix, `class` or `package`. None for a name that is no place, such as a title."""
    if _CLASS.fullmatch(name):
        return "class"
    if found := _FILE.fullmatch(name):
        return found[1]
    return "package" if "/" in name else None


def _holds_any(package: str, others: Iterable[str]) -> bool:
    return _form(package) == "package" and any(x.startswith(f"{package}/") for x in others)


def _folder_and_ending(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    found = re.search(r"\.(test|spec)\.\w+$", name)
    return folder, found[0] if found else ""
