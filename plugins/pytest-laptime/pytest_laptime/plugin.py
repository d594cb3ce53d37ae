"""The options. Without one of them, the plugin only adds to a JUnit report."""

from __future__ import annotations

import time

import pytest

from pytest_laptime import labels, root_folder
from pytest_laptime.quarantine import Quarantine, read_reruns
from pytest_laptime.recording import NodeIds, Recorder, Setups
from pytest_laptime.selection import Selection, load

# The processor time used before plugins load counts as start-up. More than this means that pytest
# was called by a program with work of its own, and then none of it counts.
_LONGEST_PYTHON_START_S = 3
_started = 0.0


def pytest_addoption(parser: pytest.Parser) -> None:
    global _started
    python_s = time.process_time()
    _started = time.monotonic() - (python_s if python_s < _LONGEST_PYTHON_START_S else 0)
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
        "--laptime-quarantine",
        metavar="FILE",
        help="Run the tests in this quarantine.json again when they fail. One pass will do.",
    )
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
    add(
        "--laptime-label",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="A label for the JUnit report, such as config=py312. May repeat.",
    )


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if not hasattr(config, "workerinput"):
        root_folder.check(config)
    if bool(option.laptime_plan) != bool(option.laptime_shard):
        raise pytest.UsageError("--laptime-plan and --laptime-shard go together")
    if option.laptime_part and not option.laptime_plan:
        raise pytest.UsageError("--laptime-part needs --laptime-plan")
    for kind in ("slow", "disabled"):
        if option.laptime_mode == f"only-{kind}" and not config.getoption(f"laptime_{kind}"):
            raise pytest.UsageError(f"--laptime-mode only-{kind} needs --laptime-{kind}")
    planned = {}
    if option.laptime_plan or option.laptime_disabled or option.laptime_slow:
        selection = Selection(config)
        config.pluginmanager.register(selection, "laptime-selection")
        planned = selection.planned()
    if (reruns := load(config, option.laptime_quarantine, read_reruns)) is not None:
        config.pluginmanager.register(Quarantine(reruns, config.rootpath), "laptime-quarantine")
    given = dict(map(_label, option.laptime_label)) | planned
    if getattr(option, "xmlpath", None):
        config.pluginmanager.register(NodeIds(config), "laptime-node-ids")
        # Otherwise the report's times leave set-up out already.
        if config.getini("junit_duration_report") == "total":
            config.pluginmanager.register(Setups(), "laptime-setups")
        if not hasattr(config, "workerinput"):
            config.pluginmanager.register(Recorder(config, given, _started), "laptime-recorder")


def _label(text: str) -> tuple[str, str]:
    name, is_pair, value = text.partition("=")
    if not is_pair or name not in labels.NAMES:
        names = ", ".join(labels.NAMES)
        raise pytest.UsageError(f"--laptime-label {text}: write NAME=VALUE, with one of {names}")
    return name, value
