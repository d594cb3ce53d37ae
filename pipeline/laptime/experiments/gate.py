"""An A/B as a gate. The pairs judge the times, and the gate judges what failed or vanished."""

from collections.abc import Iterator, Mapping

from laptime.archive.experiments import Compared
from laptime.core.text import counted
from laptime.experiments.comparison import Comparison
from laptime.experiments.samples import is_named
from laptime.gates.absences import Absences
from laptime.gates.judge import judge
from laptime.gates.ledger import Ledger, Row, rank
from laptime.gates.main.baselines import Bar, Baseline, Baselines
from laptime.gates.main.summary import MainFailure, MainFile, MainJob, MainSummary
from laptime.gates.run.failures import with_failures
from laptime.gates.run.results import Results
from laptime.gates.run.tests import JobResults, name_hash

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


def summary_of(run: Results, commit: str) -> MainSummary:
    """One run in the place of main's summary, as the base of an A/B is."""
    results = with_failures(run, {})
    baselines = {
        series: Baseline(
            result.value,
            None,
            0,
            1,
            Bar.default(series.kind),
            None,
            "",
            result.run.at,
            result.better,
        )
        for series, result in results.items()
        if result.value is not None and not result.fault
    }
    return MainSummary(
        Baselines(baselines),
        {job: _job(tests, commit[:12]) for job, tests in run.jobs.items()},
        operators={series: result.op for series, result in results.items() if result.op},
        failed_benchmarks={s.on_any_index: result for s, result in results.items() if result.fault},
    )


def _job(tests: JobResults, commit: str) -> MainJob:
    names = tests.names_in(tests.files)
    files = {
        file: MainFile(size.ran_count, size.leg_count, frozenset(map(name_hash, names[file])))
        for file, size in tests.files.items()
        if size.ran_count
    }
    failures = {
        test: MainFailure(failure.messages, commit, tests.files[test.test_file].ran_count)
        for test, failure in tests.failures.items()
        if failure.stands
    }
    return MainJob(files, tests.report_count, failures)
