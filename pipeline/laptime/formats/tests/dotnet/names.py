"""One name for a test, whichever of these formats tells of it."""

import re

_ARGUMENTS = re.compile(r'"[^"]*"|\([^()]*\)|<[^<>]*>')


def file_of(test_class: str) -> str:
    """Without any inner class, and without a fixture's arguments."""
    return re.split(r"[+(<`]", test_class, maxsplit=1)[0] or test_class


def within(test_class: str, name: str) -> str:
    return name.removeprefix(f"{test_class}.") or name


def split(full_name: str) -> tuple[str, str]:
    """Its class and its name. The arguments of either may hold dots."""
    blanked = full_name
    for _ in range(3):
        blanked = _ARGUMENTS.sub(lambda found: "_" * len(found[0]), blanked)
    dot = blanked.partition("(")[0].rfind(".")
    return full_name[: max(dot, 0)], full_name[dot + 1 :]
