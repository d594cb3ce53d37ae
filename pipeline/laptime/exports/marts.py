"""Any mart as Parquet or CSV."""

from collections.abc import Sequence
from pathlib import Path

from laptime.core import tabular
from laptime.core.errors import LaptimeError
from laptime.core.files import replacing
from laptime.core.text import shown
from laptime.warehouse.load.raw import literal, quoted
from laptime.warehouse.published import Database, stream


def mart_names(database: Database, wanted: Sequence[str]) -> list[str]:
    """The wanted marts, checked. `all` stands for every one."""
    tables = "select table_name from information_schema.tables where table_schema = 'marts'"
    names = sorted(name for (name,) in database.execute(tables).fetchall())
    if unknown := set(wanted) - {*names, "all"}:
        raise LaptimeError(f"There is no mart {shown(min(unknown))}. `laptime query` lists them.")
    return [name for name in names if name in wanted or "all" in wanted]


def write_mart(database: Database, name: str, project: str | None, path: Path) -> None:
    """A team's own mart may have no `project`, and is then written whole."""
    mart = f"marts.{quoted(name)}"
    sql = f"from {mart}"
    if project and "project" in database.sql(sql).columns:
        sql += f" where project = {literal(project)}"
    with replacing(path) as scratch:
        if path.suffix == ".parquet":
            copy = f"copy ({sql}) to $path (format parquet, compression zstd)"
            database.execute(copy, {"path": str(scratch)})
        else:
            with scratch.open("w", encoding="utf-8", newline="") as out:
                tabular.write_csv(*stream(database.execute(sql)), out)
