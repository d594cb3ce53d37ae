"""A file that has been offered to laptime, and what became of a number of them."""

import gzip
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from laptime.archive.loads import Load, gzipped
from laptime.archive.refusals import Refusal
from laptime.core.files import GZIP_MAGIC
from laptime.core.hashing import short_hash
from laptime.core.labels import Labels
from laptime.core.text import counted
from laptime.formats.parsing.dates import date_in_name
from laptime.intake.ci_job import CiJob
from laptime.intake.label_files import LabelFile, is_of_its_run, labelled

_REMARKS_SHOWN = 10


@dataclass
class Bundle:
    """A folder, zip or tar file. Those of its files that are of no known format are passed over."""

    has_known_format: bool = False


@dataclass(frozen=True)
class Arrival:
    name: str
    """The file's name, with its path from the folder or archive that the user named."""
    content: bytes = field(repr=False)
    labels: Labels
    origin: str
    saved_on: date | None = None
    """The day that the source gives, such as a commit's. It stands in for a date in the name."""
    is_update: bool = False
    """The source has changed to this, so it counts even if the same bytes were once replaced."""
    bundle: Bundle | None = None
    label_file: LabelFile | None = None
    """The nearest `laptime.json`. Intake adds its labels to those that the file was given."""
    left_label_file: LabelFile | None = None
    """A nearer one that has left the inbox with its run. It labels only that run's late files."""
    is_relabelled: bool = False
    """Its source has brought it before, ahead of its `laptime.json`. This replaces that load."""
    ci_job: CiJob | None = None
    """The CI job in which it is ingested. That names its branch, if nothing else does."""
    original_sha256: str | None = None
    """If intake has gzipped `content`, the checksum of the file as it came."""

    @cached_property
    def sha256(self) -> str:
        return self.original_sha256 or hashlib.sha256(self.content).hexdigest()

    @property
    def came_gzipped(self) -> bool:
        return self.content.startswith(GZIP_MAGIC) and not self.original_sha256

    def compressed(self) -> "Arrival":
        """The same file in a tenth of the memory. Readers decompress it as they go."""
        if self.content.startswith(GZIP_MAGIC):
            return self
        return replace(self, content=gzipped(self.content), original_sha256=self.sha256)

    def original(self) -> bytes:
        return gzip.decompress(self.content) if self.original_sha256 else self.content

    def labels_for(self, own: Mapping[str, object]) -> Labels:
        """Its labels, now that it is known which it carries itself."""
        if (left := self.left_label_file) and is_of_its_run(left, own):
            return labelled(Labels(self.labels.project), left)
        if self.ci_job and not self.labels.branch:
            return replace(self.labels, branch=self.ci_job.branch_for(own))
        return self.labels

    @property
    def stated_date(self) -> date | None:
        return self.labels.date or date_in_name(self.name) or self.saved_on

    @property
    def identity(self) -> str:
        """The same bytes with the same labels are the same load."""
        labels = replace(self.labels, date=self.stated_date, format=None)
        return short_hash(self.sha256, labels.to_json())


@dataclass
class Receipt:
    """What became of a batch of files."""

    accepted: list[Load] = field(default_factory=list)
    known: list[Load] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """Files of no known format that lay among others, as logs do among reports."""
    remarks: list[str] = field(default_factory=list)
    """On what a file replaces, and on files that are passed over for another reason."""
    unreachable: list[str] = field(default_factory=list)
    """Why a path or address gave no file."""
    is_last_refused: bool = False

    @property
    def handled(self) -> int:
        return len(self.accepted) + len(self.known) + len(self.refused)

    @property
    def warnings(self) -> list[str]:
        lines = [f"Warning: {x.name}: {warning}" for x in self.accepted for warning in x.warnings]
        if others := self.passed_over:
            names = ", ".join(others[:3]) + (", ..." if others[3:] else "")
            lines.append(f"Passed over {counted(len(others), 'file')} of no known format: {names}")
        if (more := len(self.remarks) - _REMARKS_SHOWN) > 0:
            return [
                *lines,
                *self.remarks[:_REMARKS_SHOWN],
                f"And {counted(more, 'more such remark')}.",
            ]
        return lines + self.remarks
