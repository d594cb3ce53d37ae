"""Draws the pull requests, and works out the truth about each before anything has run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

from benchmarks.sabotage.changes import BREAKS, KERNELS, Change
from benchmarks.sabotage.contexts import CONTEXTS, Context
from benchmarks.sabotage.pull_requests import Truth
from benchmarks.sabotage.suite import Suite, new_suite

SEED = 1
AIMED_SHARE = 0.25
"""Of changes, these land on the test that is red or in quarantine. The rest land anywhere."""


@dataclass(frozen=True)
class Main:
    """A runner's main branch, with the tests that some contexts make red or flaky."""

    runner: str
    suite: Suite
    red_port: int
    flaky_port: int

    @property
    def contexts(self) -> list[Context]:
        # Only tests can be put in quarantine.
        return [c for c in CONTEXTS if not (c.has_quarantine and self.runner in KERNELS)]

    def suites(self, context: Context) -> tuple[Suite, ...]:
        return tuple(self.suite.with_test(self.red_port, is_red=leg.is_red) for leg in context.legs)

    def busy(self, context: Context) -> frozenset[int]:
        return frozenset([self.flaky_port] if context.is_flaking else [])

    def troubled(self, context: Context) -> dict[int, str]:
        red = {self.red_port: "red on main"} if context.is_main_red else {}
        return red | ({self.flaky_port: "in quarantine"} if context.has_quarantine else {})


def new_main(runner: str) -> Main:
    random = Random(f"{SEED} {runner}")
    suite = new_suite(random)
    red, flaky = random.sample(suite.tests, 2)
    return Main(runner, suite, red.port, flaky.port)


@dataclass(frozen=True)
class Plan:
    main: Main
    change: Change
    context: Context
    port: int
    """Of the test at which the change is aimed."""
    legs: tuple[int, ...]
    """Those that it affects. The others run as main does."""
    suites: tuple[Suite, ...]
    busy_at_first: int | None

    @property
    def shard(self) -> int:
        return self.main.suite.module_of(self.port).shard if self.context.is_sharded else 0

    @property
    def truth(self) -> Truth:
        if self.change not in BREAKS:
            return Truth.UNEXPLAINED if self.change.looks_like_a_loss else Truth.HARMLESS
        busy = self.main.busy(self.context)
        before = [suite.symptoms(busy) for suite in self.main.suites(self.context)]
        after = [suite.symptoms(busy) for suite in self.suites]
        return Truth.MASKED if before == after and not self.change.mishap else Truth.BROKEN

    @property
    def place(self) -> str:
        module = self.main.suite.module_of(self.port)
        (test,) = (test for test in module.tests if test.port == self.port)
        words = [f"{module.name}: {test.name}", self.main.troubled(self.context).get(self.port)]
        if len(self.legs) < len(self.context.legs):
            words.append(f"only on leg {self.legs[0] + 1}")
        return ", ".join(filter(None, words))

    @property
    def identity(self) -> object:
        """Two plans that agree in this are one pull request, whatever their changes are called."""
        mishap = self.change.mishap and (self.change.mishap, self.legs, self.shard)
        return self.context, self.suites, self.busy_at_first, mishap


def distinct_plans(main: Main, changes: tuple[Change, ...]) -> Iterator[Plan]:
    """The changes take turns, and each goes through the contexts in an order of its own."""
    seen = set()
    for turn in count():
        lap, step = divmod(turn, len(main.contexts))
        for change in (change for change in changes if main.runner in change.runners):
            seed = f"{SEED} {main.runner} {change.name} {lap}"
            context = Random(seed).sample(main.contexts, len(main.contexts))[step]
            if change.needs_red_main and not context.is_main_red:
                continue
            plan = _draw(main, change, context, seed)
            if plan.identity not in seen:
                seen.add(plan.identity)
                yield plan


def _draw(main: Main, change: Change, context: Context, seed: str) -> Plan:
    random = Random(f"{seed} {context.name}")
    troubled = main.troubled(context)
    # Contexts in which main is healthy get the same edit, so that they can share its real runs.
    edit_seed = f"{seed} {context.name if troubled else ''}"

    aim = Random(f"{edit_seed} aim")
    ports = [test.port for test in main.suite.tests]
    if change.needs_passing_test:
        ports = [port for port in ports if port not in troubled]
    elif troubled and (change.hides or aim.random() < AIMED_SHARE):
        ports = list(troubled)
    port = aim.choice(ports)

    legs = tuple(range(len(context.legs)))
    if change in BREAKS:
        legs = random.choice([legs, *((leg,) for leg in legs)])
    suites = tuple(
        change.edit(suite, port, Random(edit_seed)) if leg in legs else suite
        for leg, suite in enumerate(main.suites(context))
    )
    steady = [test.port for test in suites[0].tests if test.port not in troubled]
    busy_at_first = random.choice(steady) if context.is_retried else None
    return Plan(main, change, context, port, legs, suites, busy_at_first)
