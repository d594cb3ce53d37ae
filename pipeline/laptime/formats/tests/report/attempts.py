"""Tells a retry from another test that has the same name."""

import polars as pl

from laptime.formats.odd_rows import has_repeats
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.tests.report.outcomes import FAILURES

_NONE = pl.DataFrame(schema={"index": pl.UInt32, "is_superseded": pl.Boolean, "earlier": pl.Int64})


def find_retries(cases: FrameParts) -> pl.DataFrame:
    """The index of each attempt at a retried test, with how many came before it.

    A name that comes again is a retry only where names are unique, which a case's `scope` says. A
    retry that was skipped replaces nothing. Outside Python only failures are retried, so a name
    that comes again after a pass is one of several runs of its test, and their failures stand.
    The exception is Gradle, which can retry a whole class for one failure.
    """
    tests = cases.whole("test")["test"]
    if not has_repeats(tests):
        return _NONE
    ordered = tests.sort()
    repeated = ordered.head(-1).filter(ordered.head(-1) == ordered.tail(-1)).unique()
    del tests, ordered
    attempts = pl.concat(
        part.with_row_index(offset=offset)
        .filter(pl.col("test").is_in(repeated.implode()), pl.col("scope").is_not_null())
        .filter(pl.col("outcome") != "skipped")
        .select(
            "index",
            test=pl.struct("test", "scope").hash(),
            scope="scope",
            is_python=pl.col("node_id").is_not_null(),
            is_java=pl.col("test_name").str.ends_with("()"),
            has_failed=pl.col("outcome").is_in(FAILURES),
            has_passed=pl.col("outcome") == "passed",
        )
        for offset, part in cases.with_offsets()
    ).with_columns(is_repeated=~pl.col("test").is_last_distinct())
    has_retry = (pl.col("is_repeated") & pl.col("has_failed")).any().over("scope")
    # One that passed twice can only have been retried with its class.
    has_never_failed = ~pl.col("has_failed").any().over("test")
    attempts = attempts.with_columns(
        is_taken_along=pl.col("is_java") & has_retry & has_never_failed
    )
    is_replaced = pl.col("is_python") | pl.col("is_taken_along")
    several = attempts.filter("is_repeated", "has_passed", ~is_replaced)["test"]
    attempts = attempts.remove(pl.col("test").is_in(several.implode())).with_columns(
        is_superseded=pl.col("is_repeated") & (is_replaced | pl.col("has_failed"))
    )
    superseded = (pl.col("is_superseded") & ~pl.col("is_taken_along")).cast(pl.Int64)
    return attempts.filter(pl.col("is_superseded").any().over("test")).select(
        "index", "is_superseded", earlier=superseded.cum_sum().over("test") - superseded
    )


def columns(retries: pl.DataFrame, reruns: pl.Series, offset: int) -> list[pl.Series]:
    """`is_superseded` and `retries` for the cases from `offset` on."""
    is_superseded = pl.Series("is_superseded", [False]).new_from_index(0, len(reruns))
    counts = reruns.alias("retries")
    if retries.height:
        here = retries.filter(pl.col("index").is_between(offset, offset + len(reruns) - 1))
        rows = here["index"] - offset
        is_superseded.scatter(rows, here["is_superseded"])
        counts.scatter(rows, reruns.gather(rows) + here["earlier"])
    return [is_superseded, counts]
