"""`quarantine.json`: the part of main's summary that `laptime check` needs."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from laptime.core.errors import LaptimeError
from laptime.core.messages import signature
from laptime.core.tabular import Record
from laptime.gates.main.summary import MainFile, MainJob, MainSummary, Quarantined
from laptime.gates.run.tests import Job, Test

_VERSION = 1


def as_text(quarantined: Iterable[Record], jobs: Mapping[Job, MainJob]) -> str:
    """From rows of the mart `quarantined_tests`. It has hashes in place of their messages."""
    tests = []
    for row in quarantined:
        tests.append({name: row[name] for name in ("node_id", *Test._fields, "reason")})
        if row["reason"] != "pinned":
            flakes = {(x["job"], x["config"], signature(x["message"])) for x in row["flakes"]}
            tests[-1] |= {"reruns": row["reruns"], "flakes": sorted(flakes)}
    listed = [
        {
            "job": job.name,
            "config": job.config,
            "report_count": main.report_count,
            "files": {
                name: [file.ran_count, file.leg_count, " ".join(sorted(file.name_sample))]
                for name, file in sorted(main.files.items())
            },
        }
        for job, main in sorted(jobs.items())
    ]

    def lines(items: list[Record]) -> str:
        return "[" + ",".join(f"\n{json.dumps(item)}" for item in items) + "]"

    return f'{{"version": {_VERSION},\n"tests": {lines(tests)},\n"jobs": {lines(listed)}}}\n'


def read_summary(path: Path) -> MainSummary:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > _VERSION:
            raise LaptimeError(f"{path} was made by a newer laptime. Upgrade laptime.")
        return MainSummary(
            jobs={Job(job["job"], job["config"]): _job(job) for job in stored.get("jobs", ())},
            quarantine={Test.from_row(test): _quarantined(test) for test in stored["tests"]},
            knows_failures=False,
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LaptimeError(f"{path} is not a quarantine file ({error!r}).") from error


def _job(stored: dict[str, Any]) -> MainJob:
    files = {
        name: MainFile(int(ran_count), int(leg_count), frozenset(sample.split()))
        for name, (ran_count, leg_count, sample) in stored["files"].items()
    }
    return MainJob(files, int(stored["report_count"]))


def _quarantined(stored: dict[str, Any]) -> Quarantined:
    if "flakes" not in stored:
        return Quarantined(None)
    flakes: dict[Job, dict[str, str | None]] = {}
    for job, config, error in stored["flakes"]:
        flakes.setdefault(Job(job, config), {})[error] = None
    return Quarantined(flakes)
