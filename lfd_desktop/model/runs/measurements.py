"""The errors of one step of a run. The side panel and `report` both read these."""

import math
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.model.runs.run import Run


class Measure(NamedTuple):
    """An error on a set of points: 0/1 when classifying, squared when regressing."""

    n: int
    value: float | None = None
    mistakes: int | None = None
    errors: Floats = np.empty(0)  # of each point

    @property
    def tally(self) -> str:
        if self.mistakes is None and self.n:
            return f"{self.n:,} point{'s' * (self.n != 1)}"
        return f"{self.mistakes or 0} of {self.n}"


class Measurements(NamedTuple):
    run: Run
    t: int
    g: Floats
    e_in: Measure
    e_val: Measure
    e_test: Measure
    e_out: float | None
    loss: float | None
    e_aug: float | None
    baseline: float | None  # E_in of always answering the majority class, or the mean

    @property
    def d_vc(self) -> int:
        return len(self.g)


@np.errstate(all="ignore")
def measure(run: Run, t: int | None = None) -> Measurements:
    """At step t, or at the last step made."""
    t = run.last if t is None else min(t, run.last)
    g, train, objective = run.g(t), run.train, run.recipe.objective
    loss = e_aug = baseline = None
    if train.n:
        plus = (train.y > 0).mean()
        baseline = float(train.y.var() if run.setup.data.is_regression else min(plus, 1 - plus))
    if train.n and run.rule.has_loss:
        loss = float(objective.mean_loss(train, g[None])[0])
        e_aug = loss + float(objective.penalty(g, train.n))
    e_in, e_val, e_test = (_measure(run, sample, g) for sample in (train, run.validation, run.test))
    return Measurements(run, t, g, e_in, e_val, e_test, finite(run.e_out(g)), finite(loss), finite(e_aug), baseline)


def finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _measure(run: Run, sample: Sample, g: Floats) -> Measure:
    if not sample.n:
        return Measure(0)
    errors = run.error(sample.scores(g[None]), sample.y)[0]
    return Measure(
        sample.n, finite(float(errors.mean())), None if run.setup.data.is_regression else int(errors.sum()), errors
    )
