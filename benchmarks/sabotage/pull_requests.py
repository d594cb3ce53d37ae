"""A generated pull request, and where it is kept."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path


class Truth(StrEnum):
    BROKEN = "broken"
    HARMLESS = "harmless"
    MASKED = "masked"
    """Broken, but only a test that fails anyway fails, and with the same error up to numbers."""
    TRACELESS = "traceless"
    """Broken, but the runner's reports and status are those of a harmless change."""
    UNEXPLAINED = "unexplained"
    """Harmless, but results are gone, and nothing could tell a gate that this was meant."""


@dataclass(frozen=True)
class PullRequest:
    folder: str
    """Within the corpus. It holds `checkout/` and `reports/`."""
    project: str
    runner: str
    change: str
    context: str
    place: str
    """Where the change landed, in words."""
    truth: Truth
    status: int
    """The highest of its jobs' last attempts."""
    is_main_red: bool
    has_quarantine: bool


def save(path: Path, pull_requests: Sequence[PullRequest]) -> None:
    path.write_text(json.dumps([asdict(pull_request) for pull_request in pull_requests], indent=1))


def load(path: Path) -> list[PullRequest]:
    rows = json.loads(path.read_text()) if path.exists() else []
    return [PullRequest(**row | {"truth": Truth(row["truth"])}) for row in rows]
