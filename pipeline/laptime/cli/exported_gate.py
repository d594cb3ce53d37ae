"""`laptime compare --against`: the gate, by an exported summary and the checkout."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from laptime.core import masking
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.settings.projects import Project
from laptime.core.text import shown, without_secrets
from laptime.gates.gate import Gate
from laptime.gates.ledger import Ledger, Row
from laptime.gates.main.exported import CheckoutHistory, ExportedMain
from laptime.gates.main.summary import MainSummary
from laptime.gates.main.summary_file import SummaryFile
from laptime.intake.downloads import content_at

_Judged = tuple[Ledger, MainSummary]
_WITHHELD = (
    "Failures' messages are left out, and may not be known for main's: its settings describe "
    "secrets, and these do not. Give --home a folder whose laptime.toml has the same [secrets]."
)


def read_summary(address: str, project: str | None) -> SummaryFile:
    try:
        try:
            summary = SummaryFile.from_bytes(content_at(address))
        except BadInput as error:
            raise LaptimeError(f"{without_secrets(address)}: {error}") from None
    except LaptimeError as error:
        raise LaptimeError(
            f"Nothing is judged, since main's summary cannot be read. {error}"
        ) from None
    if project not in (None, summary.about.project):
        raise LaptimeError(
            f"{without_secrets(address)} is the summary of the project "
            f"{shown(summary.about.project)}, and not of {shown(project)}."
        )
    return summary


def judge(summary: SummaryFile, by: Callable[[Gate], _Judged]) -> _Judged:
    about, record = summary.about, ExportedMain(summary)
    history = CheckoutHistory(Path.cwd(), summary) if about.has_repository else None
    ledger, main = by(Gate(record, Project(main_branch=about.main_branch), history))
    rows, notes = ledger.rows, [*ledger.notes, *sorted(record.notes)]
    if about.has_own_masks and not masking.own_patterns():
        rows = list(map(_without_messages, rows))
        notes += [_WITHHELD] * (rows != ledger.rows)
    return Ledger(rows, notes), main


def _without_messages(row: Row) -> Row:
    if row.kind == "file" and row.verdict in ("failed", "flaky"):
        return replace(row, evidence=masking.MASK)
    return replace(row, message=row.message and masking.MASK, account=None)
