"""A small shop and its tests, in no language yet. The truth about a change is read from here.

Each module has a function that prices a quantity. Each test connects to a port of its own, and
then checks one price. Connecting takes a moment, so that no test has a time of zero, and it fails
when the port is busy: that is a flake. In the kernels' formats, a module is a kernel and a test is
one of its shapes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from typing import Any, Self

MODULES = ("cart", "invoice", "refund", "stock", "voucher")
SPARE_MODULES = ("delivery", "gift", "loyalty", "postage", "rental", "wishlist")
TEST_NAMES = (
    *("single item", "small order", "large order", "bulk order", "first purchase", "guest"),
    *("member", "weekend", "holiday", "export", "pickup", "preorder", "sample", "subscription"),
)
TESTS_PER_MODULE = 6


class Fault(Enum):
    # The test's answer is not the one that it expects.
    ASSERTION = auto()
    WRONG_ANSWER = auto()
    NO_ANSWER = auto()
    # The test meets these before it connects.
    EXCEPTION = auto()
    ONE_BROWSER = auto()
    UNHANDLED_ERROR = auto()
    CRASH = auto()
    EXIT = auto()
    KILL = auto()
    INTERRUPT = auto()
    SKIP = auto()
    # It meets this at its end, whether or not it has failed.
    CLEANUP = auto()
    # A kernel's time.
    NAN = auto()
    SLOWDOWN = auto()
    # The whole module does not load.
    IMPORT = auto()
    SYNTAX = auto()


@dataclass(frozen=True)
class Test:
    name: str
    port: int
    """Also its identity, which outlasts a new name."""
    quantity: int
    is_red: bool = False
    """Whether main has given it a wrong expectation."""
    fault: Fault | None = None

    def symptom(self, busy: frozenset[int]) -> str | None:
        """What goes wrong in it, leaving out the numbers."""
        if self.fault not in (None, Fault.ASSERTION, Fault.WRONG_ANSWER, Fault.NO_ANSWER):
            return self.fault.name
        if self.port in busy:
            return "a busy port"
        if self.fault is Fault.NO_ANSWER:
            return "no number"
        return "another number" if self.fault or self.is_red else None


@dataclass(frozen=True)
class Module:
    name: str
    stem: str
    """Its tests' file is named after this."""
    price: int
    shard: int
    tests: tuple[Test, ...]
    folder: str = ""
    """Below the usual one, with a final slash."""
    comment_lines: int = 0
    is_refactored: bool = False
    time_factor: float = 1
    """This and the unit are a kernel's."""
    time_unit: str = "us"
    fault: Fault | None = None

    def expected(self, test: Test) -> int:
        """What the test takes for the right answer."""
        return test.quantity * self.price + test.is_red + 2 * (test.fault is Fault.ASSERTION)

    def bad_answers(self, nothing: str) -> Iterator[tuple[int, str]]:
        """The quantities that the code gets wrong, and what it returns for them."""
        for test in self.tests:
            if test.fault is Fault.WRONG_ANSWER:
                yield test.quantity, str(test.quantity * self.price + 7)
            elif test.fault is Fault.NO_ANSWER:
                yield test.quantity, nothing

    def formula(self) -> str:
        if self.is_refactored:
            return f"quantity + quantity*{self.price - 1}"
        return f"quantity * {self.price}"


@dataclass(frozen=True)
class Suite:
    modules: tuple[Module, ...]

    @property
    def tests(self) -> list[Test]:
        return [test for module in self.modules for test in module.tests]

    def module_of(self, port: int) -> Module:
        return next(m for m in self.modules if any(test.port == port for test in m.tests))

    def with_module(self, port: int, **fields: Any) -> Self:
        """With those fields changed in the module that has that port's test."""
        old = self.module_of(port)
        modules = (replace(m, **fields) if m is old else m for m in self.modules)
        return replace(self, modules=tuple(modules))

    def with_test(self, port: int, **fields: Any) -> Self:
        tests = (replace(t, **fields) if t.port == port else t for t in self.module_of(port).tests)
        return self.with_module(port, tests=tuple(tests))

    def shard(self, index: int) -> Self:
        return replace(self, modules=tuple(m for m in self.modules if m.shard == index))

    def symptoms(self, busy: frozenset[int]) -> dict[int | str, str]:
        """All that goes wrong in a run, by the test's port or the module's name."""
        slower = {module.name: "slower" for module in self.modules if module.time_factor > 1}
        unloaded = {module.name: module.fault.name for module in self.modules if module.fault}
        failed = {test.port: symptom for test in self.tests if (symptom := test.symptom(busy))}
        return slower | unloaded | failed


def new_module(name: str, shard: int, first_port: int, random: Random) -> Module:
    names = random.sample(TEST_NAMES, TESTS_PER_MODULE)
    tests = (Test(name, first_port + n, quantity=2**n) for n, name in enumerate(names))
    return Module(name, name, random.randint(3, 40), shard, tuple(tests))


def new_suite(random: Random) -> Suite:
    return Suite(
        tuple(new_module(name, n % 2, 8000 + 10 * n, random) for n, name in enumerate(MODULES))
    )
