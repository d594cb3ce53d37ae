"""Finds the readers that other packages have installed. It imports none of laptime's own."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from laptime.core.installation import READERS_GROUP
from laptime.extending import Reader


@dataclass(frozen=True)
class InstalledReader:
    name: str
    package: str
    reader: Reader | None = None
    fault: str | None = None
    """Why it has no reader."""


@cache
def installed_readers() -> tuple[InstalledReader, ...]:
    by_name = defaultdict(list)
    for point in entry_points(group=READERS_GROUP):
        by_name[point.name].append(point)
    return tuple(_load(name, by_name[name]) for name in sorted(by_name))


def reader_versions() -> str:
    """Changes when a package may give other rows for the same files."""
    return " ".join(f"{x.name}={x.reader.version}" for x in installed_readers() if x.reader)


def _load(name: str, points: list[EntryPoint]) -> InstalledReader:
    package = " and ".join(sorted(point.dist.name for point in points if point.dist))
    if points[1:]:
        return InstalledReader(name, package, fault="each has that name. Uninstall one")
    try:
        reader = points[0].load()
    except (Exception, SystemExit) as error:
        return InstalledReader(name, package, fault=f"it cannot be imported ({error!r})")
    if not isinstance(reader, Reader):
        fault = f"{points[0].value} is not a laptime.extending.Reader"
        return InstalledReader(name, package, fault=fault)
    return InstalledReader(name, package, reader)
