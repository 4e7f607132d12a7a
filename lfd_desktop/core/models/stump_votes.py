"""Weighted votes of stumps, as AdaBoost makes them: G(x) = sign Σ α_t·s_t·sign(x_i − θ_t)."""

from weakref import WeakKeyDictionary

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.geometry.boxes import Boxes
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.trees import LEAF, Tree, stump

_GRAIN = 2.0**-34  # votes on this grid add up exactly in any order: a tie stays a tie, and rounding casts no vote
_FEW = 4  # stumps, which are quicker added one by one


class Rounds:
    """An entry of each array for each stump. More may be filled in while the first ones are in use."""

    def __init__(self, inputs: int, i: Ints, theta: Floats, s: Floats, alpha: Floats) -> None:
        self.inputs, self.i, self.theta, self.s, self.alpha = inputs, i, theta, s, alpha
        self.sums = WeakKeyDictionary[Sample, tuple[int, Floats]]()  # the last that was asked for, and of how many

    def stump(self, t: int) -> Tree:
        """Counted from 0."""
        return stump(self.inputs, int(self.i[t]), float(self.theta[t]), float(self.s[t]))


class StumpVote(Hypotheses):
    """Of the first t stumps. The sum is divided by Σα, so y times the score is a point's voting margin."""

    has_jumps = True

    def __init__(self, rounds: Rounds, t: int, part: float = 1.0) -> None:
        """The last stump may have only a `part` of its vote, on its way in."""
        self.rounds, self.t, self._part = rounds, t, part

    @property
    def alphas(self) -> Floats:
        alphas = self.rounds.alpha[: self.t].copy()
        alphas[-1:] *= self._part
        return np.rint(alphas / _GRAIN) * _GRAIN

    def scores(self, x: Floats) -> Floats:
        alphas = self.alphas
        return self._total(x, alphas, 0)[None] / (alphas.sum() or 1)

    def on(self, sample: Sample) -> Floats:
        """The next round costs only one more stump."""
        if self._part < 1:
            return self.scores(sample.x[0])
        alphas, (t, total) = self.alphas, self.rounds.sums.get(sample) or (0, np.zeros(sample.n))
        total = total + self._total(sample.x[0], alphas, t) if t <= self.t else self._total(sample.x[0], alphas, 0)
        self.rounds.sums[sample] = self.t, total
        return total[None] / (alphas.sum() or 1)

    def numbers(self) -> Floats:
        """The number of stumps, and then i, θ, s and α of each. An i of −1 stands for θ = −∞."""
        rounds, t = self.rounds, self.t
        is_constant = rounds.theta[:t] == -np.inf
        i, theta = np.where(is_constant, LEAF, rounds.i[:t]), np.where(is_constant, 0, rounds.theta[:t])
        return np.r_[t, np.column_stack([i, theta, rounds.s[:t], self.alphas]).ravel()]

    @property
    def boxes(self) -> Boxes | None:
        """Everywhere the sum starts from −Σα·s, and each stump adds 2α·s beyond its θ."""
        rounds, t, alphas = self.rounds, self.t, self.alphas
        if rounds.inputs > 2:
            return None
        votes, low = alphas * rounds.s[:t], np.full((t + 1, 2), -np.inf)
        low[np.arange(t), rounds.i[:t]] = rounds.theta[:t]
        values = np.r_[2 * votes, -votes.sum()]
        return Boxes(low, np.full(low.shape, np.inf), values, float(alphas.sum()) or 1.0, overlap=True)

    @property
    def effort(self) -> float:
        return 1e-8 + 2e-12 * self.t

    @property
    def is_blank(self) -> bool:
        return not self.t

    def on_the_way_from(self, before: Hypotheses, part: float) -> "StumpVote":
        return StumpVote(self.rounds, self.t, part) if self.t > 1 else self

    def _total(self, x: Floats, alphas: Floats, first: int) -> Floats:
        """Σ α·g(x) of the stumps from `first` on. Sorted by θ, those on one input are a running sum."""
        rounds, some, total = self.rounds, slice(first, self.t), np.zeros(len(x))
        i, theta, votes = rounds.i[some], rounds.theta[some], alphas[some] * rounds.s[some]
        if len(i) <= _FEW:
            return sum((np.where(x[:, i[m]] > theta[m], votes[m], -votes[m]) for m in range(len(i))), total)
        for each in np.unique(i):
            own = np.flatnonzero(i == each)
            own = own[theta[own].argsort()]
            passed = np.r_[0, votes[own].cumsum()]
            total += (2 * passed - passed[-1])[theta[own].searchsorted(x[:, each])]
        return total


def vote_from(numbers: Floats, inputs: int) -> StumpVote | None:
    """None unless they are the `numbers()` of a vote on so many inputs."""
    if not len(numbers) or len(numbers) != 4 * numbers[0] + 1 or len(numbers) % 4 != 1:
        return None
    i, theta, s, alpha = numbers[1:].reshape(-1, 4).T
    if not (np.isin(i, np.arange(LEAF, inputs)) & (np.abs(s) == 1) & (alpha >= 0) & (alpha < 1e3)).all():
        return None
    rounds = Rounds(inputs, np.maximum(i, 0).astype(np.int64), np.where(i == LEAF, -np.inf, theta), s, alpha)
    return StumpVote(rounds, len(i))
