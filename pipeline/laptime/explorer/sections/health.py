"""The lists of the page of health."""

from laptime.core.tabular import Record
from laptime.explorer.sections.spans import Spans
from laptime.explorer.source import ProjectMarts
from laptime.findings import benchmarks, health, wording
from laptime.findings.listing import Filter
from laptime.findings.points import SEPARATOR


def key_of(test: Record) -> str:
    return SEPARATOR.join((test["test_file"], test["test_class"], test["test_name"]))


def lists(found: health.Health, spans: Spans) -> Record:
    def keyed(test: Record) -> Record:
        return {**test, "key": key_of(test)}

    return {
        "has_runs": bool(found.last_runs),
        "caveats": [{**run, "text": health.caveat(run)} for run in found.runs_with_caveats],
        "failing": [
            keyed(test)
            | {
                "span": spans.of(test, "test", test["first_failed_at"]),
                "state": health.state(test),
                "bisection": wording.bisection(test),
            }
            for test in found.failing
        ],
        "flaky": [keyed(test) | {"rate": health.failure_rate(test)} for test in found.flaky],
        "quarantined": list(map(keyed, found.quarantined)),
        "returnable": found.returnable,
        "incidents": found.incidents,
        "missing": [file | {"absence": health.absence(file)} for file in found.missing_files],
    }


def benchmark_list(source: ProjectMarts, spans: Spans) -> list[Record]:
    failing = benchmarks.failing_benchmarks(source.database, Filter(source.project, state=None))
    return [
        row
        | {
            "title": benchmarks.title(row),
            "trouble": benchmarks.trouble(row),
            "span": spans.of(row, "kernel", row["first_failed_at"]),
        }
        for row in failing
    ]
