"""Skip lists as CSV, or as plain text with a test on each line."""

import re
from pathlib import PurePosixPath
from typing import Any, Literal

from laptime.core.schemas import LINE
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.sheet import Sheet, find_sheet
from laptime.formats.tests.name_patterns import COMMENT, DOTTED_NAME
from laptime.formats.tests.test_names import names_a_test, split_test_key

Kind = Literal["slow", "disabled"]

_TEST = ("test", "testkey", "testid", "nodeid", "testname", "name")
_CLASS = ("testclass", "class", "classname")
_MODULE = ("testmodule", "module")
_ISSUE = ("issuenumber", "issue")
_LINK = ("issueurl", "issuelink", "url", "link")
_PLATFORMS = ("platforms", "platform")
_SECONDS = ("durations", "duration", "seconds", "times", "time")
_LINK_PATTERN = re.compile(r"https?://\S+")


def named_kind(document: Document) -> Kind | None:
    """What the file's name says that it is."""
    name = PurePosixPath(document.name).name.lower()
    if re.search("(?<![a-z])slow", name):
        return "slow"
    return "disabled" if re.search("disabled|skip|quarantin", name) else None


def kind_of(document: Document) -> Kind | None:
    """Names alone fit either list, and then mean disabled unless the file's name says slow."""
    named = named_kind(document)
    if sheet := _find(document):
        if sheet.find(*_ISSUE, *_LINK, *_PLATFORMS):
            return named or "disabled"
        if sheet.find("outcome", "status", "result"):
            return named
        return named or ("slow" if sheet.find(*_SECONDS) else "disabled")
    tests = [test for _, test, _ in _lines(document.head)]
    fitting = sum(names_a_test(t) or bool(named and DOTTED_NAME.fullmatch(t)) for t in tests)
    return named or "disabled" if 2 * fitting > len(tests) else None


def entries(document: Document) -> list[dict[str, Any]]:
    if document.is_blank:
        return []
    if sheet := _find(document):
        return _sheet_entries(sheet)
    by_test = {}
    for line, test, comment in _lines(document.text):
        with document.notes.row(f"line {line}", line):
            by_test[test] = _entry(
                test, line, link=next(iter(_LINK_PATTERN.findall(comment)), None)
            )
    return list(by_test.values())


def _find(document: Document) -> Sheet | None:
    def is_header(names: set[str]) -> bool:
        is_qualified = "name" in names and bool(names & {*_CLASS, *_ISSUE, *_PLATFORMS})
        return is_qualified or bool(names & {*_TEST} - {"name"})

    sheet = find_sheet(document, is_header, _TEST)
    # A lone word far down a log is not a header.
    is_lone = sheet and len(sheet.layout.headers) == 1 and sheet.layout.header_line > 1
    return None if is_lone else sheet


def _lines(text: str) -> list[tuple[int, str, str]]:
    """Each line's number, test and comment."""
    lines = []
    for number, line in enumerate(text.splitlines(), start=1):
        test, *comment = COMMENT.split(line, maxsplit=1)
        if test.strip() and not test.startswith("#"):
            lines.append((number, test.strip(), "".join(comment)))
    return lines


def _sheet_entries(sheet: Sheet) -> list[dict[str, Any]]:
    seconds = sheet.find(*_SECONDS) or _SECONDS[0]
    texts = [sheet.text(*names) for names in (_TEST, _MODULE, _CLASS, _ISSUE, _LINK, _PLATFORMS)]
    rows = []
    for line, duration_s, test, module, test_class, issue, link, platforms in zip(
        sheet.lines, sheet.numbers([seconds])[seconds], *texts, strict=True
    ):
        if test and test_class and not names_a_test(test):
            test = f"{test} ({module}.{test_class})" if module else f"{test} ({test_class})"
        if issue and _LINK_PATTERN.fullmatch(issue):
            issue, link = None, link or issue
        platforms = re.findall(r"[\w.-]+", platforms or "")
        is_everywhere = [platform.lower() for platform in platforms] == ["all"]
        details = {"duration_s": duration_s, "platforms": [] if is_everywhere else platforms}
        with sheet.document.notes.row(f"line {line}", line):
            rows.append(_entry(test or "", line, issue, link) | details)
    sheet.warn_of_unused()
    return rows


def _entry(
    test: str, line: int, issue: str | None = None, link: str | None = None
) -> dict[str, Any]:
    number = issue or next(iter(re.findall(r"/(\d+)/?$", link or "")), None)
    return {
        **split_test_key(test, f"line {line}", may_be_dotted=True),
        LINE: line,
        "issue_number": number and number.lstrip("#"),
        "issue_url": link,
        "platforms": [],
    }
