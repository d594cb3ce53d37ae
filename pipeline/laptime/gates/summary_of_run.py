"""One run in the place of main's summary, as the base of an A/B is."""

from laptime.gates.baselines import Bar, Baseline, Baselines
from laptime.gates.run.failures import with_failures
from laptime.gates.run.results import Results
from laptime.gates.run.tests import JobResults, name_hash
from laptime.gates.summary import MainFailure, MainFile, MainJob, MainSummary


def summary_of(run: Results, commit: str) -> MainSummary:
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
