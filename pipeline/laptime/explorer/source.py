"""One project's view of the warehouse."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from laptime.core.tabular import Record
from laptime.warehouse.published import Database, records, stream


@dataclass(frozen=True)
class ProjectMarts:
    database: Database
    project: str

    def rows(self, sql: str, **parameters: object) -> list[Record]:
        """`$project` is filled in."""
        return records(self.database, sql, self._used(sql, parameters))

    def tuples(self, sql: str, **parameters: object) -> Iterator[Any]:
        """As `rows`, for many of them. Read them all before the next query."""
        return stream(self.database.execute(sql, self._used(sql, parameters)))[1]

    def _used(self, sql: str, parameters: Record) -> Record:
        offered = {"project": self.project, **parameters}
        return {name: value for name, value in offered.items() if f"${name}" in sql}
