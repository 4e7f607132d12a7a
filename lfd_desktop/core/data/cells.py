"""E_out in closed form, for a score that is constant on rectangles: a sum over the cells between its cuts."""

from functools import cache, lru_cache

import numpy as np
from numpy.polynomial import legendre

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.targets import Clouds, Target, UniformTarget
from lfd_desktop.core.geometry.boxes import Boxes, stacked
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.linear import Linear

_MOST_CELLS, _MOST_BOXES = 300_000, 6_000  # in the plane. Beyond them, quadrature is quicker
_ORDER = 64


def wrong_and_undecided(target: Target, h: Hypotheses) -> tuple[float, float] | None:
    """The chance that h has the sign opposite to a clean label, and that it has none. None without a closed form."""
    if (boxes := h.boxes) is None:
        return None
    low, high = ((-np.inf,) * 2, (np.inf,) * 2) if isinstance(target, Clouds) else _plane(target)
    is_plane = isinstance(target, Clouds) or len(target.low) == 2
    own = None if isinstance(target, Clouds) else target.f.boxes
    both = stacked([boxes, own]) if own else boxes
    if is_plane and len(both.values) > _MOST_BOXES:
        return None
    across, up = (both.cuts(i, low[i], high[i]) for i in range(2))
    if len(across) * len(up) > _MOST_CELLS or (masses := _masses(target, across, up)) is None:
        return None
    (plus, minus), s = masses, boxes.on_cells(across, up)
    wrong = np.vdot(minus, s > 0) + np.vdot(plus, s < 0)
    return float(np.clip(wrong, 0, 1)), float(np.clip(np.vdot(plus + minus, s == 0), 0, 1))


def squared_gap(target: UniformTarget, h: Hypotheses) -> float | None:
    """The mean of (h − f)² over the one input. None unless h is flat between its cuts, and f is so too or is smooth."""
    if (boxes := h.boxes) is None or not (low := target.low[0]) < (high := target.high[0]):
        return None
    own = target.f.boxes
    cuts = (stacked([boxes, own]) if own else boxes).cuts(0, low, high)
    u, c = 2 * (cuts - low) / (high - low) - 1, _steps(boxes, cuts)
    if own:
        return float((c - _steps(own, cuts)) ** 2 @ np.diff(u) / 2)
    if (series := _series(target)) is None:
        return None
    a, c = np.r_[0, series[1:]], c - series[0]  # without the mean of f, which would only add rounding
    integrals = np.diff(legendre.legval(u, legendre.legint(a)))
    return max(float((c * c) @ np.diff(u) / 2 - c @ integrals + a**2 @ (1 / (2 * np.arange(len(a)) + 1))), 0.0)


def _steps(boxes: Boxes, cuts: Floats) -> Floats:
    return boxes.on_grid(cuts[1:], np.zeros(1))[0]


def _plane(target: UniformTarget) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The corners of its box. One input gets a second, which nothing depends on."""
    return (*target.low, 0.0)[:2], (*target.high, 1.0)[:2]


def _masses(target: Target, across: Floats, up: Floats) -> tuple[Floats, Floats] | None:
    """The chance of a point in each cell with the clean label +1, and with −1."""
    if isinstance(target, Clouds):
        plus, minus = (_bell_shares(target, up, 1, y).T @ _bell_shares(target, across, 0, y) for y in (+1, -1))
        return plus / (2 * len(target.centres)), minus / (2 * len(target.centres))
    f, area = target.f, (across[-1] - across[0]) * (up[-1] - up[0])
    if not area > 0:
        return None
    every = np.outer(np.diff(up), np.diff(across)) / area
    if target.plus_area:
        plus = np.diff(np.diff(target.plus_area(across, up[:, None]), axis=0)) / area
    elif own := f.boxes:
        plus = every * (own.on_cells(across, up) > 0)
    elif isinstance(f, Linear) and isinstance(f.features, Polynomial) and f.features.order == 1:
        plus = every * _share_beyond(f, f.features, across, up)
    else:
        return None
    return plus, every - plus


def _bell_shares(target: Clouds, cuts: Floats, i: int, y: int) -> Floats:
    """The share of each Gaussian of class y between each two cuts along input i."""
    from scipy.special import ndtr  # slow to import

    return np.diff(ndtr((cuts - y * target.centres[:, i, None]) / target.sigma))


@np.errstate(all="ignore")
def _share_beyond(line: Linear, features: Polynomial, across: Floats, up: Floats) -> Floats:
    """The share of each cell where a line's score is positive.

    Around its value in the middle, the score is the sum of two uniform numbers, whose density is a trapezoid.
    """
    w_1, w_2 = np.r_[line.w[0, 1:] / features.radius, 0][:2]
    x1, x2 = across - features.centre[0], up[:, None] - features.centre[-1]
    middle = line.w[0, 0] + w_1 * (x1[1:] + x1[:-1]) / 2 + w_2 * (x2[1:] + x2[:-1]) / 2
    halves = abs(w_1) * np.diff(x1) / 2, abs(w_2) * np.diff(x2, axis=0) / 2
    wide, narrow, away = np.maximum(*halves), np.minimum(*halves), np.abs(middle)
    corner = np.where(away < wide + narrow, (wide + narrow - away) ** 2 / (8 * wide * narrow), 0)
    other_side = np.where(away < wide - narrow, 0.5 - away / (2 * wide), corner)
    return np.where(middle > 0, 1 - other_side, other_side)


@cache
def _projection() -> tuple[Floats, Floats]:
    """Gauss's nodes, and the matrix from values there to Legendre coefficients."""
    u, shares = legendre.leggauss(_ORDER)
    return u, (np.arange(_ORDER) + 0.5)[:, None] * legendre.legvander(u, _ORDER - 1).T * shares


@lru_cache(4)
def _series(target: UniformTarget) -> Floats | None:
    """f as a sum of Legendre polynomials over its range, if a few dozen give it to the last digits."""
    if target.f.has_jumps or not target.f.transforms:
        return None
    (u, matrix), low, high = _projection(), target.low[0], target.high[0]
    with np.errstate(all="ignore"):
        a = matrix @ target.f.scores((low + (high - low) * (u + 1) / 2)[:, None])[0]
        needed = np.flatnonzero(~(np.abs(a) <= 1e-12 * np.abs(a).max())).max(initial=0) + 1
    return a[:needed] if needed < 0.75 * _ORDER and np.isfinite(a).all() else None
