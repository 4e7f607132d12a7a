"""The best decision stump for weighted points, and AdaBoost, which asks for it round after round."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import CONVERGED, LIMIT, Algorithm, Fit, Frame, Steps, without_frames
from lfd_desktop.core.models.hypotheses import joined
from lfd_desktop.core.models.stump_votes import Rounds, StumpVote
from lfd_desktop.core.models.trees import midpoints, stump

TIE = 1e-12  # weighted errors that differ by less are equal
_LEAST_WEIGHT = 1e-200  # a weight at most halves in a round; one that reached 0 could never grow again


class StumpSearch:
    """Each input is sorted once. The errors at all of its thresholds are then one running sum."""

    def __init__(self, sample: Sample) -> None:
        self._runs, self._n, self._is_plus = np.arange(sample.runs), sample.n, sample.y > 0
        self._x = np.ascontiguousarray(sample.x.swapaxes(1, 2))  # (B, d, N)
        order = self._x.argsort(axis=-1, kind="stable")
        rising = np.take_along_axis(self._x, order, axis=-1)
        self._before = np.roll(order, 1, axis=-1) + self._n * self._runs[:, None, None]  # the point below each θ
        self._thetas = np.full(rising.shape, -np.inf)  # just below each point
        self._thetas[..., 1:] = midpoints(rising[..., :-1], rising[..., 1:])
        self._allowed = np.ones(rising.shape)  # no θ parts equal values
        self._allowed[..., 1:] = rising[..., :-1] < rising[..., 1:]

    def _agreements(self, signed: Floats) -> Floats:
        """From uₙ·yₙ (B, N), Σ uₙ·yₙ·sign(xₙᵢ − θ) at each θ. That is 1 − 2ε, if Σ uₙ = 1."""
        changes = (-2 * signed).take(self._before)  # as θ passes a point
        changes[..., 0] = signed.sum(axis=1, keepdims=True)
        return changes.cumsum(axis=-1)

    def best(self, signed: Floats) -> tuple[Ints, Floats, Floats]:
        """i, θ and s for each run. Ties go to the first input, then the lowest θ, then s = +1."""
        agreement = self._agreements(signed).reshape(len(signed), -1)
        size = np.abs(agreement) * self._allowed.reshape(agreement.shape)
        place = (size >= size.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
        s = np.where(agreement[self._runs, place] < -TIE, -1.0, 1.0)
        return place // self._n, self._thetas.reshape(size.shape)[self._runs, place], s

    def mistakes(self, i: Ints, theta: Floats, s: Floats) -> Mask:
        """Of each run's stump on its points: (B, N)."""
        return (self._x[self._runs, i] > theta[:, None]) ^ (s < 0)[:, None] ^ self._is_plus


class BestStump(Algorithm):
    """The stump that makes the fewest mistakes."""

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        found = StumpSearch(sample).best(sample.y / sample.n)
        g = joined([stump(sample.x.shape[-1], *each) for each in zip(*found, strict=True)])
        yield Frame(g, 1.0)
        return Fit.converged(g)


@dataclass(slots=True)
class Round(Frame):
    """The vote after some rounds, with the last of them."""

    epsilon: float = np.nan
    alpha: float = np.nan  # infinite for a stump with no mistake, which then votes alone
    u_sum: float = 1.0  # U = Σ uₙ after the round
    least_epsilon: float = np.inf


class Boosting(Algorithm):
    """AdaBoost. Step t is the vote of t stumps. It ends early at ε = 0, and before a stump with ε = ½."""

    def __init__(self, rounds: int) -> None:
        self.limit = rounds

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        return self._boost(sample, with_frames=sample.runs == 1)

    def fit(self, sample: Sample, streams: Streams) -> Generator[float, None, Fit]:
        return without_frames(self._boost(sample, with_frames=False))

    def _boost(self, sample: Sample, with_frames: bool) -> Steps:
        search, y, shape = StumpSearch(sample), sample.y, (sample.runs, self.limit)
        i, (theta, s, alpha) = np.zeros(shape, dtype=np.int64), np.zeros((3, *shape))
        rounds = [Rounds(sample.x.shape[-1], *each) for each in zip(i, theta, s, alpha, strict=True)]
        u = np.full(y.shape, 1 / sample.n)  # always divided by U, which soon is too small for a float
        made, going = np.zeros(sample.runs, dtype=np.int64), np.ones(sample.runs, dtype=bool)
        frame = Round(StumpVote(rounds[0], 0))
        yield frame if with_frames else 0.0
        for t in range(self.limit):
            i[:, t], theta[:, t], s[:, t] = best = search.best(u * y)
            wrong = search.mistakes(*best)
            u_wrong = u * wrong
            epsilon = u_wrong.sum(axis=1)
            going &= epsilon < 0.5 - TIE
            if not going.any():
                break
            made += going
            going &= epsilon > 0
            error = np.where(going, epsilon, 0.5)  # a run that has ended keeps its weights
            alpha[:, t] = np.where(going, 0.5 * np.log((1 - error) / error), 1.0)
            # After u·exp(−α·y·g), the mistakes weigh one half, and so do the other points.
            u = u_wrong * (0.5 / error)[:, None] + (u - u_wrong) * (0.5 / (1 - error))[:, None]
            if t % 64 == 63:
                u = np.maximum(u / u.sum(axis=1, keepdims=True), _LEAST_WEIGHT)
            if with_frames:
                frame = _after(frame, StumpVote(rounds[0], t + 1), (t + 1) / self.limit, float(epsilon[0]))
            yield frame if with_frames else (t + 1) / self.limit
        g = joined([StumpVote(each, t) for each, t in zip(rounds, made.tolist(), strict=True)])
        return Fit(g, made, np.where(going, LIMIT, CONVERGED))


def _after(before: Round, g: StumpVote, share: float, epsilon: float) -> Round:
    alpha = float(g.rounds.alpha[g.t - 1]) if epsilon else np.inf
    u_sum = before.u_sum * 2 * (epsilon * (1 - epsilon)) ** 0.5
    return Round(g, share, epsilon=epsilon, alpha=alpha, u_sum=u_sum, least_epsilon=min(before.least_epsilon, epsilon))


def errors_by_threshold(x_i: Floats, y: Floats, is_regression: bool) -> tuple[Floats, Floats]:
    """The distinct values of an input, and the least E_in of a stump with θ below, between and above them."""
    values, which = np.unique(x_i, return_inverse=True)
    if not is_regression:
        below = np.r_[0, np.bincount(which, y).cumsum()]
        return values, (1 - np.abs(below[-1] - 2 * below) / len(y)) / 2
    count, below = (np.r_[0, np.bincount(which, each).cumsum()] for each in (np.ones(len(y)), y - y.mean()))
    return values, np.maximum(y.var() - below**2 / np.maximum(count * (len(y) - count), 1), 0)


def point_weights(g: StumpVote, sample: Sample) -> Floats:
    """uₙ/U after the vote's rounds, from uₙ = exp(−yₙ·Σ α·g(xₙ))/N."""
    exponents = -sample.y[0] * g.on(sample)[0] * g.alphas.sum()
    u = np.exp(np.maximum(exponents - exponents.max(), -700))
    return u / u.sum()
