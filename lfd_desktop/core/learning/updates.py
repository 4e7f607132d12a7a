"""The update rules. Each looks at w_t for a batch of runs and proposes w_{t+1}."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.learning.interior import least_hinge
from lfd_desktop.core.learning.losses import HINGE, LOGISTIC, Objective
from lfd_desktop.core.learning.minibatches import Minibatches
from lfd_desktop.core.learning.newton import newton
from lfd_desktop.core.learning.optimizers import MOMENTUM, OPTIMIZERS
from lfd_desktop.core.learning.pickers import Picker
from lfd_desktop.core.learning.solvers import best_subset, lasso, ridge


class Recipe(NamedTuple):
    """Everything about how to learn, apart from the points."""

    learner: str
    objective: Objective = Objective(LOGISTIC)
    steps: int = 1000
    pick: str = "random"
    eta: float | None = None  # None takes a rate that cannot diverge
    unit_step: bool = False
    start: str = "zero"  # or random, ridge, hand
    weights: tuple[float, ...] = ()  # the start by hand; missing ones are 0
    at_most: int | None = None  # non-zero weights, for least squares
    batch: int = 1  # points in a step of sgd
    optimizer: str = "plain"


class Going(NamedTuple):
    """The runs that are still going."""

    sample: ZSample
    recipe: Recipe
    pick: Picker
    places: Ints  # in the whole batch
    eta: Floats  # (B, 1)
    flat: Floats  # (B, D): a gradient below this has vanished
    minibatches: Minibatches
    memory: Floats  # the optimizer's arrays, each with a row for every run of the whole batch


class Proposal(NamedTuple):
    w: Floats  # w_{t+1}
    done: Mask  # w_t was the answer already
    picked: Ints | None = None
    mistakes: Ints | None = None  # of w_t


def pla_step(runs: Going, w: Floats, t: int, last: Ints) -> Proposal:
    """Correct one mistake: w ← w + yₙzₙ."""
    wrong = runs.sample.wrong(w)
    mistakes = wrong.view(np.uint8).sum(axis=-1, dtype=np.int32)  # twice as fast as adding booleans
    n = runs.pick.mistake(wrong, mistakes, last, runs.places)
    z_n, y_n = runs.sample.row(n)
    return Proposal(w + y_n * z_n, done=mistakes == 0, picked=n, mistakes=mistakes)


def gd_step(runs: Going, w: Floats, t: int, last: Ints) -> Proposal:
    """Roll downhill: w ← w − η∇E_aug(w), or a step of length η in that direction."""
    objective = runs.recipe.objective
    gradient = objective.gradient(runs.sample, w)
    eta = runs.eta
    if runs.recipe.unit_step:
        eta = eta / np.maximum(np.linalg.norm(gradient, axis=-1, keepdims=True), 1e-100)
    return Proposal(_downhill(runs, w, gradient, eta, t), done=_at_minimum(runs, w, gradient))


def sgd_step(runs: Going, w: Floats, t: int, last: Ints) -> Proposal:
    """Roll downhill as one point sees it: w ← w − η∇err(w, zₙ, yₙ); or as a few points do."""
    sample, objective, size = runs.sample, runs.recipe.objective, runs.minibatches.size
    if size == 1:
        n = runs.pick.example(t, runs.places)
        z_n, y_n = sample.row(n)
        gradient = objective.loss.slope((w * z_n).sum(axis=-1, keepdims=True), y_n) * z_n
    else:
        n, rows = None, runs.minibatches.rows(t, t + 1)[:, 0]
        chosen = np.arange(len(w))[:, None], rows[runs.places] if len(rows) > 1 else rows
        few = ZSample(sample.z[chosen], sample.y[chosen])
        gradient = few.combine(objective.loss.slope(few.scores(w), few.y)) / size
    new_epoch = t * size % sample.n < size  # the true gradient costs as much as N steps
    done = _at_minimum(runs, w, objective.gradient(sample, w)) if new_epoch else np.zeros(len(w), dtype=bool)
    return Proposal(_downhill(runs, w, gradient + objective.decay(w, sample.n), runs.eta, t), done, picked=n)


def _downhill(runs: Going, w: Floats, gradient: Floats, eta: Floats, t: int) -> Floats:
    """w − η·gradient, or the optimizer's step; and then L1's pull."""
    if runs.recipe.optimizer == "plain":
        return runs.recipe.objective.shrink(w - eta * gradient, eta, runs.sample.n)
    w, memory = w.copy(), runs.memory[:, runs.places]
    reach = OPTIMIZERS[runs.recipe.optimizer].step(w, gradient, tuple(memory), eta, t)
    runs.memory[:, runs.places] = memory
    return runs.recipe.objective.shrink(w, np.asarray(reach), runs.sample.n)


def solve_step(runs: Going, w: Floats, t: int, last: Ints) -> Proposal:
    """Go straight to the optimum: in one step for squared loss or the hinge, in a few of Newton's for logistic."""
    sample, objective = runs.sample, runs.recipe.objective
    if objective.loss is LOGISTIC:
        w_next, settled = newton(sample, w, objective)
        return Proposal(w_next, done=settled | has_no_minimum(objective, sample, w))
    if t > 0:
        return Proposal(w, done=np.ones(len(w), dtype=bool))
    if objective.loss is HINGE:
        w = least_hinge(sample, objective)
    elif runs.recipe.at_most:
        w = best_subset(sample.z, sample.y, runs.recipe.at_most)
    else:
        w = (lasso if objective.l1 else ridge)(sample.z, sample.y, objective.lambdas(w.shape[-1]))
    return Proposal(w, done=np.zeros(len(w), dtype=bool))


class UpdateRule(NamedTuple):
    title: str
    step: Callable[[Going, Floats, int, Ints], Proposal]
    has_loss: bool = True  # else it only counts mistakes, and only classifies
    picks: bool = False  # looks at one point a step
    has_rate: bool = False
    pockets: bool = False  # answers with the best w so far, not the last


RULES = {
    "pla": UpdateRule("Perceptron (PLA)", pla_step, has_loss=False, picks=True),
    "pocket": UpdateRule("Pocket", pla_step, has_loss=False, picks=True, pockets=True),
    "gd": UpdateRule("Gradient descent", gd_step, has_rate=True),
    "sgd": UpdateRule("Stochastic gradient descent", sgd_step, picks=True, has_rate=True),
    "solve": UpdateRule("Solve for the optimum", solve_step),
}


def safe_rate(sample: ZSample, recipe: Recipe) -> Floats:
    """η = 1 / curvature, rounded down to two digits so that the number shown is the number used."""
    z, objective = sample.z, recipe.objective
    if RULES[recipe.learner].picks:
        spread = 2 * np.einsum("bnd,bnd->bn", z, z).max(axis=-1)  # twice the need, which halves SGD's jitter
    else:
        spread = np.linalg.eigvalsh(z.swapaxes(1, 2) @ z)[:, -1] / sample.n
    curvature = objective.loss.curvature * spread + (0 if objective.l1 else 2 * objective.lam / sample.n)
    eta = 1 / np.maximum(curvature, 1e-100)
    if recipe.optimizer == "momentum":  # a steady gradient then moves w ten times as far
        eta *= 1 - MOMENTUM if RULES[recipe.learner].picks or recipe.unit_step else 1
    if recipe.unit_step or recipe.optimizer == "adam":  # a step is about η long, whatever the gradient
        eta = np.minimum(0.1, np.sqrt(eta * np.maximum((sample.y**2).mean(axis=-1), 1e-100)))
    digit = 10 ** (np.floor(np.log10(eta)) - 1)
    return np.floor(eta / digit + 1e-9) * digit


def _at_minimum(runs: Going, w: Floats, gradient: Floats) -> Mask:
    if runs.recipe.objective.l1:  # the loss still pulls on a weight at 0, but no harder than the penalty holds it
        hold = runs.recipe.objective.lambdas(w.shape[-1]) / runs.sample.n
        gradient = np.where(w == 0, np.maximum(np.abs(gradient) - hold, 0), gradient + hold * np.sign(w))
    vanished = np.asarray((np.abs(gradient) <= runs.flat).all(axis=-1))
    return vanished & ~has_no_minimum(runs.recipe.objective, runs.sample, w) if vanished.any() else vanished


def has_no_minimum(objective: Objective, sample: ZSample, w: Floats) -> Mask:
    """Once w separates the points, 2w has a lower cross-entropy, and so on without end."""
    if objective.loss is not LOGISTIC or objective.lam > 0:
        return np.zeros(len(w), dtype=bool)
    return sample.wrong(w).sum(axis=-1) == 0
