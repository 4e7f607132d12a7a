"""A batch of samples in Z-space."""

from typing import NamedTuple, Self

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask


class Sample(NamedTuple):
    z: Floats  # (B, N, D)
    y: Floats  # (B, N)

    @property
    def n(self) -> int:
        return self.y.shape[-1]

    def scores(self, w: Floats) -> Floats:
        """s = wᵀz for every point: (B, D) → (B, N). A batch of one takes any number of w."""
        if len(self.z) == 1:
            return w @ self.z[0].T
        return (self.z @ w[..., None])[..., 0]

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

    def only(self, runs: Mask) -> Self:
        return self._replace(z=self.z[runs], y=self.y[runs])

    def take(self, rows: Ints) -> "Sample":
        """From a batch of one, a run for each list of rows (B, n). Each feature stays contiguous."""
        return Sample(self.z[0].T.take(rows, axis=1).transpose(1, 2, 0), self.y[0, rows])


class Signed(Sample):
    """Each point as yₙzₙ, labelled +1. A perceptron cannot tell the difference, and is spared a product a point."""

    @classmethod
    def of(cls, sample: Sample) -> "Signed":
        z = np.multiply(sample.z, sample.y[..., None], out=np.empty_like(sample.z))
        return cls(z, np.ones(sample.y.shape))

    def wrong(self, w: Floats) -> Mask:
        return ~(self.scores(w) > 0)
