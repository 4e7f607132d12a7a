"""Backpropagation: signals go forward, δ = ∂e/∂s comes back, and ∂e/∂W⁽ˡ⁾ = δ⁽ˡ⁾x⁽ˡ⁻¹⁾ᵀ."""

from itertools import pairwise

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.losses import Loss
from lfd_desktop.core.models.network import ACTIVATIONS, Architecture


class Backprop:
    """For B networks and n points at a time. `w` (B, P) may change in place between calls.

    Small networks spend their time in Python, not in arithmetic, so every array and view is made once, here.
    After a call, `x` and `delta` hold (B, units, n) for each layer past the inputs.
    """

    def __init__(self, architecture: Architecture, loss: Loss, w: Floats, n: int) -> None:
        self._squashes, self._loss, self._n = architecture.squashes, loss, n
        self._theta, self._theta_slope = ACTIVATIONS[architecture.activation]
        self.gradient = np.zeros(w.shape)
        edges = np.cumsum([0, *(units + 1 for units in architecture.hidden)])
        self._hidden, self._slopes = np.ones((2, edges[-1], len(w), n))  # units first, so each layer is contiguous
        with_one = [self._hidden[start:end].swapaxes(0, 1) for start, end in pairwise(edges)]
        slopes = [self._slopes[start + 1 : end].swapaxes(0, 1) for start, end in pairwise(edges)]
        self.x = [*(each[:, 1:] for each in with_one), np.empty((len(w), 1, n))]
        self.delta = [np.empty((units, len(w), n)).swapaxes(0, 1) for units in architecture.sizes[1:]]
        layers, gradients = architecture.layers(w), architecture.layers(self.gradient)
        self._forward = list(zip(layers, self.x, with_one, strict=False))
        self._last, self._first_gradient = layers[-1], gradients[0]
        self._backward = [
            (gradients[i + 1], x.swapaxes(1, 2), layers[i + 1][..., 1:].swapaxes(1, 2), self.delta[i], slopes[i])
            for i, x in reversed(list(enumerate(with_one)))
        ]

    def __call__(self, z: Floats, y: Floats) -> Floats:
        """The gradient of the mean error on the points z (B, n, D) and y (B, 1, n). δ is each point's share of it."""
        x, h, delta, theta = z.swapaxes(1, 2), self.x[-1], self.delta[-1], self._theta
        for w, s, with_one in self._forward:
            theta(np.matmul(w, x, s), s)
            x = with_one
        np.matmul(self._last, x, h)
        if self._squashes:
            np.tanh(h, h)
        np.divide(self._loss.slope(h, y), self._n, delta)
        if self._squashes:
            delta *= 1 - h * h
        self._theta_slope(self._hidden, self._slopes)
        for gradient, x, w, before, slope in self._backward:
            np.matmul(delta, x, gradient)
            if delta is self.delta[-1]:  # one unit: numpy multiplies faster than it takes an outer product
                np.multiply(w, delta, before)
            else:
                np.matmul(w, delta, before)
            delta = np.multiply(before, slope, before)
        np.matmul(delta, z, self._first_gradient)
        return self.gradient
