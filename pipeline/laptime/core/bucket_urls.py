"""`s3://` addresses. `pathlib` would mangle them, and `urllib` would cut them at `?` and `#`."""

import re
from dataclasses import dataclass
from typing import Self

from laptime.core.errors import LaptimeError
from laptime.core.text import valid_text

_URL = re.compile(r"(?is)s3://(?P<bucket>[\w.-]+)(?:/(?P<key>.*))?", re.ASCII)


def is_bucket_url(text: str) -> bool:
    return text.lower().startswith("s3://")


@dataclass(frozen=True)
class BucketUrl:
    bucket: str
    key: str

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _URL.fullmatch(text)
        if not found or valid_text(text) != text:
            # The text is not quoted, since the usual fault is a password before the bucket's name.
            raise LaptimeError(
                "A bucket's address is s3://BUCKET/PATH. Credentials and the endpoint go in AWS's "
                "environment variables or config files."
            )
        return cls(found["bucket"], found["key"] or "")

    @property
    def prefix(self) -> str:
        """How the keys begin that lie in this, taken as a folder."""
        return f"{folder}/" if (folder := self.key.rstrip("/")) else ""

    def __truediv__(self, name: str) -> "BucketUrl":
        return BucketUrl(self.bucket, self.prefix + name)

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}"
