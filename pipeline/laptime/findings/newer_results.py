"""Results of a branch that are newer than those in the warehouse, and that a gate cannot judge."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from laptime.archive.loads import Archive, Load
from laptime.archive.refusals import Refusal, Refusals
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.home import Home
from laptime.core.labels import DIRTY, Labels
from laptime.findings.staleness import in_inbox, unpublished_loads
from laptime.formats.parsing import containers
from laptime.formats.parsing.document import Document
from laptime.gates.run.results import FileFault, Run, is_same_commit
from laptime.intake import label_files
from laptime.warehouse.judging.branch import newest_of_branch
from laptime.warehouse.published import Database

_ARRIVALS = """
    with results as (
        select project, branch, commit, load_id from kernel_timings
        union all select project, branch, commit, load_id from measurements
        union all select project, branch, commit, load_id from faults
        union all
        select runs.project, branch, commit, load_id
        from runs inner join run_reports using (run_key)
    )
    select distinct file_name, arrived_at, commit
    from results inner join loads using (project, load_id) where project = ? and branch = ?
"""
_NARROWING = ("job", "config", "suite", "device")


@dataclass(frozen=True)
class NewerResults:
    database: Database
    home: Home
    wanted: Labels
    """The project and the branch, and whatever narrows them."""

    def than(self, judged: Run | None) -> list[FileFault]:
        return [*self._unpublished(), *self._refused(judged), *self._dirty(judged)]

    def _unpublished(self) -> Iterator[FileFault]:
        archive = Archive(self.home)
        for load in unpublished_loads(self.database, archive):
            if self._is_wanted(load.labels, partial(_archived, archive, load)):
                cause = "it is ingested but not yet published. Run `laptime run`"
                yield FileFault(load.name, "unpublished", cause)
        for name in in_inbox(self.home, self.wanted.project):
            path, labels = self.home.inbox / name, Labels(self.wanted.project)
            with suppress(BadInput):
                label_file = label_files.nearest_on_disk(path, [self.home.inbox])
                labels = label_files.labelled(labels, label_file)
            if self._is_wanted(labels, path.read_bytes):
                yield FileFault(name, "unpublished", "it waits in the inbox. Run `laptime run`")

    def _refused(self, judged: Run | None) -> Iterator[FileFault]:
        wanted, refusals = self.wanted, Refusals(self.home)
        own = [
            refusal
            for refusal in refusals.all()
            if self._is_wanted(refusal.labels, refusals.content_path(refusal).read_bytes)
        ]
        sql, commit = _ARRIVALS, judged and judged.commit
        loads = (
            self.database.execute(sql, [wanted.project, wanted.branch]).fetchall() if own else []
        )
        judged_since = min((at for _, at, of in loads if of == commit and commit), default=None)
        judged_since = judged_since or max((at for _, at, _ in loads), default=None)
        for refusal in own:
            is_mended = any(n == refusal.name and at > refusal.refused_at for n, at, _ in loads)
            if not is_mended and self._is_no_older(refusal, judged_since, commit or None):
                cause = (
                    f"it was {'held' if refusal.is_held else 'refused'}: "
                    f"{refusal.reason.rstrip('.')}. Ingest it again once it is mended, or delete "
                    f"rejected/{refusal.refusal_id}"
                )
                yield FileFault(refusal.name, "unreadable", cause)

    def _is_no_older(self, refusal: Refusal, since: datetime | None, commit: str | None) -> bool:
        if since is None or refusal.refused_at >= since:
            return True
        if commit and refusal.labels.commit:
            return is_same_commit(commit, refusal.labels.commit)
        content = Refusals(self.home).content_path(refusal).read_bytes
        return bool(commit and _mentions(content, commit))

    def _dirty(self, judged: Run | None) -> Iterator[FileFault]:
        dirty = replace(self.wanted, branch=f"{self.wanted.branch}{DIRTY}")
        found = None if self.wanted.commit else newest_of_branch(self.database, dirty)
        if found and (not judged or found[1].order > judged.order):
            cause = (
                "it is newer, but was swept from a checkout with uncommitted changes. Commit them "
                f"and sweep again, or judge it with --branch {dirty.branch}"
            )
            yield FileFault(found[1].label, "unpublished", cause)

    def _is_wanted(self, labels: Labels, content: Callable[[], bytes]) -> bool:
        """Only a file that has been read has its own labels, so the text of others is searched."""
        wanted = self.wanted
        if labels.project != wanted.project:
            return False
        for name in _NARROWING:
            if len({getattr(wanted, name), getattr(labels, name)} - {None}) > 1:
                return False
        if wanted.commit and labels.commit and not labels.commit.startswith(wanted.commit):
            return False
        branches = (wanted.branch or "", f"{wanted.branch}{DIRTY}")
        if labels.branch:
            return labels.branch in branches
        return _mentions(content, *branches)


def _archived(archive: Archive, load: Load) -> bytes:
    # A report's own labels are in its record already. A table can have a column of branches.
    return b"" if "test_cases" in load.row_counts else archive.content(load)


def _mentions(content: Callable[[], bytes], *values: str) -> bool:
    """Whether one is the whole of a cell, an attribute or a string."""
    edge = r"""[,;\t"'\r\n]"""
    pattern = re.compile(f"(^|{edge})({'|'.join(map(re.escape, values))})($|{edge})")
    try:
        data = content()
        members = containers.unpack(data).values() if containers.is_container(data) else [data]
        texts = (piece for each in members for piece in Document("", each, Labels()).pieces())
        return any(map(pattern.search, texts))
    except (LaptimeError, OSError):
        return False
