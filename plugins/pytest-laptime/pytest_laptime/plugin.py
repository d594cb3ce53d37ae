"""The options and hooks. Without one of the options, the plugin does nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import pytest

from pytest_laptime.shards import Plan
from pytest_laptime.skips import SkipList, active_platforms

T = TypeVar("T")

_COLLECTED = "laptime_collected"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("laptime").addoption
    add("--laptime-plan", metavar="FILE", help="A plan from `laptime plan`.")
    add("--laptime-shard", metavar="I/N", help="The shard to run, from 1, such as 2/8.")
    add(
        "--laptime-part",
        choices=("serial", "parallel"),
        help="Run only the shard's serial files, or only the others.",
    )
    add("--laptime-disabled", metavar="FILE", help="Skip the tests on this disabled list.")
    add("--laptime-slow", metavar="FILE", help="Skip the tests on this slow list.")
    add(
        "--laptime-mode",
        choices=("with-slow", "only-slow", "only-disabled"),
        help="Run slow tests too, only slow tests, or only disabled ones.",
    )
    add(
        "--laptime-platform",
        metavar="NAME",
        action="append",
        default=[],
        help="A platform that this run counts as, such as rocm. May repeat.",
    )


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if bool(option.laptime_plan) != bool(option.laptime_shard):
        raise pytest.UsageError("--laptime-plan and --laptime-shard go together")
    if option.laptime_part and not option.laptime_plan:
        raise pytest.UsageError("--laptime-part needs --laptime-plan")
    for kind in ("slow", "disabled"):
        if option.laptime_mode == f"only-{kind}" and not config.getoption(f"laptime_{kind}"):
            raise pytest.UsageError(f"--laptime-mode only-{kind} needs --laptime-{kind}")
    if option.laptime_plan or option.laptime_disabled or option.laptime_slow:
        config.pluginmanager.register(Selection(config), "laptime-selection")


def _load(config: pytest.Config, name: str | None, parse: Callable[[str], T]) -> T | None:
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
        self.plan = _load(config, option.laptime_plan, lambda text: Plan(json.loads(text)))
        self.shard = _shard_index(option.laptime_shard, self.plan) if self.plan else None
        slow_mode = ["slow"] if self.mode in ("with-slow", "only-slow") else []
        self.platforms = active_platforms([*option.laptime_platform, *slow_mode])
        self.disabled, self.slow = (
            _load(config, name, lambda text: SkipList(text, self.platforms))
            for name in (option.laptime_disabled, option.laptime_slow)
        )
        self.collected = 0

    # First, so that we see node ids before xdist adds its groups to them.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        self.collected = len(items)
        getattr(config, "workeroutput", {})[_COLLECTED] = self.collected
        kept: list[pytest.Item] = []
        dropped: list[pytest.Item] = []
        for item in items:
            (kept if self._is_wanted(item.nodeid) else dropped).append(item)
        for item in kept:
            item.user_properties.append(("laptime_node_id", item.nodeid))
            if reason := self._skip_reason(item.nodeid):
                item.add_marker(pytest.mark.skip(reason=reason))
        if (plan := self.plan) and plan.lanes > 1:
            kept.sort(key=lambda item: plan.place(item.nodeid).position)
        config.hook.pytest_deselected(items=dropped)
        items[:] = kept

    def _is_wanted(self, node_id: str) -> bool:
        only = {"only-slow": self.slow, "only-disabled": self.disabled}.get(self.mode)
        if only and not only.find(node_id):
            return False
        if not self.plan:
            return True
        place = self.plan.place(node_id)
        part = "serial" if place.is_serial else "parallel"
        return place.shard == self.shard and self.part in (None, part)

    def _skip_reason(self, node_id: str) -> str | None:
        if self.mode == "only-disabled":
            return None
        if self.disabled and (entry := self.disabled.find(node_id)):
            return f"disabled: {entry.link}" if entry.link else "disabled by the skip list"
        if self.slow and "slow" not in self.platforms and self.slow.find(node_id):
            return "slow: runs with --laptime-mode with-slow"
        return None

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.collected += getattr(node, "workeroutput", {}).get(_COLLECTED, 0)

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
