"""Messages to a Slack-compatible webhook.

A message is stored before it is sent, and removed once it has been delivered.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.files import write_json
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.core.records import Record
from laptime.core.settings import Notifications, read_settings
from laptime.findings import messages
from laptime.findings.health import read_health
from laptime.findings.listing import Filter, list_findings
from laptime.warehouse.published import connect

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_TIMEOUT_S = 15
_MEMBER_IDS = """
    select finding_id, flatten(list(nearby_ids)), list(change_id) from finding_members group by all
"""


@dataclass
class _Ledger:
    announced: list[str] = field(default_factory=list)
    """Ids of findings and their changes, with those that they would have a run or two away."""
    outbox: list[str] = field(default_factory=list)
    health: list[str] = field(default_factory=list)
    """The breakages, flakes and outages that stood at the last run."""
    bisections: list[str] = field(default_factory=list)
    """The experiments whose verdicts have been sent."""


@contextmanager
def open_notifier(home: Home) -> Iterator["Notifier"]:
    """With a lock of its own, since a failed sweep sends a message too but holds no writer."""
    with locked(home.root / ".notifications.lock", "another process to send notifications"):
        yield Notifier(home, read_settings(home).notifications)


@dataclass(frozen=True)
class Announced:
    new_findings: int
    had_messages: bool
    failure: str | None


def announce(home: Home) -> Announced:
    """Send each new confirmed finding, breakage, flake and culprit once, and what is unsent."""
    failure = None
    with open_notifier(home) as notifier:
        if not notifier.is_on:
            return Announced(0, had_messages=False, failure=None)
        with connect(home.root) as database:
            count = notifier.queue_findings(database)
        had_messages = notifier.has_messages
        try:
            notifier.deliver()
        except LaptimeError as error:
            failure = f"{error} The next run tries again."
            progress.log.warning("Warning: %s", failure)
    return Announced(count, had_messages, failure)


class Notifier:
    def __init__(self, home: Home, settings: Notifications) -> None:
        self._path = home.root / "notifications.json"
        self._settings = settings
        self.is_on = bool(settings.webhook_url or settings.webhook_env)
        try:
            self._ledger = _Ledger(**json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self._ledger = _Ledger()

    @property
    def has_messages(self) -> bool:
        return self.is_on and bool(self._ledger.outbox)

    def queue_failure(self, cause: str) -> None:
        self._queue(messages.of_failure(cause))

    def queue_findings(self, database: "DuckDBPyConnection") -> int:
        """All that is new goes in one message, so years of imported history send one too."""
        members = {
            id: (nearby, changes)
            for id, nearby, changes in database.execute(_MEMBER_IDS).fetchall()
        }
        announced, new = set(self._ledger.announced), []
        for finding in list_findings(database, Filter(confidence="confirmed")):
            nearby, changes = members.get(finding["finding_id"], ([], []))
            if announced.isdisjoint([finding["finding_id"], *changes]):
                new.append(finding)
            announced.update([finding["finding_id"], *nearby])
        self._ledger.announced = sorted(announced)
        broken, flaky, outages = self._new_in_health(database)
        bisected = self._newly_bisected(database)
        parts = [
            messages.of_health(broken, flaky, outages),
            new and messages.of_regressions(new),
            bisected and messages.of_bisections(bisected),
        ]
        self._queue("\n".join(part for part in parts if part))
        return len(new) + len(broken) + len(flaky) + len(outages)

    def _newly_bisected(self, database: "DuckDBPyConnection") -> list[Record]:
        new = [
            finding
            for finding in list_findings(database, Filter())
            if finding.get("bisection") not in (None, "unfinished")
            and finding["experiment_id"] not in self._ledger.bisections
        ]
        self._ledger.bisections += (finding["experiment_id"] for finding in new)
        return new

    def _new_in_health(self, database: "DuckDBPyConnection") -> list[list[Record]]:
        found = read_health(database)
        test = ("project", "test_file", "test_class", "test_name")
        outages = [run for run in found.last_runs if run["status"] == "outage"]
        kinds = [
            {short_hash([str(row[name]) for name in identity]): row for row in rows}
            for rows, identity in (
                (
                    [row for row in found.failing if row["is_broken"]],
                    (*test, "job", "config", "first_failed_at"),
                ),
                (found.flaky, test),
                (outages, ("project", "job", "config", "last_complete_at")),
            )
        ]
        known = set(self._ledger.health)
        self._ledger.health = sorted(id for rows in kinds for id in rows)
        return [[row for id, row in rows.items() if id not in known] for rows in kinds]

    def deliver(self) -> None:
        """What cannot be delivered now waits for the next run. Errors never show the URL."""
        while self.has_messages:
            # Most runs have nothing to send, and need not wait for this import.
            import httpx

            url = self._settings.webhook_url or os.environ.get(self._settings.webhook_env or "")
            if not url:
                raise LaptimeError("The environment variable that webhook_env names is not set.")
            try:
                reply = httpx.post(url, json={"text": self._ledger.outbox[0]}, timeout=_TIMEOUT_S)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise LaptimeError(
                    f"The webhook cannot be reached ({type(error).__name__})."
                ) from None
            if not reply.is_success:
                raise LaptimeError(f"The webhook answered HTTP {reply.status_code}.")
            del self._ledger.outbox[0]
            write_json(self._path, asdict(self._ledger))

    def _queue(self, message: str | None) -> None:
        if not self.is_on:
            return
        if message and message not in self._ledger.outbox:
            self._ledger.outbox.append(message)
        write_json(self._path, asdict(self._ledger))
