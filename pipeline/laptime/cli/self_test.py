"""Prints what `laptime sweep --self-test` found."""

from collections import Counter
from collections.abc import Sequence

from laptime.cli.output import print_table
from laptime.core.errors import LaptimeError
from laptime.core.text import counted
from laptime.sweep.self_test import Check

_NEEDS_NO_GPU = "a wrong answer"


def print_checks(checks: Sequence[Check]) -> None:
    print_table(["check", "status", "detail"], ([c.name, c.status, c.detail] for c in checks))
    statuses = Counter[str](check.status for check in checks)
    print("\n" + ", ".join(f"{statuses[name]} {name}" for name in ("passed", "failed", "skipped")))
    if all(check.status == "skipped" for check in checks if check.name != _NEEDS_NO_GPU):
        print("CUDA was not tested.")
    if statuses["failed"]:
        failed = counted(statuses["failed"], "check")
        raise LaptimeError(f"{failed} failed, so do not trust a sweep on this machine.")
    if not statuses["passed"]:
        raise LaptimeError("No check could run.")
