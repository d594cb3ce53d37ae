"""Typed access to parsed JSON, with errors that name the key."""

import math
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from laptime.core.errors import BadInput
from laptime.core.text import shown
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.notes import Notes

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

COUNT_LIMIT = 2**53
"""The largest count that a float holds exactly. It also fits the warehouse's integers."""
Count = Annotated[int, Field(ge=0, lt=COUNT_LIMIT)]

_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


def expect(value: Any, kind: type[T], place: str) -> T:
    if not isinstance(value, kind):
        raise BadInput(f"expected {_KINDS[kind]}, found {_found(value)}", place)
    return value


def parse_as(model: type[Model], value: Any, place: str = "") -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = "it is missing" if fault["type"] == "missing" else fault["msg"]
        if fault["type"] == "model_type":
            cause = f"expected an object, found {_found(fault['input'])}"
        path = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]
        )
        raise BadInput(cause, (place + path).lstrip(".") or "top level") from error


def each_as(model: type[Model], items: list[Any], place: str, notes: Notes) -> Iterator[Model]:
    """Those items of a list that fit the model. The others are noted as odd."""
    placed = ((f"{place}[{index}]", item) for index, item in enumerate(items))
    return (parsed for _, parsed in _fitting(model, placed, notes))


def records_as(model: type[Model], document: Document) -> Iterator[tuple[str, Model]]:
    """As `each_as`, for a file that is a list, one object, or JSON Lines. Each has its place."""
    return _fitting(model, document.json_records(), document.notes)


def _fitting(
    model: type[Model], placed: Iterable[tuple[str, Any]], notes: Notes
) -> Iterator[tuple[str, Model]]:
    for place, item in placed:
        parsed = None
        with notes.row(place):
            parsed = parse_as(model, item, place)
        if parsed is not None:
            yield place, parsed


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
