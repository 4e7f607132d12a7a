"""The shape of a quadratic boundary."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial


def conic(features: Polynomial, w: Floats) -> str:
    """For order 2 in two inputs: line, circle, ellipse, parabola, hyperbola, lines (a pair) or nothing."""
    u = np.array([-1.0, 0, 1])
    s = features.on_grid(
        w, *(centre + radius * u for centre, radius in zip(features.centre, features.radius, strict=True))
    )
    s = s / (np.abs(s).max() or 1)
    # s = a·u₁² + b·u₁u₂ + c·u₂² + d·u₁ + e·u₂ + f, read off its differences on a 3 × 3 grid
    f, d, e = s[1, 1], (s[1, 2] - s[1, 0]) / 2, (s[2, 1] - s[0, 1]) / 2
    a, c, b = s[1, 2] - d - f, s[2, 1] - e - f, (s[2, 2] - s[2, 0] - s[0, 2] + s[0, 0]) / 4
    tiny = 1e-12
    if max(abs(a), abs(b), abs(c)) < tiny:
        return "line" if max(abs(d), abs(e)) > tiny else "nothing"
    turn, whole = 4 * a * c - b * b, np.linalg.det([[2 * a, b, d], [b, 2 * c, e], [d, e, 2 * f]])
    if turn > tiny:
        if whole * (a + c) > -tiny:
            return "nothing"
        a, c = a / features.radius[0] ** 2, c / features.radius[1] ** 2
        return "circle" if abs(b) < tiny and abs(a - c) < 1e-9 * abs(a) else "ellipse"
    if abs(whole) > tiny:
        return "hyperbola" if turn < -tiny else "parabola"
    return "lines" if turn < -tiny or d * d + e * e - 4 * (a + c) * f > tiny else "nothing"
