"""Training networks by gradient descent on minibatches, many runs at once."""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.sample import Sample, ZSample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.backprop import Backprop
from lfd_desktop.core.learning.learner import CONVERGED, DIVERGED, LIMIT, Algorithm, Fit, Frame, Steps
from lfd_desktop.core.learning.losses import LOGISTIC, Objective
from lfd_desktop.core.learning.minibatches import Minibatches
from lfd_desktop.core.learning.optimizers import MOMENTUM, OPTIMIZERS
from lfd_desktop.core.learning.replay import Replay, Replayed, State
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.network import Architecture, Network

LARGEST_WEIGHT = 1e30  # seven layers of such weights still give finite scores
_STRETCH_SECONDS, _STRETCH_STEPS = 0.004, 128


class Schedule(NamedTuple):
    """Everything about how to train a network, apart from the points."""

    objective: Objective
    steps: int
    batch: int | None = None  # None is every point
    optimizer: str = "plain"
    eta: float | None = None  # None takes one from the network and the points
    init_range: float | None = None  # None takes one for each layer
    pick: str = "random"


def step_seconds(architecture: Architecture, points: int) -> float:
    """Roughly, for the arithmetic of one step of one run."""
    return points * (6e-9 * sum(architecture.sizes) + 2e-10 * architecture.count) + 8e-9 * architecture.count


class NetworkTraining(Algorithm):
    def __init__(self, architecture: Architecture, schedule: Schedule, start: Floats | None = None) -> None:
        """`start` is one row of weights for all the runs, or a row for each. Without it they are drawn."""
        self.architecture, self.schedule, self.start, self.limit = architecture, schedule, start, schedule.steps
        objective = schedule.objective
        self.lambdas = np.where(architecture.biases & objective.free_bias, 0.0, objective.lam)

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        descent, runs = Descent(self, sample, streams), sample.runs
        state, stride, answers = descent.first, descent.stride, np.zeros(descent.first[0].shape)
        fit = Fit(Network(self.architecture, answers), np.full(runs, -1), np.full(runs, LIMIT), descent.eta)
        replay = Replay(stride, self.limit, descent.again, lambda w: Network(self.architecture, w), descent.frame)
        for t in range(0, self.limit + 1, stride):
            weights, after, diverged, converged = descent.stretch(state, t)
            ended, share = diverged | converged, (t + len(weights)) / (self.limit + 1)
            ended[self.limit - t :] = True
            for b in np.flatnonzero(ended.any(axis=0) & (fit.steps < 0)):
                i = ended[:, b].argmax()
                answers[b], fit.steps[b] = weights[i, b], t + i
                fit.stopped[b] = DIVERGED if diverged[i, b] else CONVERGED if converged[i, b] else LIMIT
            if runs == 1:
                replay.add(state, weights[: fit.steps[0] + 1 - t] if fit.steps[0] >= 0 else weights, after)
                yield Replayed(replay[-1].g, share, frames=replay)
            else:
                yield share
            if fit.steps.min() >= 0:
                break
            state = after
        return fit

    def mean_loss(self, g: Hypotheses, sample: Sample) -> Floats:
        scores = g.on(sample).reshape(-1, *sample.y.shape)
        return self.schedule.objective.loss.error(scores, sample.y).mean(axis=-1).ravel()

    def penalty(self, w: Floats, n: int) -> Floats:
        return (np.abs(w) if self.schedule.objective.l1 else w * w) @ self.lambdas / n

    def starting_weights(self, z: Floats, streams: Streams) -> Floats:
        """From U(−R, R). The automatic R gives each layer's signals a spread of about 1, and the output's less."""
        if self.start is not None:
            return np.broadcast_to(self.start, (len(z), self.architecture.count)).copy()
        w = 2 * streams.uniform("start", len(z), self.architecture.count) - 1
        if self.schedule.init_range is not None:
            return w * self.schedule.init_range + 0.0
        gain = {"relu": 6, "sigmoid": 48}.get(self.architecture.activation, 3)
        first, *later = layers = self.architecture.layers(w)
        first *= np.sqrt(3 / _mean_square(z))[:, None, None]
        for layer in later:
            layer *= np.sqrt((3 if layer is layers[-1] else gain) / layer.shape[-1])
        layers[-1] /= 2
        return w

    def rate(self, sample: ZSample) -> Floats:
        """The automatic η, to two digits. A network's curvature has no bound, so this is careful but not certain."""
        schedule, architecture = self.schedule, self.architecture
        if schedule.eta is not None:
            return np.full(len(sample.y), schedule.eta)
        if schedule.optimizer == "adam":
            # It moves every weight by about η, which adds up over many units, and over large inputs.
            usual = 0.02 * min(1, (16 / max(sum(architecture.hidden), 1)) ** 0.75)
            eta = usual * np.minimum(1, 4 / np.sqrt(_mean_square(sample.z)))
        else:
            # To reach a large y, each of L unbounded layers grows by its L-th root, and the others' growth steepens it.
            layers = len(architecture.hidden) + 1 if architecture.activation in ("relu", "linear") else 2
            growth = np.maximum(np.abs(sample.y).max(axis=-1), 1) ** (2 - 2 / layers if architecture.hidden else 0)
            spread = (_mean_square(sample.z) + sum(architecture.hidden) / 2) * growth
            decay = 0 if schedule.objective.l1 else 2 * schedule.objective.lam / sample.n
            eta = 1 / (max(schedule.objective.loss.curvature, 0.5) * spread + decay)
            eta *= 2 * (1 - MOMENTUM) if schedule.optimizer == "momentum" else 1
        return np.array([float(f"{each:.2g}") for each in eta])


class Stretch(NamedTuple):
    weights: Floats  # (steps, B, P), before each step
    after: State
    diverged: Mask  # (steps, B)
    converged: Mask


class Descent:
    """One batch of runs. A stretch of steps depends on the state before it and on nothing else."""

    def __init__(self, training: NetworkTraining, sample: Sample, streams: Streams) -> None:
        architecture, schedule = training.architecture, training.schedule
        self._training, self._sample = training, sample.through(architecture.features)
        self._optimizer = OPTIMIZERS[schedule.optimizer]
        self.minibatches = Minibatches(schedule.pick, sample.n, schedule.batch or sample.n, streams, sample.runs)
        w, self.eta = training.starting_weights(self._sample.z, streams), training.rate(self._sample)
        self.first: State = (w, *np.zeros((self._optimizer.remembers, *w.shape)))
        seconds = 1e-5 * len(architecture.sizes) + sample.runs * step_seconds(architecture, self.minibatches.size)
        self.stride = int(np.clip(_STRETCH_SECONDS / seconds, 1, _STRETCH_STEPS))
        with np.errstate(all="ignore"):
            at_zero = schedule.objective.loss.error(0 * sample.y, sample.y).mean(axis=-1)
            self._ceiling = 1e6 * np.maximum(training.mean_loss(Network(architecture, w), sample), at_zero)
        self._flat = 1e-8 * np.sqrt((sample.y**2).mean(axis=-1, keepdims=True))  # a smaller gradient has vanished

    @np.errstate(all="ignore")  # a run that has diverged goes on overflowing beside the others; none of that is kept
    def stretch(self, state: State, start: int) -> Stretch:
        training, objective, whole = self._training, self._training.schedule.objective, self.minibatches.are_whole
        steps, (w, *memory) = min(self.stride, training.limit + 1 - start), (each.copy() for each in state)
        z, y = self._points(start, steps)
        backprop = Backprop(training.architecture, objective.loss, w, self.minibatches.size)
        weights, outputs = np.empty((steps + 1, *w.shape)), np.empty(y.shape)
        gradients = np.empty((steps * whole, *w.shape))
        hold, h, step, kept = training.lambdas / self._sample.n, backprop.x[-1], self._optimizer.step, tuple(memory)
        decays, shrinks = objective.lam and not objective.l1, objective.lam and objective.l1
        eta = float(self.eta[0]) if np.ptp(self.eta) == 0 else self.eta[:, None]
        for i in range(steps):
            gradient = backprop(z[i], y[i])
            weights[i], outputs[i] = w, h
            if decays:
                gradient += 2 * hold * w
            if whole:
                gradients[i] = gradient
            rate = step(w, gradient, kept, eta, start + i)
            if shrinks:  # toward 0 and no further, so that zeros are exact
                w -= np.clip(w, -rate * hold, rate * hold)
        weights[steps] = w
        diverged = ~(objective.loss.error(outputs, y).mean(axis=(2, 3)) <= self._ceiling)
        if not -LARGEST_WEIGHT <= weights.min() <= weights.max() <= LARGEST_WEIGHT:
            diverged |= ~(np.abs(weights[1:]).max(axis=-1) <= LARGEST_WEIGHT)
        converged = self._at_rest(weights[:-1], gradients, outputs * y) if whole else np.zeros_like(diverged)
        return Stretch(weights[:-1], (w, *memory), diverged, converged)

    def again(self, state: State, start: int) -> tuple[Floats, State]:
        return self.stretch(state, start)[:2]

    def frame(self, g: Hypotheses, t: int) -> Frame:
        picked = self.minibatches.rows(t, t + 1)[:, 0, 0] if self.minibatches.size == 1 else None
        return Frame(g, picked=picked, eta=self.eta)

    def _points(self, start: int, steps: int) -> tuple[Floats, Floats]:
        """z (steps, B, size, D) and y (steps, B, 1, size)."""
        z, y = self._sample
        if self.minibatches.are_whole:
            return np.broadcast_to(z, (steps, *z.shape)), np.broadcast_to(y[:, None], (steps, *y[:, None].shape))
        runs, rows = np.arange(len(y))[:, None], self.minibatches.rows(start, start + steps).swapaxes(0, 1)
        return np.ascontiguousarray(z[runs, rows]), np.ascontiguousarray(y[runs, rows])[:, :, None]

    def _at_rest(self, w: Floats, gradient: Floats, margins: Floats) -> Mask:
        """Only a step that sees every point knows the true gradient. On separated points, cross-entropy never rests."""
        objective = self._training.schedule.objective
        if objective.l1:
            hold = self._training.lambdas / self._sample.n
            gradient = np.where(w == 0, np.maximum(np.abs(gradient) - hold, 0), gradient + hold * np.sign(w))
        vanished = np.asarray((np.abs(gradient) <= self._flat).all(axis=-1))
        return (
            vanished & ~(margins > 0).all(axis=(2, 3)) if objective.loss is LOGISTIC and not objective.lam else vanished
        )


def _mean_square(z: Floats) -> Floats:
    """The mean of ‖z‖² in each run, which the constant makes at least 1."""
    return np.maximum(np.einsum("bnd,bnd->b", z, z) / max(z.shape[1], 1), 1)
