"""Objects in an S3 bucket. They stay where they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from laptime.core import progress
from laptime.core.bucket_urls import BucketUrl
from laptime.core.buckets import REQUESTS_AT_ONCE, Bucket, Entry, in_parallel
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.home import Home
from laptime.core.retries import Outage
from laptime.core.settings import read_settings
from laptime.core.settings.sources import Source
from laptime.core.text import counted
from laptime.formats.parsing import containers, limits
from laptime.formats.tasks import Unreadable
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival, Bundle
from laptime.intake.label_files import LabelFile, is_sound
from laptime.intake.sources.bucket_listing import Listed, list_files
from laptime.intake.sources.state import SourceState

# So that a first pull which is killed resumes near where it stopped.
_FILES_BETWEEN_SAVES = 5000
# Objects that are downloaded together are in memory together.
_BYTES_AT_ONCE = 64 << 20


def pull(home: Home, source: Source, state: SourceState, intake: Intake) -> None:
    url = BucketUrl.parse(str(source.bucket_url))
    bucket = Bucket(url.bucket, source.timeout_s, source.retries)
    files = list_files(bucket, url, _own_outputs(home, url.bucket))
    state.seen = {file.key: state.seen[file.key] for file in files if file.key in state.seen}
    unseen = [f for f in files if state.seen.get(f.key) not in (f.stamp, _stamp_with_labels(f))]
    template = Arrival("", b"", source.labels, source.name, is_update=True, bundle=Bundle())
    state.early = {file.key: state.early[file.key] for file in files if file.key in state.early}
    if late := [file for file in files if state.has_late_labels(*_labelling(file))]:
        again = _Download(bucket, intake, replace(template, is_relabelled=True), len(late))
        again.take(late)
        again.check()
    download = _Download(bucket, intake, template, len(unseen))
    for start in range(0, len(unseen), _FILES_BETWEEN_SAVES):
        download.take(unseen[start : start + _FILES_BETWEEN_SAVES])
        state.seen |= download.taken
        state.save(home)
    for file in files:
        if file.key in download.taken or file.key in state.early:
            state.note_labels(*_labelling(file)[:3])
    download.check()


def _labelling(file: Listed) -> tuple[str, float, str, float]:
    labels = file.label_file
    place, written_at = (labels.key, labels.modified_at.timestamp()) if labels else ("", 0)
    return file.key, file.modified_at.timestamp(), place, written_at


def take_objects(intake: Intake, urls: Sequence[str], template: Arrival) -> None:
    """Addresses that the user named. Their files get the template's labels and origin."""
    for text in urls:
        bundle = Bundle()
        try:
            url = BucketUrl.parse(text)
            bucket = Bucket(url.bucket)
            files = list_files(bucket, url)
            download = _Download(bucket, intake, replace(template, bundle=bundle), len(files))
            download.take(files)
            download.check()
            if not bundle.has_known_format and not any(file.is_named for file in files):
                raise LaptimeError(f"{url} holds no file of a format that laptime knows.")
        except LaptimeError as error:
            intake.receipt.unreachable.append(str(error))


def _own_outputs(home: Home, bucket: str) -> list[str]:
    """Exported times and lists are in formats that laptime reads, and must not come back in."""
    settings = read_settings(home).publish
    return [folder.prefix for folder in settings.folders if folder.bucket == bucket]


def _stamp_with_labels(file: Listed) -> str:
    """For a file that was refused for its labels, so that it is read again once they change."""
    return f"{file.stamp} {file.label_file and file.label_file.stamp}"


@dataclass
class _Download:
    """An object that cannot be had harms only itself, and an outage stops the rest."""

    bucket: Bucket
    intake: Intake
    template: Arrival
    total: int
    taken: dict[str, str] = field(default_factory=dict)
    """The stamps of the files that intake was given."""
    faults: list[LaptimeError] = field(default_factory=list)
    outage: Outage | None = None
    _label_files: dict[Entry, LabelFile | LaptimeError] = field(default_factory=dict)

    def take(self, files: Sequence[Listed]) -> None:
        self.intake.take_all(self._arrivals(files))

    def check(self) -> None:
        if fault := self.outage or next(iter(self.faults), None):
            left = counted(self.total - len(self.taken), "file")
            raise LaptimeError(f"{fault} That leaves {left} of {self.total:,} unread.")

    def _arrivals(self, files: Sequence[Listed]) -> Iterator[Arrival]:
        for batch in _batches(files):
            if self.outage:
                return
            progress.report(f"Reading s3://{self.bucket.name}", len(self.taken), self.total)
            labels = [*{f.label_file for f in batch if f.label_file} - self._label_files.keys()]
            self._label_files.update(zip(labels, in_parallel(self._labels, labels), strict=True))
            for file, got in zip(batch, list(in_parallel(self._fetch, batch)), strict=True):
                if isinstance(got, Outage):
                    # What came after it waits too, so that files arrive in their order.
                    self.outage = got
                    return
                if isinstance(got, BadInput):
                    place = BucketUrl(self.bucket.name, file.key)
                    unread = replace(self.template, name=file.name)
                    self.intake.refuse(unread, Unreadable(f"{got} It is still at {place}."))
                    self.taken[file.key] = file.stamp
                elif isinstance(got, LaptimeError):
                    self.faults.append(got)
                else:
                    is_labelled = is_sound(got.label_file)
                    self.taken[file.key] = file.stamp if is_labelled else _stamp_with_labels(file)
                    yield got

    def _labels(self, entry: Entry) -> LabelFile | LaptimeError:
        name = str(BucketUrl(self.bucket.name, entry.key))
        try:
            limits.check_size(entry.size)
            return LabelFile(name, self.bucket.read(entry))
        except BadInput as error:
            return LaptimeError(f"{name}: {error}")
        except LaptimeError as error:
            return error

    def _fetch(self, file: Listed) -> Arrival | LaptimeError:
        label_file = self._label_files[file.label_file] if file.label_file else None
        if isinstance(label_file, LaptimeError):
            # Without their branch, its files would pass for main's.
            return label_file
        try:
            limits.check_size(file.size)
            parts = {part.key.removeprefix(file.key): self.bucket.read(part) for part in file.parts}
        except LaptimeError as error:
            return error
        return replace(
            self.template,
            name=file.name,
            content=containers.pack(parts) if file.is_sweep else parts[""],
            label_file=label_file,
            bundle=None if file.is_named else self.template.bundle,
        )


def _batches(files: Sequence[Listed]) -> Iterator[list[Listed]]:
    batch: list[Listed] = []
    for file in files:
        is_full = sum(each.size for each in batch) + file.size > _BYTES_AT_ONCE
        if batch and (is_full or len(batch) == REQUESTS_AT_ONCE):
            yield batch
            batch = []
        batch.append(file)
    if batch:
        yield batch
