"""What to tell someone whose dbt build has failed."""

from collections import defaultdict
from collections.abc import Mapping

from laptime.core.errors import LaptimeError, shortage
from laptime.core.masking import masked
from laptime.core.text import some_of
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.writer import Writer

_FAILED = "The dbt build failed, so nothing was published."
_SUSPECTS_SHOWN = 10
_SUSPECTS = """
    select distinct load_id, file_name, arrived_at from raw.loads
    where load_id in (select load_id from raw.changes)
    order by arrived_at desc
"""


def explain_failure(writer: Writer, failed: Mapping[str, NodeResult]) -> LaptimeError:
    by_message = defaultdict(list)
    for id, result in failed.items():
        by_message[result.message].append(writer.lineage.nodes[id]["name"])
    # Nodes that were only skipped have no message.
    errors = [f"{some_of(names)}: {masked(text)}" for text, names in by_message.items() if text]
    if cause := shortage("\n".join(errors)):
        short = [name for text, names in by_message.items() if shortage(text) for name in names]
        return LaptimeError(f"{_FAILED} It stopped at {some_of(short)}. {cause}")
    if "Corrupt database file" in "\n".join(errors):
        return LaptimeError(f"{_FAILED} A database is damaged. `laptime rebuild` makes it again.")
    with writer.connect() as database:
        suspects = database.execute(_SUSPECTS).fetchall()
    lines = [_FAILED, *errors]
    if suspects:
        lines.append("These loads are new since the last good build. To take one back:")
        lines += [f"  laptime forget {id}  # {name}" for id, name, _ in suspects[:_SUSPECTS_SHOWN]]
    if len(suspects) > _SUSPECTS_SHOWN:
        lines.append(f"  and {len(suspects) - _SUSPECTS_SHOWN:,} that arrived earlier")
    return LaptimeError("\n".join(lines))
