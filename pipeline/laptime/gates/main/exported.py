"""Main's record from `main.json.gz`, and its merge bases from a runner's checkout."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from laptime.core.git import Git, Revisions
from laptime.core.tabular import Record
from laptime.gates.main.merge_base import HASH_START, Base
from laptime.gates.main.record import Listing, Messages
from laptime.gates.main.summary import MainFile
from laptime.gates.main.summary_file import SummaryFile, results_from_text
from laptime.gates.run.results import Results, Run, is_same_commit
from laptime.gates.run.series import Kind
from laptime.gates.run.tests import Test

_TOO_OLD = "The summary does not reach back to what failed at the merge base. Rebase the branch."


@dataclass(frozen=True)
class ExportedMain:
    file: SummaryFile
    notes: set[str] = field(default_factory=set)
    """On what it was asked for, and could not say."""

    def rows(self, listing: Listing) -> list[Record]:
        return self.file.rows(listing)

    def series(self, kind: Kind, commits: Collection[str], jobs: Collection[str]) -> list[Record]:
        rows = self.file.rows("series", kind=[kind], job=jobs if kind == "test" else ())
        for row in rows:
            levels = zip(row["commits"][::-1], row["levels"][::-1], strict=False)
            row["at_base"] = next((level for level in levels if level[0] in commits), None)
        return rows

    def runs(self, commits: Collection[str], jobs: Collection[str]) -> list[Record]:
        return self.file.rows("runs", job=jobs)

    def files(self, run: Record) -> dict[str, MainFile]:
        return {
            row["test_file"]: MainFile.from_row(row)
            for row in self.file.rows("files", job=[run["job"]], config=[run["config"]])
            if row["least_age"] <= run["age"] <= row["most_age"]
        }

    def failures(self, run: Record) -> dict[Test, Messages]:
        failures = defaultdict[Test, Messages](tuple)
        for row in self.file.rows("failures", **{x: [run[x]] for x in ("job", "config", "age")}):
            failures[Test.from_row(row)] += (row["message"],)
        if run["failed_count"] and not failures:
            self.notes.add(_TOO_OLD)
        return dict(failures)

    def benchmark_failures(self, base: Base) -> Results:
        def is_own(commit: str | None) -> bool:
            return bool(base.before and commit and is_same_commit(commit, base.before))

        def is_others(run: Run) -> bool:
            return not is_own(run.commit)

        rows, starts = self.file.rows("benchmark_failures"), _starts(base.commits)
        if base.commits:
            fitting = [x for x in rows if (x["commit"] or "")[:HASH_START] in starts]
        else:
            fitting = [x for x in rows if not x["commit"] and not x["before"]]
            fitting += [x for x in rows if is_own(x["before"])]
        if not fitting:
            if any(row["commit"][:HASH_START] in starts for row in _line(self.file, "benchmarks")):
                self.notes.add(_TOO_OLD)
            return Results({})
        # A run that is stored as main's must not excuse itself.
        found = results_from_text(fitting[-1]["results"])
        return replace(
            found,
            by_series={s: result for s, result in found.by_series.items() if is_others(result.run)},
            without_result=[x for x in found.without_result if is_others(x.run)],
        )


class CheckoutHistory(Revisions):
    """A runner's checkout may lack main's branch, so the summary says which commits are main's."""

    noun = "the checkout"

    def __init__(self, folder: Path, file: SummaryFile) -> None:
        self._git, self._file = Git(folder), file

    def paths(self, hash: str) -> list[str]:
        return self._git.paths(hash)

    def fork_point(self, hash: str) -> tuple[str | None, frozenset[str]]:
        """The last of its ancestors that main has results of stands for the merge base."""
        lines = [[x["commit"] for x in _line(self._file, name)] for name in ("tests", "benchmarks")]
        ancestors = self._git.lines("rev-list", "--topo-order", hash)
        known = _starts([commit for line in lines for commit in line])
        base = next((commit for commit in ancestors if commit[:HASH_START] in known), None)
        if not self._git.is_shallow():
            return base, frozenset(ancestors)
        # What lies beyond a shallow clone's end is all that came before the oldest that it has.
        starts = _starts(ancestors)
        for line in lines:
            oldest = next((i for i, x in enumerate(line) if x[:HASH_START] in starts), 0)
            ancestors += line[:oldest]
        return base, frozenset(ancestors if base else ())


def _line(file: SummaryFile, name: str) -> list[Record]:
    return file.rows("commits", line=[name])


def _starts(commits: Collection[str]) -> set[str]:
    return {commit[:HASH_START] for commit in commits}
