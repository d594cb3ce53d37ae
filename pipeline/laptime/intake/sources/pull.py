"""Pulls the configured sources and the inbox. A failure is recorded, and stops nothing else."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from laptime.core import clock, progress
from laptime.core.errors import LaptimeError
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.settings.sources import Source
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Receipt
from laptime.intake.sources import git, globs, inbox
from laptime.intake.sources.finished import MIN_SETTLE_S
from laptime.intake.sources.state import SourceState, all_states, load_state, state_path

_DECIDES_WHAT_IS_READ = {"glob", "url", "git", "branch", "path"}


@dataclass(frozen=True)
class Pulled:
    receipt: Receipt
    failures: dict[str, str]
    """A message for each source that failed, by the source's key."""
    has_recovered: bool
    """Whether a source that failed last time has not."""


def pull_all(
    home: Home, sources: Sequence[Source], inbox_settle_s: float | None = MIN_SETTLE_S
) -> Pulled:
    """Call this under the writer's lock. With no `inbox_settle_s`, the inbox is left alone."""
    intake = Intake(home)
    failures, has_recovered = {}, False
    for source in sorted(sources, key=lambda source: source.key):
        had_failed = load_state(home, source.name).error
        if error := pull_source(home, source, intake).error:
            failures[source.key] = f"The source {source.name} failed: {error}"
        elif had_failed:
            has_recovered = True
    if inbox_settle_s is not None:
        inbox.drain(home, intake, inbox_settle_s)
    for warning in intake.receipt.warnings:
        progress.log.warning(warning)
    return Pulled(intake.receipt, failures, has_recovered)


def pull_source(home: Home, source: Source, intake: Intake) -> SourceState:
    progress.report(f"Pulling {source.name}")
    state = load_state(home, source.name)
    decisive = source.model_dump(include=_DECIDES_WHAT_IS_READ)
    settings_hash = short_hash(decisive, source.labels, *source.map)
    if state.settings_hash != settings_hash:
        state = SourceState(source.name, settings_hash)
    pull = globs.pull if source.glob else git.pull
    # Only those who have such a source wait for s3fs or httpx to be imported.
    if source.bucket_url:
        from laptime.intake.sources.buckets import pull
    elif source.url:
        from laptime.intake.sources.http import pull
    receipt = intake.receipt
    handled_before, refused_before = receipt.handled, len(receipt.refused)
    try:
        pull(home, source, state, intake)
        state.error = None
    except LaptimeError as error:
        state.error = str(error)
    if count := receipt.handled - handled_before:
        refused = receipt.refused[refused_before:]
        # Of a git source's versions, it is the newest that matters.
        is_useless = len(refused) == count or bool(source.git and receipt.is_last_refused)
        state.refused = {r.refusal_id: str(r) for r in refused if is_useless}
    if source.glob:
        # Nothing may ever replace a stray file, so forgetting it must do.
        state.refused = {id: why for id, why in state.refused.items() if intake.refusals.has(id)}
    if state.refused and not state.error:
        state.error = f"What it last brought was refused: {[*state.refused.values()][-1]}"
    if not state.error:
        state.pulled_at = clock.now()
    state.save(home)
    return state


def note_accepted(home: Home, refusal_id: str) -> None:
    """A held file has been let in, so its source has brought something usable after all."""
    for state in all_states(home):
        if refusal_id in state.refused:
            state.refused = {}
            state.save(home)


def drop_unconfigured(home: Home, sources: Sequence[Source]) -> None:
    for state in all_states(home):
        if state.name not in {source.name for source in sources}:
            state_path(home, state.name).unlink()
            shutil.rmtree(git.mirror_path(home, state.name), ignore_errors=True)
