"""Warns of files that an answer leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager

from laptime.cli.terminal import say
from laptime.core.home import Home
from laptime.findings.staleness import unpublished_warnings
from laptime.warehouse.published import Database


@contextmanager
def warning_of_unpublished(
    database: Database, home: Home, project: str | None, branch: str | None = None
) -> Iterator[set[str]]:
    """Add the projects that the answer is of. If there is no answer, any project's may be why."""
    answered: set[str] = set()
    try:
        yield answered
    finally:
        for name in sorted(answered) if answered else (project,):
            for warning in unpublished_warnings(database, home, name, branch):
                say(warning)
