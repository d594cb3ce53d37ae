"""Bisects the slower kernel with the code of `laptime bisect`, on a machine that is made up."""

import math
from datetime import timedelta
from itertools import pairwise

from laptime.archive.experiments import Experiment
from laptime.core.experiment_defaults import MARGIN_PERCENT, MAX_PAIRS
from laptime.demo.made_up import kernels
from laptime.demo.made_up.history import PROJECT, Night, chance, commit_hash
from laptime.experiments import conclusions
from laptime.experiments.bench import Bench, Budget
from laptime.experiments.bisection import Bisection
from laptime.experiments.samples import Sample
from laptime.gates.run.series import Series

_SUBJECTS = {commit_hash(kernels.SLOWING_COMMIT): "Made up: use smaller tiles in attention"}
_RUN_TIME = timedelta(seconds=20)


class _Machine:
    """Stands in for checking a commit out and running its benchmark."""

    def __init__(self, commit_numbers: range) -> None:
        self.numbers = {commit_hash(number): number for number in commit_numbers}
        self.run_count = 0
        self._noise = chance("bisection")

    def prepare(self, commit: str) -> Sample:
        return Sample()

    def run(self, commit: str) -> Sample:
        self.run_count += 1
        kernel, device = kernels.SLOWER_KERNEL, next(iter(kernels.DEVICES))
        time_us = kernels.time_us(kernel, device, self.numbers[commit], self._noise)
        return Sample({Series("kernel", kernel, kernels.SUITE, device): time_us})


def bisect(nights: list[Night], experiment_id: str) -> Experiment:
    """The search is told only the two nights, as it would be by the finding."""
    good, bad = next(
        (before, after)
        for before, after in pairwise(nights)
        if after.commit_number >= kernels.SLOWING_COMMIT
    )
    machine = _Machine(range(good.commit_number, bad.commit_number + 1))
    bench = Bench(machine, Budget(MAX_PAIRS, math.inf), coin=chance("order of runs"))
    margin = MARGIN_PERCENT / 100
    bisection = Bisection(bench, list(machine.numbers), math.log1p(margin))
    bisection.run()
    conclusion = conclusions.of_bisection(bisection, is_finished=True)
    started_at = bad.started_at + timedelta(days=2, hours=1)
    return Experiment(
        experiment_id=experiment_id,
        project=PROJECT,
        kind="bisect",
        base_commit=good.commit,
        head_commit=bad.commit,
        name=kernels.SLOWER_KERNEL,
        command=["made-up-benchmark", "{output}"],
        margin=margin,
        started_at=started_at,
        finished_at=started_at + machine.run_count * _RUN_TIME,
        run_count=machine.run_count,
        subject=_SUBJECTS.get(conclusion.culprit or ""),
        # The marts give a finding the bisection of its name and range, so one build is enough.
        finding_range=f"{good.commit}..{bad.commit}",
        **vars(conclusion),
    )
