"""The time of each test file in one run's reports, and how its tests fared."""

from collections.abc import Sequence

import polars as pl

from laptime.findings.results import Result, Run
from laptime.findings.series import COLUMNS, Series

_FILE = COLUMNS["test"]
_TEST = (*_FILE, "test_class", "test_name")
# Of a test's results the highest of these counts. A pass wins, as a failure may have stopped early.
_SKIPPED, _FAILED, _PASSED = range(3)


def file_results(
    reports: Sequence[pl.DataFrame], run: Run, has_run_ids: bool
) -> dict[Series, Result]:
    """As the marts count them: shards add up, a retry replaces, and a file's set-up counts once."""
    files = (
        _counted_cases(reports, has_run_ids)
        .group_by(_TEST)
        .agg(pl.mean("own_s"), pl.max("setup_s"), pl.max("outcome_rank"))
        .group_by(_FILE)
        .agg(
            value=pl.sum("own_s") + pl.max("setup_s"),
            ran_count=(pl.col("outcome_rank") != _SKIPPED).sum(),
            failed=pl.concat_list("test_class", "test_name").filter(
                pl.col("outcome_rank") == _FAILED
            ),
        )
    )
    return {
        Series.from_row("test", row): Result(
            row["value"],
            run,
            ran_count=row["ran_count"],
            failed_tests=tuple(sorted(map(tuple, row["failed"]))),
        )
        for row in files.iter_rows(named=True)
    }


def _counted_cases(reports: Sequence[pl.DataFrame], has_run_ids: bool) -> pl.DataFrame:
    shared_s = pl.col("file_setup_s").fill_null(0) + pl.col("session_setup_s").fill_null(0)
    setup_s = pl.coalesce("file_setup_s", "suite_setup_s")
    turn = pl.struct(pl.col("attempt").fill_null(1), "run_at").rank("dense")
    ranks = {"passed": _PASSED, "skipped": _SKIPPED}
    tests = (
        pl.concat(frame.with_columns(report=index) for index, frame in enumerate(reports))
        .with_columns(setup_s=setup_s.sum().over(*_TEST, "report"))
        .filter(~pl.col("is_superseded"))
        .with_columns(turn=turn if has_run_ids else 1)
        .group_by(*_TEST, "report", "turn")
        .agg(
            own_s=(pl.col("duration_s") - shared_s).clip(0).sum(),
            setup_s=pl.first("setup_s"),
            outcome_rank=pl.col("outcome").replace_strict(ranks, default=_FAILED).max(),
        )
        .with_columns(
            size=pl.len().over("report"), setup_s=pl.sum("setup_s").over(*_FILE, "report")
        )
    )
    # A report is replaced by a later one that is no smaller and repeats half of its tests.
    replaced = (
        tests.join(tests, on=_TEST, suffix="_later")
        .filter(pl.col("turn") < pl.col("turn_later"), pl.col("size") <= pl.col("size_later"))
        .filter(2 * pl.len().over("report", "report_later") >= pl.col("size"))
    )
    return (
        tests.join(replaced, on="report", how="anti")
        .filter(pl.col("turn") == pl.max("turn").over(_TEST))
        .filter(pl.col("outcome_rank") == pl.max("outcome_rank").over(_TEST))
    )
