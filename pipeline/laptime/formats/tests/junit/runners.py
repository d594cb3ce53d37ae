"""Where each runner puts a test's file, and what its names and outcomes mean."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from laptime.formats.tests.report.details import Part

Runner = Literal[
    "pytest", "jest", "mocha", "vitest", "vitest-errors", "playwright", "node", "ctest", "nextest",
    "other",
]  # fmt: skip

BY_SUITE_NAME: dict[str, Runner] = {
    "pytest": "pytest",
    "pytest tests": "pytest",
    "jest tests": "jest",
    "vitest tests": "vitest",
    "vitest unhandled errors": "vitest-errors",
    "nextest-run": "nextest",
    "Mocha Tests": "mocha",
    "Root Suite": "mocha",
}

FLAKY_FAILURE = "flaky failure"
"""nextest's type of failure for a test that passed on a retry, where that fails the run."""

_MAY_FAIL = re.compile(r"^TEST_CASE tagged with !(may|should)fail")
_OF_ONE_METHOD = re.compile(r"jupiter\.params|TestTemplate|TestFactory|PreconditionViolation")
_CTEST_STATUSES = ("run", "fail", "notrun", "disabled")
_SCRIPT = re.compile(r"\S.*\.[cm]?[jt]sx?")
_BROWSER = re.compile(r"chrom|firefox|webkit|safari|\b(ms)?edge\b", re.IGNORECASE)
_GO_TEST = re.compile(r"(Test|Fuzz|Example)(?![a-z])\S*")
_JUNIT_5_METHOD = re.compile(r"[\w$]+\(\)")
_PYTHON_TEST_MODULE = re.compile(r"([\w-]+\.)*(test_[\w-]*|[\w-]*_test)")
# pytest collects these too, and their suffix then looks like the name of a module.
_OTHER_SUFFIXES = ("rst", "txt", "md", "yaml", "yml", "ipynb")


class Place(NamedTuple):
    file: str
    """Its path if the report tells it. If not, a class or a suite stands in."""
    node_prefix: str | None = None
    """For Python, its node id without the test's own name."""
    lacks_option: bool = False
    """Whether the runner would have named the file, had it been asked."""


def runner_of_suite(outer: Runner, name: str, host: str, root: Mapping[str, str]) -> Runner:
    """`root` has the attributes of `<testsuites>`."""
    if outer != "other" or name in BY_SUITE_NAME or not _SCRIPT.fullmatch(name):
        return BY_SUITE_NAME.get(name, outer)
    # Both name a suite by its file. Its host is Playwright's project, and Vitest's machine.
    if "id" in root or (not root.get("name") and _BROWSER.search(host)):
        return "playwright"
    return "vitest" if host else "other"


def in_project(name: str, project: str) -> str:
    """As Playwright itself writes it under `includeProjectInTestName`."""
    prefix = f"[{project}] " if project else ""
    return name if name.startswith(prefix) else prefix + name


def is_go_test(classname: str, name: str, suite: str) -> bool:
    """Its class is its package, or the last part of that."""
    return bool(_GO_TEST.fullmatch(name)) and classname in (suite, suite.rpartition("/")[2])


def has_unique_name(runner: Runner, classname: str, name: str, suite: str) -> bool:
    """Whether its language lets no other test have its name, Python aside."""
    return runner == "other" and (
        is_go_test(classname, name, suite) or bool(_JUNIT_5_METHOD.fullmatch(name))
    )


def runner_of(of_suite: Runner, classname: str, name: str, status: str | None) -> Runner:
    """Some runners are known only by their cases."""
    if of_suite != "other":
        return of_suite
    if classname == "test":
        return "node"
    if classname == name and status in _CTEST_STATUSES:
        return "ctest"
    return "jest" if classname == name and " " in name else "other"


def has_failed_to_start(runner: Runner, skip_message: str) -> bool:
    """CTest reports a test that it could not start as skipped, though that fails its run."""
    return runner == "ctest" and not skip_message.startswith(("SKIP_", "Disabled"))


def may_fail(skip: Mapping[str, str]) -> bool:
    """Node's `todo` and Catch2's `[!mayfail]` are both skipped and failed, and fail no run."""
    return skip.get("type") == "todo" or bool(_MAY_FAIL.search(skip.get("message", "")))


def is_class_setup(case: Mapping[str, str], said: Sequence[Part]) -> bool:
    """Gradle gives such a name also to a test that could not get its parameters."""
    is_named_so = case.get("name") in ("initializationError", "classMethod")
    return is_named_so and not any(_OF_ONE_METHOD.search(part.text) for part in said)


def without_group(name: str) -> str:
    """pytest-xdist's `--dist loadgroup` puts `@group` after a test's name and parameters."""
    at = name.find("@", max(name.rfind("]"), name.rfind("::"), 0))
    return name[:at] if at > 0 else name


def plain_path(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/").removeprefix("file://"))


@lru_cache(maxsize=1024)
def locate(
    runner: Runner, classname: str, stated_file: str | None, suite: str, is_named_test: bool
) -> Place:
    """`is_named_test` says that the case's own name begins as Python's tests do."""
    stated = plain_path(stated_file) if stated_file else None
    if runner in ("pytest", "other") and (
        place := _in_python(runner, classname, stated, is_named_test)
    ):
        return place
    if stated:
        return Place(stated)
    if runner in ("jest", "mocha", "node"):
        # Their classes are titles, unless a template has put the path there or in the suite's name.
        paths = [text for text in (classname, suite) if _SCRIPT.fullmatch(text)]
        if path := next((text for text in paths if "/" in text or " " not in text), None):
            return Place(plain_path(path))
        return Place(suite or classname.strip() or "unknown", lacks_option=runner == "jest")
    # go-junit-report shortens a package's path to its last part.
    if not classname.strip() or suite.endswith(f"/{classname}"):
        return Place(suite or "unknown")
    if "/" in classname or _SCRIPT.fullmatch(classname):
        return Place(classname.removeprefix("./") or classname)
    # In Java, what follows a `$` is an inner class.
    return Place(classname if " " in classname else classname.partition("$")[0] or classname)


def _in_python(
    runner: Runner, classname: str, stated: str | None, is_named_test: bool
) -> Place | None:
    parts = classname.split(".")
    split = len(parts)
    while split and parts[split - 1][:1].isupper():
        split -= 1
    module, classes = parts[:split], parts[split:]
    is_python = any(module) and (
        runner == "pytest"
        or (bool(classes or is_named_test) and _PYTHON_TEST_MODULE.fullmatch(".".join(module)))
    )
    if stated and stated.endswith(".py"):
        stem = posixpath.basename(stated).removesuffix(".py")
        if stem in parts:
            classes = parts[len(parts) - parts[::-1].index(stem) :]
        # An inherited test has the file that defines it, and the class that it runs in.
        if stem in parts or not is_python:
            return Place(stated, "::".join([stated, *classes]))
    elif stated or not is_python:
        return None
    if len(module) > 1 and module[-1] in _OTHER_SUFFIXES:
        file = f"{'/'.join(module[:-1])}.{module[-1]}"
    else:
        file = "/".join(module) + ".py"
    return Place(file, "::".join([file, *classes]))
