"""Notices when the file of one of our options has led pytest to another root folder.

pytest finds its rootdir and its settings before it loads plugins. By then it does not know our
options, so it takes the file after one for a test path.
"""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

import pytest

_WITH_A_FILE = ("--laptime-plan", "--laptime-disabled", "--laptime-slow", "--laptime-quarantine")
_ONLY_FOR_PYTEST = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_SHARED = ("pyproject.toml", "tox.ini", "setup.cfg")
_SECTION = re.compile(rb"^\s*\[(tool[.:])?pytest[].]", re.MULTILINE)


def check(config: pytest.Config) -> None:
    words = [*shlex.split(os.environ.get("PYTEST_ADDOPTS", "")), *config.invocation_params.args]
    apart = {name: str(file) for name, file in zip(words, words[1:]) if name in _WITH_A_FILE}
    if not apart or config.option.inifilename or config.option.rootdir:
        return

    def located(path: str) -> Path:
        return Path(os.path.normpath(config.invocation_params.dir / path.partition("::")[0]))

    root = config.rootpath
    paths = [path for path in map(located, config.option.file_or_dir) if path.exists()]
    meant = _root_for(paths or [located(".")], located("."))
    if meant != root and any(root in located(file).parents for file in apart.values()):
        joined = " ".join(f"{name}={shlex.quote(file)}" for name, file in apart.items())
        raise pytest.UsageError(
            f"write {joined}, with `=`. With a space, pytest has taken the file for a test path, "
            f"and uses the root folder {root} in place of {meant}."
        )


def _root_for(paths: list[Path], working_folder: Path) -> Path:
    """By pytest's documented rule. It has no public function for this."""
    common = Path(os.path.commonpath([p if p.is_dir() else p.parent for p in paths]))
    above = [common, *common.parents]
    candidates = [
        *filter(_has_settings, above),
        *(f for name in ("pyproject.toml", "setup.py") for f in above if (f / name).is_file()),
        *(f for path in paths for f in (path, *path.parents) if _has_settings(f)),
    ]
    fallback = Path(os.path.commonpath([working_folder, common]))
    return next(iter(candidates), fallback if fallback.name else common)


def _has_settings(folder: Path) -> bool:
    shared = (folder / name for name in _SHARED)
    return any((folder / name).is_file() for name in _ONLY_FOR_PYTEST) or any(
        file.is_file() and _SECTION.search(file.read_bytes()) for file in shared
    )
