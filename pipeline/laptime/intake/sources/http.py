"""A file over HTTP(S).

Messages name only a URL's host and path, since the rest may be a secret, and never quote a
request. httpx drops the token when a redirect leaves the origin.
"""

import hashlib
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import unquote, urlsplit

import httpx

from laptime.core.errors import BadInput, LaptimeError
from laptime.core.home import Home
from laptime.core.retries import LONGEST_SILENCE_S, TryAgain, with_retries
from laptime.core.settings.sources import Source
from laptime.core.text import valid_text, without_secrets
from laptime.formats.parsing import limits
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.sources.state import SourceState

_WORTH_RETRYING = (408, 425, 429, 500, 502, 503, 504)
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True)
class _Reply:
    content: bytes
    validators: dict[str, str]


def pull(home: Home, source: Source, state: SourceState, intake: Intake) -> None:
    headers = {_CONDITIONS[name]: state.seen[name] for name in _CONDITIONS if name in state.seen}
    if source.token_env:
        headers["Authorization"] = f"Bearer {_token(source.token_env)}"
    if reply := _download(source, headers):
        sha256 = hashlib.sha256(reply.content).hexdigest()
        if sha256 != state.seen.get("sha256"):
            name = _file_name(str(source.url))
            intake.take(Arrival(name, reply.content, source.labels, source.name, is_update=True))
        state.seen = {**reply.validators, "sha256": sha256}


def take_urls(intake: Intake, urls: Sequence[str], template: Arrival) -> None:
    for url in urls:
        try:
            reply = _download(Source.model_construct(name=template.origin, url=url), {})
        except LaptimeError as error:
            intake.receipt.unreachable.append(str(error))
            continue
        if reply:
            intake.take(replace(template, name=valid_text(_file_name(url)), content=reply.content))


def _file_name(url: str) -> str:
    return unquote(urlsplit(url).path).strip("/") or "download"


def _token(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not token:
        raise LaptimeError("The environment variable that token_env names is not set.")
    if not (token.isascii() and token.isprintable()):
        raise LaptimeError(f"{variable} holds characters that a token cannot have.")
    return token


def _download(source: Source, headers: dict[str, str]) -> _Reply | None:
    """None if the server says that the file has not changed."""
    url = str(source.url)
    place = without_secrets(url)
    try:
        return with_retries(lambda: _request(url, headers, source.timeout_s), place, source.retries)
    except BadInput as error:
        raise LaptimeError(f"{place}: {error}") from None


def _request(url: str, headers: dict[str, str], timeout_s: float) -> _Reply | None:
    deadline = time.monotonic() + timeout_s
    silence_s = min(timeout_s, LONGEST_SILENCE_S)
    try:
        with httpx.stream(
            "GET", url, headers=headers, timeout=silence_s, follow_redirects=True
        ) as reply:
            status = f"HTTP {reply.status_code} {httpx.codes.get_reason_phrase(reply.status_code)}"
            if reply.status_code == httpx.codes.NOT_MODIFIED:
                return None
            if reply.status_code in _WORTH_RETRYING:
                raise TryAgain(status, _retry_after(reply.headers.get("retry-after", "")))
            if reply.status_code != httpx.codes.OK:
                raise BadInput(f"{status}.")
            limits.check_size(int(reply.headers.get("content-length", 0)))
            content = bytearray()
            for block in reply.iter_bytes():
                content += block
                limits.check_size(len(content))
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("the reply is too slow")
            validators = {
                name: reply.headers[name] for name in _CONDITIONS if name in reply.headers
            }
            return _Reply(bytes(content), validators)
    except httpx.TimeoutException:
        raise TryAgain("timed out") from None
    except (httpx.RemoteProtocolError, httpx.ReadError, httpx.DecodingError):
        raise TryAgain("the reply was truncated") from None
    except httpx.ConnectError as error:
        raise TryAgain(f"cannot connect: {error}") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise BadInput(f"the request failed ({type(error).__name__}).") from None


def _retry_after(header: str) -> float | None:
    """The header is a number of seconds, or a date."""
    if header.strip().isdecimal():
        return float(header)
    try:
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
