"""The disk that the client takes, beside the full install. pip installs each, without pins."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ROOT, Figure

PROJECT = ROOT / "plugins/laptime-client"


def install(project: Path, folder: Path) -> Path:
    """Returns the new environment's interpreter. pip itself stays outside it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", python := folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", project], check=True)
    return python


def megabytes(project: Path, folder: Path) -> float:
    install(project, folder)
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 1e6


def run(scratch: Path) -> Iterator[Figure]:
    own, full = megabytes(PROJECT, scratch / "client"), megabytes(ROOT, scratch / "full")
    detail = f"{own:.0f} MB against {full:.0f} MB"
    yield Figure("The client's disk, over the full install's", own / full, 0.25, detail=detail)
