import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from laptime.cli import destinations
from laptime.cli.options import HomeOption
from laptime.cli.terminal import say, showing_progress
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.files import write_atomically
from laptime.core.labels import DEFAULT, Labels
from laptime.core.numbers import duration
from laptime.core.text import counted
from laptime.warehouse.published import connect_current


def plan(
    project: Annotated[str, Option(help="The project.")] = DEFAULT,
    job: Annotated[
        str, Option(help="The CI job. An unknown one borrows other jobs' times.")
    ] = DEFAULT,
    config: Annotated[str, Option(help="The test config within the job.")] = DEFAULT,
    shards: Annotated[int | None, Option(min=1, max=10_000, help="How many shards.")] = None,
    target_minutes: Annotated[
        float | None, Option(min=0.001, help="Instead: the fewest shards that finish in this time.")
    ] = None,
    lanes: Annotated[int, Option(min=1, max=1000, help="Files that a shard runs at once.")] = 1,
    split_over: Annotated[
        float | None,
        Option(
            min=0,
            metavar="SECONDS",
            help="Cut longer files into pieces; 0 never does. Default: the size that gives the "
            "shortest run if a piece's cost is known. Otherwise 600, or half a lane's share if "
            "that is less and the file's tests have times.",
        ),
    ] = None,
    piece_cost: Annotated[
        float | None,
        Option(
            min=0,
            max=1e9,
            metavar="SECONDS",
            help="What a piece of a cut file costs beyond its tests. Default: learnt from runs.",
        ),
    ] = None,
    serial: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Files that must run alone. May repeat.")
    ] = None,
    tests: Annotated[
        Path | None,
        Option(
            help="Today's test files, one a line; `-` is standard input. Default: the job's own."
        ),
    ] = None,
    output: Annotated[
        str | None,
        Option(metavar="FILE", help="A file or an `s3://` address. Default: standard output."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Make a shard plan from the published weights."""
    from laptime.sharding.planner import Layout, make_plan, plan_for_deadline
    from laptime.sharding.workload import read_workload

    if (shards is None) == (target_minutes is None):
        raise typer.BadParameter("give exactly one of --shards and --target-minutes")
    destination = destinations.file(output)
    layout = Layout(lanes, split_over, tuple(serial or ()), piece_cost)
    with showing_progress(with_bar=False), connect_current(home) as database:
        workload = read_workload(database, project, job, config, _listed(tests) if tests else None)
    if shards:
        result = make_plan(workload, shards, layout)
    else:
        result = plan_for_deadline(workload, 60 * (target_minutes or 0), layout)

    if destination:
        with destinations.writing(destination) as path:
            write_atomically(path, result.to_json())
    else:
        sys.stdout.write(result.to_json())
    size = f"{counted(len(workload.files), 'file')} in {counted(len(result.shards), 'shard')}"
    cost = f", of which each shard starts for {duration(s)}" if (s := result.shard_cost_s) else ""
    say(f"Plan {result.plan_id}: {size}, predicted to take {duration(result.predicted_s)}{cost}")


def _listed(path: Path) -> list[str]:
    """File names, also from node ids, so that `pytest --collect-only -q` can be piped in."""
    from laptime.formats.parsing.document import Document

    content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    try:
        text = Document(path.name, content, Labels()).text
    except BadInput as error:
        raise LaptimeError(f"{path}: {error}") from error
    lines = [line.strip().replace("\\", "/").removeprefix("./") for line in text.splitlines()]
    has_node_ids = any("::" in line for line in lines)
    names = {
        line.partition("::")[0]
        for line in lines
        if line
        and not line.startswith("#")
        and not (has_node_ids and " " in line.partition("::")[0])
    }
    if not names:
        raise LaptimeError(f"{path} lists no test files.")
    return sorted(names)
