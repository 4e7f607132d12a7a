"""The optimum of a run's objective as λ varies, and the constraint ‖w‖² ≤ C that each λ amounts to."""

import math
from collections.abc import Generator, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import SQUARED
from lfd_desktop.core.learning.solvers import triangle
from lfd_desktop.core.learning.training import Training
from lfd_desktop.model.runs.run import Run

LAMBDAS = np.logspace(3, -6, 37)
_LEAST, _MOST = 1e-12, 1e15


class Optima:
    """Solves the run's problem for any λ. The methods yield between steps of work, and return their answer."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.path: list[Floats] = []  # w_reg at the first of LAMBDAS, as far as `trace` has come
        self._sample: Sample | None = None
        self._near: tuple[float, ...] = ()

    @property
    def heavy(self) -> bool:
        return self.run.heavy or self.run.recipe.objective.l1  # lasso's first use imports scipy

    def at(self, lam: float) -> Generator[None, None, Floats]:
        run = self.run
        objective = run.recipe.objective._replace(lam=lam)
        if self._sample is None:  # least squares needs only R and Qᵀy, however many points there are
            self._sample = Sample(*triangle(*run.train)) if objective.loss is SQUARED else run.train
        recipe = run.recipe._replace(learner="solve", objective=objective, start="hand", weights=self._near)
        training = Training(self._sample, recipe, Streams(0))
        for _ in training:
            yield
        self._near = tuple(training.g[0])
        return training.g[0]

    def trace(self) -> Iterator[None]:
        for lam in LAMBDAS[len(self.path) :]:
            self.path.append((yield from self.at(lam)))

    def lambda_for(self, budget: float) -> Generator[None, None, float]:
        """The λ whose optimum has size C; 0 where the unconstrained optimum is within the budget."""

        def excess(log_lam: float) -> Generator[None, None, float]:
            w = yield from self.at(math.exp(log_lam))
            return math.log(max(weight_size(self.run, w), 1e-300) / budget)

        a = math.log(self.run.recipe.objective.lam or 1)
        over_a = yield from excess(a)
        b, over_b, stride = a, over_a, math.copysign(0.5, over_a)
        while over_a * over_b > 0:  # the size falls as λ grows: walk until C is passed
            if not math.log(_LEAST) < b < math.log(_MOST):
                return 0.0 if over_b < 0 else _MOST
            a, over_a, b, stride = b, over_b, min(max(b + stride, math.log(_LEAST)), math.log(_MOST)), 2 * stride
            over_b = yield from excess(b)
        for _ in range(60):  # the Illinois method, written out because it must yield
            if abs(over_b) < 1e-7:
                break
            c = b - over_b * (b - a) / (over_b - over_a)
            over_c = yield from excess(c)
            a, over_a = (b, over_b) if over_c * over_b < 0 else (a, over_a / 2)
            b, over_b = c, over_c
        return min(math.exp(b), _MOST)


def weight_size(run: Run, w: Floats) -> float:
    """‖w‖², or ‖w‖₁ under L1, over the weights that are penalised."""
    return float(run.recipe.objective._replace(lam=1).penalty(w, 1))
