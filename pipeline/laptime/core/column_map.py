"""`--map FIELD=COLUMN`: the fields that it takes."""

import re
from collections.abc import Iterable

from laptime.core.errors import LaptimeError
from laptime.core.text import shown

FIELDS = (
    *("kernel", "mean_us", "min_us", "max_us", "calls", "metric", "value", "unit", "better"),
    *("suite", "device", "dtype", "shape", "method"),
    *("test_name", "test_file", "test_class", "duration_s", "outcome", "message", "job", "config"),
    *("run_id", "run_at", "commit", "branch", "committed_at"),
)
_TIME_FIELD = re.compile(r"(mean|min|max|duration)(_(ns|us|ms|s))?")


def checked_pairs(texts: Iterable[str]) -> tuple[tuple[str, str], ...]:
    pairs = []
    for text in texts:
        field, _, column = (part.strip() for part in text.partition("="))
        if not column:
            raise LaptimeError(f"--map {shown(text)} must be FIELD=COLUMN, as in kernel=Name.")
        if field not in FIELDS and not _TIME_FIELD.fullmatch(field):
            choices = ", ".join(FIELDS)
            raise LaptimeError(f"--map has no field {shown(field)}. Choose from {choices}.")
        pairs.append((field, column))
    return tuple(pairs)
