"""One project's view of the warehouse."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from laptime.core.tabular import Record
from laptime.warehouse.published import Database, stream


@dataclass(frozen=True)
class ProjectMarts:
    database: Database
    project: str

    def rows(self, sql: str, **parameters: object) -> list[Record]:
        """`$project` is filled in."""
        return list(self.each_row(sql, **parameters))

    def each_row(self, sql: str, **parameters: object) -> Iterator[Record]:
        """As `rows`, for many of them. Read them all before the next query."""
        names, rows = stream(self.database.execute(sql, self._used(sql, parameters)))
        return (dict(zip(names, row, strict=True)) for row in rows)

    def tuples(self, sql: str, **parameters: object) -> Iterator[Any]:
        """As `each_row`, without the columns' names."""
        return stream(self.database.execute(sql, self._used(sql, parameters)))[1]

    def in_slices(self, sql: str, slices: int, **parameters: object) -> Iterator[Any]:
        """As `tuples`, sorted by the first column. A query that has `$slice` runs for each one.

        DuckDB can spill a table and a sort to disk, but not the lists that it is gathering.
        """
        for number in range(slices if "$slice" in sql else 1):
            into = "insert into sliced" if number else "create or replace temp table sliced as"
            used = self._used(sql, {**parameters, "slices": slices, "slice": number})
            self.database.execute(f"{into} {sql}", used)
        return self.tuples("from sliced order by 1")

    def _used(self, sql: str, parameters: Record) -> Record:
        offered = {"project": self.project, **parameters}
        return {name: value for name, value in offered.items() if f"${name}" in sql}
