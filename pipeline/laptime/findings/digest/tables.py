"""A digest as people read it: in a terminal, in Markdown, on a page or in a message."""

from laptime.core.numbers import duration, number, percent
from laptime.core.tabular import Record
from laptime.core.text import counted
from laptime.findings.digest import Digest
from laptime.findings.digest.measures import PURPOSES

REMEDIES = {
    "flaky test": "Mend the flaky test",
    "regression": "Undo the regression of",
    "shards": "Balance the shards of",
}


def title(digest: Digest) -> str:
    days = counted((digest.last_day - digest.first_day).days + 1, "day")
    return f"{digest.project}, {digest.first_day} to {digest.last_day}, against the {days} before"


def tables(digest: Digest) -> dict[str, list[Record]]:
    """By their titles. The last says what would save most."""
    return {
        "At a glance": at_a_glance(digest),
        "Machine time": _machine_time(digest),
        "Quarantines and skips": by_owner(digest),
        "What would save most": _savings(digest),
    }


def at_a_glance(digest: Digest) -> list[Record]:
    return [
        {
            "what": x.name,
            "now": x.in_words(x.now),
            "before": x.in_words(x.before),
            "change": x.trend,
        }
        for x in digest.measures
    ]


def by_owner(digest: Digest) -> list[Record]:
    return [
        {
            "owner": row["owner"],
            "in quarantine": _held(row["quarantined"], row["oldest_quarantine_days"]),
            "skipped": _held(row["skipped"], row["oldest_skip_days"]),
        }
        for row in digest.owners
    ]


def _machine_time(digest: Digest) -> list[Record]:
    return [
        {
            "job": f"{row['job']} / {row['config']}",
            **{name: _time(row[name]) for name in PURPOSES},
            "all": _time(row["minutes"]),
            "before": _time(before := row["minutes_before"]),
            "change": percent(row["minutes"] / before) if before else "",
        }
        for row in digest.minutes
    ]


def _savings(digest: Digest) -> list[Record]:
    return [
        {
            "what": f"{REMEDIES[x.kind]} {x.name}",
            "minutes a week": number(x.minutes),
            "evidence": x.evidence,
        }
        for x in digest.savings
    ]


def _time(minutes: float | None) -> str:
    return "" if minutes is None else duration(60 * minutes)


def _held(count: int, days: int | None) -> str:
    age = f", the oldest for {counted(days, 'day')}" if days else ""
    return f"{count:,}{age}" if count else ""
