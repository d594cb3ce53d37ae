"""The gates, on generated pull requests that are known to be broken or harmless.

A `suite` is edited by one of the `changes` in one of the `contexts`, which makes one of the
`plans`. The `ci` has one of the `runners` test it, a `witness` confirms that the runner found what
was meant, and the reports go into the `corpus`. None of that uses laptime's code. Two `versions` of
laptime then do the `judging`, through their command lines, and the client must agree.

    LAPTIME_SABOTAGE_FOLDER   Keep the corpus in this folder, and use it again. The folder also
                              gets each miss, with its command and output, under `judged/`.
    LAPTIME_SABOTAGE_SHARE    Use only this share of the pull requests, such as 0.1.

It needs npm, Go and gotestsum. Delete a kept corpus after a change to this package, and once it is
so old that laptime takes its mains for stale.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Figure
from benchmarks.sabotage import corpus, figures, versions
from benchmarks.sabotage.judging import RECIPE, Verdict, judge, judged_otherwise
from benchmarks.sabotage.runners import RUNNERS
from benchmarks.sabotage.versions import Answer, Version


def run(scratch: Path) -> Iterator[Figure]:
    folder = Path(os.environ.get("LAPTIME_SABOTAGE_FOLDER", scratch)).resolve()
    share = float(os.environ.get("LAPTIME_SABOTAGE_SHARE", 1))
    root = folder / "corpus"

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        parts = pool.map(lambda runner: corpus.provide(root, scratch, runner, share), RUNNERS)
        pull_requests = [pull_request for part in parts for pull_request in part]
        yield from figures.sizes(pull_requests)
        own = [Verdict(one, Answer(one.status)) for one in pull_requests]
        yield from figures.errors("The runner's own status", own)

        def place_of(version: Version) -> Path:
            return folder / "judged" / version.name.lower().replace(" ", "-")

        def judged_by(version: Version) -> dict[str, list[Verdict]]:
            return judge(version, pull_requests, place_of(version))

        both = (versions.release(root, scratch), versions.working_tree(root))
        for version, gates in zip(both, pool.map(judged_by, both), strict=True):
            for gate, verdicts in gates.items():
                yield from figures.errors(f"{version.name}, {gate}", verdicts, gate == RECIPE)
            strictest = next(iter(gates.values()))
            yield from figures.counted_apart(version.name, strictest)

    client = versions.its_client(root, scratch)
    differing, count = judged_otherwise(client, gates, place_of(version))
    detail = f"of {count} {figures.breakdown(differing)}"
    yield Figure("Client: answers that differ from the home's", len(differing), 0, detail=detail)
