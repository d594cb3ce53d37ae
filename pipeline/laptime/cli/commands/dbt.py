import typer

from laptime.cli.options import HomeOption
from laptime.cli.running import publish_quickly
from laptime.cli.terminal import say, showing_progress
from laptime.core.home import Home

TAKES_ANY_ARGUMENTS = {
    "allow_extra_args": True,
    "ignore_unknown_options": True,
    "help_option_names": [],
}


def dbt(context: typer.Context, home: HomeOption = None) -> None:
    """Run dbt on laptime's project and the home's `models/`, as in `laptime dbt ls`.

    It takes `ls`, `show`, `compile`, `parse`, `build`, `run`, `test`, `docs` and `debug`, with
    dbt's own options. What `build` and `run` make is published.
    """
    from laptime.warehouse.passthrough import run_dbt

    if context.args in ([], ["--help"]):
        print(context.get_help())
        return
    folder = Home.create(home)
    with showing_progress(with_bar=False):
        outcome = run_dbt(folder, context.args)
    if outcome.has_built and not publish_quickly(folder, verbose=False, built=True):
        say("Nothing was published, since other work waits. `laptime run` does it, and publishes.")
    raise typer.Exit(outcome.status)
