"""Kernel ridge, to regress or to classify."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.learning.gram import KEPT
from lfd_desktop.core.learning.kernel_ridge import DIRECT_UP_TO, KernelRidgeRegression
from lfd_desktop.core.learning.losses import squared
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.kernels import Expansion, Gaussian, WrittenOut
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.kernels.kernel import OnKernel
from lfd_desktop.model.families.kernels.settings import OF_KERNELS
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings.limits import Refusal

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run


class KernelRidge(OnKernel):
    learners = {"solve": "Kernel ridge"}
    settings = OF_KERNELS
    loss_name = "Squared loss"

    @property
    def lam(self) -> float:
        return self.setup.learner.lam

    @property
    def uses(self) -> set[str]:
        return super().uses | {"learner.lam", "learner.loss"}

    def hint(self, path: str) -> str:
        bare = path == "learner.lam" and not self.lam and isinstance(self.kernel, Gaussian)
        return "With λ = 0, g strains to pass through every point. [Try λ = 0.1](set:learner.lam=0.1)" * bare

    def check(self, rows: int) -> None:
        if self.setup.learner.loss != "squared":
            raise Refusal("Kernel ridge needs squared loss. For the hinge, use the learner svm.", "learner.loss")
        super().check(rows)

    @property
    def algorithm(self) -> KernelRidgeRegression:
        return KernelRidgeRegression(self.space, self.lam)

    def cost(self, n: int) -> Cost:
        if isinstance(self.space, WrittenOut):
            d = len(self.space.factors)
            total = 2e-10 * (n + 8 * d) * d * d + 1e-5
            return Cost(total, total, 1, n * max(d, 3), 2e-10 * (d + 10))
        score = 7e-9 * n * (1 + self.data.inputs / 20)
        total = 1e-4 + n * score + ((3e-11 if self.lam else 3e-10) * n**3 if n <= DIRECT_UP_TO else 10 * n * score)
        return Cost(total, total, 1, min(n * n, KEPT), score)

    def losses(self, g: Hypotheses, sample: Sample) -> dict[str, Floats]:
        """wᵀw is βᵀKβ, which is Σβₙ·s(xₙ)."""

        def size(h: Hypotheses) -> float:
            if isinstance(h, Expansion):
                return float(h.terms[0][0] @ (h.scores(h.terms[1])[0])) if self.lam else 0.0
            factors = self.space.factors if isinstance(self.space, WrittenOut) else np.ones(1)
            return float(np.sum((h.numbers() / np.where(factors > 0, factors, 1)) ** 2))

        loss = squared(g.on(sample), sample.y).mean(axis=-1)
        return {"loss": loss, "e_aug": loss + self.lam / sample.n * np.array([size(h) for h in g.each()])}

    @property
    def title(self) -> str:
        return "Kernel ridge"

    @property
    def label(self) -> str:
        return f"kernel ridge, {self.kernel_name}, λ = {text.number(self.lam, 3)}"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.kernel_ridge]

    def why_stopped(self, run: Run) -> str:
        if run.stopped == "limit":
            return f"Stopped short of the optimum. {self.at_limit}"
        return "Solved at once: β = (K + λI)⁻¹y." if self.lam else "Solved at once by K’s pseudo-inverse."

    @property
    def at_limit(self) -> str:
        return "With so many points and so small a λ, K + λI is too hard to solve. Raise λ."
