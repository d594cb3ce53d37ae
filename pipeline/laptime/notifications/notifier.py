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
from laptime.core.settings import Notifications, read_settings
from laptime.core.tabular import Record
from laptime.findings.benchmarks import failing_benchmarks
from laptime.findings.breaks import recent_breaks
from laptime.findings.digest import Digest
from laptime.findings.health import in_groups, read_health
from laptime.findings.listing import Filter, list_findings
from laptime.notifications import messages, webhook
from laptime.notifications.snapshot import member_ids
from laptime.warehouse.publish import generations
from laptime.warehouse.published import connect_within_limit

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# These blame the message, and not the webhook or its address.
_BAD_MESSAGE = (400, 413, 422)
_MOVED_FLAKES = """
    select project, test_file, test_class, test_name, former_file, former_class
    from flaky_tests inner join moved_tests using (project, test_file, test_class)
"""


@dataclass
class _Ledger:
    announced: list[str] = field(default_factory=list)
    """Ids of findings and their changes, with those that they would have a run or two away."""
    outbox: list[str] = field(default_factory=list)
    health: list[str] = field(default_factory=list)
    """The breakages, flakes and other trouble that stood at the last run."""
    bisections: list[str] = field(default_factory=list)
    """The experiments whose verdicts have been sent."""
    generation: str | None = None
    """The last one that was searched for news."""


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
        count = notifier.queue_what_is_published(home)
        had_messages = notifier.has_messages
        try:
            notifier.deliver()
        except LaptimeError as error:
            failure = f"{error} The next run tries again."
            progress.log.warning("Warning: %s", failure)
    return Announced(count, had_messages, failure)


def send_digests(home: Home, digests: list[Digest]) -> None:
    """One that cannot be delivered now goes with the next run's messages."""
    with open_notifier(home) as notifier:
        if not notifier.is_on:
            raise LaptimeError("There is no webhook. Set webhook_env under [notifications].")
        for digest in digests:
            notifier.queue(messages.of_digest(digest))
        notifier.deliver()


def _experiments_of(finding: Record) -> set[str]:
    """An explanation that comes after its bisection was announced is news too."""
    is_explained = finding["explanation"] == "explained"
    return {finding["experiment_id"], *[finding["explanation_id"]] * is_explained}


class Notifier:
    def __init__(self, home: Home, settings: Notifications) -> None:
        self._path = home.root / "notifications.json"
        self._settings = settings
        self.is_on = settings.is_on
        try:
            self._ledger = _Ledger(**json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self._ledger = _Ledger()

    @property
    def has_messages(self) -> bool:
        return self.is_on and bool(self._ledger.outbox)

    def queue_failure(self, cause: str) -> None:
        self.queue(messages.of_failure(cause))

    def queue_what_is_published(self, home: Home) -> int:
        generation = generations.current(home)
        if generation and generation == self._ledger.generation:
            return 0
        self._ledger.generation = generation
        with connect_within_limit(home) as database:
            return self.queue_findings(database)

    def queue_findings(self, database: "DuckDBPyConnection") -> int:
        """All that is new goes in one short list, even after years of history are imported."""
        members = member_ids(database)
        announced, new = set(self._ledger.announced), []
        for finding in list_findings(database, Filter(confidence="confirmed")):
            changes, nearby = members.get(finding["finding_id"], ([], []))
            if announced.isdisjoint([finding["finding_id"], *changes]):
                new.append(finding)
            announced.update([finding["finding_id"], *nearby])
        self._ledger.announced = sorted(announced)
        trouble = self._new_trouble(database)
        bisected = self._newly_bisected(database)
        parts = [
            messages.of_trouble(trouble),
            new and messages.of_regressions(new),
            bisected and messages.of_bisections(bisected),
        ]
        self.queue("\n".join(part for part in parts if part))
        return len(new) + sum(map(len, trouble.values()))

    def _newly_bisected(self, database: "DuckDBPyConnection") -> list[Record]:
        new = [
            finding
            for finding in list_findings(database, Filter())
            if finding["bisection"] not in (None, "unfinished")
            and not _experiments_of(finding).issubset(self._ledger.bisections)
        ]
        self._ledger.bisections += (id for finding in new for id in _experiments_of(finding))
        return new

    def _new_trouble(self, database: "DuckDBPyConnection") -> dict[str, list[Record]]:
        found = read_health(database)
        test = ("project", "test_file", "test_class", "test_name")
        # A row is known by any of its identities. So a job that reports late adds no breakage.
        kinds: dict[str, tuple[list[Record], list[tuple[str, ...]]]] = {
            "outage": (
                [run for run in found.last_runs if run["status"] == "outage"],
                [("project", "job", "config", "last_complete_at")],
            ),
            "fault": (
                [run | {"kind": "fault"} for run in found.faulty_runs if run["status"] != "outage"],
                [("kind", "project", "job", "config", "last_faultless_at")],
            ),
            "breakage": (
                [row for row in found.failing if row["is_broken"]],
                [(*test, "job", "config", "first_failed_at"), ("group_id",)],
            ),
            "benchmark": (failing_benchmarks(database, Filter()), [("failure_id",)]),
            "break": (
                recent_breaks(database, Filter()),
                [("project", "run_id", "environment_changes")],
            ),
            "culprit": (
                [
                    group[0]
                    for group in in_groups(found.failing)
                    if group[0]["bisection"] in ("found", "ambiguous")
                ],
                [("experiment_id",)],
            ),
            "missing": ([x for x in found.missing_files if x["is_lasting"]], [("missing_id",)]),
            "incident": ([row for row in found.incidents if row["is_main"]], [("incident_id",)]),
            "flake": (found.flaky, [test]),
        }
        known, standing = set(self._ledger.health), set[str]()
        for project, file, test_class, name, *former in database.execute(_MOVED_FLAKES).fetchall():
            if short_hash([project, *former, name]) in known:
                known.add(short_hash([project, file, test_class, name]))
        new: dict[str, list[Record]] = {kind: [] for kind in kinds}
        for kind, (rows, identities) in kinds.items():
            for row in rows:
                ids = {short_hash([str(row[name]) for name in names]) for names in identities}
                standing |= ids
                if known.isdisjoint(ids):
                    new[kind].append(row)
        self._ledger.health = sorted(standing)
        return new

    def deliver(self) -> None:
        """What cannot be delivered now waits for the next run, and holds nothing else up."""
        if not self.has_messages:
            return
        url = self._settings.webhook_url or os.environ.get(self._settings.webhook_env or "")
        if not url:
            raise LaptimeError("The environment variable that webhook_env names is not set.")
        outbox = self._ledger.outbox
        outbox[:] = [part for message in outbox for part in webhook.in_parts(message)]
        refused, has_sent = {}, False
        for text in list(outbox):
            if 200 <= (status := webhook.post(url, text)) < 300:
                has_sent = True
                self._drop(text)
            else:
                refused[text] = status
        for text, status in refused.items():
            # It takes others, so it will never take this one.
            if has_sent and status in _BAD_MESSAGE:
                progress.log.warning(
                    "Warning: the webhook refuses this (HTTP %d):\n%s", status, text
                )
                self._drop(text)
        if outbox:
            raise LaptimeError(f"The webhook answered HTTP {refused[outbox[0]]}.")

    def _drop(self, text: str) -> None:
        self._ledger.outbox.remove(text)
        write_json(self._path, asdict(self._ledger))

    def queue(self, message: str | None) -> None:
        if not self.is_on:
            return
        parts = webhook.in_parts(message) if message else []
        if not set(parts) <= set(self._ledger.outbox):
            self._ledger.outbox += parts
        write_json(self._path, asdict(self._ledger))
