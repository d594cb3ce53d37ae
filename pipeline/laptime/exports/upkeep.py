"""Keeps `exports/` in step with the warehouse, and the bucket with it and the report."""

from contextlib import suppress
from pathlib import Path

from laptime.core.errors import LaptimeError
from laptime.core.files import has_text, write_atomically
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.exports import folder
from laptime.exports.durations import Stamps
from laptime.warehouse.publish import generations
from laptime.warehouse.published import connect_within_limit

_MADE_FROM = ".made-from"
_STAMPS = "export-stamps"


def are_current(home: Home, settings: Settings) -> bool:
    is_same = has_text(home.exports / _MADE_FROM, _made_from(home, settings))
    return is_same and folder.is_whole(home.exports)


def refresh(home: Home, settings: Settings, marts_only: bool = False) -> list[Path]:
    """`marts_only` is enough after a publish that changed no list and no plan."""
    written = []
    if not marts_only:
        written = _export_everything(home, settings)
    elif settings.exports.marts:
        with connect_within_limit(home) as database:
            written = folder.export_marts(database, settings, home.exports)
    write_atomically(home.exports / _MADE_FROM, _made_from(home, settings))
    return written


def _export_everything(home: Home, settings: Settings) -> list[Path]:
    path, stamps = home.build / _STAMPS, Stamps()
    with suppress(FileNotFoundError, ValueError):
        stamps = Stamps(before=set(path.read_text().split()))
    with connect_within_limit(home) as database:
        kept = folder.Kept(stamps, home.build / "summaries")
        written = folder.export_everything(database, settings, home.exports, kept)
    write_atomically(path, "\n".join(stamps.now))
    return written


def _made_from(home: Home, settings: Settings) -> str:
    return short_hash(
        generations.current(home), settings.exports.model_dump(), [*settings.projects]
    )


def is_upload_due(home: Home, settings: Settings) -> bool:
    """Whether the files have changed since they were last uploaded. It asks no server."""
    if not settings.publish.url:
        return False
    try:
        return home.upload_stamp.read_text() != _upload_stamp(settings, _folders(home))
    except (OSError, ValueError):
        return True


def upload(home: Home, settings: Settings) -> int:
    """Returns how many files were sent. Call this under the writer's lock."""
    from laptime.core.buckets import Bucket
    from laptime.exports.upload import upload_folder

    publish = settings.publish
    home.upload_stamp.unlink(missing_ok=True)
    try:
        folders = _folders(home)
        stamp = _upload_stamp(settings, folders)
    except (FileNotFoundError, ValueError):
        raise LaptimeError("There is nothing to upload yet. Run `laptime run`.") from None
    bucket = Bucket(publish.folders[0].bucket, publish.timeout_s, publish.retries)
    try:
        sent = sum(
            upload_folder(bucket, url, files, is_everything=True)
            for url, files in zip(publish.folders, folders, strict=True)
        )
    except LaptimeError as error:
        raise LaptimeError(
            f"The upload to {publish.url} failed, so the files there may be older than those in "
            f"the home folder. The next run tries again.\n{error}"
        ) from None
    write_atomically(home.upload_stamp, stamp)
    return sent


def _folders(home: Home) -> list[dict[str, Path]]:
    """The exports' files and the report's, by name. Users' own files there are left out."""
    exports = {name: home.exports / name for name in folder.written_names(home.exports)}
    parts = {f"data/{path.name}": path for path in sorted(home.report_data.glob("*.js"))}
    return [exports, {**parts, home.report_page.name: home.report_page}]


def _upload_stamp(settings: Settings, folders: list[dict[str, Path]]) -> str:
    files = [(name, path.stat()) for named in folders for name, path in named.items()]
    return short_hash(settings.publish.url, [(name, s.st_size, s.st_mtime_ns) for name, s in files])
