"""Blending: G(x) = Σ α_m·g_m(x), or its sign. Bagging blends, uniformly, what is learned from bootstrap samples."""

from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import sign


def answers(s: Floats, is_regression: bool) -> Floats:
    """g(x) from its score. A classifier whose score is 0, or undefined, abstains."""
    return s if is_regression else sign(s).astype(float)


def bootstrap(streams: Streams, first: int, count: int, n: int, draws: int) -> Ints:
    """The rows of `count` members from `first` on: N′ draws each, uniform and with replacement. (count, N′).

    A member's rows are the same however many come before it in the batch, or after it in the bag.
    """
    rng = streams("bootstrap")
    rng.bit_generator.advance(first * draws)  # type: ignore[attr-defined]
    return (rng.random((count, draws)) * n).astype(np.int64)


def times_drawn(rows: Ints, n: int) -> Ints:
    """(B, N′) → (B, N)."""
    return np.bincount((rows + n * np.arange(len(rows))[:, None]).ravel(), minlength=len(rows) * n).reshape(-1, n)


def linear_alphas(g: Floats, y: Floats) -> Floats:
    """The α ≥ 0 that minimises Σₙ (Σ_m α_m·g_m(xₙ) − yₙ)². (K, M), (K,) → (M,)."""
    from scipy.optimize import nnls  # slow to import

    sizes = np.maximum(np.abs(g).max(axis=0), 1e-300)
    alphas = nnls(g / sizes, y, maxiter=1000)[0]
    # On a binary grid, equal weights cancel exactly: a tie stays a tie, and rounding casts no vote.
    grain = 2.0 ** (np.frexp(alphas.max())[1] - 40)
    return np.round(alphas / grain) * grain / sizes


class Members:
    """Φ(x) = (g₁(x), …, g_M(x)). A blend is a linear model on these features, with α for its weights."""

    def __init__(self, groups: Sequence[tuple[Features, Floats]], is_regression: bool) -> None:
        """Each group is a transform, with a row of weights for each member that uses it."""
        self.groups, self.is_regression = groups, is_regression
        self.each = [(features, w_m) for features, w in groups for w_m in w]
        self._counted: tuple[bytes, Floats, Floats] | None = None  # the last grid, its α and its scores

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"g{m + 1}" for m in range(len(self.each)))

    @np.errstate(all="ignore")
    def __call__(self, x: Floats) -> Floats:
        return np.concatenate([answers(features(x) @ w.T, self.is_regression) for features, w in self.groups], axis=-1)

    @np.errstate(all="ignore")
    def average(self, x: Floats, alphas: Floats) -> Floats:
        """G(x) of a regression. It is linear in the weights, so many members cost no more than one."""
        parts = np.split(alphas, np.cumsum([len(w) for _, w in self.groups])[:-1])
        return sum(
            (features(x) @ (part @ w) for (features, w), part in zip(self.groups, parts, strict=True)), np.zeros(())
        )

    @np.errstate(all="ignore")
    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        """Asks only the members whose α differs from the last call's, so adding one to a bag costs one."""
        grid = x1.tobytes() + b"|" + x2.tobytes()
        if self._counted is None or self._counted[0] != grid:
            self._counted = grid, np.zeros(len(w)), np.zeros((len(x2), len(x1)))
        _, before, scores = self._counted
        for m in np.flatnonzero(w != before):
            features, w_m = self.each[m]
            change = answers(features.on_grid(w_m, x1, x2), self.is_regression)
            change *= w[m] - before[m]
            scores = np.add(scores, change, out=change)
        self._counted = grid, w.copy(), scores
        return scores
