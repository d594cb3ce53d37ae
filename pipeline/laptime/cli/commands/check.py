"""The gate for a runner that has only the exported quarantine."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from laptime.cli.labels import Config, Job, checked_labels
from laptime.cli.ledger import headline, said
from laptime.cli.options import AllowMissing, RunnerStatus
from laptime.cli.terminal import printable, say
from laptime.core.home import Home
from laptime.core.text import counted


def check(
    reports: Annotated[list[Path], Argument(help="Test reports: files, folders or archives.")],
    quarantine: Annotated[Path, Option(metavar="FILE", help="An exported `quarantine.json`.")],
    runner_status: RunnerStatus = None,
    job: Job = None,
    config: Config = None,
    allow_missing: AllowMissing = None,
) -> None:
    """Exit with 0 only if a run finished with no failure but known flakes. It needs no home."""
    from laptime.core.settings import use_secret_patterns
    from laptime.gates import check as gate
    from laptime.gates.absences import Absences
    from laptime.gates.checkout import Checkout, paths_here
    from laptime.gates.main.quarantine_file import read_summary
    from laptime.gates.run.candidate import from_readings
    from laptime.intake.preview import read_each

    use_secret_patterns(Home.find())
    main, labels = read_summary(quarantine), checked_labels(job=job, config=config)
    run = from_readings(read_each(reports, labels), labels)
    checkout = Checkout(lambda: paths_here(Path.cwd(), run.commit))
    ledger = gate.check(run, main, Absences(tuple(allow_missing or ()), checkout), runner_status)

    for row in ledger.rows:
        if row.verdict not in ("no baseline", "finished"):
            why = "; ".join(
                filter(None, (row.place * (row.kind == "file"), said(row), row.evidence))
            )
            line = f"{row.verdict.upper()} {row.name} - {why}"
            if row.kind == "case" or row.passes():
                print(printable(line))
            else:
                say(line)
    test_count = sum(size.ran_count for tests in run.jobs.values() for size in tests.files.values())
    cases = [row.verdict for row in ledger.rows if row.kind == "case"]
    print(
        f"{counted(test_count, 'test')}: {cases.count('failed'):,} failed, and "
        f"{cases.count('quarantined'):,} more in quarantine."
    )
    print(headline(ledger, run.commit, is_strict=False))
    for note in ledger.notes:
        say(note)
    if not ledger.passes():
        raise typer.Exit(1)
