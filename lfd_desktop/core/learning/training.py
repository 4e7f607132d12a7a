"""The one driver of every learner: it starts runs, drops the finished ones and names why each stopped."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.sample import Sample, Signed
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.pickers import Picker
from lfd_desktop.core.learning.solvers import ridge
from lfd_desktop.core.learning.updates import RULES, Going, Recipe, safe_rate

REASONS = ("converged", "limit", "diverged")
CONVERGED, LIMIT, DIVERGED = range(3)
SOLVE_STEPS = 200  # Newton's method needs about ten, so the user's limit is not applied to it


class Frame(NamedTuple):
    """Step t of the runs that are still going."""

    t: int
    w: Floats
    g: Floats  # the answer so far: the pocket, or w
    picked: Ints | None  # the point that takes w to the next step
    last: bool  # every run ends here


class Training:
    """B runs of one recipe. Iterate to make the steps; `g`, `steps` and `stopped` fill in as runs end."""

    def __init__(self, sample: Sample, recipe: Recipe, streams: Streams) -> None:
        self._sample, self._recipe, self._streams = sample, recipe, streams
        runs, _, features = sample.z.shape
        self.g = np.zeros((runs, features))
        self.steps = np.zeros(runs, dtype=np.int64)
        self.stopped = np.full(runs, LIMIT)
        self.eta = np.full(runs, recipe.eta or 1.0)
        if RULES[recipe.learner].has_rate and recipe.eta is None:
            self.eta = safe_rate(sample, recipe)

    def finish(self) -> Self:
        for _ in self:
            pass
        return self

    def __iter__(self) -> Iterator[Frame]:
        sample, recipe, rule = self._sample, self._recipe, RULES[self._recipe.learner]
        limit = step_limit(recipe)
        w = g = starting_weights(sample, recipe, self._streams)
        going, last, fewest = np.arange(len(w)), np.full(len(w), -1), np.full(len(w), sample.n + 1)
        watch = _Watch.over(sample, recipe, w) if rule.has_rate else None
        pick = Picker(recipe.pick, sample.n, self._streams("pick"))
        sample = sample if rule.has_loss else Signed.of(sample)
        runs = Going(sample, recipe, pick, self.eta[:, None], _flat(sample) if rule.has_rate else w)
        for t in range(limit + 1):
            with np.errstate(all="ignore"):  # the step out of a diverged w may overflow; it is never taken
                step = rule.step(runs, w, t, last)
                diverged = watch.diverged(runs, w) if watch else False
            if rule.pockets and step.mistakes is not None:
                better = step.mistakes < fewest
                if better.any():
                    g, fewest = np.where(better[:, None], w, g), np.minimum(step.mistakes, fewest)
            else:
                g = w
            ended = step.done | diverged | (t == limit)
            some_ended = bool(ended.any())
            yield Frame(t, w, g, step.picked, some_ended and bool(ended.all()))
            w, last = step.w, last if step.picked is None else step.picked
            if some_ended:
                reason = np.where(diverged, DIVERGED, np.where(step.done, CONVERGED, LIMIT))
                self.g[going[ended]], self.steps[going[ended]], self.stopped[going[ended]] = g[ended], t, reason[ended]
                if ended.all():
                    return
                on = ~ended
                going, w, g, last, fewest = going[on], w[on], g[on], last[on], fewest[on]
                runs = Going(runs.sample.only(on), recipe, pick, runs.eta[on], runs.flat[on])
                watch = watch and _Watch(watch.ceiling[on], watch.safe_length[on])


def step_limit(recipe: Recipe) -> int:
    return SOLVE_STEPS if recipe.learner == "solve" else recipe.steps


def starting_weights(sample: Sample, recipe: Recipe, streams: Streams) -> Floats:
    runs, _, features = sample.z.shape
    if recipe.start == "random":
        return streams("start").standard_normal((runs, features))
    if recipe.start == "ridge":
        return ridge(sample.z, sample.y, recipe.objective.lambdas(features))
    w = np.zeros((runs, features))
    if recipe.start == "hand":
        w[:, : len(recipe.weights)] = recipe.weights[:features]
    return w


def _flat(sample: Sample) -> Floats:
    """A hundred-millionth of the size that each weight's gradient has in these units."""
    z_squared = np.einsum("bnd,bnd->bd", sample.z, sample.z) / sample.n
    return 1e-8 * np.sqrt(z_squared * (sample.y**2).mean(axis=-1, keepdims=True))


class _Watch(NamedTuple):
    """A run has diverged when its loss has grown a millionfold."""

    ceiling: Floats
    safe_length: Floats  # no shorter w can reach the ceiling, which spares computing the loss at most steps

    @classmethod
    def over(cls, sample: Sample, recipe: Recipe, w: Floats) -> "_Watch":
        loss = recipe.objective.mean_loss
        ceiling = 1e6 * np.maximum(loss(sample, w), loss(sample, 0 * w))
        longest_z = np.sqrt(np.einsum("bnd,bnd->bn", sample.z, sample.z).max(axis=-1))
        # Either loss is at most (‖w‖·‖z‖ + |y|)².
        return cls(ceiling, (np.sqrt(ceiling) - np.abs(sample.y).max(axis=-1)) / np.maximum(longest_z, 1e-100))

    def diverged(self, runs: Going, w: Floats) -> Mask:
        length = np.sqrt((w * w).sum(axis=-1))
        doubtful = ~(length <= self.safe_length)
        if not doubtful.any():
            return doubtful
        return ~(runs.recipe.objective.mean_loss(runs.sample, w) <= self.ceiling) | (length > 1e120)
