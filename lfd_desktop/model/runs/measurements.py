"""The errors of one step of a run. The side panel and `report` both read these."""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Figure
from lfd_desktop.model.runs.measuring import baselines, finite, mean_errors, point_errors
from lfd_desktop.model.runs.run import Run


class Measure(NamedTuple):
    """An error on a set of points: 0/1 when classifying, squared when regressing."""

    n: int
    value: float | None = None
    mistakes: int | None = None
    errors: Floats = np.empty(0)  # of each point

    @property
    def tally(self) -> str:
        return text.count(self.n, "point") if self.mistakes is None and self.n else f"{self.mistakes or 0} of {self.n}"


class Measurements(NamedTuple):
    run: Run
    t: int
    g: Hypotheses
    e_in: Measure
    e_val: Measure
    e_test: Measure
    e_out: float | None  # None where f is unknown; it may be infinite
    loss: float | None = None
    e_aug: float | None = None
    baseline: float | None = None  # E_in of always answering the majority class, or the mean

    @property
    def figures(self) -> list[Figure]:
        return self.run.family.figures(self.run, self.t) if self.e_in.n else []

    def shown(self, revealed: bool) -> "Measurements":
        return self if revealed or self.e_out is None else self._replace(e_out=text.HIDDEN)


@np.errstate(all="ignore")
def measure(run: Run, t: int | None = None, instead_of_e_out: float | None = None) -> Measurements:
    """At step t, or at the run's answer. Where E_out is not needed yet, `text.PENDING` may stand in."""
    t = run.answer if t is None else min(t, run.last)
    g, is_regression = run.g(t), run.setup.data.is_regression

    def on(sample: Sample) -> Measure:
        if not sample.n:
            return Measure(0)
        scores = run.scores_on(g, sample)
        each, mean = point_errors(scores, sample.y, is_regression)[0], mean_errors(scores, sample.y, is_regression)[0]
        return Measure(sample.n, finite(mean), None if is_regression else int(np.count_nonzero(each)), each)

    e_out = run.e_out(g) if instead_of_e_out is None or run.target is None else instead_of_e_out
    more = run.family.losses(g, run.train) | {"baseline": baselines(run.train, is_regression)} if run.train.n else {}
    further = {name: finite(values[0]) for name, values in more.items()}
    return Measurements(run, t, g, on(run.train), on(run.validation), on(run.test), e_out, **further)
