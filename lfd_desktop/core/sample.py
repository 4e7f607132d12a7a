"""A batch of samples in Z-space."""

from typing import NamedTuple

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

    def only(self, runs: Mask) -> "Sample":
        return Sample(self.z[runs], self.y[runs])
