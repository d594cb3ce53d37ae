"""JUnit XML: a row for each `<testcase>`. Of the suites' counts, only failures are believed.

A test's file is its own or its suite's `file` attribute, or else its class without any inner class.
`--unit` serves a report that is not in seconds.

- pytest-laptime names the file that ran a test, also an inherited one. Without it the file follows
  from the class, and pytest 9 counts a subtest's time twice.
- Without `JEST_JUNIT_ADD_FILE_ATTRIBUTE`, Jest's tests are grouped by suite, with a warning.
- Mocha gives absolute paths, so check out to the same folder on every runner. Tests outside any
  `describe` are grouped as `Root Suite`.
- Without `[hash]` in `mochaFile`, each of Cypress's specs overwrites the last one's report.
- Node's tests without a `file` go by their outermost `describe`, and xmlrunner's by their module.
  Each of CTest's is its own file, and an error if it could not start.
- Node's `todo` and Catch2's `[!mayfail]` are skips even when they fail.
- A name that repeats within a suite is a retry only in Python, and after a failure in Go or for a
  JUnit 5 method such as `adds()`. Other tests that share a name add up, and fail if any did.
  pytest's second case for a failed teardown is no retry. Where Gradle retries a class, each test
  counts once, and a failed set-up after which the class ran is flaky.
- Its first suite dates a report, unless that is stamped over 30 days before the last, as by a
  mocked clock.
"""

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


FORMAT = Format("junit", TEST_CASES, recognises, read, version=9, twin_rank=2)
