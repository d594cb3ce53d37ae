"""Test times, skip lists and the quarantine, for the plugin and PyTorch's tools."""

import json
from collections import defaultdict
from typing import Any

from laptime.exports import pytorch
from laptime.gates.main import quarantine_file
from laptime.gates.main.jobs import main_jobs
from laptime.gates.main.merge_base import Base
from laptime.warehouse.judging.main_marts import MainMarts
from laptime.warehouse.published import Database, records

_NEWEST_SNAPSHOT = """
    select max(measured_on) from loads
    where project = ? and format = 'test-times' and status = 'loaded'
"""
_TIMES_SINCE = """
    select job, config, test_file, arg_max(duration_s, snapshot_date) from test_file_timings
    where project = ? and snapshot_date >= ?
    group by all
"""
# PyTorch falls back on the job `default`, so that is filled in too.
_LAST_TIMES = """
    select job, config, test_file, coalesce(last_s, weight_s) from shard_weights
    where project = ? and (basis = 'job_config' or job = 'default')
"""
_DISABLED = """
    select test_key, (coalesce(issue_number, ''), coalesce(issue_url, ''), platforms)
    from disabled_tests where project = ?
"""
_SLOW = "from slow_tests where project = ?"
_QUARANTINED = "from quarantined_tests where project = ? order by test_file, test_class, test_name"


def list_files(database: Database, project: str) -> dict[str, str]:
    """Texts by file name. The lists come with any test data, so that CI can rely on them."""
    slow = [row for row in records(database, _SLOW, [project]) if not row["is_failing"]]
    documents: dict[str, Any] = {
        "test-times.json": _test_times(database, project),
        "slow-tests.json": {row["test_key"]: row["duration_s"] or 0.0 for row in slow},
        "disabled-tests.json": dict(database.execute(_DISABLED, [project]).fetchall()),
    }
    has_list = (
        "select 1 from loads where project = ? and format like '%-tests' and status = 'loaded'"
    )
    if not any(documents.values()) and not database.execute(has_list, [project]).fetchall():
        return {}
    documents |= {
        "pytorch/test-times.json": pytorch.test_times(documents["test-times.json"]),
        "pytorch/slow-tests.json": pytorch.slow_tests(slow),
        "pytorch/disabled-tests.json": pytorch.disabled_tests(documents["disabled-tests.json"]),
    }
    texts = {
        name: json.dumps(body, indent=2, sort_keys=True) + "\n" for name, body in documents.items()
    }
    quarantined = records(database, _QUARANTINED, [project])
    jobs = main_jobs(MainMarts(database, project), Base())
    return {**texts, "quarantine.json": quarantine_file.as_text(quarantined, jobs)}


def _test_times(database: Database, project: str) -> dict[str, Any]:
    [(day,)] = database.execute(_NEWEST_SNAPSHOT, [project]).fetchall()
    cells = database.execute(*((_TIMES_SINCE, [project, day]) if day else (_LAST_TIMES, [project])))
    times: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for job, config, file, seconds in cells.fetchall():
        times[job][config][file] = seconds
    return times
