"""Typed access to parsed JSON, with errors that name the key."""

import math
from typing import Any, TypeVar

from laptime.errors import BadInput, shown

T = TypeVar("T")

_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


def expect(value: Any, kind: type[T], place: str) -> T:
    if not isinstance(value, kind):
        raise BadInput(f"expected {_KINDS[kind]}, found {_found(value)}", place)
    return value


def number(value: Any, place: str) -> float:
    """A JSON number, or a number that was written as a string."""
    try:
        if not isinstance(value, bool):
            return float(value)
    except OverflowError:
        return math.inf
    except (TypeError, ValueError):
        pass
    raise BadInput(f"expected a number, found {_found(value)}", place)


def _found(value: Any) -> str:
    return "nothing" if value is None else shown(value)
