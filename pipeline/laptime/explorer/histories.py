"""The queries behind the explorer's histories, for each kind of data that has runs."""

from dataclasses import dataclass, field

from laptime.findings import points


@dataclass(frozen=True)
class History:
    runs: str
    """A project's runs, each with its `scopes`: the jobs or devices in it. Each of those has a
    `name`, a `size` in points, and a `checksum` that changes with anything that the tables hold."""
    tables: dict[str, str]
    """Keys with their JSON and any name, from `$first_day` to `$last_day`. `numbered` has each
    run's `run_key` and its `run`, the number by which a point refers to it."""
    names: dict[str, str] = field(default_factory=dict)
    """What search finds here, beside the keys of the tables that have pages."""
    narrowed: dict[str, str] = field(default_factory=dict)
    """For each large mart, which of its rows belong to `numbered` and to `$scopes`."""


_IN_SEGMENT = "project = $project and day between $first_day and $last_day"
_IN_SLICE = "hash(key) % $slices = $slice"
_NO_NAMES = "select '' as key, null::varchar as name"
_TEST_NAMES = f"""
    select {points.TEST_KEY} as key, max(name) as name
    from (select *, run_on as day from test_case_results)
    where {_IN_SEGMENT} group by test_file, test_class, test_name
"""


def _series(all_points: str, names: str = _NO_NAMES) -> str:
    """`names` says what each key is called. On every point, that takes a third more memory.

    `list(... order by ...)` would take far more than `list_sort` does.
    """
    return f"""
        with series as (
            select
                key, place, any_value(scope) as scope, metric, unit,
                list_sort(list((run, turn, value, mark))) as points
            from ({all_points}) inner join numbered using (run_key)
            where {_IN_SEGMENT} and {_IN_SLICE} group by key, place, metric, unit
        )
        select key, to_json(list_sort(list({{
            place: place, scope: scope, metric: metric, unit: unit, name: name,
            runs: [point[1] for point in points],
            values: [if(isfinite(point[3]), point[3], null) for point in points],
            marks: [point[4] for point in points]
        }}))), max(name)
        from series left join (from ({names}) where {_IN_SLICE}) using (key) group by key
    """


# This reads all of history, and grouping by a hash is much faster than by text.
_SNAPSHOT_RUNS = f"""
    select
        any_value(snapshot_name) as run_key, run_key as run_id, run_key as run_name,
        snapshot_date as day, snapshot_date::timestamp as run_at,
        any_value(commit) as commit, true as is_main,
        count(*) as point_count,
        -- One snapshot has every job, so they change together.
        [{{
            name: '', size: point_count,
            checksum: sum(hash(job, config, test_file, duration_s, is_carried_over))
        }}] as scopes
    from test_file_timings
    where project = $project and {points.OF_A_SNAPSHOT}
    group by snapshot_date, hash(snapshot_name, test_file_timings.commit)
"""

_REPORT_RUNS = f"""
    select
        * exclude (project, run_on, started_at, checksum), run_on as day, started_at as run_at,
        test_count as point_count,
        [{{
            name: {points.TEST_PLACE}, checksum: checksum,
            -- A failure's details take about as much as this many points.
            size: test_count + 20 * failed_count,
            -- `published_case_days` may leave its cases out.
            has_cases: run_on >= (
                select min(run_on) from test_case_results where project = $project
            )
        }}] as scopes
    from runs
    inner join (
        select run_key, sum(hash(load_id, file_name, is_replaced)) as checksum
        from run_reports inner join loads using (load_id) group by all
    ) using (run_key)
    where project = $project
"""
_OF_THE_RUNS = "run_key in (select run_key from numbered)"
# The job says nothing more, but lets a scan skip other jobs' rows in less than half the time.
_OF_THE_REPORTS = f"""
    load_id in (select load_id from run_reports where {_OF_THE_RUNS})
    and job in (select job from runs where {_OF_THE_RUNS})
"""
_SHARDS = f"""
    with cases as (
        select
            load_id, test_file, min(case_number) as position,
            coalesce(sum(duration_s), 0) as case_s,
            count_if(not is_superseded) as test_count
        from (select *, run_on as day from test_case_results)
        where {_IN_SEGMENT} group by load_id, test_file
    ),
    -- What a file takes beyond its cases is set-up, which each report that has the file pays.
    files as (
        select
            cases.*,
            round(case_s + coalesce(greatest(
                whole.duration_s * whole.leg_count - sum(if(is_replaced, 0, case_s)) over of_file, 0
            ) / nullif(count_if(not is_replaced) over of_file, 0), 0), 4) as seconds
        from cases
        inner join run_reports using (load_id)
        left join run_file_timings as whole using (run_key, test_file)
        window of_file as (partition by run_key, test_file)
    ),
    contents as (
        select load_id, list(json_array(test_file, seconds, test_count) order by position) as files
        from files group by load_id
    ),
    failures as (
        select
            load_id,
            list([test_file, test_class, test_name, name, message] order by case_number)
                filter (where not is_retried) as failed,
            list([test_file, test_class, test_name, name] order by case_number)
                filter (where is_retried) as retried
        from (select *, run_on as day from test_failures)
        where {_IN_SEGMENT} group by load_id
    )
    select run_key, to_json(list({{
        file_name: file_name, shard: shard, attempt: attempt, started_at: started_at,
        is_replaced: is_replaced, wall_s: wall_s, test_s: test_s, predicted_s: predicted_s,
        test_count: test_count, files: coalesce(files, []), failed: coalesce(failed, []),
        retried: coalesce(retried, []), job_url: job_url
    }} order by started_at, load_id))
    from run_reports
    semi join numbered using (run_key)
    inner join loads using (load_id)
    left join contents using (load_id)
    left join failures using (load_id)
    group by run_key
"""
_FAILURES = f"""
    select key, to_json(list_sort(list({{
        attempt: attempt, case_number: case_number, is_retried: is_retried, job_url: job_url,
        details: details
    }})))
    from (
        select *, run_on as day, {points.TEST_KEY} || chr(31) || run_key as key
        from test_failures
    )
    where {_IN_SEGMENT} and {_IN_SLICE} group by key
"""

_KERNEL_RUNS = f"""
    with runs as (
        select
            run_id, run_name, run_at, commit, branch, is_main, device, count(*) as point_count,
            sum(hash(load_id, series_id, kernel, metric, value, mark)) as checksum
        from ({points.KERNEL_VALUES}) where project = $project group by all
    ),
    numbers as (from ({points.KERNEL_RUN_NUMBERS}) where project = $project)
    select
        {points.KERNEL_RUN_KEY} as run_key, run_id, run_name, run_at::date as day,
        min(run_at) as run_at, commit, branch, is_main, min(run_number) as run_number,
        sum(point_count) as point_count,
        list_sort(list({{name: device, size: runs.point_count, checksum: checksum}})) as scopes
    from runs left join numbers using (run_name, run_at, is_main) group by all
"""
_OF_THE_DEVICES = "device in $scopes"
_METRIC_NAMES = f"""
    select distinct kernel || chr(31) || metric
    from (select *, run_at::date as day from measurements) where {_IN_SEGMENT}
"""

_OF_A_SWEEP = """
    swept_at::date as day,
    concat_ws(chr(31), swept_at::date, sweep_id, if(is_main, null, branch)) as run_key
"""
_RESULTS = f"select *, {_OF_A_SWEEP} from sweep_results"
_CASES = f"""
    select
        * replace (if(isfinite(speedup) and speedup > 0, speedup, null) as speedup), {_OF_A_SWEEP}
    from sweep_measurements
"""
_SWEEP_RUNS = f"""
    select
        run_key, sweep_id as run_id, sweep_id as run_name, day, min(swept_at) as run_at,
        min(commit) as commit, min(branch) as branch, bool_or(is_main) as is_main,
        list_sort(list_distinct(list(device))) as devices,
        histogram(status) as statuses, bool_or(is_outage) as is_outage,
        count(distinct op) as operator_count, count(*) as point_count,
        [{{name: devices::varchar, size: point_count, checksum: sum(checksum)}}] as scopes
    from (
        select *, hash(results) as checksum from ({_RESULTS}) as results
        union all by name
        select *, hash(cases) as checksum from ({_CASES}) as cases
    )
    where project = $project group by run_key, sweep_id, day
"""
# A log of times may say nothing of how its operators ended, and a failure has no times.
_OUTCOMES = f"""
    with cases as (
        select
            run_key, op, geomean(cases.speedup) as speedup, min(cases.speedup) as worst,
            count(cases.speedup) as sound_count,
            count(*) as case_count, count_if(against_baseline = 'slower') as slower_count,
            count_if(is_accurate is null) as unchecked_count,
            list_sort(list_distinct(list(implementation) filter (where cases.speedup > 0)))
                as implementations,
            list_sort(list_distinct(list(kernel) filter (where time_us is not null))) as kernels
        from ({_CASES}) as cases where {_IN_SEGMENT} group by all
    ),
    results as (
        select run_key, op, op_file, status, reason, is_wrong from ({_RESULTS}) where {_IN_SEGMENT}
    )
    select * exclude (run_key), run_key
    from results full join cases using (run_key, op) inner join numbered using (run_key)
"""
_BY = "select {0}, to_json(list(item order by {2})) from ({1}) as item group by {0}"
_SWEEP_CASES = f"""
    select
        run_key, op, suite, kernel, device, dtype, shape, method, time_us, baseline_us, speedup,
        is_accurate, accuracy_reason, doubt, speedup_low, speedup_high, against_baseline, elements
    from ({_CASES}) where {_IN_SEGMENT} and {_OF_THE_RUNS}
"""

HISTORIES = {
    "snapshots": History(_SNAPSHOT_RUNS, {"file": _series(points.SNAPSHOT_POINTS)}),
    "reports": History(
        _REPORT_RUNS,
        {
            "file": _series(points.FILE_POINTS),
            "test": _series(points.TEST_POINTS, _TEST_NAMES),
            "shards": _SHARDS,
            "failures": _FAILURES,
        },
        narrowed={
            "test_case_results": _OF_THE_REPORTS,
            "test_failures": _OF_THE_RUNS,
            "run_file_timings": _OF_THE_RUNS,
        },
    ),
    "kernels": History(
        _KERNEL_RUNS,
        {"kernel": _series(points.KERNEL_POINTS)},
        {"metric": _METRIC_NAMES},
        narrowed={"kernel_timings": _OF_THE_DEVICES, "measurements": _OF_THE_DEVICES},
    ),
    "sweeps": History(
        _SWEEP_RUNS,
        {
            "operator": _BY.format("op", _OUTCOMES, "run, op_file, status"),
            "outcomes": _BY.format("run_key", _OUTCOMES, "op, op_file, status"),
            "cases": _BY.format("run_key", _SWEEP_CASES, "item"),
        },
    ),
}
