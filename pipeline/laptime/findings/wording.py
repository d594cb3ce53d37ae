"""Putting findings into words."""

from laptime.core.tabular import Record
from laptime.core.text import some_of
from laptime.findings.listing import subject

_METRICS_NAMED = 3
_COMMITS_NAMED = 5
_WITHOUT_CULPRIT = {
    "not-reproduced": "it did not reproduce",
    "unfinished": "its bisection is unfinished",
    "failed": "it could not be bisected",
}
# Each unit, its size in seconds, and the shortest time that is given in it.
_TIME_UNITS = (("h", 3600, 5400), ("min", 60, 90), ("s", 1, 1), ("ms", 1e-3, 1e-3))


def title(finding: Record) -> str:
    name, count, places = finding["name"], finding["member_count"], finding["places"]
    if finding["kind"].endswith("shift") and len(places) > 1:
        where = "in {} jobs" if subject(finding) == "test" else "on {} devices"
        return f"{name} {where.format(len(places))}"
    if count == 1 or finding["kind"].endswith("shift"):
        return f"{name} ({places[0]})" if places else str(name)
    if count == len(places) and finding["name_count"] == 1:
        return f"{name} in {count} {'jobs' if finding['kind'] == 'test' else 'cases'}"
    return f"{name} and {count - 1} more"


def size(row: Record) -> str:
    """How far a finding or a change moved. A metric can start from zero, or cross it."""
    if row["ratio"] is None:
        return "from 0"
    return percent(row["ratio"]) if row["ratio"] >= 0 else "past 0"


def time_lost(finding: Record) -> str:
    return "" if finding["kind"] == "metric" else duration(finding["time_lost_s"])


def other_metrics(finding: Record) -> str | None:
    """The metrics that got worse with what the finding is shown by."""
    shown = f"{finding['name']} {finding['change']}"
    if not (others := [text for text in finding.get("other_metrics", ()) if text != shown]):
        return None
    return f"also worse: {some_of(others, _METRICS_NAMED)}"


def bisection(finding: Record) -> str | None:
    """What a search for its culprit came to, if there has been one."""
    if not (verdict := finding.get("bisection")):
        return None
    if verdict == "found":
        outcome = f"the culprit is {finding['culprit'][:12]} ({finding['culprit_subject']})"
    elif verdict == "ambiguous":
        commits = [commit[:12] for commit in finding["candidates"]]
        outcome = f"the cause is among {some_of(commits, _COMMITS_NAMED)}"
    else:
        outcome = _WITHOUT_CULPRIT[verdict]
    return f"{outcome}. {finding['evidence']}"


def span(finding: Record) -> str:
    """From the last good run to the first bad one."""

    def run(run_id: str, commit: str | None) -> str:
        return f"{run_id} ({commit[:12]})" if commit and commit[:10] not in run_id else run_id

    if finding["commit"] and finding["commit"] == finding["previous_commit"]:
        runs = f"{finding['previous_run_id']} → {finding['run_id']}"
        return f"{runs} (both on {finding['commit'][:12]}, so no commit is to blame)"
    good = run(finding["previous_run_id"], finding["previous_commit"])
    return f"{good} → {run(finding['run_id'], finding['commit'])}"


def percent(ratio: float) -> str:
    return f"{ratio - 1:+.0%}" if ratio < 3 else f"{_three_digits(ratio)}x"


def precise_percent(ratio: float) -> str:
    return f"{ratio - 1:+.1%}" if ratio < 3 else percent(ratio)


def interval(low: float | None, high: float | None) -> str:
    """Empty unless it has both ends."""
    if low is None or high is None:
        return ""
    return f"{precise_percent(low)} to {precise_percent(high)}"


def duration(seconds: float) -> str:
    for unit, size, smallest in _TIME_UNITS:
        if abs(seconds) >= smallest:
            return f"{_three_digits(seconds / size)} {unit}"
    return f"{_three_digits(seconds * 1e6)} us"


def _three_digits(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
