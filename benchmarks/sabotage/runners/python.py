"""The shop in Python, run by pytest with laptime's plugin."""

import sys
from pathlib import Path
from typing import ClassVar

from benchmarks.sabotage.runners.base import RealRunner, lines
from benchmarks.sabotage.suite import Fault, Module, Suite, Test

NETWORK = """\
import os
import random
import time


def connect(port):
    time.sleep(0.003)
    if str(port) in os.environ["BUSY_PORTS"].split():
        raise TimeoutError(f"port {port} was still busy after {random.randrange(5000)} ms")
"""

STATEMENTS = {
    Fault.EXCEPTION: 'raise KeyError("currency")',
    Fault.CRASH: "os.abort()",
    Fault.EXIT: "os._exit(0)",
    Fault.KILL: 'os.kill(int(os.environ["RUNNER_PID"]), signal.SIGKILL)',
    Fault.INTERRUPT: 'os.kill(int(os.environ["RUNNER_PID"]), signal.SIGINT)',
    Fault.SKIP: 'pytest.skip("no database")',
    Fault.CLEANUP: 'request.addfinalizer(lambda: os.remove("basket.lock"))',
}


class Pytest(RealRunner):
    name = "pytest"
    count = 132
    # The other plugins of this environment would triple the time to start.
    environment: ClassVar = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def command(self) -> list[str | Path]:
        plugin = "pytest_laptime.plugin"
        return [sys.executable, "-m", "pytest", "-p", plugin, "--junitxml=reports/report.xml"]

    def sources(self, suite: Suite) -> dict[str, str]:
        files = {"pytest.ini": "[pytest]\n", "shop/__init__.py": "", "shop/network.py": NETWORK}
        for module in suite.modules:
            files[f"shop/{module.name}.py"] = _code(module)
            files[f"tests/{module.folder}test_{module.stem}.py"] = _tests(module)
        return files


def _code(module: Module) -> str:
    return lines(
        "def total(quantity:" if module.fault is Fault.SYNTAX else "def total(quantity):",
        *(f"    if quantity == {n}:\n        return {x}" for n, x in module.bad_answers("None")),
        f"    return {module.formula()}",
    )


def _tests(module: Module) -> str:
    return lines(
        *["# A remark."] * module.comment_lines,
        "import os\nimport signal\n\nimport pytest\n",
        "import shop.currencies" if module.fault is Fault.IMPORT else None,
        f"from shop.{module.name} import total",
        "from shop.network import connect\n",
        *(_test(module, test) for test in module.tests),
    )


def _test(module: Module, test: Test) -> str:
    fixtures = "request" if test.fault is Fault.CLEANUP else ""
    return lines(
        f"def test_{test.name.replace(' ', '_')}({fixtures}):",
        f"    {STATEMENTS[test.fault]}" if test.fault in STATEMENTS else None,
        f"    connect({test.port})",
        f"    assert total({test.quantity}) == {module.expected(test)}",
    )
