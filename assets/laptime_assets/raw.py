"""Archive to raw tables: an asset for each kind of source, partitioned by arrival day."""

from collections.abc import Iterator
from datetime import date

import dagster as dg

from laptime.archive.refusals import Refusal
from laptime.core.schemas import KERNEL_TIMINGS, SWEEP_MEASUREMENTS, SWEEP_RESULTS, TABLES
from laptime.core.schemas.bookkeeping import BOOKKEEPING, CHANGES, LOADS, REFUSALS
from laptime.core.text import valid_text
from laptime.orchestration.names import ARCHIVE, BISECTION, SWEEP, raw_key
from laptime.warehouse.load import experiments
from laptime.warehouse.load.raw import columns_of
from laptime_assets.conventions import (
    Event,
    column_schema,
    is_changes_only,
    unchanged,
    unpublished_note,
)
from laptime_assets.resources import WriterResource

_FED_BY_SWEEPS = (KERNEL_TIMINGS, SWEEP_RESULTS, SWEEP_MEASUREMENTS)
_CHECKS = {
    **{
        name: dg.AssetCheckSpec(
            "pandera_schema",
            asset=raw_key(name),
            description="Every new file passed validation, with no warning.",
        )
        for name in TABLES
    },
    REFUSALS.name: dg.AssetCheckSpec(
        "no_new_refusals", asset=raw_key(REFUSALS.name), description="No new file was refused."
    ),
}


class LoadConfig(dg.Config):
    reread: bool = True
    """Load the partition's archived files again. Pending files are loaded either way."""


def raw_assets(arrival_days: dg.DailyPartitionsDefinition) -> dg.AssetsDefinition:
    measurements = [
        dg.AssetSpec(
            raw_key(table.name),
            deps=[ARCHIVE, SWEEP] if table in _FED_BY_SWEEPS else [ARCHIVE],
            description=table.description,
            metadata=column_schema(columns_of(table)),
            partitions_def=arrival_days,
            group_name="raw",
            kinds={"polars", "duckdb"},
        )
        for table in TABLES.values()
    ]
    bookkeeping = [
        dg.AssetSpec(
            raw_key(table.name),
            deps=[ARCHIVE, BISECTION] if table in experiments.TABLES else [ARCHIVE],
            description=table.description,
            metadata=column_schema(table.fields),
            group_name="bookkeeping",
            kinds={"duckdb"},
        )
        for table in BOOKKEEPING
    ]

    @dg.multi_asset(
        specs=[*measurements, *bookkeeping],
        check_specs=list(_CHECKS.values()),
        backfill_policy=dg.BackfillPolicy.single_run(),
        can_subset=True,
    )
    def load(
        context: dg.AssetExecutionContext, config: LoadConfig, writer: WriterResource
    ) -> Iterator[Event]:
        names = {key.path[-1] for key in context.selected_asset_keys}
        has_days = config.reread and (context.has_partition_key or context.has_partition_key_range)
        days = {date.fromisoformat(key) for key in context.partition_keys} if has_days else set()
        loaded = {name: writer.load(table, days) for name, table in TABLES.items() if name in names}
        refusals = writer.unseen_refusals()
        changed = writer.load_bookkeeping() | {name for name, result in loaded.items() if result}
        changed |= {CHANGES.name} if changed else set()
        changed |= {LOADS.name} if any(loaded.values()) else set()

        row_counts, note = writer.row_counts("raw"), unpublished_note(context)
        for name in sorted(names):
            if name in changed or not is_changes_only(context):
                counts = vars(loaded[name]) if name in loaded else {}
                details = {key: value for key, value in counts.items() if isinstance(value, int)}
                metadata = {"dagster/row_count": row_counts[name], **details, **note}
                yield dg.MaterializeResult(asset_key=raw_key(name), metadata=metadata)
            else:
                yield unchanged(context, raw_key(name))
        # A check passes only on files that have just been through it.
        for name, check in _CHECKS.items():
            refused = [refusal for refusal in refusals if name in (refusal.table, REFUSALS.name)]
            has_files = any(r.new_files for n, r in loaded.items() if name in (n, REFUSALS.name))
            if check.key in context.selected_asset_check_keys and (refused or has_files):
                yield _result(check, refused, loaded[name].warnings if name in loaded else [])

    return load


def _result(
    check: dg.AssetCheckSpec, refusals: list[Refusal], warnings: list[str]
) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=check.asset_key,
        check_name=check.name,
        passed=not (refusals or warnings),
        severity=dg.AssetCheckSeverity.ERROR if refusals else dg.AssetCheckSeverity.WARN,
        description="\n".join(map(valid_text, [*map(str, refusals), *warnings][:20])) or None,
        metadata={"refused_files": len(refusals), "warnings": len(warnings)},
    )
