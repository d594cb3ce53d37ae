"""What Python, and not dbt, puts in the file of marts."""

from collections.abc import Mapping, Sequence
from datetime import date

from duckdb import DuckDBPyConnection

from laptime.core.home import Home
from laptime.core.schemas import RUN_VERDICTS, SHARD_PLANS, Table
from laptime.core.settings import Settings
from laptime.core.settings.plans import PlanSettings
from laptime.sharding.configured import make_plans, plan_rows
from laptime.warehouse.load import raw
from laptime.warehouse.published import projects

_HAS_VERDICTS = "select table_name from duckdb_tables() where table_name = 'run_verdicts'"
_MARTS = """
    select table_name, any_value(tables.comment), map(list(column_name), list(columns.comment))
    from duckdb_tables() as tables
    join duckdb_columns() as columns using (table_oid, table_name)
    where tables.schema_name = 'marts'
    group by all
"""


def write_shard_plans(draft: DuckDBPyConnection, plans: Sequence[PlanSettings]) -> int:
    rows = list(plan_rows(make_plans(draft, plans)))
    draft.execute("begin")
    _create(draft, SHARD_PLANS)
    raw.insert(draft, "marts", SHARD_PLANS, rows)
    draft.execute("commit")
    return len(rows)


def write_run_verdicts(
    draft: DuckDBPyConnection,
    home: Home,
    settings: Settings,
    changed: Mapping[str | None, date | None] | None,
) -> int:
    """`changed` is as `changes.first_days` gives it. Without it, all runs are judged anew."""
    # It brings Polars, which a writer with nothing to build can do without.
    from laptime.warehouse.judging.run_verdicts import update_verdicts

    draft.execute("use draft.marts; begin")
    if changed is None or not raw.column(draft, _HAS_VERDICTS):
        _create(draft, RUN_VERDICTS)
        changed = {None: None}
    names = {*filter(None, changed), *(projects(draft) if None in changed else ())}
    for name in sorted(names):
        update_verdicts(draft, home, name, settings.project(name), changed.get(name))
    draft.execute("commit")
    return raw.row_count(draft, "marts.run_verdicts")


def _create(draft: DuckDBPyConnection, mart: Table) -> None:
    meanings = {field.name: field.meaning for field in mart.fields}
    raw.create_table(draft, "marts", mart)
    raw.comment(draft, "table", f"marts.{mart.name}", mart.description, meanings)


def add_short_names(draft: DuckDBPyConnection) -> None:
    """A view of each mart in the default schema, so that any client finds it by its name alone."""
    draft.execute("begin")
    for name, description, meanings in draft.execute(_MARTS).fetchall():
        draft.execute(f"create or replace view main.{name} as from marts.{name}")
        raw.comment(draft, "view", f"main.{name}", description, meanings)
    draft.execute("commit")
