"""Test cases are too many to hold twice, so their raw tables are views of their Parquet files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection
from pyarrow.parquet import ParquetFile

from laptime.archive.loads import Rows
from laptime.core import progress
from laptime.core.home import Home
from laptime.core.schemas import TEST_CASES
from laptime.formats import parquet
from laptime.formats.registry import all_formats
from laptime.warehouse.load import raw
from laptime.warehouse.load.gathered import Gathered

# A day's reports are gathered once there are this many: the first if a later day has begun.
_REPORTS_OF_A_PAST_DAY, _REPORTS_OF_THE_NEWEST = 10, 200
_ROWS_IN_FILE = 10_000_000

_REPORTS = """
    select load_id, job,
        (table_name, load_id) in (select table_name, load_id from raw.changes) is true
    from raw.loads
    where table_name = 'test_cases' and {}
    order by project, measured_on, arrived_at
"""
_IN_PARTITION = """
    (project, job, config) in (select project, job, config from raw.partitions where partition = {})
"""
# In the order of their jobs, so that a partition can skip the others' rows unread.
_DUE = f"""
    with reports as (
        select *, measured_on < max(measured_on) over (partition by project) as is_past
        from raw.loads where table_name = 'test_cases' and row_count > 0
    ),
    due as (
        select *, sum(row_count) over (day order by job, config, load_id) // {_ROWS_IN_FILE} as part
        from reports where load_id in (select unnest({{}}))
        window day as (partition by project, measured_on)
        qualify count(*) over day >= if(is_past, {_REPORTS_OF_A_PAST_DAY}, {_REPORTS_OF_THE_NEWEST})
    )
    select project || '_' || measured_on, list((load_id, format) order by job, config, load_id)
    from due group by project, measured_on, part
"""

Reports = dict[str, str]
"""The job of each report, by its load's id."""


class StoredCases:
    def __init__(self, home: Home) -> None:
        self._rows = Rows(home)
        self.gathered = Gathered(home)

    def ids(self) -> set[str]:
        return self._rows.ids(TEST_CASES.name) | self.gathered.paths.keys()

    def gather(self, work: DuckDBPyConnection) -> None:
        self.gathered.drop_unwanted()
        due = work.execute(_DUE.format(raw.text_list(self._rows.ids(TEST_CASES.name)))).fetchall()
        for name, reports in progress.track("Gathering test cases", due):
            self.gathered.add(name, self._opened(reports))

    def views(self, work: DuckDBPyConnection, partition: int | None = None) -> dict[str, str]:
        """The query for each view, by its name."""
        every, changed = reports(work, partition)
        return {"test_cases": self._query(every), "changed_test_cases": self._query(changed)}

    def _opened(self, reports: Sequence[tuple[str, str]]) -> Iterator[tuple[str, ParquetFile]]:
        for load_id, format in reports:
            path = self._rows.path(TEST_CASES.name, load_id)
            if rows := parquet.open_if_current(path, TEST_CASES, all_formats().get(format)):
                yield load_id, rows

    def _query(self, reports: Reports) -> str:
        by_file = defaultdict(list)
        for load_id in reports:
            own = self._rows.path(TEST_CASES.name, load_id)
            shared = self.gathered.paths.get(load_id)
            by_file[shared if shared and not own.exists() else own].append(load_id)
        files = self.gathered.files
        in_part = [path for path, ids in by_file.items() if len(ids) < len(files.get(path, ()))]
        queries = []
        if whole := [path for path in by_file if path not in in_part]:
            queries.append(raw.from_parquet(whole))
        if ids := [load_id for path in in_part for load_id in by_file[path]]:
            jobs = ", ".join(sorted({raw.literal(reports[load_id]) for load_id in ids}))
            queries.append(
                f"{raw.from_parquet(in_part)} "
                f"where job in ({jobs}) and load_id in (select unnest({raw.text_list(ids)}))"
            )
        nulls = (f'null::{f.type.sql} as "{f.name}"' for f in raw.columns_of(TEST_CASES))
        return " union all ".join(queries) or f"select {', '.join(nulls)} where false"


def reports(work: DuckDBPyConnection, partition: int | None = None) -> tuple[Reports, Reports]:
    """All of them, and those that have changed since the last publish."""
    condition = _IN_PARTITION.format(partition) if partition else "true"
    found = work.execute(_REPORTS.format(condition)).fetchall()
    return {id: job for id, job, _ in found}, {id: job for id, job, is_new in found if is_new}
