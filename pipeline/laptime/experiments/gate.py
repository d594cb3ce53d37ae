"""An A/B as a gate. The pairs judge the times, and the gate judges what failed or vanished."""

from collections.abc import Iterator, Mapping

from laptime.archive.experiments import Compared
from laptime.core.text import counted
from laptime.experiments.comparison import Comparison
from laptime.experiments.samples import is_named
from laptime.gates.absences import Absences
from laptime.gates.judge import judge
from laptime.gates.ledger import Ledger, Row, rank
from laptime.gates.run.results import Results
from laptime.gates.summary_of_run import summary_of

_OF_ONE_RUNS_TIMES = ("slower", "worse", "faster", "better", "unchanged", "no baseline")


def ab_ledger(
    comparison: Comparison,
    compared: Compared,
    last_results: Mapping[str, Results],
    absences: Absences,
    glob: str,
) -> Ledger:
    """`last_results` has the last run of each commit, and `glob` the names that count."""
    series_named = {(s.name, s.place, s.metric or None): s for s in comparison.series}
    by_size = sorted(compared.judgements, key=lambda each: -abs((each.ratio or 1e9) - 1))
    paired = {
        series: Row.of_series(each.verdict, series, each.reason)
        for each in by_size
        for series in [series_named[each.name, each.place, each.metric]]
    }
    others = []
    for row in _lasting_rows(comparison, last_results, absences):
        if row.series in paired and row.series:
            timed = paired[row.series]
            # The worse of the two verdicts counts. One that explains an unsure one does too.
            if timed.passes() and (not row.passes() or timed.verdict == "unsure"):
                paired[row.series] = row
        elif row.kind in ("file", "job") or (row.series and is_named(row.series, glob)):
            others.append(row)
    if all(each.verdict == "unsure" for each in compared.judgements):
        lack = f"nothing was decided in {counted(len(comparison.pairs), 'pair')} of runs"
        others.append(Row("no evidence", "run", "the experiment", evidence=lack))
    return Ledger(sorted([*paired.values(), *others], key=lambda row: rank(row.verdict)))


def _lasting_rows(
    comparison: Comparison, last_results: Mapping[str, Results], absences: Absences
) -> Iterator[Row]:
    """The gate's rows for the head's last run, but for those that another of its runs belies."""
    base, head = (last_results[commit] for commit in (comparison.base, comparison.head))
    for row in judge(head, summary_of(base, comparison.base), absences).rows:
        if row.verdict in _OF_ONE_RUNS_TIMES or row.kind == "run":
            continue
        is_short_file = row.kind == "test" and row.value is not None
        outcomes = {pair.head.outcome(row.series) for pair in comparison.pairs if row.series}
        if is_short_file or "passed" not in outcomes:
            yield row
