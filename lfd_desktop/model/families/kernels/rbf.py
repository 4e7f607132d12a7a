"""RBF networks: K bumps placed by Lloyd's algorithm, with any linear learner on top."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.learning.rbf import ITERATIONS, RbfFrame, RbfLearning
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.kernels import Bumps, Expansion, Gaussian
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Capacity, Changes, Family, Figure, Ladder, Update
from lfd_desktop.model.families.kernels.kernel import about_width, gaussian_of, inputs_of, restored
from lfd_desktop.model.families.kernels.settings import CENTRES, GAMMA, implied_by_kernels
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.transform import scaling

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

_LADDER = (1, 2, 3, 4, 6, 9, 12, 16, 24, 32, 48, 64)
_LLOYD = r"\mathbf{\mu}_k \leftarrow \frac{1}{|S_k|} \sum_{\mathbf{x}_n \in S_k} \mathbf{x}_n"


def frame_of(run: Run, t: int) -> RbfFrame:
    frame = run.frames[t]
    assert isinstance(frame, RbfFrame)
    return frame


class RbfNetworks(Family):
    sets = {"rbf": "RBF network"}
    learners = LinearModels.learners
    settings = (CENTRES, GAMMA)
    views = {"clustering": "Clustering error"}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.k: int = CENTRES.of(setup)
        self.top = top = self._on(Bumps(self.kernel, np.zeros((self.k, self.data.inputs))))
        self.loss_name, self.gives_probability = top.loss_name, top.gives_probability

    @cached_property
    def kernel(self) -> Gaussian:
        return gaussian_of(self.setup)

    def _on(self, bumps: Bumps) -> LinearModels:
        """The linear model on these bumps. Weights set by hand belong to other features, so it starts from 0."""
        start = self.setup.learner.start.replace("hand", "zero")
        top = LinearModels(put(self.setup, {"model.hypothesis": "lines", "learner.start": start}))
        top.features = bumps
        return top

    def _top_of(self, run: Run) -> tuple[LinearModels, Run]:
        """The linear model on the run's own centres, and the run as that model sees it."""
        frame, seen = frame_of(run, 0), copy.copy(run)
        g = frame.top[0].g
        assert isinstance(g, Linear) and isinstance(g.features, Bumps)
        seen.frames = frame.top
        return self._on(g.features), seen

    @classmethod
    def offers(cls, name: str, setup: Setup) -> bool:
        return LinearModels.offers(name, setup)

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        return implied_by_kernels(setup, asked)

    @property
    def uses(self) -> set[str]:
        return super().uses | self.top.uses

    @property
    def is_stepped(self) -> bool:
        return True

    def hint(self, path: str) -> str:
        return self.top.hint(path)

    def check(self, rows: int) -> None:
        limits.within(rows * (min(self.k, rows) + 1), limits.ENTRIES, "entries in Z", CENTRES.path)
        self.top.check(0)

    @property
    def algorithm(self) -> RbfLearning:
        return RbfLearning(self.kernel, self.k, self.top.algorithm.recipe)

    def restore(self, numbers: Floats) -> Expansion:
        return restored(self.kernel, self.data.inputs, numbers)

    def untrained(self) -> Expansion:
        return self.restore(np.zeros(2))

    def points_in_a_step(self, n: int) -> int:
        return self.top.points_in_a_step(n)

    def cost(self, n: int) -> Cost:
        top, score = self.top.cost(n), 3e-9 * self.k * (2 + self.data.inputs / 4)
        iteration = 6e-5 + n * score
        total = top.total + (5 + n**0.5 / 2) * iteration
        return Cost(max(top.longest, iteration), total, top.steps, top.entries, score, top.imports)

    @property
    def capacity(self) -> Capacity:
        return Capacity("unknown", why="The points chose the centres, so counting the weights gives no VC bound.")

    def losses(self, g: Hypotheses, sample: Sample) -> dict[str, Floats]:
        if not self.loss_name:
            return {}
        objective, scores = self.top.objective, g.on(sample)
        weights = [np.r_[h.b, h.beta[0]] for h in g.each() if isinstance(h, Expansion)]
        loss = objective.loss.error(scores, sample.y).mean(axis=-1)
        if self.top.solves and self.gives_probability and not objective.lam:  # no minimum: the infimum is given
            loss[(scores * sample.y > 0).all(axis=-1)] = 0
        return {"loss": loss, "e_aug": loss + [objective.penalty(w, sample.n) for w in weights]}

    @property
    def ladder(self) -> Ladder:
        most = limits.ENTRIES // max(len(self.data.points), len(self.data.test or ()), 1)
        return Ladder("K", "centres K", CENTRES.path, _LADDER, sum(k < most for k in _LADDER) - 1, 8)

    @property
    def solving(self) -> dict[str, Any]:
        return self.top.solving

    @property
    def regularized(self) -> dict[str, Any]:
        return self.top.regularized

    @property
    def title(self) -> str:
        return f"RBF network: {self.top.title}"

    @property
    def label(self) -> str:
        return self.top.label.replace("Q = 1", f"K = {self.k}, γ = {text.number(self.kernel.gamma, 3)}")

    @property
    def formula(self) -> str:
        return r"z_k = \exp(-\gamma \|\mathbf{x} - \mathbf{\mu}_k\|^2)"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.lloyd, textbook.bumps, *self.top.textbook]

    @property
    def size(self) -> str:
        return text.count(self.k, "centre")

    @property
    def scaling(self) -> list[str]:
        return scaling(inputs_of(self.data))

    def why_stopped(self, run: Run) -> str:
        (top, seen), moves = self._top_of(run), len(frame_of(run, 0).clusterings) - 1
        ending = "stopped at its limit of" if moves >= ITERATIONS else "settled in"
        return f"Lloyd’s algorithm {ending} {text.count(moves, 'iteration')}. {top.why_stopped(seen)}"

    def update(self, run: Run, t: int) -> Update:
        clusterings, (top, seen) = frame_of(run, 0).clusterings, self._top_of(run)
        if t < len(clusterings) - 1:
            before, after = (text.number(each.error) for each in clusterings[t : t + 2])
            said = f"Step {t:,} → {t + 1:,}. Each centre moves to the mean of its cell, and the clustering error"
            return Update(_LLOYD, f"{said} goes from {before} to {after}.")
        update = top.update(seen, t - len(clusterings) + 1)
        return update._replace(sentence=f"The centres stay, and the linear fit counts from 0. {update.sentence}")

    def figures(self, run: Run, t: int) -> list[Figure]:
        clusterings = frame_of(run, 0).clusterings
        said = "The mean squared distance to the nearest centre. It uses no label."
        return [Figure("clustering_error", "Clustering error", clusterings[min(t, len(clusterings) - 1)].error, said)]

    def remarks(self, run: Run) -> list[str]:
        (top, seen), centres = self._top_of(run), frame_of(run, 0).clusterings[-1].centres
        found = top.remarks(seen) + about_width(self.kernel, centres, run.train.x[0])
        if len(centres) < self.k:
            found.append(
                f"K = {self.k:,} is more than the {text.count(len(centres), 'distinct point')}: each is a centre."
            )
        return found

    @property
    def at_limit(self) -> str:
        return self.top.at_limit
