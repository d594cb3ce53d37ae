"""The shop in JavaScript, run by Jest, Vitest and Playwright."""

import subprocess
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from benchmarks.harness import Unavailable
from benchmarks.sabotage.runners.base import RealRunner, lines, require
from benchmarks.sabotage.suite import Fault, Module, Suite, Test

CONNECT = """\
function connect(port) {
  for (const end = Date.now() + 3; Date.now() < end; );
  if (process.env.BUSY_PORTS.includes(port)) {
    throw new Error(`port ${port} was still busy after ${Date.now() % 5000} ms`);
  }
}
"""

# Vitest's JUnit report leaves out unhandled errors, so a second file counts them.
UNHANDLED_ERRORS_REPORTER = """\
import { writeFileSync } from "node:fs";

export default class {
  onTestRunEnd(_, errors) {
    writeFileSync(
      "reports/unhandled.xml",
      `<testsuite name="vitest unhandled errors" errors="${errors.length}" ` +
        `timestamp="${new Date().toISOString()}"/>`,
    );
  }
}
"""

PLAYWRIGHT_CONFIG = """\
module.exports = { workers: 1, projects: [{ name: "chromium" }, { name: "firefox" }] };
"""

EMPTY_BASKET = """\
  const basket = [];
  %s(() => {
    if (basket.pop()) throw new Error("the basket was not emptied");
  });"""

_WAIT = "await new Promise((resolve) => setTimeout(resolve, 2000));"
STATEMENTS = {
    Fault.EXCEPTION: "undefined.currency;",
    Fault.ONE_BROWSER: 'if (test.info().project.name === "firefox") undefined.currency;',
    Fault.UNHANDLED_ERROR: 'Promise.reject(new Error("the receipt was not sent"));',
    Fault.CLEANUP: 'basket.push("an item");',
    Fault.CRASH: f'process.kill(process.pid, "SIGABRT"); {_WAIT}',
    Fault.EXIT: "process.exit(0);",
    Fault.KILL: f'process.kill(Number(process.env.RUNNER_PID), "SIGKILL"); {_WAIT}',
    Fault.INTERRUPT: f'process.kill(Number(process.env.RUNNER_PID), "SIGINT"); {_WAIT}',
}


class NodeRunner(RealRunner):
    packages: ClassVar[tuple[str, ...]]
    arguments: ClassVar[tuple[str, ...]]
    config_files: ClassVar[Mapping[str, str]] = {}
    test_library: ClassVar[str]
    describe: ClassVar[str] = "describe"
    after_each: ClassVar[str] = "afterEach"

    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        require("node", "npm")
        # Node looks for packages in the folders above the checkout too.
        install = ["npm", "install", "--prefix", scratch, "--no-audit", "--no-fund", *self.packages]
        done = subprocess.run(install, capture_output=True, text=True)
        if done.returncode:
            raise Unavailable(f"npm could not install {self.name}: {done.stderr.strip()}")

    def command(self) -> list[str | Path]:
        return [self.scratch / "node_modules/.bin" / self.name, *self.arguments]

    @abstractmethod
    def importing(self, names: str, source: str) -> str: ...

    @abstractmethod
    def exporting(self, name: str) -> str: ...

    def sources(self, suite: Suite) -> dict[str, str]:
        files = {"package.json": '{"name": "shop"}\n', **self.config_files}
        files["src/network.js"] = lines(CONNECT, self.exporting("connect"))
        for module in suite.modules:
            files[f"src/{module.name}.js"] = self._code(module)
            files[f"tests/{module.folder}{module.stem}.test.js"] = self._tests(module)
        return files

    def _code(self, module: Module) -> str:
        return lines(
            "function total(quantity) {",
            *(f"  if (quantity === {n}) return {x};" for n, x in module.bad_answers("null")),
            f"  return {module.formula()}{' *' if module.fault is Fault.SYNTAX else ''};",
            "}",
            self.exporting("total"),
        )

    def _tests(self, module: Module) -> str:
        src = "../" * (1 + module.folder.count("/")) + "src"
        is_amiss = module.fault is Fault.IMPORT
        cleans_up = any(test.fault is Fault.CLEANUP for test in module.tests)
        return lines(
            *["// A remark."] * module.comment_lines,
            self.importing("afterEach, describe, expect, test", self.test_library),
            self.importing("connect", f"{src}/network.js"),
            self.importing("total", f"{src}/{'currencies' if is_amiss else module.name}.js"),
            f'\n{self.describe}("{module.name}", () => {{',
            EMPTY_BASKET % self.after_each if cleans_up else None,
            *(self._test(module, test) for test in module.tests),
            "});",
        )

    def _test(self, module: Module, test: Test) -> str:
        return lines(
            f'  test{".skip" if test.fault is Fault.SKIP else ""}("{test.name}", async () => {{',
            f"    {STATEMENTS[test.fault]}" if test.fault in STATEMENTS else None,
            f"    connect({test.port});",
            f"    expect(total({test.quantity})).toBe({module.expected(test)});",
            "  });",
        )


class CommonJsRunner(NodeRunner):
    def importing(self, names: str, source: str) -> str:
        return f'const {{ {names} }} = require("{source}");'

    def exporting(self, name: str) -> str:
        return f"module.exports = {{ {name} }};"


class Jest(CommonJsRunner):
    name = "jest"
    count = 90
    packages = ("jest@30.5.2", "jest-junit@17.0.0")
    arguments = ("--runInBand", "--reporters=jest-junit")
    environment: ClassVar = {
        "JEST_JUNIT_OUTPUT_FILE": "reports/report.xml",
        "JEST_JUNIT_ADD_FILE_ATTRIBUTE": "true",
        "JEST_JUNIT_REPORT_TEST_SUITE_ERRORS": "true",
    }
    test_library = "@jest/globals"


class Playwright(CommonJsRunner):
    """Its tests open no page, so it needs no browser."""

    name = "playwright"
    count = 40
    packages = ("@playwright/test@1.66.1",)
    arguments = ("test", "--reporter=junit")
    environment: ClassVar = {
        "PLAYWRIGHT_JUNIT_OUTPUT_FILE": "reports/report.xml",
        "PLAYWRIGHT_JUNIT_INCLUDE_RETRIES": "1",
    }
    config_files: ClassVar = {"playwright.config.js": PLAYWRIGHT_CONFIG}
    test_library = "@playwright/test"
    describe = "test.describe"
    after_each = "test.afterEach"
    results_per_test = 2


class Vitest(NodeRunner):
    name = "vitest"
    count = 80
    packages = ("vitest@3.2.7", "vite@7.3.8")
    arguments = (
        *("run", "--reporter=junit", "--outputFile.junit=reports/report.xml"),
        "--reporter=./unhandled-errors.mjs",
        # One worker for all files takes half the time.
        *("--no-isolate", "--no-file-parallelism"),
    )
    config_files: ClassVar = {"unhandled-errors.mjs": UNHANDLED_ERRORS_REPORTER}
    test_library = "vitest"

    def importing(self, names: str, source: str) -> str:
        return f'import {{ {names} }} from "{source}";'

    def exporting(self, name: str) -> str:
        return f"export {{ {name} }};"
