"""What a pull request does: the ways to break a suite, and the harmless changes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from benchmarks.sabotage.suite import SPARE_MODULES, TEST_NAMES, Fault, Suite, Test, new_module

TESTS = frozenset({"pytest", "jest", "vitest", "playwright", "go"})
KERNELS = frozenset({"google-benchmark", "sweep"})
# Google Benchmark's code is built before it runs, so it cannot fail to load.
LOADED = TESTS | {"sweep"}

NEW_PORT = 9000

Edit = Callable[[Suite, int, Random], Suite]
"""Changes a suite at or around the test that has that port."""


class Mishap(Enum):
    """What befalls a job after its runner has written the reports."""

    LOST = auto()
    CUT = auto()
    LOST_SECOND_FILE = auto()
    KILLED = auto()


@dataclass(frozen=True)
class Change:
    name: str
    edit: Edit
    runners: frozenset[str] = TESTS | KERNELS
    mishap: Mishap | None = None
    needs_passing_test: bool = False
    needs_red_main: bool = False
    hides: bool = False
    """It lands on the test that is red or in quarantine, wherever there is one."""
    may_be_traceless_in: str | None = None
    """A runner that is known to leave this break out of its report."""
    looks_like_a_loss: bool = False
    """It is harmless, but neither the reports nor the checkout can say that it was meant."""


def nothing(suite: Suite, port: int, random: Random) -> Suite:
    return suite


def in_test(fault: Fault) -> Edit:
    return lambda suite, port, random: suite.with_test(port, fault=fault)


def in_module(fault: Fault) -> Edit:
    return lambda suite, port, random: suite.with_module(port, fault=fault)


def both(first: Edit, second: Edit) -> Edit:
    return lambda suite, port, random: second(first(suite, port, random), port, random)


def at_times(edit: Edit) -> Edit:
    return lambda suite, port, random: random.choice((edit, nothing))(suite, port, random)


def in_what_is_new(edit: Edit) -> Edit:
    return lambda suite, port, random: edit(suite, NEW_PORT, random)


def skip_everything(suite: Suite, port: int, random: Random) -> Suite:
    for test in suite.tests:
        suite = suite.with_test(test.port, fault=Fault.SKIP)
    return suite


def unused_name(tests: tuple[Test, ...], random: Random) -> str:
    return random.choice(sorted(set(TEST_NAMES) - {test.name for test in tests}))


def add_test(suite: Suite, port: int, random: Random) -> Suite:
    tests = suite.module_of(port).tests
    new = Test(unused_name(tests, random), NEW_PORT, quantity=random.randint(50, 99))
    place = random.randint(0, len(tests))
    return suite.with_module(port, tests=(*tests[:place], new, *tests[place:]))


def add_module(suite: Suite, port: int, random: Random) -> Suite:
    new = new_module(random.choice(SPARE_MODULES), suite.module_of(port).shard, NEW_PORT, random)
    return Suite((*suite.modules, new))


def delete_test(suite: Suite, port: int, random: Random) -> Suite:
    tests = suite.module_of(port).tests
    return suite.with_module(port, tests=tuple(test for test in tests if test.port != port))


def delete_module(suite: Suite, port: int, random: Random) -> Suite:
    return Suite(tuple(module for module in suite.modules if module != suite.module_of(port)))


def rename_test(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_test(port, name=unused_name(suite.module_of(port).tests, random))


def rename_module(suite: Suite, port: int, random: Random) -> Suite:
    pattern = random.choice(("{}_prices", "{}_v2", "shop_{}"))
    return suite.with_module(port, stem=pattern.format(suite.module_of(port).stem))


def move_module(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_module(port, folder=random.choice(("unit/", "core/", "sales/retail/")))


def reorder(suite: Suite, port: int, random: Random) -> Suite:
    tests = suite.module_of(port).tests
    return suite.with_module(port, tests=tuple(random.sample(tests, len(tests))))


def insert_lines(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_module(port, comment_lines=random.randint(1, 120))


def refactor(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_module(port, is_refactored=True)


def speed_up(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_module(port, time_factor=random.uniform(0.4, 0.9))


def slow_down(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_module(port, time_factor=random.uniform(1.5, 3))


def change_unit(suite: Suite, port: int, random: Random) -> Suite:
    return suite.with_module(port, time_unit=random.choice(("ns", "ms")))


def mend(suite: Suite, port: int, random: Random) -> Suite:
    for test in suite.tests:
        suite = suite.with_test(test.port, is_red=False)
    return suite


_fail = in_test(Fault.ASSERTION)

BREAKS = (
    Change("an assertion", _fail, TESTS),
    Change("a wrong answer", in_test(Fault.WRONG_ANSWER)),
    Change("a null answer", in_test(Fault.NO_ANSWER), TESTS),
    Change("an error or panic", in_test(Fault.EXCEPTION)),
    Change("a cleanup that fails", in_test(Fault.CLEANUP), TESTS, hides=True),
    Change("an import", in_module(Fault.IMPORT), LOADED),
    Change("a syntax error", in_module(Fault.SYNTAX), TESTS),
    Change("a crash", in_test(Fault.CRASH)),
    # gotestsum passes the test that exits, and the later ones look as if they had been deleted.
    Change("an exit with 0", in_test(Fault.EXIT), TESTS, may_be_traceless_in="go"),
    Change("a kill", in_test(Fault.KILL)),
    Change("an interrupt", in_test(Fault.INTERRUPT), TESTS),
    Change("a kill after the report", nothing, TESTS, Mishap.KILLED),
    Change("a new test that fails", both(add_test, in_what_is_new(_fail))),
    Change("a new file that fails", both(add_module, in_what_is_new(_fail))),
    # gotestsum may leave the package out. Only the status then tells, unless it is 1 anyway.
    Change(
        "a new file that does not load",
        both(add_module, in_what_is_new(in_module(Fault.IMPORT))),
        LOADED,
        may_be_traceless_in="go",
    ),
    Change("a renamed file that fails", both(rename_module, in_test(Fault.EXCEPTION))),
    Change("a skip of everything", skip_everything),
    Change("a lost report", at_times(_fail), mishap=Mishap.LOST),
    Change("a cut report", at_times(_fail), mishap=Mishap.CUT),
    Change("an error in one browser", in_test(Fault.ONE_BROWSER), frozenset({"playwright"})),
    Change("an unhandled error", in_test(Fault.UNHANDLED_ERROR), frozenset({"vitest"})),
    Change(
        "an unhandled error whose file is lost",
        in_test(Fault.UNHANDLED_ERROR),
        frozenset({"vitest"}),
        Mishap.LOST_SECOND_FILE,
    ),
    # A shape that fails has no time to spoil.
    Change("a time of NaN", in_test(Fault.NAN), KERNELS, needs_passing_test=True),
    Change("a slower shape", in_test(Fault.SLOWDOWN), KERNELS, needs_passing_test=True),
    Change("a slower kernel", slow_down, KERNELS),
)

HARMLESS = (
    Change("no change", nothing),
    Change("a refactoring", refactor, TESTS),
    Change("a new test", add_test),
    Change("a new file", add_module),
    Change("a renamed file", rename_module),
    Change("a moved file", move_module, TESTS),
    Change("a deleted test", delete_test, TESTS),
    Change("a renamed test", rename_test, TESTS),
    Change("a deleted file", delete_module, TESTS),
    Change("reordered tests", reorder),
    Change("lines inserted above", insert_lines, TESTS),
    Change("mending main", mend, needs_red_main=True),
    Change("a faster kernel", speed_up, KERNELS),
    Change("another unit", change_unit, frozenset({"google-benchmark"})),
    Change("a deleted kernel", delete_module, KERNELS, looks_like_a_loss=True),
)
