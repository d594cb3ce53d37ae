"""The three files in the shapes that PyTorch's sharder and test runner read."""

from collections.abc import Mapping, Sequence
from typing import Any

from laptime.core.errors import BadInput
from laptime.core.tabular import Record
from laptime.formats.tests.name_patterns import UNITTEST_KEY
from laptime.formats.tests.test_names import split_test_key

# Its runner takes an entry that has none of these to be for every platform.
_PLATFORMS = """
    linux mac macos win windows rocm xpu asan dynamo dynamo_wrapped inductor slow
""".split()  # noqa: SIM905


def test_times(times: Mapping[str, Mapping[str, Mapping[str, float]]]) -> dict[str, Any]:
    """Its sharder knows `test/test_ops.py` as `test_ops`."""

    def renamed(files: Mapping[str, float]) -> dict[str, float]:
        return {
            name.removeprefix("test/").removesuffix(".py")
            if name.endswith(".py")
            else name: seconds
            for name, seconds in sorted(files.items())
        }

    return {
        job: {c: renamed(files) for c, files in configs.items()} for job, configs in times.items()
    }


def slow_tests(rows: Sequence[Record]) -> dict[str, float]:
    return {
        key: row["duration_s"] or 0.0
        for row in rows
        if not row["has_quicker_namesake"] and (key := _key(row["test_key"]))
    }


def disabled_tests(entries: Mapping[str, tuple[str, str, list[str]]]) -> dict[str, Any]:
    """For `DISABLED_TESTS_FILE`, which has no issue numbers."""
    kept = {}
    for test_key, (_, link, platforms) in entries.items():
        known = [name.lower() for name in platforms if name.lower() in _PLATFORMS]
        if (key := _key(test_key)) and (known or not platforms):
            kept[key] = [link, known]
    return kept


def _key(test_key: str) -> str | None:
    """Its runner has no way to name a test without a class, or one whose name is a sentence."""
    if UNITTEST_KEY.fullmatch(test_key):
        return test_key
    try:
        parts = split_test_key(test_key, "", may_be_dotted=True)
    except BadInput:
        return None
    test_class = parts["test_class"].rpartition("::")[2]
    return f"{parts['test_name']} (__main__.{test_class})" if test_class else None
