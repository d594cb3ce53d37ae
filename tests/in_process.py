"""Builds the models in this process, from dbt's compiled code, in a tenth of dbt's time.

It does what dbt's materializations do. `marts/test_in_process.py` holds it to dbt's results.
"""

import json
import os
import tempfile
from functools import cache, partial
from graphlib import TopologicalSorter
from pathlib import Path
from unittest import mock

import duckdb

from laptime.core.errors import LaptimeError
from laptime.core.files import write_json
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.warehouse.build import dbt, project
from laptime.warehouse.build.stages import Stage
from laptime.warehouse.load import raw
from laptime.warehouse.partitions import task
from laptime.warehouse.writer import open_writer

_PASSED = dbt.NodeResult("success", "")
_SEARCH_PATH = "work.main,draft.marts,draft.triage,draft.internal"


def call_dbt(writer, *arguments):
    writer.prepare_build()
    prepared = writer.project
    return dbt.invoke([*dbt.command(writer.home, prepared.folder, prepared.target), *arguments])


@cache
def compiled():
    """Each node's code for a `first` build and for a `later` one. It is kept between sessions."""
    path = Path(tempfile.gettempdir(), f"laptime-compiled-{os.getuid()}", project.fingerprint())
    with locked(path.with_name("lock"), "another process to compile"):
        if not path.exists():
            with tempfile.TemporaryDirectory() as scratch:
                write_json(path, _compile(Home.create(scratch)))
        return json.loads(path.read_bytes())


def _compile(home):
    code = {}
    with open_writer(home) as writer:
        writer.load_all()
        for build in ("first", "later"):
            call_dbt(writer, "compile", "--exclude", "test_type:unit")
            nodes = json.loads((writer.project.target / "manifest.json").read_bytes())["nodes"]
            code[build] = {id: nodes[id]["compiled_code"] for id in writer.lineage.nodes}
            if build == "first":
                build_nodes(writer, writer.stale(), code)
    return code


def build_nodes(writer, ids, code=None):
    """Returns how many partitions each stage built."""
    built = []
    for step in writer.steps(ids):
        code = code or compiled()
        if isinstance(step, Stage):
            with mock.patch.object(task, "run_models", partial(_run_in_partition, writer, code)):
                built.append(writer.build_stage(step, None, is_forced=False).built)
            step = step.ids
        else:
            writer.prepare_build()
            with writer.databases.both() as database:
                database.execute(f"set search_path = '{_SEARCH_PATH}'")
                _run_nodes(writer, database, step, code)
        writer.record_results(dict.fromkeys(step, _PASSED))
    return built


def _run_in_partition(writer, code, folder, models, _):
    with duckdb.connect(folder / "work.duckdb") as database:
        _run_nodes(writer, database, {f"model.laptime.{name}" for name in models}, code)


def _run_nodes(writer, database, ids, code):
    order = TopologicalSorter(writer.project.manifest["parent_map"]).static_order()
    tables = raw.column(database, "select schema_name || '.' || table_name from duckdb_tables()")
    for id in (id for id in order if id in ids):
        node = writer.lineage.nodes[id]
        is_incremental = node["config"]["materialized"] == "incremental" and (
            f"{node['schema']}.{node['name']}" in tables
        )
        text = code["later" if is_incremental else "first"][id]
        if node["resource_type"] == "test":
            if failing := raw.row_count(database, f"({text}\n)"):
                raise LaptimeError(f"The test {node['name']} failed on {failing:,} rows.")
            continue
        if node["language"] == "python":
            text = _run_python(database, text)
        materialize(database, node, text, is_incremental)


def _run_python(database, text):
    names = {}
    exec(text, names)
    rows = names["model"](names["dbtObj"](lambda name: database.sql(f"from {name}")), database)
    database.register("python_rows", rows)
    return "from python_rows"


def materialize(database, node, sql, is_incremental):
    name, config = node["relation_name"], node["config"]
    kind = "view" if config["materialized"] == "view" else "table"
    database.execute(f"begin; create schema if not exists {node['database']}.{node['schema']}")
    if is_incremental:
        keys, is_stale = config["unique_key"], " and ".join(config["incremental_predicates"])
        database.execute(f"create temporary table fresh as {sql}")
        if slices := config["meta"].get("slices"):
            key = f"{slices[0]}::text, hash({', '.join(slices)})"
            database.execute(f"""
                insert into draft.internal.differences
                select (select generation from raw.build), '{node["schema"]}.{node["name"]}',
                    {slices}, *
                from (
                    select {key} from {name} as old where {is_stale}
                    union select {key} from fresh union select null, null
                )
            """)
        database.execute(f"""
            delete from {name} as old where {is_stale};
            insert into {name} by name
            from fresh {f"anti join {name} using ({', '.join(keys)})" if keys else ""};
            drop table fresh;
        """)
    elif config["contract"]["enforced"] and kind == "table":
        columns = ", ".join(map(_column_ddl, node["columns"].values()))
        database.execute(f"create or replace table {name} ({columns})")
        database.execute(f"insert into {name} by name {sql}")
    else:
        database.execute(f"create or replace {kind} {name} as {sql}")
    if config["persist_docs"]:
        meanings = {column["name"]: column["description"] for column in node["columns"].values()}
        raw.comment(database, kind, name, node["description"], meanings)
    database.execute("commit")


def _column_ddl(column):
    constraints = (constraint["expression"] for constraint in column["constraints"])
    return " ".join([f'"{column["name"]}"', column["data_type"], *constraints])
