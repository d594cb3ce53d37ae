"""Archive to raw tables: an asset for each kind of source, partitioned by arrival day."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

import dagster as dg

from laptime.archive.refusals import Refusals
from laptime.core.schemas import TABLES
from laptime.core.schemas.bookkeeping import BOOKKEEPING, LOADS, REFUSALS
from laptime.core.schemas.model import Field
from laptime.core.text import valid_text
from laptime.orchestration.names import ARCHIVE, raw_key
from laptime.warehouse.load import counts
from laptime.warehouse.load.raw import columns_of
from laptime.warehouse.writer import Writer
from laptime_assets.events import Event, Logged, as_results, unpublished_note
from laptime_assets.resources import WriterResource

_CHECKS = {
    **{
        name: dg.AssetCheckSpec(
            "pandera_schema",
            asset=raw_key(name),
            description="No file for it stands refused, and its newest files had no warning.",
        )
        for name in TABLES
    },
    REFUSALS.name: dg.AssetCheckSpec(
        "no_refusals", asset=raw_key(REFUSALS.name), description="No file stands refused."
    ),
}


def raw_assets(first_day: date) -> dg.AssetsDefinition:
    # Today is included: files that arrive today are loaded today.
    arrival_days = dg.DailyPartitionsDefinition(start_date=first_day.isoformat(), end_offset=1)
    specs = [
        dg.AssetSpec(
            raw_key(table.name),
            deps=[ARCHIVE],
            description=table.description,
            metadata=_column_schema(columns_of(table)),
            partitions_def=arrival_days if table.name in TABLES else None,
            group_name="raw" if table.name in TABLES else "bookkeeping",
            kinds={"polars", "duckdb"} if table.name in TABLES else {"duckdb"},
        )
        for table in (*TABLES.values(), *BOOKKEEPING)
    ]

    @dg.multi_asset(
        specs=specs,
        check_specs=list(_CHECKS.values()),
        backfill_policy=dg.BackfillPolicy.single_run(),
        can_subset=True,
    )
    def load(context: dg.AssetExecutionContext, laptime: WriterResource) -> Iterator[Event]:
        """Loads the selected days' files again, and the selected tables' pending files."""
        names = {key.path[-1] for key in context.selected_asset_keys}
        has_days = context.has_partition_key or context.has_partition_key_range
        days = [date.fromisoformat(key) for key in context.partition_keys] if has_days else []
        note = unpublished_note(context)
        for table in (table for name, table in TABLES.items() if name in names):
            laptime.load(table, days)
            with laptime.connect() as database:
                for day, metadata in counts.by_day(database, table, days).items():
                    context.add_asset_metadata(metadata, raw_key(table.name), str(day))
                metadata = {"dagster/row_count": counts.rows(database, table.name), **note}
            yield dg.MaterializeResult(asset_key=raw_key(table.name), metadata=metadata)
        changed = laptime.load_bookkeeping()
        checked = {key.asset_key.path[-1] for key in context.selected_asset_check_keys}
        records = _records(laptime, changed | (names - TABLES.keys()), checked)
        yield from as_results(context, records)

    return load


def load_pending(writer: Writer) -> Iterator[Logged]:
    """A partition is materialized if its day's files have changed."""
    changed = writer.load_all()
    with writer.connect() as database:
        partitions = [
            dg.AssetMaterialization(
                raw_key(name),
                partition=str(day),
                metadata={**metadata, "dagster/row_count": counts.rows(database, name)},
            )
            for name, table in TABLES.items()
            for days in [{d for x in writer.loads if x.table is table for d in x.arrival_days}]
            for day, metadata in counts.by_day(database, table, days).items()
        ]
    yield from partitions
    loaded = changed & TABLES.keys()
    yield from _records(writer, (changed - loaded) | ({LOADS.name} if loaded else set()), loaded)


def _records(writer: Writer, bookkeeping: set[str], checked: Collection[str]) -> list[Logged]:
    """A check tells how things stand, so one that has failed goes on failing until it is mended."""
    refusals = Refusals(writer.home).all()
    with writer.connect() as database:
        records: list[Logged] = [
            dg.AssetMaterialization(
                raw_key(name), metadata={"dagster/row_count": counts.rows(database, name)}
            )
            for name in sorted(bookkeeping)
        ]
        for name, check in _CHECKS.items():
            if name in checked or REFUSALS.name in bookkeeping:
                refused = [str(r) for r in refusals if name in (r.table, REFUSALS.name)]
                records.append(_evaluation(check, refused, counts.newest_warnings(database, name)))
    return records


def _evaluation(
    check: dg.AssetCheckSpec, refused: list[str], warnings: list[str]
) -> dg.AssetCheckEvaluation:
    return dg.AssetCheckEvaluation(
        asset_key=check.asset_key,
        check_name=check.name,
        passed=not (refused or warnings),
        severity=dg.AssetCheckSeverity.ERROR if refused else dg.AssetCheckSeverity.WARN,
        description="\n".join(map(valid_text, [*refused[::-1], *warnings][:20])) or None,
        metadata={"refused_files": len(refused), "warnings": len(warnings)},
    )


def _column_schema(fields: Iterable[Field]) -> dict[str, dg.TableSchema]:
    columns = [dg.TableColumn(field.name, field.type.sql, field.meaning) for field in fields]
    return {"dagster/column_schema": dg.TableSchema(columns)}
