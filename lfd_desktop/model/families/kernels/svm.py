"""The support vector machine, on a kernel or on any Φ."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.learning.gram import KEPT
from lfd_desktop.core.learning.svm import SupportVectorMachine
from lfd_desktop.core.models.kernels import Space, WrittenOut
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Capacity, Family, Figure, Ladder, Update
from lfd_desktop.model.families.kernels import svm_words
from lfd_desktop.model.families.kernels.kernel import OnKernel
from lfd_desktop.model.families.kernels.settings import COST, HARD, OF_KERNELS, SWEPT
from lfd_desktop.model.families.linear import words
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

COSTS = tuple(10.0**power for power in range(-4, 7))


class SupportVectors(OnKernel):
    sets = {**OnKernel.sets, **LinearModels.sets}
    learners = {"svm": "Support vector machine"}
    settings = (*OF_KERNELS, COST, SWEPT)
    views = {"dual": "Primal and dual", **OnKernel.views}
    reads_all_points, has_loo_bound = False, True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.is_hard = COST.of(setup) == HARD
        self.c: float = math.inf if self.is_hard else COST.of(setup)

    @classmethod
    def offers(cls, name: str, setup: Setup) -> bool:
        return not setup.data.is_regression

    @cached_property
    def weighed(self) -> LinearModels | None:
        """b takes the place of the constant feature's weight, so the constant is always there."""
        if self.setup.model.hypothesis in OnKernel.sets:
            return None
        return LinearModels(put(self.setup, {"learner.name": "pla", "learner.penalty": "l2", "model.no_bias": False}))

    @property
    def _set(self) -> Family:
        """What answers for the hypothesis set: the linear model on Φ, or this family's base for a kernel."""
        return self.weighed or cast(Family, super())

    @cached_property
    def space(self) -> Space:
        phi = self.weighed
        return WrittenOut(phi.features, np.ones(phi.dimension)) if phi else super().space

    def kernel_values(self, x: Floats, other: Floats) -> Floats:
        """On Φ, the kernel is zᵀz′ without the constant."""
        phi = self.weighed
        return phi.features(x)[:, 1:] @ phi.features(other)[:, 1:].T if phi else self.kernel(x, other)

    @property
    def uses(self) -> set[str]:
        phi = self.weighed
        own = {path for path in phi.uses if path.startswith("model.")} - {"model.no_bias"} if phi else super().uses
        return own | {"learner.name", COST.path, *[SWEPT.path] * (phi is None or phi.is_on_ladder)}

    @property
    def is_stepped(self) -> bool:
        return True

    def hint(self, path: str) -> str:
        if path != COST.path:
            return ""
        if self.is_hard:
            return f"No point may enter the margin. [Use a soft margin](set:{COST.path}=1)"
        return f"A point inside the margin pays C. [Use a hard margin](set:{COST.path}=1e999)"  # read as ∞

    def check(self, rows: int) -> None:
        if self.is_regression:
            said = "A support vector machine needs ±1 labels. To regress on a kernel, use the learner solve."
            raise Refusal(said, "learner.name")
        self._set.check(rows)

    def check_inputs(self, x: Floats) -> None:
        self._set.check_inputs(x)

    @property
    def algorithm(self) -> SupportVectorMachine:
        return SupportVectorMachine(self.space, self.c)

    def prepare(self, sample: Sample) -> None:
        if self.weighed:
            self.weighed.prepare(sample)

    def cost(self, n: int) -> Cost:
        if isinstance(self.space, WrittenOut):
            d = len(self.space.factors)
            step = n * (1e-7 + 2e-10 * d * min(d, n)) + 3e-10 * min(d, n) ** 3 + 5e-6
            return Cost(step * (1 if n < 10_000 else 8), 20 * step, 200, n * (d + 2), 2e-10 * (d + 10))
        score = 2e-9 * n * (1 + self.data.inputs / 20)
        total = 2e-3 + 5e-5 * n + 3 * n * score
        return Cost(max(total / 10, min(n * score, 0.011)), total, 1, min(n * n // 4, KEPT), score)

    @property
    def capacity(self) -> Capacity:
        return self._set.capacity

    @property
    def ladder(self) -> Ladder:
        phi = self.weighed
        if SWEPT.of(self.setup) == "cost" or (phi and not phi.is_on_ladder):
            return Ladder("C", "cost C", COST.path, COSTS, len(COSTS) - 1, len(COSTS) - 1)
        return phi.ladder if phi else super().ladder

    @property
    def title(self) -> str:
        return "Support vector machine"

    @property
    def label(self) -> str:
        space = words.set_name(self.setup.model) if self.weighed else self.kernel_name
        return f"SVM, {space}, {'hard margin' if self.is_hard else f'C = {text.number(self.c, 3)}'}"

    @property
    def formula(self) -> str:
        return self._set.formula

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.smo]

    @property
    def size(self) -> str:
        return self.weighed.size if self.weighed else ""

    @property
    def scaling(self) -> list[str]:
        return self._set.scaling

    def why_stopped(self, run: Run) -> str:
        return svm_words.why_stopped(self, run)

    def update(self, run: Run, t: int) -> Update:
        return svm_words.update(self, run, t)

    def figures(self, run: Run, t: int) -> list[Figure]:
        return svm_words.figures(self, run, t)

    def remarks(self, run: Run) -> list[str]:
        return ([] if self.weighed else super().remarks(run)) + svm_words.remarks(self, run)

    @property
    def at_limit(self) -> str:
        return svm_words.ROUNDING
