from typing import Annotated, Literal

from typer import Argument, Option

from laptime.cli.options import HomeOption
from laptime.cli.output import print_list
from laptime.cli.terminal import printable, say
from laptime.cli.unpublished import warning_of_unpublished
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.core.text import some_of
from laptime.warehouse.published import check_project, connect_current


def why(
    test: Annotated[str, Argument(help="A test, or a test file for all of its tests.")],
    run: Annotated[
        str | None,
        Option(metavar="ID", help="Default: the newest in which it failed, on any branch."),
    ] = None,
    project: Annotated[str | None, Option(help="Default: every project.")] = None,
    job: Annotated[str | None, Option(help="Only this job.")] = None,
    config: Annotated[str | None, Option(help="Only this config.")] = None,
    branch: Annotated[str | None, Option(help="Only this branch.")] = None,
    format: Annotated[Literal["text", "json"], Option(help="`json` suits a script.")] = "text",
    home: HomeOption = None,
) -> None:
    """Show a failure's whole message, trace and output, for each attempt."""
    from laptime.findings.failures import read_failures

    labels = {"run_id": run, "job": job, "config": config, "branch": branch}
    with connect_current(home) as database:
        check_project(database, project)
        wanted = {label: value for label, value in labels.items() if value}
        with warning_of_unpublished(database, Home.find(home), project, branch) as projects:
            failures, other_runs = read_failures(database, test, project, wanted)
            projects.add(failures[0]["project"])
    if format == "json":
        print_list(failures, dict, format)
        return
    print(printable("\n\n".join(map(_as_text, failures))))
    if other_runs:
        say(f"\nIt also failed in other runs, which --run shows: {some_of(other_runs, 5)}.")


def _as_text(row: Record) -> str:
    where = [
        f"run {row['run_id']} of {row['project']}",
        f"attempt {row['attempt']}",
        f"{row['job']} / {row['config']}",
        row["branch"] and f"branch {row['branch']}",
        row["commit"] and f"commit {row['commit'][:12]}",
        f"{row['started_at']:%Y-%m-%d %H:%M} UTC",
    ]
    lines = [
        f"=== {row['name']} failed{', and was retried' * row['is_retried']}",
        "In " + ", ".join(filter(None, where)),
        *filter(None, [row["job_url"]]),
        "",
        (row["details"] or "The report says nothing of why.").replace("\r\n", "\n"),
    ]
    return "\n".join(lines)
