"""A file over HTTP(S), or from wherever an address says.

Messages name only a URL's host and path, since the rest may be a secret, and never quote a
request. httpx drops the token when a redirect leaves the origin.
"""

import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from laptime.core.bucket_urls import BucketUrl, is_bucket_url
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.retries import LONGEST_SILENCE_S, TryAgain, with_retries
from laptime.core.settings.sources import Source
from laptime.core.text import without_secrets
from laptime.formats.parsing import limits

CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_WORTH_RETRYING = (408, 425, 429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Reply:
    content: bytes
    validators: dict[str, str]


def content_at(address: str) -> bytes:
    """Of a file, an HTTP address or an `s3://` address."""
    if is_bucket_url(address):
        from laptime.core.buckets import Bucket

        url = BucketUrl.parse(address)
        if not (entry := (bucket := Bucket(url.bucket)).find(url.key)):
            raise LaptimeError(f"{url}: there is no such object.")
        return bucket.read(entry)
    if re.match(r"(?i)https?://", address):
        reply = download(Source.model_construct(name="", url=address), {})
        return reply.content if reply else b""
    try:
        return Path(address).read_bytes()
    except OSError as error:
        raise LaptimeError(f"{without_secrets(address)}: {error.strerror}.") from None


def download(source: Source, headers: dict[str, str]) -> Reply | None:
    """None if the server says that the file has not changed."""
    url = str(source.url)
    place = without_secrets(url)
    try:
        return with_retries(lambda: _request(url, headers, source.timeout_s), place, source.retries)
    except BadInput as error:
        raise LaptimeError(f"{place}: {error}") from None


def _request(url: str, headers: dict[str, str], timeout_s: float) -> Reply | None:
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
            validators = {name: reply.headers[name] for name in CONDITIONS if name in reply.headers}
            return Reply(bytes(content), validators)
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
