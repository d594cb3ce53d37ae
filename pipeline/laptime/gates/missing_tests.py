"""A row for each test file, shard and config that main has and that a job's reports lack."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from laptime.core.text import counted, some_of
from laptime.gates.absences import Absences, remedy
from laptime.gates.ledger import Row, Verdict
from laptime.gates.main.summary import MainJob
from laptime.gates.run.tests import FileSize, Job, JobResults, name_hash

# A pull request may remove this many tests from a file, and from a whole job, or else this share.
_FEW_OF_A_FILE, _FEW_OF_A_JOB, _FEW_AS_A_SHARE = 3, 5, 0.1
# Tests have moved if this share of the sampled names is found again. Some may have new names.
_FOUND_AGAIN_SHARE = 0.6
_SHARD = re.compile(r"(\d{1,4})/(\d{1,4})")


@dataclass(frozen=True)
class _Move:
    to: list[str]
    count: int


class MissingTests:
    def __init__(self, job: Job, tests: JobResults, main: MainJob, absences: Absences) -> None:
        self._job, self._tests, self._main, self._absences = job, tests, main, absences
        self._failed = tests.standing_failures()
        self._lacking = {
            file: lacking
            for file, on_main in sorted(main.files.items())
            if (lacking := on_main.ran_count - self._size(file).ran_count) > 0
        }
        self._moves = self._find_moves() if self._lacking else {}

    @property
    def old_names(self) -> dict[str, str]:
        """For each file that has taken over another's tests, the name of that one."""
        return {new: old for old, move in self._moves.items() for new in move.to}

    def file_rows(self) -> Iterator[Row]:
        judged = dict(self._judge_files())
        trimmed = [file for file, (verdict, _) in judged.items() if verdict == "not judged"]
        if doubt := self._doubt_of_the_job(sum(map(self._left_unexplained, trimmed))):
            judged |= {file: ("missing", f"{self._lack(file)}, and {doubt}") for file in trimmed}
        for file, (verdict, evidence) in judged.items():
            if allowance := self._absences.allowance(file, str(self._job)):
                verdict, evidence = "allowed", f"{self._lack(file)}; {allowance}"
            elif verdict == "missing":
                evidence = f"{evidence}. {remedy(file)}"
            row = Row.of_series(verdict, self._job.series(file), evidence)
            yield replace(row, renamed_to=self._moves[file].to[0]) if file in self._moves else row

    def _judge_files(self) -> Iterator[tuple[str, tuple[Verdict, str]]]:
        for file, on_main in sorted(self._main.files.items()):
            size = self._size(file)
            if size.ran_count and size.leg_count < on_main.leg_count:
                yield file, ("missing", self._lack(file))
            elif file in self._lacking:
                yield file, self._judge_short_file(file)

    def _judge_short_file(self, file: str) -> tuple[Verdict, str]:
        lack, left = self._lack(file), self._left_unexplained(file)
        main_count, ran_count = self._main.files[file].ran_count, self._size(file).ran_count
        is_few = left <= min(max(_FEW_OF_A_FILE, _FEW_AS_A_SHARE * main_count), main_count / 2)
        has_finished = all(
            self._tests.failures[test].has_file_gone_on for test in self._failed.get(file, ())
        )
        if file in self._moves and is_few and (has_finished or not left):
            return "renamed", f"its tests are now in {some_of(self._moves[file].to)}"
        if self._is_as_short_on_main(file):
            return "broken on main", f"{lack}, as on main, where it fails too"
        if file not in self._tests.files:
            if self._absences.checkout.has_deleted(file, self._tests.files):
                return "deleted", "the checkout has deleted it"
        elif ran_count and is_few:
            if has_finished:
                return "not judged", lack
            return "missing", f"{lack}, and a failure may have stopped the others"
        return "missing", lack

    def _is_as_short_on_main(self, file: str) -> bool:
        ran_count, on_main = self._size(file).ran_count, self._main.failures
        return any(
            test in on_main and on_main[test].ran_count <= ran_count
            for test in self._failed.get(file, ())
        )

    def _doubt_of_the_job(self, lacking_count: int) -> str | None:
        """A lost shard can take a few tests from each of many files."""
        main_count = sum(file.ran_count for file in self._main.files.values())
        if lacking_count > max(_FEW_OF_A_JOB, _FEW_AS_A_SHARE * main_count):
            return f"the job lacks {lacking_count:,} such tests in all"
        if self._tests.report_count < self._main.report_count:
            reports = counted(self._tests.report_count, "report")
            return f"the job has {reports} where main has {self._main.report_count:,}"
        return None

    def _lack(self, file: str) -> str:
        on_main, size = self._main.files[file], self._size(file)
        tests = counted(on_main.ran_count, "test")
        if file not in self._tests.files:
            return f"no report has any of its {tests}"
        if not size.ran_count:
            return f"it is skipped, though main runs {tests} of it"
        if size.leg_count < on_main.leg_count:
            return f"only {size.leg_count:,} of the matrix's {on_main.leg_count:,} legs ran it"
        return f"only {size.ran_count:,} of its {tests} ran"

    def _left_unexplained(self, file: str) -> int:
        return self._lacking[file] - (self._moves[file].count if file in self._moves else 0)

    def _size(self, file: str) -> FileSize:
        return self._tests.files.get(file) or FileSize()

    def _find_moves(self) -> dict[str, _Move]:
        """Files that are new or have grown may hold what others lack. Each gain serves once."""
        on_main = {file: found.ran_count for file, found in self._main.files.items()}
        gains = {file: s.ran_count - on_main.get(file, 0) for file, s in self._tests.files.items()}
        gains = {file: gain for file, gain in sorted(gains.items()) if gain > 0}
        names = self._tests.names_in([*gains, *self._lacking]) if gains else {}
        hashes = {file: set(map(name_hash, own)) for file, own in names.items()}
        moves = {}
        for file, lacking in self._lacking.items():
            takers = self._takers(file, [other for other in gains if gains[other]], hashes)
            count = 0
            for taker in takers:
                taken = min(gains[taker], lacking - count)
                gains[taker], count = gains[taker] - taken, count + taken
            if takers:
                moves[file] = _Move(takers, count)
        return moves

    def _takers(self, file: str, others: list[str], hashes: Mapping[str, set[str]]) -> list[str]:
        gone = self._main.files[file].name_sample - hashes.get(file, set())
        unfound, takers = set(gone), []
        for other in sorted(others, key=lambda other: -len(gone & hashes[other])):
            if unfound & hashes[other]:
                unfound -= hashes[other]
                takers.append(other)
        if not takers or len(gone - unfound) < _FOUND_AGAIN_SHARE * len(gone):
            return []
        # A file that is still there, and ran nothing, has been copied or has failed to load.
        checkout, present = self._absences.checkout, self._tests.files
        is_lost = not self._size(file).ran_count and (
            file in present or checkout.still_has(file, present)
        )
        return [] if is_lost else takers


def missing_shards(job: Job, tests: JobResults, absences: Absences) -> Iterator[Row]:
    named = {(int(i), int(n)) for shard in tests.shards for i, n in _SHARD.findall(shard)}
    # A retry of all shards may have a new plan, with another number of them.
    lacking = [
        [(index, count) for index in range(1, count + 1) if (index, count) not in named]
        for count in sorted({count for _, count in named})
    ]
    for index, count in min(lacking, key=len) if lacking else []:
        yield lost_part(f"shard {index}/{count}", job, "no report is of this shard", absences)


def lost_part(name: str, job: Job, lack: str, absences: Absences) -> Row:
    """A row for a whole shard or config."""
    series = job.series(name)
    verdict, evidence = absences.judge(lack, name, str(job))
    return Row(verdict, "job", name, series.place, evidence, series=series)
