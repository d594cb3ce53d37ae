"""dagster-dbt's `DbtCliResource`, set up for one home folder."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from importlib.metadata import version
from typing import Any

import dagster as dg
from dagster_dbt import DbtCliResource
from packaging.version import Version

from laptime.core import progress
from laptime.core.home import Home
from laptime.warehouse.build import dbt


class _QuickDbtCli(DbtCliResource):
    """Leaves out two steps that take seconds before dbt starts."""

    @cached_property
    def _cli_version(self) -> Version:
        """It would run `dbt --version`, which also asks the network for updates."""
        return Version(version("dbt-core"))

    def _initialize_dbt_core_adapter(self, args: Sequence[str]) -> Any:
        """The adapter serves only to query the database, which dbt has locked meanwhile."""
        return None


def dbt_resource(home: Home) -> dg.ResourceDefinition:
    """Made anew for each run, since the command names the process that starts it."""

    @dg.resource
    def dbt_cli() -> DbtCliResource:
        executable, *arguments = dbt.command(home)
        return _QuickDbtCli(
            project_dir=str(dbt.PROJECT_DIR),
            global_config_flags=arguments,
            dbt_executable=executable,
        )

    return dbt_cli


class _Log(io.StringIO):
    def write(self, text: str) -> int:
        progress.log.debug(text.rstrip())
        return super().write(text)


@contextmanager
def keeping_log() -> Iterator[io.StringIO]:
    """dagster-dbt prints dbt's log, but standard output is for a command's results."""
    with redirect_stdout(_Log()) as log:
        yield log
