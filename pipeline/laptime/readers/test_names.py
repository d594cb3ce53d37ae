"""The two ways to name a test: `name (module.Class)`, and pytest's node id."""

import re

from laptime.errors import BadInput, shown

UNITTEST_KEY = re.compile(r"(?P<name>\S.*?) +\((?:(?P<module>[^\s()]+)\.)?(?P<class>[^\s.()]+)\)")
NODE_ID = re.compile(r"(?P<module>[^:\s][^:]*)::(?:(?P<class>[^\[]+)::)?(?P<name>\S.*)", re.DOTALL)


def split_test_key(key: str, place: str) -> dict[str, str]:
    found = NODE_ID.fullmatch(key) or UNITTEST_KEY.fullmatch(key.strip())
    if not found:
        raise BadInput(
            f"{shown(key, 160)} names no test. Write `name (module.Class)` or `file.py::name`.",
            place,
        )
    return {
        "test_key": key,
        "test_module": found["module"] or "",
        "test_class": found["class"] or "",
        "test_name": found["name"],
    }


def names_a_test(text: str) -> bool:
    return bool(UNITTEST_KEY.fullmatch(text) or NODE_ID.fullmatch(text))
