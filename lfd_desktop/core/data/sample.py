"""Batches of labelled points, in X-space and in Z-space."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from lfd_desktop.core.arrays import Floats, Index, Ints, Mask
from lfd_desktop.core.data.features import Features, begins_with


class ZSample(NamedTuple):
    z: Floats  # (B, N, D)
    y: Floats  # (B, N)

    @property
    def n(self) -> int:
        return self.y.shape[-1]

    def scores(self, w: Floats) -> Floats:
        """s = wᵀz for every point: (B, D) → (B, N). Further rows of w go round the batch again."""
        if len(self.z) == 1:
            return w @ self.z[0].T
        if len(w) == len(self.z):
            return (self.z @ w[..., None])[..., 0]
        rounds = w.reshape(-1, len(self.z), w.shape[-1]).swapaxes(0, 1)
        return (rounds @ self.z.swapaxes(1, 2)).swapaxes(0, 1).reshape(len(w), -1)

    def wrong(self, w: Floats) -> Mask:
        """A point is a mistake when y·wᵀz ≤ 0, so w = 0 gets every point wrong."""
        return ~(self.y * self.scores(w) > 0)

    def row(self, n: Ints) -> tuple[Floats, Floats]:
        """zₙ (B, D) and yₙ (B, 1), with one n for each run."""
        runs = np.arange(len(n))
        return self.z[runs, n], self.y[runs, n, None]

    def combine(self, amounts: Floats) -> Floats:
        """Σₙ amountₙ·zₙ: (B, N) → (B, D)."""
        return (amounts[:, None, :] @ self.z)[:, 0]

    def only(self, runs: Index) -> Self:
        return self._replace(z=self.z[runs], y=self.y[runs])

    def take(self, rows: Ints) -> "ZSample":
        """From a batch of one, a run for each list of rows (B, n). Each feature stays contiguous."""
        return ZSample(self.z[0].T.take(rows, axis=1).transpose(1, 2, 0), self.y[0, rows])


class Signed(ZSample):
    """Each point as yₙzₙ, labelled +1. A perceptron cannot tell the difference, and is spared a product a point."""

    @classmethod
    def of(cls, sample: ZSample) -> "Signed":
        z = np.multiply(sample.z, sample.y[..., None], out=np.empty_like(sample.z))
        return cls(z, np.ones(sample.y.shape))

    def wrong(self, w: Floats) -> Mask:
        return ~(self.scores(w) > 0)


class Sample:
    """B samples of N points. It keeps the last Φ(x) that was asked for, and its parts take theirs from it."""

    def __init__(self, x: Floats, y: Floats, cut: Callable[[Features], ZSample] | None = None) -> None:
        self.x, self.y = x, y  # (B, N, d) and (B, N)
        self.kept: dict[object, tuple[Floats, ...]] = {}  # whatever else a learner would compute more than once
        self._cut = cut
        self._transformed: tuple[Features, ZSample] | None = None

    @property
    def runs(self) -> int:
        return len(self.y)

    @property
    def n(self) -> int:
        return self.y.shape[-1]

    def widest(self, features: Features) -> tuple[Features, ZSample]:
        """These features, or kept ones that begin with them, as Φ₅ does with Φ₂."""
        known = self._transformed
        if known is None or not begins_with(known[0], features):
            with np.errstate(all="ignore"):
                z = self._cut(features) if self._cut else ZSample(features(self.x), self.y)
            known = self._transformed = features, z
        return known

    def through(self, features: Features) -> ZSample:
        wider, sample = self.widest(features)
        return sample if wider is features else ZSample(sample.z[..., : len(features.names)], sample.y)

    def only(self, runs: Index) -> "Sample":
        return Sample(self.x[runs], self.y[runs], lambda features: self.through(features).only(runs))

    def take(self, rows: Ints) -> "Sample":
        """From a batch of one, a run for each list of rows (B, n)."""
        x = self.x[0].take(rows, axis=0)
        return Sample(x, self.y[0].take(rows), lambda features: self.through(features).take(rows))

    def split(self, held: int) -> tuple["Sample", "Sample"]:
        """The points that train, and the last `held` that validate."""

        def part(rows: slice) -> Sample:
            y = self.y[:, rows]
            return Sample(self.x[:, rows], y, lambda features: ZSample(self.through(features).z[:, rows], y))

        return part(slice(self.n - held)) if held else self, part(slice(self.n - held, None))
