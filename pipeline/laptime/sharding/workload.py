"""Reads a job's workload from the marts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import TYPE_CHECKING

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.labels import DEFAULT
from laptime.core.text import counted, shown
from laptime.sharding.costs import ShardTimes, learn
from laptime.sharding.planner import Workload

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_BASES = ("job_config", "same_config", "any_config")

_WEIGHTS = """
    select test_file, weight_s, basis from marts.shard_weights
    where project = ? and job = ? and config = ?
"""
# For files that `shard_weights` leaves out, in a project whose jobs share few.
_FALLBACKS = """
    select test_file, arg_min(typical_s * if(config is null, 1, slowness), config is null)
    from marts.fallback_weights, (
        select any_value(slowness) as slowness from marts.shard_weights
        where project = $project and job = $job and config = $config
    )
    where project = $project and coalesce(config, $config) = $config
    group by all
"""
# A job that has no reports, or a file that it has not run, costs what it does elsewhere.
_REPORTS = """
    with nearest as (
        from marts.run_reports
        where project = $project and is_main and wall_s is not null and test_count > 0
        qualify rank() over (order by job != $job, config != $config, ends_in_failure) = 1
    ),
    runs as (
        select run_key from nearest group by all order by max(started_at) desc, run_key limit 10
    )
    select wall_s, overhead_s, test_s, file_count, test_count
    from nearest semi join runs using (run_key)
    order by started_at desc, wall_s, test_s
    limit 200
"""
_SETUPS = """
    select test_file, arg_min(setup_s, (job != $job, config != $config, job, config))
    from marts.shard_weights
    where project = $project and basis = 'job_config'
    group by all
"""
# A file that this job has not run is cut as it ran elsewhere.
_TESTS = """
    select test_file, test_id, weight_s from marts.test_weights
    where project = $project
    qualify dense_rank() over (
        partition by test_file order by job != $job, config != $config, job, config
    ) = 1
    order by all
"""


def read_workload(
    database: "DuckDBPyConnection",
    project: str,
    job: str,
    config: str,
    listed: Sequence[str] | None = None,
) -> Workload:
    """The job's own files, or the `listed` ones under the names that they are listed by."""
    scope, rows = _weights(database, project, job, config)
    if not rows and not listed:
        raise LaptimeError(
            f"The project {shown(project)} has no test times. Ingest some and run, or give "
            "--tests for a first plan with equal weights. Only the main line's times count."
        )
    weights = {file: weight_s for file, weight_s, _ in rows}
    best_basis = min((basis for *_, basis in rows), key=_BASES.index, default=None)
    own = {file: weight_s for file, weight_s, basis in rows if basis == best_basis}
    tests: dict[str, dict[str, float]] = defaultdict(dict)
    parameters = {"project": project, "job": job, "config": config}
    for file, test_id, weight_s in database.execute(_TESTS, parameters).fetchall():
        tests[file][test_id] = weight_s
    setups = dict(database.execute(_SETUPS, parameters).fetchall())
    costs = learn([ShardTimes(*row) for row in database.execute(_REPORTS, parameters).fetchall()])
    if listed is None:
        return Workload(dict(sorted(own.items())), dict(tests), setups, costs)

    parameters = {"project": project, "job": scope[0], "config": scope[1]}
    weights = dict(database.execute(_FALLBACKS, parameters).fetchall()) | weights
    known = {name: _known_as(name, weights) for name in sorted(listed)}
    typical_s = median([weight_s for weight_s in own.values() if weight_s] or [1.0])
    if unknown := sum(file is None for file in known.values()):
        progress.log.warning(
            "No times for %s: taking %.3g s each.", counted(unknown, "file"), typical_s
        )
    return Workload(
        {name: weights[file] if file else typical_s for name, file in known.items()},
        {name: tests[file] for name, file in known.items() if file in tests},
        {name: setups[file] for name, file in known.items() if file in setups},
        costs,
    )


def _weights(
    database: "DuckDBPyConnection", project: str, job: str, config: str
) -> tuple[tuple[str, str], list[tuple[str, float, str]]]:
    """The job and config that have weights, and those weights."""
    for scope in ((job, config), (DEFAULT, config), (DEFAULT, DEFAULT)):
        if rows := database.execute(_WEIGHTS, [project, *scope]).fetchall():
            if scope != (job, config):
                progress.log.warning(
                    "No recent times for job %r, config %r: using other jobs' for config %r.",
                    job,
                    config,
                    scope[1],
                )
            return scope, rows
    return (job, config), []


def _known_as(name: str, weights: Mapping[str, float]) -> str | None:
    """PyTorch knows `test/test_ops.py` as `test_ops`."""
    for path in (name, name.removeprefix("test/")):
        for spelling in (path, path.removesuffix(".py"), f"{path}.py"):
            if spelling in weights:
                return spelling
    return None
