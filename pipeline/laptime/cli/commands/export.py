from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from typer import Option

from laptime.cli import destinations
from laptime.cli.options import HomeOption
from laptime.cli.terminal import printable, say, showing_progress
from laptime.core.bucket_urls import BucketUrl
from laptime.core.home import Home
from laptime.warehouse.published import check_project, connect_current


def export(
    project: Annotated[
        str | None, Option(help="Only this project. Default: each, in a folder.")
    ] = None,
    mart: Annotated[
        list[str] | None, Option(help="Write this mart instead. May repeat; `all` is every one.")
    ] = None,
    format: Annotated[Literal["parquet", "csv"], Option(help="For `--mart`.")] = "parquet",
    plan: Annotated[
        Path | None, Option(help="Write this plan file, with its matrix, instead.")
    ] = None,
    output: Annotated[
        str | None,
        Option(
            metavar="FOLDER",
            help="A folder or an `s3://` address. Default: `exports/` in the home.",
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write main's summary, test times, skip lists, plans or marts as files for other tools."""
    here = Home.find(home)
    destination = destinations.folder(output) or here.exports / (project or "")
    write = partial(_write, here, project, mart, format, plan)
    written: Sequence[Path | BucketUrl]
    if isinstance(destination, Path):
        written = write(destination)
    else:
        from laptime.core.buckets import Bucket
        from laptime.exports.upload import upload_folder

        with TemporaryDirectory(prefix="laptime-") as scratch:
            files = {path.relative_to(scratch).as_posix(): path for path in write(Path(scratch))}
            is_everything = not (project or mart or plan)
            with showing_progress():
                upload_folder(Bucket(destination.bucket), destination, files, is_everything)
        written = [destination / name for name in files]
    for path in written:
        print(printable(str(path)))
    if not written:
        say("There is nothing to export yet.")


def _write(
    home: Home,
    project: str | None,
    wanted_marts: list[str] | None,
    format: str,
    plan: Path | None,
    target: Path,
) -> list[Path]:
    from laptime.core.settings import read_settings
    from laptime.exports import folder, marts, plans
    from laptime.sharding.plan import Plan

    if plan:
        return folder.write_files(target, plans.plan_files(Plan.read(plan)))
    with showing_progress(with_bar=False), connect_current(home.root) as database:
        check_project(database, project)
        if wanted_marts:
            names = marts.mart_names(database, wanted_marts)
            paths = [target / f"{name}.{format}" for name in names]
            for path in paths:
                marts.write_mart(database, path.stem, project, path)
            return paths
        if project:
            return folder.export_project(database, read_settings(home), project, target)
        return folder.export_everything(database, read_settings(home), target)
