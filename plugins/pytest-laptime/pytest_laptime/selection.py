"""Chooses the tests of a shard, and skips those on the lists."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import pytest

from pytest_laptime.platforms import Platforms
from pytest_laptime.shards import Plan
from pytest_laptime.skips import SkipList

T = TypeVar("T")

_COLLECTED, _MISMATCH, _TAKEN_OUT = "laptime_collected", "laptime_mismatch", "laptime_taken_out"


def load(config: pytest.Config, name: str | None, parse: Callable[[str], T]) -> T | None:
    if not name:
        return None
    try:
        content = (config.invocation_params.dir / name).read_bytes()
        return parse(content.decode(json.detect_encoding(content)))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise pytest.UsageError(f"laptime cannot use {name}: {cause}") from error


def _shard_index(text: str, plan: Plan) -> int:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise pytest.UsageError(f"--laptime-shard {text}: write it as 2/8, counting from 1")
    if int(found[2]) != plan.shard_count:
        raise pytest.UsageError(
            f"--laptime-shard {text}: plan {plan.plan_id} has {plan.shard_count} shards, so some "
            "tests would not run. Use that count, or make a new plan."
        )
    return int(found[1])


class Selection:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self.mode, self.part = option.laptime_mode, option.laptime_part
        self.plan = load(config, option.laptime_plan, lambda text: Plan(json.loads(text)))
        self.shard = _shard_index(option.laptime_shard, self.plan) if self.plan else None
        slow_mode = ["slow"] if self.mode in ("with-slow", "only-slow") else []
        self.platforms = Platforms([*option.laptime_platform, *slow_mode])
        self.disabled, self.slow = (
            load(config, name, lambda text: SkipList(text, self.platforms))
            for name in (option.laptime_disabled, option.laptime_slow)
        )
        self.collected = 0
        self._skipped: dict[pytest.Item, str] = {}
        self.taken_out: dict[str, int] = {}
        self.mismatch: str | None = None

    def planned(self) -> dict[str, str]:
        """For the report. The plan predicts only a whole shard."""
        if not (self.plan and self.shard):
            return {}
        shard = f"{self.shard}/{self.plan.shard_count}"
        if narrowed := self.part or (self.mode != "with-slow" and self.mode):
            return {"shard": f"{shard} {narrowed}"}
        return {"shard": shard, "predicted_s": f"{self.plan.predicted_s[self.shard - 1]:.3f}"}

    # First, so that we see node ids before xdist adds its groups to them.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        self.collected = len(items)
        if self.plan:
            self.mismatch = self.plan.mismatch({item.nodeid.partition("::")[0] for item in items})
        kept: list[pytest.Item] = []
        dropped: list[pytest.Item] = []
        for item in items:
            (kept if self._is_wanted(item.nodeid) else dropped).append(item)
        for item in kept:
            if skip := self._skip(item.nodeid):
                item.add_marker(pytest.mark.skip(reason=skip[1]))
                self._skipped[item] = skip[0]
        if (plan := self.plan) and plan.lanes > 1:
            kept.sort(key=lambda item: plan.place(item.nodeid).position)
        config.hook.pytest_deselected(items=dropped)
        items[:] = kept

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """By now `-k` and `-m` have had their say. Each of xdist's workers collects everything."""
        lists = (self._skipped[item] for item in session.items if item in self._skipped)
        self.taken_out = dict(Counter(lists))
        found = {_COLLECTED: self.collected, _MISMATCH: self.mismatch, _TAKEN_OUT: self.taken_out}
        getattr(session.config, "workeroutput", {}).update(found)

    def _is_wanted(self, node_id: str) -> bool:
        only = {"only-slow": self.slow, "only-disabled": self.disabled}.get(self.mode)
        if only and not only.find(node_id):
            return False
        if not self.plan:
            return True
        place = self.plan.place(node_id)
        part = "serial" if place.is_serial else "parallel"
        return place.shard == self.shard and self.part in (None, part)

    def _skip(self, node_id: str) -> tuple[str, str] | None:
        """The list that skips it, and the reason."""
        if self.mode == "only-disabled":
            return None
        if self.disabled and (entry := self.disabled.find(node_id)):
            return (
                "disabled",
                f"disabled: {entry.link}" if entry.link else "disabled by the skip list",
            )
        if self.slow and "slow" not in self.platforms and self.slow.find(node_id):
            return "slow", "slow: runs with --laptime-mode with-slow"
        return None

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        output = getattr(node, "workeroutput", {})
        self.collected += output.get(_COLLECTED, 0)
        self.mismatch = self.mismatch or output.get(_MISMATCH)
        self.taken_out = self.taken_out or output.get(_TAKEN_OUT, {})

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # An empty shard is fine. A suite in which nothing at all was collected is still an error.
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self.collected:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.plan and self.shard:
            terminalreporter.write_line(
                f"laptime: plan {self.plan.plan_id}, shard {self.shard}/{self.plan.shard_count}, "
                f"predicted {self.plan.predicted_s[self.shard - 1]:.1f} s"
            )
        for name, applied in (("disabled", self.disabled), ("slow", self.slow)):
            if applied:
                count = self.taken_out.get(name, 0)
                terminalreporter.write_line(
                    f"laptime: the {name} list took out {count} test{'' if count == 1 else 's'}"
                )
        if self.mismatch:
            terminalreporter.write_line(f"laptime: warning: {self.mismatch}", yellow=True)
