"""The tests of one job, and the time of each of its files, from a run's reports."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from laptime.gates.run import attempts
from laptime.gates.run.tests import FileSize, JobResults, Test, failures_of

_TEST = Test._fields
_IS_FAILURE = pl.col("outcome").is_in(["failed", "error"])
_IS_LAST = ~pl.col("is_superseded")


class Merged(NamedTuple):
    tests: JobResults
    seconds: dict[str, float]
    """By file."""
    replaced: set[int]
    """The indexes of the reports that a stated retry replaces whole."""


def merge(reports: Sequence[pl.DataFrame]) -> Merged:
    """Shards add up, and a file's set-up counts once."""
    if not any(report.height for report in reports):
        return Merged(JobResults(), {}, set())
    cases = pl.concat(
        r.with_columns(load_hash=index) for index, r in enumerate(reports) if r.height
    )
    results = attempts.weigh(_in_each_report(cases))
    ran = results.filter("speaks", "has_run")

    def names_in(files: Collection[str]) -> dict[str, list[str]]:
        wanted = ran.filter(pl.col("test_file").is_in(list(files)))
        return dict(wanted.group_by("test_file").agg("test_name").iter_rows())

    files = _files(results).to_dicts()
    counting = results.filter((~pl.col("is_retried")).any().over("load_hash"))
    found = JobResults(
        files={row["test_file"]: FileSize(row["ran_count"], row["leg_count"]) for row in files},
        failures=failures_of(_failures(cases, results).iter_rows(named=True)),
        report_count=counting.group_by("load_hash")
        .agg(pl.sum("test_hash"))["test_hash"]
        .n_unique(),
        shards=frozenset(cases["shard"].drop_nulls().unique()),
        names_in=names_in,
    )
    replaced = set(results["load_hash"].unique()) - set(counting["load_hash"].unique())
    return Merged(found, {row["test_file"]: row["seconds"] for row in files}, replaced)


def has_standing_failure(report: pl.DataFrame) -> bool:
    return bool(report.select((_IS_LAST & _IS_FAILURE).any()).item())


def _in_each_report(cases: pl.DataFrame) -> pl.DataFrame:
    """A name that repeats for each set of parameters adds up. Retries do not."""
    shared_s = pl.col("file_setup_s").fill_null(0) + pl.col("session_setup_s").fill_null(0)
    own_s = (pl.col("duration_s") - shared_s).clip(0).filter(_IS_LAST)
    return (
        cases.group_by("load_hash", *_TEST)
        .agg(
            pl.first("attempt", "ci_job", "ci_job_id"),
            duration_s=pl.when(own_s.count() > 0).then(own_s.sum()),
            setup_s=pl.coalesce("file_setup_s", "suite_setup_s").sum(),
            has_run=(_IS_LAST & (pl.col("outcome") != "skipped")).any(),
            has_failed=(_IS_LAST & _IS_FAILURE).any(),
        )
        .with_columns(run_hash=0, test_hash=pl.struct(*_TEST).hash())
    )


def _files(results: pl.DataFrame) -> pl.DataFrame:
    speaks, has_run = pl.col("speaks"), pl.col("speaks") & pl.col("has_run")
    return (
        results.with_columns(pl.sum("setup_s").over("test_file", "load_hash"))
        .group_by("test_file")
        .agg(
            speaks.any(),
            seconds=(pl.col("test_s").filter(speaks).sum() + pl.max("setup_s")).round(6),
            ran_count=has_run.sum(),
            leg_count=pl.col("leg_count").filter(speaks).max().clip(1),
        )
        .filter("speaks")
    )


def _failures(cases: pl.DataFrame, results: pl.DataFrame) -> pl.DataFrame:
    """As the mart `test_failures` has them."""
    has_passed_on_retry = _IS_LAST & (pl.col("outcome") == "passed") & (pl.col("retries") > 0)
    retried = results.select("load_hash", *_TEST, "is_retried")
    return (
        cases.filter(_IS_FAILURE | has_passed_on_retry)
        .join(retried, on=["load_hash", *_TEST])
        .with_columns(is_retried=pl.col("is_retried") | ~_IS_LAST | ~_IS_FAILURE)
    )
