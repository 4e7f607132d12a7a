"""Many models at once: each order Q with each λ, fitted by the workbench's learner to the same points."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import SQUARED, squared, zero_one
from lfd_desktop.core.learning.ridge_path import ridge_path
from lfd_desktop.core.learning.solvers import triangle
from lfd_desktop.core.learning.training import DIVERGED, Training
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.recipe import recipe_of, subsets, uses_lambda
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.checks import check_setup
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup
from lfd_desktop.model.settings.transform import features_of

WORK = 5e11  # multiplications, roughly: some minutes
_NEWTON_STEPS = 10
_STEP_OVERHEAD = 20_000  # what Python adds to a step of a batch, in multiplications


def polynomial(order: int) -> dict[str, Any]:
    """The settings that make Φ_Q the hypothesis set."""
    return {"model.hypothesis": "polynomial", "model.order": order}


class Candidates:
    """Candidate (i, j) has `orders[i]` and `lambdas[j]`. Making them may raise a `Refusal`.

    Without orders there is one i: the setup's own hypothesis set. Without λs, or if the learner has no use for
    them, there is one j: the setup's own λ.
    """

    def __init__(self, setup: Setup, orders: Sequence[int] = (), lambdas: Sequence[float] = ()) -> None:
        self.setup, self.orders, self.recipe = setup, tuple(map(int, orders)), recipe_of(setup)
        self.varies_lambda = len(lambdas) > 0 and uses_lambda(setup.learner)
        self.lambdas = np.array(lambdas if self.varies_lambda else [self.recipe.objective.lam], dtype=float)
        self.shape = max(len(self.orders), 1), len(self.lambdas)
        self.count = self.shape[0] * self.shape[1]
        self.features = [features_of(setup.data, self.setup_of(i, 0).model) for i in range(self.shape[0])]
        self.sizes = [len(features.names) for features in self.features]
        self.error = squared if setup.data.is_regression else zero_one
        self._widest = int(np.argmax(self.sizes))
        check_setup(self.setup_of(self._widest, 0))

    def changes(self, i: int, j: int) -> dict[str, Any]:
        """The settings that make this candidate the workbench's model."""
        changes: dict[str, Any] = {"learner.lam": float(self.lambdas[j])} if self.varies_lambda else {}
        return changes | (polynomial(self.orders[i]) if self.orders else {})

    def setup_of(self, i: int, j: int) -> Setup:
        return put(self.setup, self.changes(i, j))

    def name(self, i: int, j: int) -> str:
        parts = [f"Q = {self.orders[i]}"] if self.orders else []
        parts += [f"λ = {text.number(self.lambdas[j], 3)}"] * self.varies_lambda
        return ", ".join(parts) or "the workbench’s model"

    @property
    def is_ridge(self) -> bool:
        recipe = self.recipe
        plain = not recipe.objective.l1 and not recipe.at_most
        return recipe.learner == "solve" and recipe.objective.loss is SQUARED and plain

    @property
    def heavy(self) -> bool:
        """Whether one step of one fit may outlast a frame. Lasso's first use imports scipy."""
        return Run(self.setup_of(self._widest, 0)).heavy or max(self.sizes) > 200 or self.recipe.objective.l1

    def batch(self, n: int) -> int:
        """How many samples of n points to fit together, so that a step is short and memory small."""
        d = max(self.sizes)
        most = 300_000 // (max(n, 1) * max(d, self.shape[1], 4))
        if RULES[self.recipe.learner].has_loss or self.recipe.start == "ridge":
            most = min(most, 40_000_000 // (self._factoring(n, d) + 4000))
        return max(1, min(most, 16) if self.recipe.objective.l1 or self.recipe.at_most else most)

    def check_work(self, n: int, samples: int, advice: str, path: str | None = None) -> None:
        """Refuse to fit every candidate to so many samples of n points, if that would take too long."""
        recipe, count = self.recipe, self.shape[1]
        if recipe.learner == "solve":
            steps = 1 if recipe.objective.loss is SQUARED else _NEWTON_STEPS
            each = sum(self._factoring(n, d) for d in self.sizes) * steps * (1 if self.is_ridge else count)
        else:
            rows = 2 if recipe.learner == "sgd" else n
            each = sum(rows * (d + 4) + _STEP_OVERHEAD // min(samples, self.batch(n)) for d in self.sizes)
            each *= recipe.steps * count
        if each * samples > WORK:
            fits = text.count(samples * self.count, "fit")
            need = f"about {text.number(each * samples, 2)} multiplications, over the limit of {text.number(WORK)}"
            raise Refusal(f"{fits} on {text.count(n, 'point')} would take {need}. {advice}", path)

    @np.errstate(all="ignore")
    def sample(self, points: Points) -> Sample:
        """A batch of one, in the widest Z-space. Φ_Q is ordered by degree, so the others are its first columns."""
        return Sample(self.features[self._widest](points.x[None]), points.y[None])

    @np.errstate(all="ignore")
    def errors(self, sample: Sample, w: Floats) -> Floats:
        """The mean error of (B, L, D) weights of any one order, each on its own sample or all on one: (B, L).

        An error that overflowed is infinite, never NaN.
        """
        scores = w @ sample.z[..., : w.shape[-1]].swapaxes(1, 2)
        return np.fmin(self.error(scores, sample.y[:, None]).mean(axis=-1), np.inf)

    def _factoring(self, n: int, d: int) -> int:
        searching = subsets(self.setup_of(self._widest, 0)) * (d * k**2 + 4000) if (k := self.recipe.at_most) else 0
        return (n + 8 * d) * d * d + searching


class Fits:
    """Every candidate on each of B samples of at least one point. What is `made` can be read while it grows."""

    def __init__(self, candidates: Candidates, sample: Sample, streams: Streams) -> None:
        self._candidates, self._sample, self._streams = candidates, sample, streams
        self.w = [np.zeros((len(sample.y), candidates.shape[1], d)) for d in candidates.sizes]  # [i][run, j]
        self.made = np.zeros(candidates.shape, dtype=bool)
        self.diverged = 0  # fits

    def grow(self) -> Generator[float, None, None]:
        """Yields the share that is done."""
        return self._by_svd() if self._candidates.is_ridge else self._one_by_one()

    def errors(self, sample: Sample) -> Floats:
        """Of every candidate: (B, orders, λs)."""
        return np.stack([self._candidates.errors(sample, w) for w in self.w], axis=1)

    def _by_svd(self) -> Generator[float, None, None]:
        """One QR serves every order, and one SVD every λ."""
        candidates = self._candidates
        r, b = triangle(*self._sample)
        for i, d in enumerate(candidates.sizes):
            yield i / len(self.w)
            self.w[i] = ridge_path(r[:, :d, :d], b[:, :d], candidates.lambdas, candidates.recipe.objective.free_bias)
            self.made[i] = True

    def _one_by_one(self) -> Generator[float, None, None]:
        candidates, recipe = self._candidates, self._candidates.recipe
        for done, (i, j) in enumerate(np.ndindex(candidates.shape)):
            sample = Sample(self._sample.z[..., : candidates.sizes[i]], self._sample.y)
            objective = recipe.objective._replace(lam=float(candidates.lambdas[j]))
            training = Training(sample, recipe._replace(objective=objective), self._streams)
            for frame in training:
                yield (done + (frame.t / (recipe.steps + 1) if recipe.learner != "solve" else 0)) / self.made.size
            self.w[i][:, j] = training.g
            self.diverged += int((training.stopped == DIVERGED).sum())
            self.made[i, j] = True
