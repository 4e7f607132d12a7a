"""Error measures of a score s = wᵀz against y, and the augmented error built from them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import ZSample


def theta(s: Floats) -> Floats:
    """The logistic function θ(s) = 1 / (1 + e⁻ˢ)."""
    return 1 / (1 + np.exp(np.minimum(-s, 700)))  # e⁷¹⁰ overflows


def sign(s: Floats) -> np.typing.NDArray[np.int8]:
    """0 where the score is 0 or undefined."""
    return (s > 0).view(np.int8) - (s < 0).view(np.int8)


def zero_one(s: Floats, y: Floats) -> Floats:
    return (~(y * s > 0)).astype(float)


def squared(s: Floats, y: Floats) -> Floats:
    return (s - y) ** 2


def cross_entropy(s: Floats, y: Floats) -> Floats:
    """ln(1 + exp(−y·s)), arranged so that exp never overflows."""
    return np.log1p(np.exp(-np.abs(s))) + np.maximum(-y * s, 0)


def hinge(s: Floats, y: Floats) -> Floats:
    return np.maximum(1 - y * s, 0)


class Loss(NamedTuple):
    error: Callable[[Floats, Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # ∂error/∂s
    curvature: float  # the most that ∂²error/∂s² can be


LOGISTIC = Loss(cross_entropy, lambda s, y: -y * theta(-y * s), 1 / 4)
SQUARED = Loss(squared, lambda s, y: 2 * (s - y), 2)
HINGE = Loss(hinge, lambda s, y: -y * (y * s < 1), 1)  # it has a corner, so its curvature only sets a modest rate
LOSSES = {"logistic": LOGISTIC, "squared": SQUARED, "hinge": HINGE}


class Objective(NamedTuple):
    """E_aug(w) = loss(w) + (λ/N)·wᵀw, or with ‖w‖₁ in the place of wᵀw."""

    loss: Loss
    lam: float = 0.0
    free_bias: bool = False
    l1: bool = False

    def lambdas(self, features: int) -> Floats:
        """The λ of each weight: 0 for a freed w₀."""
        lambdas = np.full(features, float(self.lam))
        lambdas[: self.free_bias] = 0
        return lambdas

    def mean_loss(self, sample: ZSample, w: Floats) -> Floats:
        return self.loss.error(sample.scores(w), sample.y).mean(axis=-1)

    def penalty(self, w: Floats, n: int) -> Floats:
        return (np.abs(w) if self.l1 else w * w) @ self.lambdas(w.shape[-1]) / n

    def e_aug(self, sample: ZSample, w: Floats) -> Floats:
        return self.mean_loss(sample, w) + self.penalty(w, sample.n)

    def decay(self, w: Floats, n: int) -> Floats:
        """The gradient of the penalty. ‖w‖₁ has none at 0, so `shrink` takes its place."""
        return 0 * w if self.l1 or not self.lam else 2 / n * self.lambdas(w.shape[-1]) * w

    def shrink(self, w: Floats, eta: Floats, n: int) -> Floats:
        """After a step of rate η, L1 moves each weight ηλ/N toward 0 and stops there: zeros are exact."""
        if not self.l1:
            return w
        return np.sign(w) * np.maximum(np.abs(w) - eta * self.lambdas(w.shape[-1]) / n, 0) + 0.0

    def gradient(self, sample: ZSample, w: Floats) -> Floats:
        """∇E_aug(w) = (1/N)·Σₙ slopeₙ·zₙ + (2λ/N)·w."""
        slopes = self.loss.slope(sample.scores(w), sample.y)
        return sample.combine(slopes) / sample.n + self.decay(w, sample.n)
