"""The CI job in which files are ingested. A pull request's files must not pass for main's."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from laptime.core import ci
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.settings import read_settings
from laptime.core.settings.projects import Project
from laptime.core.text import valid_text


@dataclass(frozen=True)
class CiJob:
    branch: str
    commit: str | None
    is_of_main: bool

    def branch_for(self, own: Mapping[str, object]) -> str | None:
        """The label that it adds to a file that carries these."""
        if own.get("branch") == ci.DETACHED and own.get("commit") == self.commit:
            return self.branch
        return None if own.get("branch") or self.is_of_main else self.branch


def find_ci_job(home: Home, project_name: str) -> CiJob | None:
    labels, project = ci.job_labels(os.environ), Project()
    if not (branch := labels.get("branch")):
        return None
    with suppress(LaptimeError):
        project = read_settings(home).project(project_name)
    is_default = not project.main_branch and branch == ci.default_branch(os.environ)
    return CiJob(valid_text(branch), labels.get("commit"), is_default or project.is_main(branch))
