"""What the archive holds and the raw tables do not, and the reverse."""

from collections import defaultdict

from duckdb import DuckDBPyConnection

from laptime.archive.loads import Archive, Load
from laptime.core.home import Home
from laptime.core.schemas import TABLES
from laptime.warehouse.load import audit, raw

_LOADED_WHOLE = """
    select load_id from raw.loads group by all having count(*) >= max(len(table_names))
"""


class Backlog:
    """Works from one listing of the archive, so that a run's tables agree with each other."""

    def __init__(self, home: Home) -> None:
        self._home = home
        audit.check_archive(home)
        self.ids = Archive(home).ids()
        self.set_aside = audit.ids_set_aside(home)
        self._records: dict[str, Load | None] = {}

    def new_loads(self, database: DuckDBPyConnection) -> dict[str, list[Load]]:
        """By table."""
        unfinished = self.ids - self.set_aside - raw.column(database, _LOADED_WHOLE)
        present = database.execute(
            f"select load_id, table_name, table_names from raw.loads "
            f"where load_id in (select unnest({raw.text_list(unfinished)}))"
        ).fetchall()
        loaded = {(load_id, name) for load_id, name, _ in present}
        # A newer reader may fill more tables than the one that made a load's record.
        filled = {load_id: names for load_id, _, names in present}
        by_table = defaultdict(list)
        for load in self.records(unfinished):
            for name in filled.get(load.load_id, load.row_counts):
                if name in TABLES and (load.load_id, name) not in loaded:
                    by_table[name].append(load)
        return by_table

    def forgotten_ids(self, database: DuckDBPyConnection) -> dict[str, set[str]]:
        """By table."""
        by_table = defaultdict(set)
        for name, load_id in database.execute(
            "select table_name, load_id from raw.loads"
        ).fetchall():
            if load_id not in self.ids:
                by_table[name].add(load_id)
        return by_table

    def table_names(self, database: DuckDBPyConnection) -> set[str]:
        """Those that loading would change."""
        return {*self.new_loads(database), *self.forgotten_ids(database)}

    def records(self, ids: set[str]) -> list[Load]:
        """Those that can be read."""
        for load_id in ids - self._records.keys():
            self._records[load_id] = audit.read_record(self._home, load_id)
        return [load for load_id in ids if (load := self._records[load_id])]
