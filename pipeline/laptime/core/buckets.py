"""An S3 bucket, with bounded requests and messages that hold no secret.

Importing this module takes half a second, so only code that has a bucket to talk to does.
"""

import mimetypes
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, TypeVar

import aiohttp
import s3fs
from botocore import exceptions as aws
from botocore.parsers import ResponseParserError

from laptime.core.errors import LaptimeError
from laptime.core.retries import LONGEST_SILENCE_S, TryAgain, with_retries
from laptime.core.text import without_secrets

T = TypeVar("T")
R = TypeVar("R")

REQUESTS_AT_ONCE = 16
"""Most objects are small, so the time goes in waiting for each reply to begin."""

_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
_CUT_OFF = (
    aws.HTTPClientError,
    aws.IncompleteReadError,
    aiohttp.ClientError,
    ConnectionError,
    ResponseParserError,
)
# These name a profile, a file or a variable, and never a value.
_SAFE_TO_QUOTE = (
    aws.ProfileNotFound,
    aws.PartialCredentialsError,
    aws.ConfigParseError,
    aws.SSOError,
)
_CHECK_KEYS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
_CAUSES = {
    "NoSuchBucket": "there is no such bucket. Check its name, and AWS_ENDPOINT_URL.",
    "AccessDenied": "access is denied. Check the credentials, and what they may do there.",
    "InvalidAccessKeyId": f"the server does not know the access key. {_CHECK_KEYS}",
    "SignatureDoesNotMatch": f"the secret key is wrong. {_CHECK_KEYS}",
    "ExpiredToken": "the credentials have expired. Renew them.",
    "RequestTimeTooSkewed": "this machine's clock is too far from the server's.",
    "InvalidObjectState": "it is in cold storage. Restore it first.",
}


@dataclass(frozen=True)
class Entry:
    """An object, as a listing shows it."""

    key: str
    size: int
    etag: str
    modified_at: datetime

    @property
    def stamp(self) -> str:
        """Changes whenever the object's content does."""
        return f"{self.size}:{self.etag}"


class Bucket:
    """The endpoint and the credentials come from AWS's environment variables and config files."""

    def __init__(self, name: str, timeout_s: float = 300, retries: int = 3) -> None:
        self.name, self._timeout_s, self._retries = name, timeout_s, retries
        silence_s = min(timeout_s, LONGEST_SILENCE_S)
        self._files = s3fs.S3FileSystem(
            skip_instance_cache=True,
            use_listings_cache=False,
            config_kwargs={
                "connect_timeout": silence_s,
                "read_timeout": silence_s,
                "max_pool_connections": REQUESTS_AT_ONCE,
                "retries": {"total_max_attempts": 1},
            },
        )
        # botocore's attempts and s3fs's own would multiply those that the user has allowed.
        self._files.retries = 1

    def list(self, prefix: str) -> Iterator[Entry]:
        """By pages, each with its own time limit. s3fs's `find` is quadratic in the folders."""
        query = {"Bucket": self.name, "Prefix": prefix}
        while True:
            page = self._call(prefix, self._files.call_s3, "list_objects_v2", **query)
            for found in page.get("Contents", ()):
                etag = found.get("ETag", "").strip('"') or str(found["LastModified"])
                yield Entry(found["Key"], found["Size"], etag, found["LastModified"])
            if not page.get("IsTruncated"):
                return
            query["ContinuationToken"] = page["NextContinuationToken"]

    def find(self, key: str) -> Entry | None:
        """The object with just this key. If there is one, it is the first with that prefix."""
        first = next(self.list(key), None)
        return first if first and first.key == key else None

    def read(self, entry: Entry) -> bytes:
        """Never much more than the listed size, even if the object has been replaced since."""
        if not entry.size:
            return b""
        path = f"{self.name}/{entry.key}"
        content: bytes = self._call(
            entry.key, self._files.cat_file, path, start=0, end=entry.size + 1
        )
        if len(content) != entry.size:
            raise LaptimeError(f"s3://{path}: it changed while it was being read. Try again.")
        return content

    def write(self, key: str, content: bytes | Path) -> None:
        """Readers see the old object or the new one, whole."""
        path = f"{self.name}/{key}"
        # Without its type, a browser would download the report and not show it.
        kind, packing = mimetypes.guess_type(Path(key).name)
        kind = f"application/{packing}" if packing else kind or "application/octet-stream"
        if isinstance(content, Path):
            self._call(key, self._files.put_file, str(content), path, ContentType=kind)
        else:
            self._call(key, self._files.pipe_file, path, content, ContentType=kind)

    def remove(self, key: str) -> None:
        self._call(key, self._files.rm_file, f"{self.name}/{key}")

    def _call(self, key: str, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        def request() -> Any:
            try:
                return method(*arguments, **options, timeout=self._timeout_s)
            except Exception as error:
                fault = _explained(error, f"s3://{self.name}/{key}")
            # Raised out here, it has no chain of causes for Dagster to store. They quote requests.
            raise fault

        return with_retries(request, f"s3://{self.name}", self._retries)


def in_parallel(request: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """The results in order. Unlike an executor, this does not hold up Ctrl-C for what is begun."""
    with ThreadPool(min(len(items), REQUESTS_AT_ONCE) or 1) as pool:
        yield from pool.imap(request, items)


def _explained(error: Exception, place: str) -> Exception:
    # s3fs turns the server's refusals into OSErrors.
    reply = error if isinstance(error, aws.ClientError) else error.__cause__
    if isinstance(reply, aws.ClientError):
        code = reply.response.get("Error", {}).get("Code")
        status = reply.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        if status in _BUSY_STATUSES or code == "RequestTimeout":
            return TryAgain(f"HTTP {status}")
        if code == "NoSuchKey":
            return LaptimeError(f"{place}: it was deleted while it was being read. Try again.")
        cause = _CAUSES.get(code, f"the server answered {code} (HTTP {status}).")
    elif isinstance(error, TimeoutError | aws.ConnectTimeoutError | aws.ReadTimeoutError):
        return TryAgain("timed out")
    elif isinstance(error, aws.SSLError):
        cause = "the server's certificate is not trusted. AWS_CA_BUNDLE can name its authority."
    elif isinstance(error, aws.ConnectionError):
        server = without_secrets(error.kwargs.get("endpoint_url", "")).split("/")[:3]
        return TryAgain(f"cannot connect to {'/'.join(server) or 'the proxy'}")
    # botocore also wraps a request that could not be written, as with a line break in a key.
    elif isinstance(error, _CUT_OFF) and not isinstance(error.__context__, ValueError):
        return TryAgain("the reply was truncated")
    elif isinstance(error, aws.NoCredentialsError):
        cause = f"there are no credentials. {_CHECK_KEYS}"
    elif isinstance(error, _SAFE_TO_QUOTE):
        cause = f"{str(error).rstrip('.')}."
    else:
        cause = (
            f"the request failed ({type(error).__name__}). Check AWS_ENDPOINT_URL and the "
            "credentials."
        )
    return LaptimeError(f"{place}: {cause}")
