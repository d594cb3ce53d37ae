"""What notifications say, in Slack's markup."""

from collections.abc import Callable, Mapping

from laptime.core.masking import masked
from laptime.core.messages import first_line
from laptime.core.numbers import number
from laptime.core.tabular import Record, shorten
from laptime.core.text import counted
from laptime.findings import benchmarks, breaks, health, wording
from laptime.findings.digest import Digest, tables
from laptime.findings.wording import bisection, size, span, time_lost, title

_FINDINGS_LISTED = 20
_TESTS_IN_A_GROUP = 3
_OWNERS_IN_A_DIGEST = 10
_OF_BENCHMARKS = ("newly failing benchmark", "new environment")


def of_failure(cause: str) -> str:
    lines = shorten(masked(cause), 2000).splitlines()
    return "\n".join(["*A laptime run failed*", *(_escape(_code(x, 2000)) for x in lines if x)])


def of_trouble(new: Mapping[str, list[Record]]) -> str:
    breakages = [(group[0], _breakage(group)) for group in health.in_groups(new["breakage"])]

    def each(kind: str, word: Callable[[Record], str]) -> list[tuple[Record, str]]:
        return [(row, word(row)) for row in new[kind]]

    return "\n".join(
        _list(heading, noun, items, "regressions" if noun in _OF_BENCHMARKS else "health")
        for heading, noun, items in (
            ("saw {} on main", "outage", each("outage", _caveat)),
            ("saw {} on main", "faulty run", each("fault", _caveat)),
            ("found {} on main", "new breakage", breakages),
            ("found {} on main", "newly failing benchmark", each("benchmark", _benchmark)),
            ("saw {}", "new environment", each("break", lambda x: _code(breaks.in_words(x), 700))),
            ("bisected {}", "breakage", each("culprit", _broken_by)),
            ("found {} no longer run, but not deleted", "test file", each("missing", _missing)),
            ("saw {} on main", "incident", each("incident", _incident)),
            ("found {}", "new flaky test", each("flake", _flake)),
        )
        if items
    )


def _list(heading: str, noun: str, items: list[tuple[Record, str]], command: str) -> str:
    """Each item is a row with its text. `command` shows those that are left out."""
    lines = [f"*laptime {heading.format(counted(len(items), noun))}*"]
    lines += (_escape(f"• {row['project']}: {text}") for row, text in items[:_FINDINGS_LISTED])
    if more := items[_FINDINGS_LISTED:]:
        lines.append(f"And {len(more):,} more: see `laptime {command}`.")
    return "\n".join(lines)


def _caveat(run: Record) -> str:
    return _code(health.caveat(run), 500)


def _breakage(group: list[Record]) -> str:
    names = list(dict.fromkeys(row["name"] for row in group))
    tests = ", ".join(_code(name, 160) for name in names[:_TESTS_IN_A_GROUP])
    if more := names[_TESTS_IN_A_GROUP:]:
        tests += f" and {len(more):,} more"
    said = list(dict.fromkeys(first_line(row["message"]) for row in group))[:_TESTS_IN_A_GROUP]
    details = [*(_code(message, 200) for message in said if message), group[0]["range_url"]]
    since = _code(health.since(group[0]), 300)
    return _with_details(f"{tests}, {since}.{_owners(group)}", *details)


def _broken_by(row: Record) -> str:
    return _with_details(
        f"{_code(row['name'], 160)}.{_owners([row])}", _code(bisection(row) or "", 700)
    )


def _benchmark(row: Record) -> str:
    what = _code(f"{benchmarks.title(row)} {benchmarks.trouble(row)}", 400)
    line = f"{what}, {_code(health.since(row), 300)}. `laptime ack {row['failure_id']}`"
    return _with_details(line + _owners([row]), row["range_url"])


def _missing(row: Record) -> str:
    what = f"{_code(row['path'], 160)}: {_code(health.absence(row), 300)}"
    return f"{what}. `laptime ack {row['missing_id']}`{_owners([row])}"


def _incident(row: Record) -> str:
    said = f"\n    {_code(first_line(row['message']), 200)}" if row["message"] else ""
    run = _code(row["run_id"], 160)
    return f"{row['test_count']:,} tests failed together in {run}, and then passed.{said}"


def _flake(row: Record) -> str:
    return f"{_code(row['name'], 160)} fails {health.failure_rate(row)}.{_owners([row])}"


def _owners(rows: list[Record]) -> str:
    names = sorted({owner for row in rows for owner in row["owners"]})
    return f" Owners: {_code(' '.join(names), 200)}" if names else ""


def of_regressions(findings: list[Record]) -> str:
    newest_first = sorted(
        findings, key=lambda f: (f["run_at"].date(), f["time_lost_s"] or 0), reverse=True
    )
    items = [(finding, _regression(finding)) for finding in newest_first]
    return _list("confirmed {}", "new regression", items, "regressions")


def _regression(row: Record) -> str:
    lost = time_lost(row)
    # A metric's name and unit are its user's text.
    change = f"({row['change']}), losing {lost} a run" if lost else _code(row["change"], 160)
    what = f"{_code(title(row), 160)} {size(row)} {change}. {_code(span(row), 300)}"
    # A bisection has a message of its own.
    said = wording.remarks({**row, "bisection": None, "explanation": None})
    details = [_code(text, 400) for text in said]
    line = f"{what}. `laptime ack {row['finding_id']}`{_owners([row])}"
    return _with_details(line, *details, row["range_url"])


def of_bisections(findings: list[Record]) -> str:
    items = [(finding, _culprit(finding)) for finding in findings]
    return _list("bisected {}", "regression", items, "regressions")


def _culprit(row: Record) -> str:
    line = f"{_code(title(row), 160)} {size(row)}, {row['finding_id']}.{_owners([row])}"
    is_profiled = row["explanation"] not in (None, "failed")
    grown = _code(row["explanation_text"], 400) if is_profiled else None
    return _with_details(line, _code(bisection(row) or "", 700), grown)


def of_digest(digest: Digest) -> str:
    lines = [f"*laptime's digest of {tables.title(digest)}*"]
    for each in digest.measures:
        before = ", ".join(filter(None, (each.in_words(each.before), each.trend)))
        lines.append(f"• {each.name}: {each.in_words(each.now)} (before: {before})")
    for row in tables.by_owner(digest)[:_OWNERS_IN_A_DIGEST]:
        held = "; ".join(
            f"{name}: {text}" for name, text in row.items() if text and name != "owner"
        )
        lines.append(f"• {_code(row['owner'], 100)} has {held}")
    lines += ["*What would save most*"] * bool(digest.savings)
    for saving in digest.savings:
        what = f"{tables.REMEDIES[saving.kind]} {_code(saving.name, 160)}"
        lines.append(f"• {what}: {number(saving.minutes)} minutes a week. {saving.evidence}")
    return _escape("\n".join(lines))


def _with_details(line: str, *details: str | None) -> str:
    return "\n    ".join(filter(None, (line, *details)))


def _code(text: str, width: int) -> str:
    return "`" + shorten(" ".join(text.split()), width).replace("`", "'") + "`"


def _escape(text: str) -> str:
    """Otherwise a name could mention a channel, or make a link."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
