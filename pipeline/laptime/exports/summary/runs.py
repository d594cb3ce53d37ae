"""The summary's runs of each job, with their files and the tests that failed."""

from collections.abc import Iterator
from functools import partial

from laptime.exports.summary.pieces import Piece, Pieces
from laptime.gates.main.jobs import RUNS_READ
from laptime.gates.main.summary_file import as_columns
from laptime.warehouse.judging.main_marts import MainMarts

# The manual gives these numbers. The first is for a project that has a repository.
_RUNS_BACK = 500
_FAILURES_SIZE = 2**23
"""All jobs share room for this many characters of names and messages."""

_RUNS = """
    select
        *, started_at as run_at,
        row_number() over (partition by job, config order by run_number desc) as age
    from runs where project = $project and is_main qualify age <= $count
"""
_JOBS = f"""
    select
        job, config,
        sum(hash(age, run_id, run_at, commit, commit_hash, status, reports))::varchar as checksum
    from ({_RUNS})
    inner join (
        select run_key, sum(hash(load_id, is_replaced)) as reports from run_reports group by all
    ) using (run_key)
    group by all order by all
"""
_COMMITS = f"""
    select 'tests' as line, commit_hash as commit from ({_RUNS}) where commit_hash is not null
    group by all order by min(run_number), commit
"""
_OWN = f"with own as (from ({_RUNS}) where job = $job and config = $config)"
_FILES = f"""
    {_OWN}, files as (
        select
            job, config, age, test_file, files.test_count - files.skipped_count as ran_count,
            leg_count, name_sample
        from run_file_timings as files inner join own using (project, run_on, run_key)
    )
    select * exclude (age, stretch), min(age) as least_age, max(age) as most_age
    from (
        select *, age - row_number() over (
            partition by test_file, ran_count, leg_count, name_sample order by age
        ) as stretch
        from files
    )
    group by job, config, test_file, ran_count, leg_count, name_sample, stretch
    order by least_age, test_file
"""
# Main as it is now needs them back to its last complete run, however many they are.
_FAILURES = f"""
    {_OWN}, failures as (
        select own.job, own.config, age, test_file, test_class, test_name, message
        from test_failures inner join own using (project, run_on, run_key)
        where not is_retried and status != 'outage'
    )
    from failures
    qualify sum(strlen(concat(test_class, test_name, message))) over (order by age) <= $room
        or age <= (select coalesce(min(age), {RUNS_READ}) from own where status = 'complete')
    order by all
"""


def by_job(marts: MainMarts, pieces: Pieces, has_repository: bool) -> Iterator[Piece]:
    count = RUNS_READ + _RUNS_BACK * has_repository
    jobs = marts.select(_JOBS, count=count)
    # A power of two, so that a new job leaves the other pieces as they are.
    room = _FAILURES_SIZE >> (len(jobs) - 1).bit_length()
    for job in jobs:
        names = {"job": job["job"], "config": job["config"], "count": count}
        yield pieces.get([job, room], partial(_piece, marts, room, **names))
    yield {"commits": as_columns("commits", marts.select(_COMMITS, count=count))}


def _piece(marts: MainMarts, room: int, **names: object) -> Piece:
    return {
        "runs": as_columns("runs", marts.select(f"{_OWN} from own order by age", **names)),
        "files": as_columns("files", marts.select(_FILES, **names)),
        "failures": as_columns("failures", marts.select(_FAILURES, room=room, **names)),
    }
