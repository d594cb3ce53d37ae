"""Runs models and their tests in this process, from the code that dbt last compiled.

It does what dbt's materializations do, without the seconds that dbt takes to start.
"""

import runpy
from collections.abc import Iterable
from pathlib import Path

from duckdb import DuckDBPyConnection

from laptime.core.errors import LaptimeError
from laptime.warehouse.build.lineage import Lineage, Node
from laptime.warehouse.load import raw


def run_models(
    database: DuckDBPyConnection, lineage: Lineage, target_dir: Path, names: Iterable[str]
) -> None:
    for name in lineage.in_order(names):
        node = lineage.models[name]
        database.execute("begin")
        if node["language"] == "python":
            _run_python(database, _compiled_path(target_dir, node))
            _materialize(database, node, "from python_rows")
        else:
            _materialize(database, node, _compiled_sql(target_dir, node))
        database.execute("commit")
        for test in lineage.tests[name]:
            if failing := raw.row_count(database, f"({_compiled_sql(target_dir, test)}\n)"):
                raise LaptimeError(f"The test {test['name']} failed on {failing:,} rows.")


def _run_python(database: DuckDBPyConnection, path: Path) -> None:
    code = runpy.run_path(str(path))
    dbt = code["dbtObj"](lambda name: database.sql(f"from {name}"))
    database.register("python_rows", code["model"](dbt, database))


def _compiled_sql(target_dir: Path, node: Node) -> str:
    return _compiled_path(target_dir, node).read_text(encoding="utf-8")


def _compiled_path(target_dir: Path, node: Node) -> Path:
    path = target_dir / "compiled" / str(node["package_name"]) / str(node["original_file_path"])
    return path / str(node["path"]) if path.suffix == ".yml" else path


def _materialize(database: DuckDBPyConnection, node: Node, sql: str) -> None:
    name, config = node["relation_name"], node["config"]
    database.execute(f"create schema if not exists {node['database']}.{node['schema']}")
    if config["materialized"] == "view":
        database.execute(f"create or replace view {name} as {sql}")
    elif config["materialized"] == "incremental" and _exists(database, node):
        keys = config["unique_key"]
        database.execute(f"""
            create temporary table fresh as {sql}
            ;
            delete from {name} as old where {" and ".join(config["incremental_predicates"])};
            insert into {name} by name
            from fresh {f"anti join {name} using ({', '.join(keys)})" if keys else ""};
            drop table fresh;
        """)
    elif config["contract"]["enforced"]:
        columns = node["columns"].values()
        database.execute(f"create or replace table {name} ({', '.join(map(_column_ddl, columns))})")
        database.execute(f"insert into {name} by name {sql}")
        meanings = {column["name"]: column["description"] for column in columns}
        raw.comment(database, "table", name, node["description"], meanings)
    else:
        database.execute(f"create or replace table {name} as {sql}")


def _column_ddl(column: Node) -> str:
    constraints = (constraint["expression"] for constraint in column["constraints"])
    return " ".join([f'"{column["name"]}"', column["data_type"], *constraints])


def _exists(database: DuckDBPyConnection, node: Node) -> bool:
    tables = f"select table_name from duckdb_tables() where schema_name = '{node['schema']}'"
    return node["name"] in raw.column(database, tables)
