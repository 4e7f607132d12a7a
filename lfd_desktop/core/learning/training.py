"""The one driver of every update rule: it starts runs, drops the finished ones and names why each stopped."""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.sample import Sample, Signed, ZSample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning import ridge_path
from lfd_desktop.core.learning.learner import CONVERGED, DIVERGED, LIMIT, Algorithm, Fit, Frame, Steps
from lfd_desktop.core.learning.losses import SQUARED
from lfd_desktop.core.learning.minibatches import Minibatches
from lfd_desktop.core.learning.optimizers import OPTIMIZERS
from lfd_desktop.core.learning.pickers import Picker
from lfd_desktop.core.learning.solvers import ridge, triangle
from lfd_desktop.core.learning.updates import RULES, Going, Recipe, safe_rate
from lfd_desktop.core.models.linear import Linear

SOLVE_STEPS = 200  # Newton's method needs about ten, so the user's limit is not applied to it


class Training(Algorithm):
    """Learns the weights of fixed features by a recipe."""

    def __init__(self, features: Features, recipe: Recipe) -> None:
        self.features, self.recipe = features, recipe
        self.limit = SOLVE_STEPS if recipe.learner == "solve" else recipe.steps

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        return self.steps_in_z(sample.through(self.features), streams)

    def steps_in_z(self, sample: ZSample, streams: Streams) -> Steps:
        recipe, rule, limit = self.recipe, RULES[self.recipe.learner], self.limit
        w = starting_weights(sample, recipe, streams)
        eta = safe_rate(sample, recipe) if rule.has_rate and recipe.eta is None else np.full(len(w), recipe.eta or 1.0)
        answers, rates = np.zeros(w.shape), eta if rule.has_rate else None
        fit = Fit(Linear(self.features, answers), np.zeros(len(w), dtype=np.int64), np.full(len(w), LIMIT), rates)
        g, last, fewest = Linear(self.features, w), np.full(len(w), -1), np.full(len(w), sample.n + 1)
        watch = _Watch.over(sample, recipe, w) if rule.has_rate else None
        pick, flat = Picker(recipe.pick, sample.n, streams, len(w)), _flat(sample) if rule.has_rate else w
        minibatches = Minibatches(recipe.pick, sample.n, recipe.batch, streams, len(w))
        seen, memory = (
            sample if rule.has_loss else Signed.of(sample),
            np.zeros((OPTIMIZERS[recipe.optimizer].remembers, *w.shape)),
        )
        runs = Going(seen, recipe, pick, np.arange(len(w)), eta[:, None], flat, minibatches, memory)
        for t in range(limit + 1):
            with np.errstate(all="ignore"):  # the step out of a diverged w may overflow; it is never taken
                step = rule.step(runs, w, t, last)
                diverged = watch.diverged(runs, w) if watch else False
            current = Linear(self.features, w)
            if not rule.pockets or step.mistakes is None:
                g = current
            elif (better := step.mistakes < fewest).any():
                g, fewest = Linear(self.features, np.where(better[:, None], w, g.w)), np.minimum(step.mistakes, fewest)
            yield Frame(g, t / (limit + 1), current if rule.pockets else None, step.picked, rates)
            w, last = step.w, last if step.picked is None else step.picked
            if (ended := step.done | diverged | (t == limit)).any():
                places, reason = runs.places[ended], np.where(diverged, DIVERGED, np.where(step.done, CONVERGED, LIMIT))
                answers[places], fit.steps[places], fit.stopped[places] = g.w[ended], t, reason[ended]
                if ended.all():
                    break
                on = ~ended
                w, g, last, fewest = w[on], Linear(self.features, g.w[on]), last[on], fewest[on]
                runs = runs._replace(
                    sample=runs.sample.only(on), places=runs.places[on], eta=runs.eta[on], flat=runs.flat[on]
                )
                watch = watch and _Watch(watch.ceiling[on], watch.safe_length[on])
        return fit

    @property
    def has_shortcuts(self) -> bool:
        """Ridge regression has them."""
        recipe, objective = self.recipe, self.recipe.objective
        return recipe.learner == "solve" and objective.loss is SQUARED and not (objective.l1 or recipe.at_most)

    def fit_each_lambda(self, sample: Sample, lambdas: Floats) -> Fit:
        """One QR serves every order, and one SVD every λ."""
        (widest, z), d = sample.widest(self.features), len(self.features.names)
        if widest not in sample.kept:
            sample.kept[widest] = triangle(*z)
        r, b = sample.kept[widest]
        w = ridge_path.ridge_path(r[:, :d, :d], b[:, :d], lambdas, self.recipe.objective.free_bias)
        return Fit.converged(Linear(self.features, w.swapaxes(0, 1).reshape(-1, d)), 1)

    def leave_one_out(self, sample: Sample) -> tuple[Linear, Floats, Mask]:
        z = sample.through(self.features).z[0]
        w, holds = ridge_path.leave_one_out(z, sample.y[0], self.recipe.objective.lambdas(z.shape[-1]))
        return Linear(self.features, w), np.einsum("nd,nd->n", z, w), holds


def starting_weights(sample: ZSample, recipe: Recipe, streams: Streams) -> Floats:
    runs, _, features = sample.z.shape
    if recipe.start == "random":
        return streams.normal("start", runs, features)
    if recipe.start == "ridge":
        return ridge(sample.z, sample.y, recipe.objective.lambdas(features))
    w = np.zeros((runs, features))
    if recipe.start == "hand":
        w[:, : len(recipe.weights)] = recipe.weights[:features]
    return w


def _flat(sample: ZSample) -> Floats:
    """A hundred-millionth of the size that each weight's gradient has in these units."""
    z_squared = np.einsum("bnd,bnd->bd", sample.z, sample.z) / sample.n
    return 1e-8 * np.sqrt(z_squared * (sample.y**2).mean(axis=-1, keepdims=True))


class _Watch(NamedTuple):
    """A run has diverged when its loss has grown a millionfold."""

    ceiling: Floats
    safe_length: Floats  # no shorter w can reach the ceiling, which spares computing the loss at most steps

    @classmethod
    def over(cls, sample: ZSample, recipe: Recipe, w: Floats) -> "_Watch":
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
