"""The optimum of a run's objective as λ varies, and the constraint ‖w‖² ≤ C that each λ amounts to."""

import math
from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import without_frames
from lfd_desktop.core.learning.losses import SQUARED
from lfd_desktop.core.learning.solvers import triangle
from lfd_desktop.core.learning.training import Training
from lfd_desktop.core.work import Work
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.runs.run import Run

LAMBDAS = np.logspace(3, -6, 37)
_LEAST, _MOST = 1e-12, 1e15


class Optima:
    """Solves the run's problem for any λ. The methods yield between steps of work, and return their answer."""

    def __init__(self, family: LinearModels, run: Run) -> None:
        self.family, self.run = family, run
        self.path: list[Floats] = []  # w_reg at the first of LAMBDAS, as far as `trace` has come
        self._sample: ZSample | None = None
        self._near: tuple[float, ...] = ()

    @property
    def heavy(self) -> bool:
        return self.run.heavy or self.family.objective.l1  # lasso's first use imports scipy

    def at(self, lam: float) -> Work[Floats]:
        family, objective = self.family, self.family.objective._replace(lam=lam)
        if self._sample is None:  # least squares needs only R and Qᵀy, however many points there are
            z = self.run.train.through(family.features)
            self._sample = ZSample(*triangle(*z)) if objective.loss is SQUARED else z
        recipe = family.algorithm.recipe._replace(
            learner="solve", objective=objective, start="hand", weights=self._near
        )
        fit = yield from without_frames(Training(family.features, recipe).steps_in_z(self._sample, Streams(0)))
        self._near = tuple(fit.g.numbers())
        return fit.g.numbers()

    def trace(self) -> Iterator[float]:
        for lam in LAMBDAS[len(self.path) :]:
            self.path.append((yield from self.at(lam)))

    def lambda_for(self, budget: float) -> Work[float]:
        """The λ whose optimum has size C; 0 where the unconstrained optimum is within the budget."""

        def excess(log_lam: float) -> Work[float]:
            w = yield from self.at(math.exp(log_lam))
            return math.log(max(weight_size(self.family, w), 1e-300) / budget)

        a = math.log(self.family.objective.lam or 1)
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


def weight_size(family: LinearModels, w: Floats) -> float:
    """‖w‖², or ‖w‖₁ under L1, over the weights that are penalised."""
    return float(family.objective._replace(lam=1).penalty(w, 1))
