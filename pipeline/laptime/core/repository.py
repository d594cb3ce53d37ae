"""A project's git repository: the order of main's commits, merge bases, owners and links."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from laptime.core.clock import as_utc
from laptime.core.errors import LaptimeError
from laptime.core.git import Git, Revisions
from laptime.core.home import Home
from laptime.core.settings.projects import Project
from laptime.core.text import without_secrets

_REMOTE = re.compile(r"\w[\w+]*://|[^/]+:")
_WEB_ADDRESS = re.compile(
    r"(?P<whole>https?://.+)|(?:(?:ssh|git)://)?(?:[^@/]+@)?(?P<host>[\w.-]+)(?::\d+/|:(?!//)|/)"
    r"(?P<path>.+)"
)
_SUBJECTS = 5000
_CODE_OWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")


@dataclass(frozen=True)
class Commit:
    hash: str
    position: int
    """From the first commit on. A commit comes after all of its ancestors."""
    committed_at: datetime
    """No earlier than that of any commit before it, whatever their authors' clocks said."""


class Repository(Revisions):
    noun = "the repository"

    def __init__(self, home: Home, name: str, project: Project) -> None:
        assert project.repository
        self._project = project
        self._url = project.repository if _REMOTE.match(project.repository) else None
        if self._url:
            self._git = Git(home.root, home.sources / "repositories" / f"{name}.git")
        else:
            self._git = Git(home.root / Path(project.repository).expanduser())

    @property
    def is_remote(self) -> bool:
        return self._url is not None

    def with_files(self, mirror: Path) -> Git:
        """For checking commits out. A URL is fetched whole, into a bare copy at `mirror`."""
        if not self._url:
            return self._git
        remote = Git(self._git.folder, mirror, self._url)
        remote.fetch("--prune", "origin", "+refs/heads/*:refs/heads/*")
        return Git(self._git.folder, mirror)

    def is_shallow(self) -> bool:
        return self._git.is_shallow()

    def fetch(self) -> None:
        """A URL's commits, and main's file names and CODEOWNERS. A checkout is only ever read."""
        if self._url:
            remote = Git(self._git.folder, self._git.mirror, self._url)
            remote.fetch("--prune", "--filter=tree:0", "origin", "+refs/heads/*:refs/heads/*")
            # Git fetches a file when it is first read, and keeps it.
            remote.paths(self._newest_of_main())
            self._code_owners(remote)

    def main_paths(self) -> list[str]:
        return _paths(self._git, self._newest_of_main())

    def code_owners(self) -> tuple[str, str]:
        """The path and the text of CODEOWNERS on the main line, or nothing."""
        return self._code_owners(self._git)

    def _newest_of_main(self) -> str:
        return self._git.lines("rev-list", "--max-count=1", *self._main_tips())[0]

    def _code_owners(self, git: Git) -> tuple[str, str]:
        newest = self._newest_of_main()
        found = git.lines("ls-tree", "--full-tree", "--name-only", newest, "--", *_CODE_OWNERS)
        path = next((path for path in _CODE_OWNERS if path in found), None)
        content = git.run("cat-file", "blob", f"{newest}:{path}") if path else b""
        return path or "", content.decode("utf-8-sig", errors="replace")

    def on_main(self, names: Iterable[str]) -> set[str]:
        """Those that main once ended at. A commit that was only merged into it is not its own."""
        line = set(self._git.lines("rev-list", "--first-parent", *self._main_tips()))
        return {name for name, hash in self._git.resolve(names).items() if hash in line}

    def main_commits(self, names: Iterable[str]) -> dict[str, Commit]:
        """Those of these hashes, abbreviations and tags that name a commit of the main line."""
        line = _history(self._git, self._main_tips())
        return {name: line[hash] for name, hash in self._git.resolve(names).items() if hash in line}

    def subjects(self, newest: Commit) -> list[tuple[Commit, str]]:
        """Of that commit and of some thousands of its first parents, newest first."""
        line = _history(self._git, self._main_tips())
        return [(line[hash], subject) for hash, subject in _subjects(self._git, newest.hash)]

    def merge_base(self, hash: str) -> str | None:
        """Where the commit left the main line."""
        tips = self._main_tips()
        with suppress(LaptimeError):
            return self._git.lines("merge-base", hash, *tips)[0]
        return None

    def fork_point(self, hash: str) -> tuple[str | None, frozenset[str]]:
        """The merge base, and its ancestors with itself."""
        base = self.merge_base(hash)
        return base, _ancestors(self._git, base) if base else frozenset()

    def paths(self, hash: str) -> list[str]:
        """Of a commit's files. Of a URL's, git fetches the names when they are first asked for."""
        return Git(self._git.folder, self._git.mirror, self._url).paths(hash)

    def address(self) -> str | None:
        with suppress(LaptimeError):
            return self._url or self._git.lines("config", "--get", "remote.origin.url")[0]
        return None

    def _main_tips(self) -> tuple[str, ...]:
        places = ("refs/heads", "refs/remotes/origin")
        names = [f"{place}/{name}" for name in self._project.main_names for place in places]
        if not (tips := self._git.resolve(names)):
            missing = " or ".join(self._project.main_names)
            raise LaptimeError(f"It has no branch {missing}. Is main_branch right?")
        return tuple(dict.fromkeys(tips.values()))


def range_url(home: Home, name: str, project: Project) -> str | None:
    """A link to the commits between `{good}` and `{bad}`, if the repository has a web address."""
    if project.url and "{good}" in project.url:
        return project.url
    address = project.url or (project.repository and Repository(home, name, project).address())
    if not address or not _REMOTE.match(address) or not (found := _WEB_ADDRESS.fullmatch(address)):
        return None
    page = without_secrets(found["whole"] or f"https://{found['host']}/{found['path']}")
    page = page.rstrip("/").removesuffix(".git")
    return page + ("/-" if "gitlab" in page.split("/")[2] else "") + "/compare/{good}...{bad}"


@lru_cache(maxsize=8)
def _ancestors(git: Git, hash: str) -> frozenset[str]:
    return frozenset(git.lines("rev-list", hash))


@lru_cache(maxsize=8)
def _subjects(git: Git, hash: str) -> list[tuple[str, str]]:
    options = ("--first-parent", f"--max-count={_SUBJECTS}", "--format=%x00%H%x00%s%x00")
    texts = git.run("rev-list", *options, hash).decode(errors="replace").split("\0")
    return list(zip(texts[1::3], texts[2::3], strict=True))


@lru_cache(maxsize=8)
def _paths(git: Git, hash: str) -> list[str]:
    return git.paths(hash)


@lru_cache(maxsize=8)
def _history(git: Git, tips: tuple[str, ...]) -> dict[str, Commit]:
    commits, latest = {}, 0
    lines = git.lines("rev-list", "--topo-order", "--reverse", "--timestamp", *tips)
    for position, (seconds, hash) in enumerate(map(str.split, lines)):
        latest = max(latest, int(seconds))
        commits[hash] = Commit(hash, position, as_utc(datetime.fromtimestamp(latest, UTC)))
    return commits
