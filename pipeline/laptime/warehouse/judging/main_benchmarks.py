"""The matrix in which main runs its benchmarks: the legs of each, and the devices of a suite."""

from collections import defaultdict

from laptime.core.devices import without_index
from laptime.gates.run.results import Run
from laptime.gates.run.series import COLUMNS, Series
from laptime.warehouse.judging.main_jobs import RUNS_READ, USUAL_RUNS
from laptime.warehouse.published import Database, records

_RECENT = f"""
    from kernel_timings
    where project = $project and is_main and run_at >= (
        select min(run_at) from (
            from kernel_runs where project = $project order by run_number desc limit {RUNS_READ}
        )
    )
"""
_LEGS = f"""
    select {", ".join(COLUMNS["kernel"])}, min(leg_count) as leg_count
    from (
        {_RECENT} qualify
            row_number() over (partition by series_id order by run_at desc) <= {USUAL_RUNS}
    )
    group by all having min(leg_count) > 1
"""
_RUNS = f"""
    select suite, device, run_id, run_name, commit, max(run_at) as run_at from ({_RECENT})
    group by all order by run_at desc
"""


def benchmark_legs(database: Database, project: str) -> dict[Series, int]:
    rows = records(database, _LEGS, {"project": project})
    return {Series.from_row("kernel", row): row["leg_count"] for row in rows}


def other_devices(database: Database, project: str) -> dict[tuple[str, str], frozenset[str]]:
    """Only an id that was stated ties two devices' results together."""
    runs = defaultdict(list)
    for row in records(database, _RUNS, {"project": project}):
        name = Run.from_row(row).id and (row["run_name"], row["commit"])
        runs[row["suite"], without_index(row["device"])].append(name)
    return {
        (suite, device): frozenset(
            other
            for (its_suite, other), names in runs.items()
            if its_suite == suite and all(name and name in names for name in own[:USUAL_RUNS])
        )
        for (suite, device), own in runs.items()
    }
