"""Where the daily run pulls files from."""

import datetime
from typing import Self

from pydantic import Field, NonNegativeInt, PositiveFloat, field_validator, model_validator

from laptime.core.bucket_urls import is_bucket_url
from laptime.core.errors import LaptimeError
from laptime.core.labels import DEFAULT, DateOrder, DecimalMark, Labels, Unit, checked_pairs
from laptime.core.masking import masked
from laptime.core.settings.base import Name, ProjectName, Section, check_bucket_url
from laptime.core.text import without_secrets


class Source(Section):
    """A place to pull from: one of `glob`, `url` and `git`, with the labels that its files get."""

    name: Name
    """Names the source in Dagster, in `laptime status` and in the log of loads."""
    glob: str | None = None
    """Local files, such as `/ci/**/*.xml`, or objects, such as `s3://ci/reports/**/*.xml`. A
    relative pattern starts at the home folder."""
    url: str | None = Field(default=None, pattern=r"^(https?|s3)://", repr=False)
    """A file, zip or tar over HTTP(S). An `s3://` address means the same here as in `glob`."""
    token_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    """For HTTP(S): the environment variable that holds a bearer token."""
    timeout_s: PositiveFloat = 300
    """The longest that one request or one git command may take."""
    retries: NonNegativeInt = 3
    """For HTTP(S) and buckets: further attempts after a timeout, a cut reply or a busy server."""
    git: str | None = Field(default=None, repr=False)
    """A repository's URL or path. git's own credentials apply."""
    branch: str | None = None
    """For `git`: the branch to read, by default the repository's own default. Otherwise, as for
    `laptime ingest`."""
    path: str | None = None
    """For `git`: the file on that branch."""
    backfill: bool = False
    """For `git`: load the file's whole history, as one snapshot a day."""
    since: datetime.date | None = None
    """For `git`: backfill from this day on."""
    project: ProjectName = DEFAULT
    """As for `laptime ingest`."""
    format: str | None = None
    """As for `laptime ingest`."""
    job: str | None = None
    """As for `laptime ingest`."""
    config: str | None = None
    """As for `laptime ingest`."""
    suite: str | None = None
    """As for `laptime ingest`."""
    device: str | None = None
    """As for `laptime ingest`."""
    map: tuple[str, ...] = ()
    """As for `laptime ingest`: a list such as `["kernel=Name", "mean_us=Time (ms)"]`."""
    unit: Unit | None = None
    """As for `laptime ingest`."""
    decimal: DecimalMark | None = None
    """As for `laptime ingest`."""
    date_order: DateOrder | None = None
    """As for `laptime ingest`."""
    encoding: str | None = None
    """As for `laptime ingest`."""

    @field_validator("map")
    @classmethod
    def _names_fields(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        try:
            checked_pairs(texts)
        except LaptimeError as error:
            raise ValueError(str(error).removeprefix("--map ")) from error
        return texts

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if sum(bool(place) for place in (self.glob, self.url, self.git)) != 1:
            raise ValueError("give exactly one of glob, url and git")
        if self.git and not self.path:
            raise ValueError("a git source needs a path")
        if self.bucket_url:
            check_bucket_url(self.bucket_url)
            if self.token_env:
                raise ValueError("a bucket takes AWS's credentials, not token_env")
        if self.token_env and not self.url:
            raise ValueError("token_env goes with url")
        if not self.git and (self.path or self.backfill or self.since):
            raise ValueError("path, backfill and since go with git")
        return self

    @property
    def key(self) -> str:
        """The name as an identifier."""
        return self.name.replace("-", "_").lower()

    @property
    def address(self) -> str:
        """For showing. It leaves out a URL's credentials and query."""
        place = self.glob or without_secrets(self.url or self.git or "")
        return masked(f"{place} {self.path}" if self.git else place)

    @property
    def bucket_url(self) -> str | None:
        return next((url for url in (self.glob, self.url) if url and is_bucket_url(url)), None)

    @property
    def labels(self) -> Labels:
        # The branch that a git source reads holds the files. It is not the one that was measured.
        names = set(Labels.__dataclass_fields__) - ({"branch"} if self.git else set())
        return Labels(**self.model_dump(include=names) | {"map": checked_pairs(self.map) or None})
