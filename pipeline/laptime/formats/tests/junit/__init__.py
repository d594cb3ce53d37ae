"""JUnit XML: a row for each `<testcase>`. Of the suites' counts, only failures are believed."""

import re

from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.tests.junit.scanning import scan
from laptime.formats.tests.report.rows import as_contents


def recognises(document: Document) -> bool:
    head = document.head.lstrip()
    return head.startswith("<") and re.search(r"<(\w+:)?test(suites?|case)[\s>/]", head) is not None


def read(document: Document) -> Contents:
    return as_contents(scan(document), document, document.labels)


FORMAT = Format("junit", TEST_CASES, recognises, read, version=7, twin_rank=2)
