"""Running git on a checkout, or on a bare copy of a remote repository."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from laptime.core import processes
from laptime.core.errors import LaptimeError
from laptime.core.masking import MASK, masked
from laptime.core.text import without_secrets

# Set by git for its hooks, these would send our commands to another repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
# Git would otherwise tidy up after a fetch in a daemon, which no time limit reaches.
_NO_BACKGROUND_WORK = ("-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false")
# With its optional locks, even `git status` would write to a user's index.
_SETTINGS = {"GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
# A label that is anything else could be one of git's expressions, and is no commit's name.
_REVISION = re.compile(r"\w[\w./+@-]*")


def outside_any_repository() -> dict[str, str]:
    """This process's environment, for a program that must find its repository by its folder."""
    return {name: text for name, text in os.environ.items() if name not in _REPOSITORY_VARIABLES}


@dataclass(frozen=True)
class Git:
    folder: Path
    """Where git runs. A relative `url` starts here."""
    mirror: Path | None = None
    """The bare copy to work on, in place of the checkout that holds `folder`."""
    url: str | None = field(default=None, repr=False)
    """What the remote `origin` stands for."""
    timeout_s: float = 300

    def fetch(self, *arguments: str) -> None:
        """Into the mirror. Call this under the writer's lock."""
        assert self.mirror
        self.mirror.mkdir(parents=True, exist_ok=True)
        # These were left by a killed run.
        for lock in self.mirror.rglob("*.lock"):
            lock.unlink()
        self.run("init", "--bare", "--quiet")
        # Either takes all the history that the remote has, even if that is a shallow clone.
        depth = "--unshallow" if self.is_shallow() else "--update-shallow"
        self.run("fetch", "--quiet", depth, *arguments)

    def is_shallow(self) -> bool:
        return self.lines("rev-parse", "--is-shallow-repository") == ["true"]

    def resolve(self, names: Iterable[str]) -> dict[str, str]:
        """The full hash for each abbreviation, tag or branch that names a commit."""
        asked = [name for name in names if _REVISION.fullmatch(name)]
        question = "".join(f"{name}^{{commit}}\n" for name in asked)
        answers = self.lines("cat-file", "--batch-check=%(objectname)", input=question)
        return {name: line for name, line in zip(asked, answers, strict=True) if " " not in line}

    def paths(self, commit: str) -> list[str]:
        return self.names("ls-tree", "-r", "--full-tree", "--name-only", commit)

    def names(self, command: str, *arguments: str) -> list[str]:
        """The files that a command lists."""
        return os.fsdecode(self.run(command, "-z", *arguments)).split("\0")[:-1]

    def lines(self, *arguments: str, input: str = "") -> list[str]:
        return self.run(*arguments, input=input).decode(errors="replace").splitlines()

    def run(self, *arguments: str, input: str = "") -> bytes:
        environment = outside_any_repository() | _SETTINGS
        command = ["git", "-C", str(self.folder)]
        if self.mirror:
            environment["GIT_DIR"] = str(self.mirror)
            command += _NO_BACKGROUND_WORK
        if arguments[0] == "fetch":
            # A shallow remote names its oldest commits, and git looks for them in the mirror. As
            # that is a partial clone, git would start another fetch for them, which does the same.
            environment["GIT_NO_LAZY_FETCH"] = "1"
        if self.url:
            # The URL may hold a password, so it is neither stored nor on the command line.
            environment["LAPTIME_GIT_URL"] = os.path.expanduser(self.url)  # noqa: PTH111
            command.append("--config-env=remote.origin.url=LAPTIME_GIT_URL")
        else:
            # A partial clone would go to its remote for each commit that it is asked for and lacks.
            environment["GIT_ALLOW_PROTOCOL"] = ""
        place = without_secrets(self.url) if self.url else str(self.folder)
        try:
            done = processes.run(
                [*command, *arguments], self.timeout_s, input.encode(), environment
            )
        except FileNotFoundError:
            raise LaptimeError("git is not installed.") from None
        except processes.RanAway:
            raise LaptimeError(
                f"git {arguments[0]} kept starting processes on {place}, and was stopped. An old "
                "git does so on a shallow clone: upgrade git, or run `git fetch --unshallow` there."
            ) from None
        except processes.TimedOut:
            raise LaptimeError(f"git {arguments[0]} timed out on {place}.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").replace(self.url or place, place)
            # Git quotes a URL in several forms, and a server may repeat what it was sent.
            for secret in _secrets_in(self.url or ""):
                said = said.replace(secret, MASK)
            raise LaptimeError(f"git {arguments[0]} failed: {masked(' '.join(said.split()))}")
        return done.stdout


class Revisions:
    """What a project's repository and a runner's checkout answer alike."""

    _git: Git

    def resolve(self, name: str) -> str | None:
        """The full hash for an abbreviation or a tag."""
        return self._git.resolve([name]).get(name)

    def tip(self, branch: str) -> str | None:
        return self.resolve(branch) or self.resolve(f"origin/{branch}")


def _secrets_in(url: str) -> list[str]:
    """Its credentials and the values of its query, longest first."""
    found = re.search(r"//(?!git@)([^/]*)@", url)
    parts = (found[1].split(":", 1) if found else []) + re.findall(r"[?&][^=&]*=([^&#]*)", url)
    spellings = {text for part in parts for text in (part, unquote(part)) if len(text) > 3}
    return sorted(spellings, key=len, reverse=True)
