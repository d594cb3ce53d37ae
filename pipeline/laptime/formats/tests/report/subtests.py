"""Go reports a test beside its subtests, and its time includes theirs."""

import polars as pl

from laptime.formats.parsing.parts import FrameParts
from laptime.formats.tests.report.cases import TEST_KEY

_SUBTEST = r"^(Test|Fuzz|Example)[^/\s]*/"


def own_seconds(cases: FrameParts, seconds: pl.Series) -> pl.Series:
    """The times, less those of each case's subtests."""
    if not any(names.str.contains(_SUBTEST).any() for names in cases.column("test_name")):
        return seconds
    timed = cases.whole("test").with_columns(seconds=seconds)
    known = timed["test"].sort()
    inner = pl.concat(
        _seconds_by_parent(part.with_columns(seconds=seconds.slice(offset, part.height)), known)
        for offset, part in cases.with_offsets()
    )
    # A test may have run several times. Parallel subtests run after their parent's time has ended.
    shares = (
        timed.filter(pl.col("test").is_in(inner["test"].implode()))
        .group_by("test")
        .agg(pl.sum("seconds"))
        .join(inner.group_by("test").agg(inner_s=pl.sum("seconds")), on="test")
        .select("test", share=(1 - pl.col("inner_s") / pl.col("seconds")).fill_nan(0).clip(0))
    )
    share = timed["test"].replace_strict(shares["test"], shares["share"], default=1.0)
    return (seconds * share).round(9)


def _seconds_by_parent(cases: pl.DataFrame, known: pl.Series) -> pl.DataFrame:
    """A subtest's own name may hold a slash, so its parent is the nearest that is reported."""
    orphans = cases.filter(pl.col("test_name").str.contains(_SUBTEST)).select(*TEST_KEY, "seconds")
    found = [pl.DataFrame(schema={"test": pl.UInt64, "seconds": pl.Float64})]
    while orphans.height:
        orphans = orphans.with_columns(pl.col("test_name").str.replace("/[^/]*$", ""))
        parents = orphans[TEST_KEY].hash_rows().alias("test")
        is_known = known.gather(known.search_sorted(parents).clip(0, len(known) - 1)) == parents
        found.append(orphans.select(parents, "seconds").filter(is_known))
        orphans = orphans.filter(~is_known, pl.col("test_name").str.contains("/", literal=True))
    return pl.concat(found).group_by("test").agg(pl.sum("seconds"))
