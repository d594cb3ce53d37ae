"""How a skip list names a test. laptime links to this file, so that both read a list alike."""

import re

UNITTEST_KEY = re.compile(
    r"(?P<name>[^\s\[]+(?:\[.*\])?) +\((?:(?P<module>[^\s()]+)\.)?(?P<class>[^\s.()]+)\)"
)
DOTTED_NAME = re.compile(
    r"(?:(?:(?P<module>[\w.]+)\.)?(?P<class>[\w$]+)[.#])?(?P<name>\w[\w-]*(?:\[.*\])?)"
)
COMMENT = re.compile(r"(?:^|\s)#(?![^\[]*\]\s*$)")
