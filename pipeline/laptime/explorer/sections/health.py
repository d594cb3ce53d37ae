"""The lists of the page of health."""

from laptime.core.tabular import Record
from laptime.explorer.source import ProjectMarts
from laptime.findings import benchmarks, health
from laptime.findings.listing import Filter
from laptime.findings.points import SEPARATOR


def key_of(test: Record) -> str:
    return SEPARATOR.join((test["test_file"], test["test_class"], test["test_name"]))


def lists(found: health.Health) -> Record:
    def keyed(test: Record) -> Record:
        return {**test, "key": key_of(test)}

    return {
        "has_runs": bool(found.last_runs),
        "caveats": [
            {**run, "text": health.caveat(run)}
            for run in (*found.unfinished_runs, *found.outdated_runs)
        ],
        "failing": [
            keyed(test) | {"since": health.since(test), "state": health.state(test)}
            for test in found.failing
        ],
        "flaky": [keyed(test) | {"rate": health.failure_rate(test)} for test in found.flaky],
        "quarantined": list(map(keyed, found.quarantined)),
        "returnable": found.returnable,
        "incidents": found.incidents,
        "missing": [file | {"absence": health.absence(file)} for file in found.missing_files],
    }


def benchmark_list(source: ProjectMarts) -> list[Record]:
    failing = benchmarks.failing_benchmarks(source.database, Filter(source.project, state=None))
    words = {"title": benchmarks.title, "trouble": benchmarks.trouble, "since": health.since}
    return [row | {name: word(row) for name, word in words.items()} for row in failing]
