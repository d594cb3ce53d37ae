"""The writer's two private databases, and putting them right after a crash.

The work database is kept from run to run. The draft starts out as the published generation that
the work database names, and a build changes the marts in it. Publishing renames it.
"""

import shutil
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from laptime.core import masking, progress
from laptime.core.errors import shortage
from laptime.core.home import Home
from laptime.core.settings import Storage
from laptime.formats.installed import reader_versions
from laptime.warehouse.build import lineage, project
from laptime.warehouse.load import audit, changes, raw
from laptime.warehouse.publish import generations, recycling, seal

# DuckDB 2 would otherwise write files that 1.x clients cannot open.
_STORAGE_VERSION = "v1.4.0"
DRAFT_SCHEMAS = "create schema marts; create schema triage; create schema internal"


class Databases:
    def __init__(self, home: Home, storage: Storage) -> None:
        self._home = home
        self._storage = storage
        self._open: DuckDBPyConnection | None = None

    def work(self) -> DuckDBPyConnection:
        """A connection of its own to the one open database, since opening that takes a while."""
        self._open = self._open or self._connect(self._home.work_database)
        return self._open.cursor()

    def both(self) -> DuckDBPyConnection:
        """As dbt sees them."""
        self.make_draft()
        path = raw.literal(str(self._home.draft_database))
        return self.work().execute(f"attach if not exists {path} as draft")

    def release(self) -> None:
        """Close them until their next use. While they are open, dbt cannot open them."""
        if self._open:
            self._open.close()
            self._open = None

    def finish_draft(self) -> None:
        with self.both() as database:
            database.execute("checkpoint draft; detach draft")

    def discard_draft(self) -> None:
        self.release()
        _delete(self._home.build, f"{self._home.draft_database.name}*")

    def make_draft(self) -> None:
        if self._home.draft_database.exists():
            return
        home, scratch = self._home, self._home.draft_database.with_suffix(".duckdb.copy")
        _delete(home.build, f"{scratch.name}*")
        with self.work() as database:
            generation = base_generation(database)
            # With any other number, the generation before this one is gone, or is still wanted.
            is_spare = generation and self._storage.keep_generations == 2
            if not (is_spare and recycling.recycle(home, database, str(generation), scratch)):
                _delete(home.build, f"{scratch.name}*")
                self._copy(generation, scratch)
        scratch.replace(home.draft_database)

    def _copy(self, generation: str | None, draft: Path) -> None:
        if generation:
            shutil.copyfile(generations.path_of(self._home, generation), draft)
        else:
            with self._connect(draft) as database:
                database.execute(DRAFT_SCHEMAS).execute(recycling.DIFFERENCES)

    def open(self, from_scratch: bool) -> None:
        """Keep what is sound, and start again from the archive if that is not enough."""
        home = self._home
        if from_scratch or not self._is_sound():
            self.release()
            _delete(home.build, "*.duckdb*")
            audit.check_all_next_time(home)
        if not seal.is_intact(home.draft_database) or not home.work_database.exists():
            self.discard_draft()
        _delete(home.build, "*.crc32")
        is_new = not home.work_database.exists()
        with self.work() as database:
            if is_new:
                raw.create_schema(database, version())
            generation = base_generation(database)
            if not home.draft_database.exists():
                # Whatever was built since the last publish may have gone with a draft.
                lost = changes.sources(database) if generation else {lineage.EVERYTHING}
                raw.mark_stale(database, lost)
        if generation and generation != generations.current(home):
            generations.show(home, generation, self._storage.keep_generations)

    def close(self) -> None:
        """If this fails, the next writer finds them as it would after a kill."""
        home = self._home
        try:
            with suppress(OSError, duckdb.Error):
                if home.draft_database.exists():
                    self.finish_draft()
                    seal.seal(home.draft_database)
                with self.work() as database:
                    database.execute("checkpoint")
                self.release()
                seal.seal(home.work_database)
        finally:
            self.release()

    def _is_sound(self) -> bool:
        """A killed writer leaves no seal, but DuckDB's own log makes up for that."""
        path = self._home.work_database
        if not path.exists() or (seal.is_sealed(path) and not seal.is_intact(path)):
            return False
        try:
            with self.work() as database:
                is_this_version = is_of_this_version(database)
                generation = base_generation(database)
        except duckdb.Error as error:
            if shortage(str(error)):
                raise
            return False
        if not is_this_version:
            progress.report("laptime or what it masks has changed: rebuilding from the archive")
            return False
        return not generation or seal.is_intact(generations.path_of(self._home, generation))

    def _connect(self, path: Path) -> DuckDBPyConnection:
        return duckdb.connect(
            path,
            config={
                "storage_compatibility_version": _STORAGE_VERSION,
                "memory_limit": self._storage.duckdb_limit,
            },
        )


def base_generation(work: DuckDBPyConnection) -> str | None:
    """The generation whose marts agree with the work database, but for `raw.changes`."""
    [(generation,)] = work.execute("select generation from raw.build").fetchall()
    return str(generation) if generation else None


def is_of_this_version(work: DuckDBPyConnection) -> bool:
    return raw.column(work, "select fingerprint from raw.build") == {version()}


def version() -> str:
    return f"{project.fingerprint()} {masking.rules_id()} {reader_versions()}"


def _delete(folder: Path, pattern: str) -> None:
    for path in folder.glob(pattern):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
