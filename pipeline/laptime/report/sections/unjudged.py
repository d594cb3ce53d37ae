"""What the detector could not judge."""

from typing import Any

from laptime.report.source import Source

_SERIES = """
    select * from (
        select kernel as name, concat_ws(' ', suite, shape) as place, status, noise, run_count
        from kernel_series where project = $project
        union all
        select test_file, job || ' / ' || config, status, noise, run_count
        from test_series where project = $project
    )
"""
_WORST = f"{_SERIES} where status in ('noisy', 'vanished') order by status, noise desc, name, place"


def read(source: Source) -> dict[str, Any]:
    return {
        "counts": source.rows(
            f"select status, count(*) as n from ({_SERIES}) group by all order by n desc"
        ),
        "series": source.top(
            50,
            _WORST,
        ),
    }
