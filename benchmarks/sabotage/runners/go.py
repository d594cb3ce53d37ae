"""The shop in Go, with a package for each module, run by gotestsum."""

from pathlib import Path

from benchmarks.sabotage.runners.base import RealRunner, lines, require
from benchmarks.sabotage.suite import Fault, Module, Suite, Test

NETWORK = """\
package network

import (
	"fmt"
	"os"
	"strings"
	"time"
)

func Connect(port int) error {
	time.Sleep(10 * time.Millisecond)
	if strings.Contains(os.Getenv("BUSY_PORTS"), fmt.Sprint(port)) {
		return fmt.Errorf("port %d was still busy after %d ms", port, time.Now().UnixMicro()%5000)
	}
	return nil
}
"""

SIGNALS = """\
package network

import (
	"os"
	"strconv"
	"syscall"
	"time"
)

func Crash()     { send(os.Getpid(), syscall.SIGABRT) }
func Exit()      { syscall.Exit(0) }
func Kill()      { send(runner(), syscall.SIGKILL) }
func Interrupt() { send(runner(), syscall.SIGINT) }

func runner() int {
	pid, err := strconv.Atoi(os.Getenv("RUNNER_PID"))
	if err != nil {
		panic(err)
	}
	return pid
}

func send(pid int, signal syscall.Signal) {
	syscall.Kill(pid, signal)
	time.Sleep(2 * time.Second)
}
"""

STATEMENTS = {
    Fault.EXCEPTION: 'var rates map[string]int\n\trates["euro"] = 1',
    Fault.CRASH: "network.Crash()",
    Fault.EXIT: "network.Exit()",
    Fault.KILL: "network.Kill()",
    Fault.INTERRUPT: "network.Interrupt()",
    Fault.SKIP: 't.Skip("no database")',
    Fault.CLEANUP: 't.Cleanup(func() { t.Error("the basket was not emptied") })',
}


class Go(RealRunner):
    name = "go"
    count = 110

    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        require("go", "gotestsum")

    def command(self) -> list[str | Path]:
        return ["gotestsum", "--junitfile", "reports/report.xml"]

    def sources(self, suite: Suite) -> dict[str, str]:
        files = {
            "go.mod": "module example.com/shop\n\ngo 1.19\n",
            "network/network.go": NETWORK,
            "network/signals.go": SIGNALS,
        }
        for module in suite.modules:
            path = f"{module.folder}{module.stem}/{module.name}"
            files |= {f"{path}.go": _code(module), f"{path}_test.go": _tests(module)}
        return files


def _code(module: Module) -> str:
    return lines(
        f"package {module.name}\n",
        "func Total(quantity int) any {",
        *(f"\tif quantity == {n} {{\n\t\treturn {x}\n\t}}" for n, x in module.bad_answers("nil")),
        f"\treturn {module.formula()}",
        None if module.fault is Fault.SYNTAX else "}",
    )


def _tests(module: Module) -> str:
    return lines(
        *["// A remark."] * module.comment_lines,
        f"package {module.name}\n",
        'import "testing"',
        'import "example.com/shop/network"',
        'import _ "example.com/shop/currencies"' if module.fault is Fault.IMPORT else None,
        "",
        *(_test(module, test) for test in module.tests),
    )


def _test(module: Module, test: Test) -> str:
    return lines(
        f"func Test{test.name.title().replace(' ', '')}(t *testing.T) {{",
        f"\t{STATEMENTS[test.fault]}" if test.fault in STATEMENTS else None,
        f"\tif err := network.Connect({test.port}); err != nil {{\n\t\tt.Fatal(err)\n\t}}",
        f"\tif got, want := Total({test.quantity}), {module.expected(test)}; got != want {{",
        '\t\tt.Errorf("got %v, want %v", got, want)\n\t}\n}',
    )
