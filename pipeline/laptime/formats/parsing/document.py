"""One input file, decompressed and decoded."""

import codecs
import gzip
import io
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from laptime.core.errors import BadInput
from laptime.core.files import GZIP_MAGIC
from laptime.core.labels import Labels
from laptime.core.text import shown
from laptime.formats.parsing import limits
from laptime.formats.parsing.notes import Notes

_BLOCK_BYTES = 1 << 20
_WINDOWS = "cp1252"
_XML_DECLARATION = re.compile(rb'<\?xml[^>]* encoding=["\'](?!(?i:utf))([\w-]+)')
_XML_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!\w[^>]*>|\]\s*>)*+<(?:\w+:)?([\w.-]+)", re.DOTALL
)

Pairs = list[tuple[str, Any]]


class RepeatedKeys(dict[str, Any]):
    """A JSON object that has a key twice. Few formats can say what that means."""

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class Document:
    def __init__(self, name: str, content: bytes, labels: Labels) -> None:
        self.name = name
        self.labels = labels
        self.content = content
        """As it came, which may be gzipped."""
        self.notes = Notes()
        self.repeated_key: str | None = None
        """A key that one of the JSON's objects has twice, once that has been parsed."""

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to recognise a format, and cheap for a huge file."""
        return self._decode(next(self._blocks(), b""), errors="replace")

    @cached_property
    def text(self) -> str:
        try:
            return self._decode(self.data(), errors="strict")
        except UnicodeDecodeError as error:
            raise _not_text(error) from error

    def pieces(self) -> Iterator[str]:
        """The text, a megabyte at a time. Whole, it can take four times the file's size."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        end = 0
        for block in chain(self._blocks(), [b""]):
            start, end = end, end + len(block)
            try:
                piece = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                raise _not_text(error, end - len(error.object)) from error
            except UnicodeError as error:
                raise BadInput(
                    f"{error}. Name the byte order, as in --encoding utf-16-le."
                ) from error
            yield piece if start else piece.removeprefix("\ufeff")

    def lines(self) -> Iterator[str]:
        """Each with its ending. Only a carriage return or a line feed ends one."""
        rest = ""
        for piece in self.pieces():
            *whole, rest = io.StringIO(rest + piece, newline="").readlines() or [""]
            yield from whole
        if rest:
            yield rest

    @property
    def is_json(self) -> bool:
        return re.match(r'\s*(\{\s*("|\}|$)|\[\s*([\[\]{"]|$))', self.head) is not None

    @cached_property
    def is_json_lines(self) -> bool:
        return re.match(r'\s*\{\s*"[^\r\n]*\}[ \t]*[\r\n]\s*\{', self.head) is not None

    def json_records(self) -> Iterator[tuple[str, Any]]:
        """Each with its place: the items of a list, or objects that follow one another."""
        if self.head.lstrip().startswith("["):
            yield from ((f"[{index}]", item) for index, item in enumerate(self.json))
        elif not self.is_json_lines and self.head.lstrip().startswith(("{\n", "{\r")):
            yield "", self.json
        else:
            for number, line in enumerate(self.lines(), start=1):
                if line.strip():
                    yield f"line {number}", parse_json(line, self._make_object, number)

    @cached_property
    def xml_root(self) -> str | None:
        found = _XML_ROOT.match(self.head)
        return found[1] if found else None

    @property
    def is_blank(self) -> bool:
        """Whether the file holds nothing, or an empty JSON value."""
        return "".join(self.head.split(maxsplit=3)) in ("", "{}", "[]")

    @cached_property
    def json(self) -> Any:
        return parse_json(self.text, self._make_object)

    def _make_object(self, pairs: Pairs) -> dict[str, Any]:
        try:
            return unique_keys(pairs)
        except BadInput as error:
            self.repeated_key = self.repeated_key or error.place
            return RepeatedKeys(pairs)

    @property
    def json_object(self) -> dict[str, Any]:
        """The top-level object, or an empty one if the file is something else."""
        is_one_value = self.is_json and not self.is_json_lines
        return self.json if is_one_value and isinstance(self.json, dict) else {}

    @cached_property
    def encoding(self) -> str:
        encoding = self.labels.encoding or _encoding_of(self.data())
        try:
            b"\0\0\0\0".decode(encoding, "replace")
        except LookupError as error:
            raise BadInput(f"--encoding {shown(encoding)} is not a known encoding") from error
        if encoding == _WINDOWS and not self.labels.encoding:
            self.notes.warn(
                "it is not UTF-8, so it is read as Windows-1252. --encoding names another."
            )
        return encoding

    def data(self) -> bytes:
        return b"".join(self._blocks()) if self.content.startswith(GZIP_MAGIC) else self.content

    def _blocks(self) -> Iterator[bytes]:
        stream: io.BufferedIOBase = io.BytesIO(self.content)
        if self.content.startswith(GZIP_MAGIC):
            stream = gzip.GzipFile(fileobj=stream)
        try:
            while block := stream.read(_BLOCK_BYTES):
                limits.check_size(stream.tell())
                yield block
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"the gzip data is truncated or damaged ({error})") from error

    def _decode(self, data: bytes, errors: str) -> str:
        return data.decode(self.encoding, errors).removeprefix("\ufeff")


def _encoding_of(data: bytes) -> str:
    """For bytes that are no text it is UTF-8, whose error then says where they are."""
    # A run with nothing to read need not wait for this import.
    from charset_normalizer import from_bytes

    unicode = json.detect_encoding(data).removesuffix("-sig")
    declared = _XML_DECLARATION.match(data)
    # The library prefers the reading that looks most like prose, which kernels' names do not. So
    # the whole file must decode, but only its first character is judged.
    best = from_bytes(
        data,
        cp_isolation=[unicode, declared[1].decode() if declared else _WINDOWS],
        threshold=math.inf,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    return best.encoding if best else "utf_8"


def _not_text(error: UnicodeDecodeError, offset: int = 0) -> BadInput:
    return BadInput(
        f"this is not {error.encoding} text. If the file is whole, name its encoding "
        "with --encoding.",
        f"byte {offset + error.start:,}",
    )


def unique_keys(pairs: Pairs) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise BadInput("duplicate key", f"key {shown(repeated, 160)}")
    return mapping


def parse_json(text: str, make_object: Callable[[Pairs], Any] = unique_keys, line: int = 0) -> Any:
    """`line` is its number, if the text is one line of a file."""
    try:
        return json.loads(text, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON ends early: the file is truncated" if is_cut else f"bad JSON: {error.msg}"
        raise BadInput(cause, f"line {line or error.lineno}, column {error.colno}") from error
    except RecursionError as error:
        raise BadInput("the JSON is nested too deeply") from error
    except ValueError as error:
        raise BadInput(f"bad JSON: {error}") from error
