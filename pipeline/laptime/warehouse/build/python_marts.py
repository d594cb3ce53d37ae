"""The bodies of the marts that are Python models. They run in dbt's process."""

from pathlib import Path

import yaml
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from laptime.core.home import Home
from laptime.core.installation import BUNDLED
from laptime.core.schemas.model import Field, Table, Type
from laptime.core.settings import read_settings
from laptime.core.settings.plans import PlanSettings
from laptime.sharding.configured import make_plans, plan_rows
from laptime.warehouse.load import changes, raw
from laptime.warehouse.published import projects

_WORK_DATABASE = "select path from duckdb_databases() where database_name = 'work'"


def shard_plans(session: DuckDBPyConnection, plans: DuckDBPyRelation) -> DuckDBPyRelation:
    wanted = [PlanSettings.model_validate_json(text) for (text,) in plans.fetchall()]
    table = _empty_table(session, "shard_plans")
    raw.insert(session, "temp", table, plan_rows(make_plans(session, wanted)))
    return session.table(table.name)


def run_verdicts(session: DuckDBPyConnection, is_incremental: bool) -> DuckDBPyRelation:
    from laptime.warehouse.judging.run_verdicts import update_verdicts

    [work_database] = raw.column(session, _WORK_DATABASE)
    home = Home(Path(work_database).resolve().parents[1])
    settings, table = read_settings(home), _empty_table(session, "run_verdicts")
    changed = changes.first_days(session) if is_incremental else {None: None}
    if is_incremental:
        session.execute(f"insert into {table.name} from marts.run_verdicts")
    for name in sorted({*filter(None, changed), *(projects(session) if None in changed else ())}):
        update_verdicts(session, table, home, name, settings.project(name), changed.get(name))
    return session.table(table.name)


def _empty_table(session: DuckDBPyConnection, mart: str) -> Table:
    """A temporary one, with the columns that the mart's YAML gives."""
    [path] = BUNDLED.glob(f"models/marts/*/{mart}.yml")
    columns = yaml.safe_load(path.read_bytes())["models"][0]["columns"]
    fields = tuple(Field(c["name"], Type(c["data_type"]), c["description"]) for c in columns)
    table = Table(f"new_{mart}", mart, fields, key=())
    session.execute(f"create or replace temporary table {table.name} ({raw.column_ddl(table)})")
    return table
