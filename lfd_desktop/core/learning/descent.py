"""Ways down a surface E(w). Each method yields w after every step, without end."""

from collections.abc import Callable, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.derivatives import Taylor

Surface = Callable[[Floats], Taylor]


def gradient_descent(e: Surface, w: Floats, eta: float, beta: float = 0) -> Iterator[Floats]:
    """w ← w − η∇E. With momentum β, that share of the last move is added."""
    move = np.zeros(len(w))
    while True:
        move = beta * move - eta * e(w).gradient
        w = w + move
        yield w


def coordinate_descent(e: Surface, w: Floats, eta: float) -> Iterator[Floats]:
    """One step moves along each axis in turn, by the slope where the last move ended."""
    while True:
        for i in range(len(w)):
            w = w.copy()
            w[i] -= eta * e(w).gradient[i]
        yield w


def newton(e: Surface, w: Floats) -> Iterator[Floats]:
    """w ← w − H⁻¹∇E, to where the parabola at w is level. It ends where H has no inverse."""
    while True:
        here = e(w)
        if not np.isfinite(here.hessian).all() or np.linalg.matrix_rank(here.hessian) < len(w):
            return
        w = w - np.linalg.solve(here.hessian, here.gradient)
        yield w
