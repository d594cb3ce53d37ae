"""What notifications say, in Slack's markup."""

from laptime.core.messages import first_line
from laptime.core.records import Record
from laptime.core.tabular import shorten
from laptime.core.text import counted
from laptime.findings import health
from laptime.findings.wording import bisection, other_metrics, size, span, time_lost, title
from laptime.gates.run.tests import test_name

_FINDINGS_LISTED = 20
_TESTS_IN_A_GROUP = 3


def of_failure(cause: str) -> str:
    return f"*A laptime run failed*\n{_escape(shorten(cause, 2000))}"


def of_health(broken: list[Record], flaky: list[Record], outages: list[Record]) -> str:
    lines = []
    if outages:
        lines += [f"*laptime saw {counted(len(outages), 'outage')} on main*"]
        lines += _listed([f"{run['project']}: {health.caveat(run)}" for run in outages])
    if groups := health.in_groups(broken):
        lines += [f"*laptime found {counted(len(groups), 'new breakage')} on main*"]
        lines += _listed([_breakage(group) for group in groups])
    if flaky:
        lines += [f"*laptime found {counted(len(flaky), 'new flaky test')}*"]
        lines += _listed(
            [
                f"{row['project']}: {_code(test_name(row), 160)} fails "
                f"{health.failure_rate(row)}.{_owners([row])}"
                for row in flaky
            ]
        )
    return "\n".join(lines)


def _breakage(group: list[Record]) -> str:
    first, names = group[0], list(dict.fromkeys(map(test_name, group)))
    tests = ", ".join(_code(name, 160) for name in names[:_TESTS_IN_A_GROUP])
    if more := names[_TESTS_IN_A_GROUP:]:
        tests += f" and {len(more):,} more"
    message = first_line(first["message"])
    details = "".join(
        f"\n    {text}" for text in (message and _code(message, 200), first["range_url"]) if text
    )
    return f"{first['project']}: {tests}, {health.since(first)}.{_owners(group)}{details}"


def _listed(items: list[str]) -> list[str]:
    lines = [_escape(f"• {item}") for item in items[:_FINDINGS_LISTED]]
    more = len(items) - len(lines)
    return [*lines, f"And {more:,} more: see `laptime health`."] if more else lines


def _owners(rows: list[Record]) -> str:
    names = sorted({owner for row in rows for owner in row["owners"]})
    return f" Owners: {_code(' '.join(names), 200)}" if names else ""


def of_regressions(findings: list[Record]) -> str:
    newest_first = sorted(
        findings, key=lambda f: (f["run_at"].date(), f["time_lost_s"] or 0), reverse=True
    )
    lines = [f"*laptime confirmed {counted(len(findings), 'new regression')}*"]
    for finding in newest_first[:_FINDINGS_LISTED]:
        lost = time_lost(finding)
        # A metric's name and unit are its user's text.
        change = (
            f"({finding['change']}), losing {lost} a run" if lost else _code(finding["change"], 160)
        )
        lines.append(
            _escape(
                f"• {finding['project']}: {_code(title(finding), 160)} "
                f"{size(finding)} {change}. "
                f"{span(finding)}. `laptime ack {finding['finding_id']}`"
                f"{_owners([finding])}"
            )
        )
        for detail in filter(None, (finding["cause"], other_metrics(finding))):
            lines.append(_escape(f"    {_code(detail, 300)}"))
        if link := finding["range_url"]:
            lines.append(_escape(f"    {link}"))
    if len(findings) > _FINDINGS_LISTED:
        lines.append(f"And {len(findings) - _FINDINGS_LISTED:,} more: see `laptime regressions`.")
    return "\n".join(lines)


def of_bisections(findings: list[Record]) -> str:
    lines = [f"*laptime bisected {counted(len(findings), 'regression')}*"]
    for finding in findings[:_FINDINGS_LISTED]:
        what = f"{_code(title(finding), 160)} {size(finding)}"
        lines += [
            _escape(
                f"• {finding['project']}: {what}, {finding['finding_id']}.{_owners([finding])}"
            ),
            _escape(f"    {_code(bisection(finding) or '', 700)}"),
        ]
    if len(findings) > _FINDINGS_LISTED:
        lines.append(f"And {len(findings) - _FINDINGS_LISTED:,} more: see `laptime regressions`.")
    return "\n".join(lines)


def _code(text: str, width: int) -> str:
    return "`" + shorten(text, width).replace("`", "'") + "`"


def _escape(text: str) -> str:
    """Otherwise a name could mention a channel, or make a link."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
