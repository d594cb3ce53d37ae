"""Posts text to a Slack-compatible webhook."""

import textwrap
from collections.abc import Iterator

from laptime.core.errors import LaptimeError
from laptime.core.retries import TryAgain, with_retries

# Discord refuses more than 2,000 characters, and counts some of them twice.
_LONGEST_MESSAGE = 1900
_TIMEOUT_S = 15
_RETRIES = 3


def in_parts(message: str) -> list[str]:
    """Each short enough for any webhook, and cut between lines where it can be."""
    parts: list[str] = []
    for line in (piece for whole in message.split("\n") for piece in _pieces(whole)):
        if parts and _size(parts[-1]) + 1 + _size(line) <= _LONGEST_MESSAGE:
            parts[-1] += f"\n{line}"
        else:
            parts.append(line)
    return parts


def _pieces(line: str) -> Iterator[str]:
    """What was quoted as code stays so on both sides of a cut."""
    if _size(line) <= _LONGEST_MESSAGE:
        yield line
        return
    is_in_code = False
    for piece in textwrap.wrap(line, _LONGEST_MESSAGE // 2 - 2):
        piece = "`" * is_in_code + piece
        is_in_code = piece.count("`") % 2 == 1
        yield piece + "`" * is_in_code


def _size(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def post(url: str, text: str) -> int:
    """The reply's status. Errors never show the URL."""
    # Most runs have nothing to send, and need not wait for this import.
    import httpx

    def request() -> int:
        reply = httpx.post(url, json={"text": text}, timeout=_TIMEOUT_S)
        if reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
            wait = reply.headers.get("retry-after", "")
            raise TryAgain("HTTP 429", float(wait) if wait.isdecimal() else None)
        return reply.status_code

    try:
        return with_retries(request, "The webhook", _RETRIES)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise LaptimeError(f"The webhook cannot be reached ({type(error).__name__}).") from None
