"""Names a format that laptime does not read, with the way to one that it does."""

import re
import tomllib
from functools import cache
from pathlib import Path

from laptime.formats.parsing.document import Document

_START = 4000


@cache
def _formats() -> list[dict[str, str]]:
    return list(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["format"])


def advice(document: Document) -> str | None:
    for format in _formats():
        if re.search(format["mark"], document.head[:_START], re.MULTILINE):
            return f"this is {format['name']}, which laptime does not read: use {format['use']}."
    return None
