"""Fields and tables. Polars is imported on first use, since a run may have no rows to handle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

LINE = "_line"
"""An optional column through which a reader says where in the file each row stood."""


@dataclass(frozen=True)
class Rule:
    requirement: str
    holds: Callable[["pl.Expr"], "pl.Expr"]


@dataclass(frozen=True)
class Type:
    sql: str
    rule: Rule | None = None
    is_masked: bool = False


def _between(low: float, high: float, requirement: str) -> Rule:
    return Rule(requirement, lambda value: value.is_between(low, high))


TEXT = Type("varchar")
PROSE = Type("varchar", is_masked=True)
"""What a program said, which may hold a secret."""
NAME = Type("varchar", Rule("must not be empty", lambda v: v.str.strip_chars() != ""))
TEXTS = Type("varchar[]")
SENTENCES = Type("varchar[]", is_masked=True)
NUMBERS = Type("double[]")
FLAG = Type("boolean")
DAY = Type("date")
MOMENT = Type("timestamp")
COUNT = Type("bigint", Rule("must not be negative", lambda value: value >= 0))
# The ceiling is far above any real time, and low enough that sums of squares stay finite.
AMOUNT = Type("double", _between(0, 1e15, "must be a number from 0 to 1e15"))
NUMBER = Type("double", _between(-1e100, 1e100, "must be a finite number"))


def one_of(*choices: str) -> Type:
    rule = Rule(f"must be one of {', '.join(choices)}", lambda value: value.is_in(choices))
    return Type("varchar", rule)


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    meaning: str
    optional: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    description: str
    fields: tuple[Field, ...]
    key: tuple[str, ...]
    is_snapshot: bool = False
    """A file is the whole state on its date, so a later file for that date replaces it."""
    sampled: str | None = None
    """If a file's rows with one key are samples of one measurement, the field that they measure."""

    @property
    def column_names(self) -> list[str]:
        return [field.name for field in self.fields]

    @cached_property
    def column_types(self) -> dict[str, "pl.DataType"]:
        import polars as pl

        dtypes = {
            "varchar": pl.String(),
            "varchar[]": pl.List(pl.String),
            "boolean": pl.Boolean(),
            "date": pl.Date(),
            "timestamp": pl.Datetime("us"),
            "bigint": pl.Int64(),
            "double": pl.Float64(),
        }
        return {field.name: dtypes[field.type.sql] for field in self.fields}

    def frame(self, rows: list[dict[str, Any]]) -> "pl.DataFrame":
        """Rows as a frame of this table's types. Absent fields are null."""
        import polars as pl

        return pl.DataFrame(rows, schema={**self.column_types, LINE: pl.Int64()})

    def complete(self, frame: "pl.DataFrame", elsewhere: Sequence[str] = ()) -> "pl.DataFrame":
        """Add, as nulls, the fields that a reader's format does not have, here or `elsewhere`."""
        present = {*frame.columns, *elsewhere}
        missing = (null for null in self._nulls if null.name not in present)
        return frame.hstack([null.new_from_index(0, frame.height) for null in missing])

    @cached_property
    def _nulls(self) -> list["pl.Series"]:
        import polars as pl

        return [pl.Series(name, [None], dtype) for name, dtype in self.column_types.items()]
