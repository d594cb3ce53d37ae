"""Which results of a run's reports are one test. The gates and the marts both use this rule.

A later report replaces an earlier one's results only if it states that it is a retry. Reports of
one turn that hold the same tests are the legs of a matrix, and a failure in any of them stands.
"""

import polars as pl

_TEST = ("run_hash", "test_hash")
_IN_TURN = (*_TEST, "turn")
_HAS_PASSED = pl.col("has_run") & ~pl.col("has_failed")
_STANDS = ~pl.col("is_retried")


def weigh(results: pl.DataFrame) -> pl.DataFrame:
    """Says what each result counts for.

    `results` has a row for each test in each report: `run_hash`, `load_hash`, `test_hash`,
    `has_run`, `has_failed`, `duration_s`, and the report's `attempt`, `ci_job` and `ci_job_id`.
    These columns are added:

    - `turn` orders the run's attempts.
    - `is_retried` says that a retry replaces the result.
    - `is_outvoted` marks a pass that is no sign of a flake, since it may be of another leg.
    - `speaks` marks one result of each test, which has the test's outcome.
    - `test_s` and `leg_count` are the test's time, and how many legs ran it.
    """
    return (
        results.with_columns(turn=_turn())
        .with_columns(legs_in_turn=pl.sum("has_run").over(_IN_TURN))
        .pipe(_with_retries)
        .with_columns(
            is_outvoted=_is_outvoted(),
            speaks=_speaks(),
            test_s=_test_seconds(),
            leg_count=pl.max("legs_in_turn").over(_TEST),
        )
    )


def _turn() -> pl.Expr:
    """Where a CI system counts no attempts, a job that comes again under a new id is a retry."""
    job_number = pl.col("ci_job_id").rank("dense").over("run_hash", "ci_job").fill_null(1)
    return pl.struct(job_number, pl.col("attempt").fill_null(1)).rank("dense").over("run_hash")


def _with_retries(results: pl.DataFrame) -> pl.DataFrame:
    # Nothing says which leg a retry is of, so it must repeat them all. A skip repeats none.
    most_legs_later = (
        results.select(*_IN_TURN, "legs_in_turn")
        .unique()
        .sort("turn", descending=True)
        .select(*_IN_TURN, legs_later=pl.col("legs_in_turn").cum_max().shift().over(_TEST))
    )
    is_repeated = (pl.col("legs_later") >= pl.col("legs_in_turn")).fill_null(False)
    # Some tests have other ids in each attempt. Their passes go with the rest of their report.
    is_left_behind = (
        pl.col("load_hash").is_in(_repeated_reports(results).implode())
        & pl.col("legs_later").is_null()
        & ~pl.col("has_failed")
    )
    return results.join(most_legs_later, on=_IN_TURN, how="left").with_columns(
        is_retried=is_repeated | is_left_behind
    )


def _repeated_reports(results: pl.DataFrame) -> pl.Series:
    """Those of which a later one that is no smaller repeats half of the tests."""
    tests = results.filter(pl.max("turn").over("run_hash") > 1).select(
        *_IN_TURN, "load_hash", size=pl.len().over("load_hash")
    )
    return (
        tests.join(tests, on=_TEST, suffix="_later")
        .filter(pl.col("turn") < pl.col("turn_later"), pl.col("size") <= pl.col("size_later"))
        .filter(2 * pl.len().over("load_hash", "load_hash_later") >= pl.col("size"))
        .get_column("load_hash")
        .unique()
    )


def _is_outvoted() -> pl.Expr:
    standing_since = pl.when(pl.col("has_failed") & _STANDS).then("turn").min().over(_TEST)
    is_beside_failure = pl.col("has_failed").any().over(_IN_TURN)
    return _HAS_PASSED & (is_beside_failure | (standing_since < pl.col("turn")).fill_null(False))


def _speaks() -> pl.Expr:
    """A failure comes first, and then a pass."""
    place = pl.struct(_STANDS, "has_failed", "has_run", "load_hash").rank("ordinal").over(_TEST)
    return _STANDS & (place == pl.len().over(_TEST))


def _test_seconds() -> pl.Expr:
    """The mean of its legs. Passes come first, since a failure may have stopped early."""
    means = (
        pl.when(_STANDS & counts).then("duration_s").mean().over(_TEST)
        for counts in (_HAS_PASSED, pl.col("has_run"), pl.lit(True))
    )
    return pl.coalesce(means).round(9)
