"""Has one version of laptime learn the mains, and then judge each pull request with each gate."""

import json
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.sabotage.changes import TESTS
from benchmarks.sabotage.pull_requests import PullRequest, Truth
from benchmarks.sabotage.versions import Answer, Call, Version

GATES = RECIPE, WITHOUT_STATUS, CHECK = "compare", "compare without the status", "check"


@dataclass(frozen=True)
class Verdict:
    pull_request: PullRequest
    answer: Answer

    @property
    def is_miss(self) -> bool:
        """A crash is never the right answer."""
        should_pass = self.pull_request.truth in (Truth.HARMLESS, Truth.UNEXPLAINED)
        return self.answer.status is None or (self.answer.status == 0) != should_pass


def judge(
    version: Version, pull_requests: Sequence[PullRequest], folder: Path
) -> dict[str, list[Verdict]]:
    """By gate. The folder gets the version's home, and an account of each gate's misses."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    home = folder / "home"
    _learn_mains(version, home, pull_requests)

    verdicts = {}
    for gate in GATES:
        if gate == RECIPE and not version.compares_with_status:
            continue
        judged = [one for one in pull_requests if gate != CHECK or _suits_check(one)]
        calls = [_call(gate, version, home, pull_request) for pull_request in judged]
        verdicts[gate] = [Verdict(*pair) for pair in zip(judged, version.ask(calls), strict=True)]
        account = folder / f"misses of {gate}.txt".replace(" ", "-")
        account.write_text("".join(_misses(calls, verdicts[gate])))
    return verdicts


def judged_otherwise(
    client: Version, verdicts: dict[str, list[Verdict]], folder: Path
) -> tuple[list[PullRequest], int]:
    """Of `judge`'s answers, those that the client does not give word for word, and how many it is
    asked for. It has only the exports of that home.
    """
    pairs = [(gate, verdict) for gate in (RECIPE, CHECK) for verdict in verdicts[gate]]
    home = folder / "home"
    calls = [_call(gate, client, home, x.pull_request, is_exported=True) for gate, x in pairs]
    differing = [
        (verdict, answer)
        for (_, verdict), answer in zip(pairs, client.ask(calls), strict=True)
        if answer != verdict.answer
    ]
    account = (f"== {x.pull_request.folder}\n{x.answer}\n{other}\n" for x, other in differing)
    (folder / "differences-of-the-client.txt").write_text("".join(account))
    return [verdict.pull_request for verdict, _ in differing], len(pairs)


def _learn_mains(version: Version, home: Path, pull_requests: Sequence[PullRequest]) -> None:
    """All go into one home, as projects, so that laptime runs only once."""
    projects = {pull_request.project: pull_request for pull_request in pull_requests}
    calls = [
        Call(
            version.corpus / one.runner / "mains",
            ("--home", home, "ingest", project, "--project", project),
        )
        for project, one in projects.items()
    ]
    for answer in version.ask(calls):
        assert answer.status == 0, answer.printed
    version.run(home)
    for project, one in projects.items():
        if one.runner in TESTS:
            quarantined = json.loads(_quarantine(home, project).read_text())["tests"]
            assert bool(quarantined) == one.has_quarantine, f"{project} has {quarantined}"


def _quarantine(home: Path, project: str) -> Path:
    return home / "exports" / project / "quarantine.json"


def _suits_check(pull_request: PullRequest) -> bool:
    """It reads only test reports, and knows nothing of what main fails."""
    return pull_request.runner in TESTS and not pull_request.is_main_red


def _call(
    gate: str, version: Version, home: Path, pull_request: PullRequest, is_exported: bool = False
) -> Call:
    folder, project = version.corpus / pull_request.folder, pull_request.project
    reports, status = folder / "reports", ("--runner-status", pull_request.status)
    summary = home / "exports" / project / "main.json.gz"
    main = ("--against", summary) if is_exported else ("--home", home)
    compare = ("compare", reports, *main, "--project", project, "--fail-on-new")
    check = ("check", reports, "--quarantine", _quarantine(home, project))
    arguments = {RECIPE: compare + status, WITHOUT_STATUS: compare, CHECK: check + status}
    return Call(folder / "checkout", arguments[gate])


def _misses(calls: Sequence[Call], verdicts: Sequence[Verdict]) -> Iterator[str]:
    for call, verdict in zip(calls, verdicts, strict=True):
        if verdict.is_miss:
            one, answer = verdict.pull_request, verdict.answer
            yield (
                f"== {one.truth}: {one.folder} ({one.place}); the runner exited with {one.status}\n"
                f"cd {shlex.quote(str(call.folder))} && "
                f"laptime {shlex.join(map(str, call.arguments))}\n{answer.printed}\n"
            )
