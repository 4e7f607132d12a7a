"""From a gradient to a step: plain, with momentum, or Adam. They suit any flat weights, and change them in place."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats

MOMENTUM = 0.9
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8  # Adam's

Rate = Floats | float


def plain(w: Floats, gradient: Floats, memory: tuple[Floats, ...], eta: Rate, t: int) -> Rate:
    """w ← w − η∇E."""
    w -= eta * gradient
    return eta


def momentum(w: Floats, gradient: Floats, memory: tuple[Floats, ...], eta: Rate, t: int) -> Rate:
    """v ← 0.9v + ∇E, then w ← w − ηv."""
    (v,) = memory
    v *= MOMENTUM
    v += gradient
    w -= eta * v
    return eta / (1 - MOMENTUM)


def adam(w: Floats, gradient: Floats, memory: tuple[Floats, ...], eta: Rate, t: int) -> Rate:
    """w ← w − η·m / (√v + ε), with running means m of ∇E and v of its square.

    They are kept as decaying sums, and divided by the sum of their weights only here, which spares four passes.
    """
    m, v = memory
    m *= BETA_1
    m += gradient
    v *= BETA_2
    v += gradient * gradient
    of_m, of_v = (1 - BETA_1 ** (t + 1)) / (1 - BETA_1), math.sqrt((1 - BETA_2 ** (t + 1)) / (1 - BETA_2))
    rate = np.sqrt(v)
    rate += EPSILON * of_v
    np.divide(eta * (of_v / of_m), rate, rate)
    w -= rate * m
    return rate * of_m


class Optimizer(NamedTuple):
    """`step` makes step t, and returns how far a steady gradient of 1 would move each weight, which L1 must match."""

    title: str
    step: Callable[[Floats, Floats, tuple[Floats, ...], Rate, int], Rate]
    remembers: int  # arrays like w, which start at 0


OPTIMIZERS = {
    "plain": Optimizer("Plain steps", plain, 0),
    "momentum": Optimizer("Momentum", momentum, 1),
    "adam": Optimizer("Adam", adam, 2),
}
