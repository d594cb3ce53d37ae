"""Judges a run against main's record, wherever that is kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from laptime.core.settings.projects import Project
from laptime.gates.absences import Absences
from laptime.gates.checkout import Checkout
from laptime.gates.judge import judge
from laptime.gates.ledger import Ledger
from laptime.gates.main.merge_base import History, find_base, paths_at_head
from laptime.gates.main.record import MainRecord
from laptime.gates.main.summarising import main_summary
from laptime.gates.main.summary import MainSummary
from laptime.gates.run.results import Results


@dataclass(frozen=True)
class Gate:
    record: MainRecord
    project: Project
    repository: History | None

    def judge(
        self,
        run: Results,
        absences: Absences,
        runner_status: int | None = None,
        own_paths: Callable[[], list[str]] = list,
    ) -> tuple[Ledger, MainSummary]:
        """`own_paths` lists the checkout's files, in case the repository lacks the commit."""
        base = find_base(self.repository, self.project, run.commit, run.branch)
        main = main_summary(self.record, base, run)
        checkout = Checkout(lambda: paths_at_head(self.repository, base) or own_paths())
        ledger = judge(run, main, replace(absences, checkout=checkout), runner_status)

        notes = [base.note] if base.note else []
        compared = [row for row in ledger.rows if None not in (row.value, row.baseline)]
        if base.commits and (later := sum(not row.baseline_commit for row in compared)):
            notes.append(f"For {later:,} with no result by then, its present level served.")
        return replace(ledger, notes=[*notes, *ledger.notes]), main
