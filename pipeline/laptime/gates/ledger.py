"""A gate's rows. It passes only if each of them has a reason to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, get_args

from laptime.core.messages import gist
from laptime.core.tabular import Record
from laptime.gates.run.results import ratio_of
from laptime.gates.run.series import Series
from laptime.gates.run.tests import Account, Test

Verdict = Literal[
    "wrong", "failed", "unreadable", "unpublished", "unfinished", "slower", "worse", "other unit",
    "missing", "no evidence", "broken on main", "quarantined", "flaky", "not judged", "unsure",
    "renamed", "deleted", "allowed", "faster", "better", "no baseline", "passed over", "finished",
    "same", "unchanged",
]  # fmt: skip
"""In the order in which they are listed."""

Kind = Literal["case", "test", "kernel", "metric", "file", "job", "run"]
"""A `case` is a single test, a `test` is a test file, and a `file` is a file of results."""

# A verdict that is in neither of these fails every gate.
_PASS_ANY_GATE: frozenset[Verdict] = frozenset({
    "broken on main", "quarantined", "flaky", "allowed", "faster", "better", "no baseline",
    "passed over", "finished", "same", "unchanged",
})  # fmt: skip
_PASS_UNLESS_STRICT: frozenset[Verdict] = frozenset({"not judged", "unsure", "renamed", "deleted"})


@dataclass(frozen=True)
class Row:
    verdict: Verdict
    kind: Kind
    name: str
    place: str = ""
    evidence: str | None = None
    """Why it has this verdict, and what to do about it."""
    message: str | None = None
    """What the failure itself said."""
    series: Series | None = None
    test: Test | None = None
    value: float | None = None
    baseline: float | None = None
    baseline_commit: str | None = None
    """The last commit up to the merge base that measured it. None means main's present level."""
    renamed_to: str | None = None
    owners: tuple[str, ...] = ()
    account: Account | None = None

    @classmethod
    def of_series(cls, verdict: Verdict, series: Series, evidence: str | None = None) -> "Row":
        return cls(verdict, series.kind, series.name, series.place, evidence, series=series)

    @property
    def reason(self) -> str | None:
        return "; ".join(filter(None, (gist(self.message), self.evidence))) or None

    def as_record(self, is_strict: bool = False) -> Record:
        series = self.series if self.kind in ("test", "kernel", "metric") else None
        # A result that is wrong or cut short has a time, but that is no speed-up.
        is_sound = not self.message and self.verdict != "missing"
        return {
            "verdict": self.verdict,
            "name": self.name,
            "place": self.place,
            "baseline": self.baseline,
            "value": self.value,
            "unit": series.unit if series else "",
            "ratio": ratio_of(self.value, self.baseline) if is_sound else None,
            "baseline_commit": self.baseline_commit,
            "kind": self.kind,
            "metric": (series and series.metric) or None,
            "reason": self.reason,
            "renamed_to": self.renamed_to,
            "message": self.message,
            "owners": list(self.owners),
            "passes": self.passes(is_strict),
        }

    def passes(self, is_strict: bool = False) -> bool:
        return self.verdict in _PASS_ANY_GATE or (
            not is_strict and self.verdict in _PASS_UNLESS_STRICT
        )


@dataclass(frozen=True)
class Ledger:
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    """What the verdicts rest on, and what they do not cover."""

    def passes(self, is_strict: bool = False) -> bool:
        return bool(self.rows) and all(row.passes(is_strict) for row in self.rows)

    def counts(self) -> Counter[Verdict]:
        return Counter(row.verdict for row in self.rows)


def rank(verdict: Verdict) -> int:
    return get_args(Verdict).index(verdict)
