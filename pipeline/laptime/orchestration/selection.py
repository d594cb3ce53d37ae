"""Chooses a command's assets. Dagster writes events for each one, even if it has nothing to do."""

import dagster as dg

from laptime.core.schemas import KERNEL_TIMINGS, TABLES, TEST_CASES
from laptime.core.schemas.bookkeeping import CHANGES, KERNEL_COMMITS, LOADS, REFUSALS, TEST_COMMITS
from laptime.orchestration import names
from laptime.warehouse.build import lineage
from laptime.warehouse.load import merges
from laptime.warehouse.load.backlog import with_followers
from laptime.warehouse.writer import Writer

_COMMITS_OF = {TEST_CASES.name: TEST_COMMITS, KERNEL_TIMINGS.name: KERNEL_COMMITS}


def to_catch_up(writer: Writer, has_pulled: bool) -> list[dg.AssetKey]:
    tables = writer.pending_tables()
    if not writer.has_published():
        tables = with_followers(tables)
    if tables:
        with writer.connect() as database:
            tables |= merges.tables_in_waiting(database)
    if tables & TABLES.keys():
        # Loading may set a file aside.
        tables |= {LOADS.name, REFUSALS.name}
    if any(project.repository for project in writer.settings.projects.values()):
        # New results may name new commits.
        tables |= {commits.name for name, commits in _COMMITS_OF.items() if name in tables}
    models = writer.stale_models() | writer.lineage.reached_from(map(lineage.source, tables))
    if tables:
        # A refusal fails the check of the table that it was meant for.
        tables |= {CHANGES.name, *(r.table for r in writer.unseen_refusals() if r.table in TABLES)}
    keys = [names.WAREHOUSE, names.EXPORTS, names.REPORT, names.NOTIFICATIONS]
    if writer.settings.publish.url:
        keys.append(names.BUCKET)
    keys += map(names.raw_key, tables)
    keys += (dg.AssetKey([writer.lineage.schema_of(name), name]) for name in models)
    if has_pulled:
        keys += (names.source_key(source.key) for source in writer.settings.sources)
        keys += [names.INBOX, names.ARCHIVE]
    return keys
