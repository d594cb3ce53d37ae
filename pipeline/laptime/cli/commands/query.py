import sys
from typing import Annotated, Literal

import typer

from laptime.cli.options import HomeOption
from laptime.cli.output import print_table
from laptime.core import tabular
from laptime.core.errors import LaptimeError
from laptime.warehouse.published import connect, stream

_MARTS = """
    select table_name as mart, regexp_extract(comment, '^.*?\\.(\\s|$)').trim() as "each row is"
    from (
        select schema_name, table_name, comment from duckdb_tables()
        union all select schema_name, view_name, comment from duckdb_views()
    )
    where schema_name = 'marts'
    order by mart
"""


def query(
    sql: Annotated[
        str | None, typer.Argument(help="A query, or `-` for standard input. None lists the marts.")
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json"], typer.Option(help="`json` is an array of objects.")
    ] = "table",
    home: HomeOption = None,
) -> None:
    """Run SQL on the published warehouse."""
    import duckdb

    write = {"csv": tabular.write_csv, "json": tabular.write_json}.get(format)
    with connect(home) as database:
        try:
            result = database.execute(sys.stdin.read() if sql == "-" else sql or _MARTS)
            if result is None:
                raise LaptimeError("The query is empty.")
            names, rows = stream(result)
            if write:
                write(names, rows, sys.stdout)
            else:
                print_table(names, rows)
        except duckdb.Error as error:
            raise LaptimeError(str(error)) from error
