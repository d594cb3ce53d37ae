"""A row as its columns' names and values."""

from typing import Any

Record = dict[str, Any]
