"""Sources to archive."""

from collections.abc import Iterator

import dagster as dg

from laptime.sources import inbox
from laptime.store.intake import Intake
from laptime_assets.conventions import ARCHIVE, DAILY
from laptime_assets.resources import WriterResource

INBOX = dg.AssetKey(["sources", "inbox"])


def intake_assets() -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=[
            dg.AssetSpec(INBOX, description="Files dropped in `inbox/<project>/`."),
            dg.AssetSpec(
                ARCHIVE,
                deps=[INBOX],
                description="Every accepted file, byte for byte, with its labels.",
                freshness_policy=DAILY,
            ),
        ],
        group_name="sources",
    )
    def pull(writer: WriterResource) -> Iterator[dg.MaterializeResult[None]]:
        intake = Intake(writer.home)
        inbox.drain(writer.home, intake)
        yield dg.MaterializeResult(
            asset_key=INBOX, metadata={"accepted": len(intake.receipt.accepted)}
        )
        yield dg.MaterializeResult(asset_key=ARCHIVE, metadata={"files": len(intake.archive.ids())})

    return pull
