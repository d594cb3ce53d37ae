"""Where this copy of laptime is, and what tells it from another."""

import hashlib
from functools import cache
from importlib.metadata import entry_points, version
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the dbt project inside the package; a checkout has it at the top.
BUNDLED = (PACKAGE if (PACKAGE / "dbt_project").is_dir() else PACKAGE.parents[1]) / "dbt_project"
READERS_GROUP = "laptime.formats"
_LIBRARIES = ("duckdb", "dbt-core", "dbt-duckdb", "polars", "pyarrow")


def dbt_files() -> list[Path]:
    folders = (BUNDLED / name for name in ("models", "macros", "tests"))
    files = (path for folder in folders for path in sorted(folder.rglob("*.*")))
    return [*sorted(BUNDLED.glob("[!.]*.yml")), *files]


def checksum(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    """Of all that decides which rows a file gives, and what is built from them."""
    code = [path for path in sorted(PACKAGE.rglob("*.py")) if not path.is_relative_to(BUNDLED)]
    readers = [point.dist for point in entry_points(group=READERS_GROUP) if point.dist]
    return {
        "laptime": f"{version('laptime')}+{checksum([*code, *dbt_files()])[:8]}",
        **{name: version(name) for name in _LIBRARIES},
        **{package.name: package.version for package in readers},
    }
