"""The last touches to the draft, before it is published."""

from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from laptime.warehouse.build.lineage import Lineage
from laptime.warehouse.load import raw

_RELATIONS = """
    select schema_name, table_name, 'table', comment from duckdb_tables()
    where database_name = 'draft'
    union all
    select schema_name, view_name, 'view', comment from duckdb_views()
    where database_name = 'draft' and not internal
"""
_MEANINGS = """
    select table_name, map(list(column_name), list(comment)) from duckdb_columns()
    where database_name = 'draft' and schema_name = 'marts' and comment is not null
    group by all
"""
_UNDESCRIBED = """
    select schema_name, table_name, list(column_name) from duckdb_columns()
    where database_name = 'draft' and schema_name in ('triage', 'internal') and comment is null
    group by all
"""
_INTERNAL = "Internal: some marts are views of this. It may change in any release."


def tidy(draft: DuckDBPyConnection, lineage: Lineage, unread_files: list[str]) -> None:
    """Drops the team's deleted models, and gives each mart a view in the default schema, so that
    any client finds it by its name alone."""
    models = {(node["schema"], node["alias"]): id for id, node in lineage.nodes.items()}
    kept = {*models, ("triage", "acknowledgements"), ("internal", "differences")}
    kept |= {("marts", Path(name).stem) for name in unread_files}
    relations = {row[:2]: row[2:] for row in draft.execute(_RELATIONS).fetchall()}
    for (schema, name), (kind, _) in relations.items():
        if (schema, name) not in kept and (schema != "main" or ("marts", name) not in kept):
            draft.execute(f"drop {kind} {raw.quoted(schema)}.{raw.quoted(name)}")
    for schema, name, columns in draft.execute(_UNDESCRIBED).fetchall():
        kind, _ = relations[schema, name]
        raw.comment(draft, kind, f"{schema}.{name}", _INTERNAL, dict.fromkeys(columns, _INTERNAL))
    wanted = [
        (name, description or "")
        for (schema, name), (_, description) in relations.items()
        if schema == "marts" and (schema, name) in models
        if ("main", name) not in relations or models[schema, name] in lineage.teams
    ]
    meanings = dict(draft.execute(_MEANINGS).fetchall()) if wanted else {}
    for name, description in wanted:
        view = f"main.{raw.quoted(name)}"
        # A view of the team's that could not be built again may no longer fit what it reads.
        with suppress(duckdb.BinderException, duckdb.CatalogException):
            draft.execute(f"create or replace view {view} as from marts.{raw.quoted(name)}")
            raw.comment(draft, "view", view, description, meanings.get(name, {}))
