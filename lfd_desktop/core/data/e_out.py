"""The true error of a hypothesis against a known target, noise included."""

from functools import lru_cache

import numpy as np
from numpy.polynomial.legendre import leggauss

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.features import Features, Polynomial
from lfd_desktop.core.data.targets import Clouds, Target, UniformTarget

NODES = 500  # along each input: a boundary that runs between two rows of nodes is off by at most 0.001


def e_out(target: Target, noise: float, features: Features, w: Floats, nodes: int = NODES) -> Floats:
    """E_out of each row of w, (B, D) → (B,): against one target, or each against its own."""
    if isinstance(target, UniformTarget) and target.is_regression:
        x, share = regression_nodes(target)
        h = w @ features(x).T
        return noise**2 + (h - target.w @ target.features(x).T) ** 2 @ share
    if isinstance(target, UniformTarget) and has_closed_form(target, features):
        wrong, undecided = _between_lines(*_as_lines(target, features, w)), np.where(w.any(axis=-1), 0.0, 1.0)
        wrong *= 1 - undecided
    else:
        own = isinstance(target, UniformTarget) and len(target.w) > 1
        wrong, undecided = np.transpose(
            [_on_nodes(target, run * own, features, w_run, nodes) for run, w_run in enumerate(w)]
        )
    return with_noise(wrong, undecided, noise)


def with_noise(wrong: Floats, undecided: Floats, noise: float) -> Floats:
    """A flipped label turns right into wrong and wrong into right; a score of 0 is wrong either way."""
    return undecided + wrong * (1 - noise) + (1 - undecided - wrong) * noise


def has_closed_form(target: Target, features: Features) -> bool:
    """Whether `e_out` is exact and takes a whole batch at once: for a real y, and for a line against a line."""
    return isinstance(target, UniformTarget) and (
        target.is_regression or (_is_line(target.features) and _is_line(features))
    )


def regression_nodes(target: UniformTarget) -> tuple[Floats, Floats]:
    """Inputs (n, 1) and their shares (n,), which average any polynomial up to order 127 exactly."""
    u, share = _gauss()
    return (target.low[0] + (u[:, None] + 1) / 2 * (target.high[0] - target.low[0])), share / 2


@lru_cache(1)
def _gauss() -> tuple[Floats, Floats]:
    return leggauss(64)


def _is_line(features: Features) -> bool:
    return isinstance(features, Polynomial) and features.order == 1


def _as_lines(target: UniformTarget, features: Features, w: Floats) -> list[Floats]:
    """Both as lines in the square [−1, 1]²."""
    middle, half = np.add(target.high, target.low) / 2, np.subtract(target.high, target.low) / 2
    lines = []
    for phi, weights in ((target.features, target.w), (features, w)):
        assert isinstance(phi, Polynomial)
        line = phi.as_line(weights)
        lines.append(np.column_stack([line[:, 0] + line[:, 1:] @ middle, line[:, 1:] * half]))
    return list(np.broadcast_arrays(*lines))


@np.errstate(all="ignore")
def _between_lines(f: Floats, h: Floats) -> Floats:
    """The exact share of the square where two lines disagree.

    Cut the square wherever a line meets its top, its bottom or the other line. In each strip the
    height of the disagreement is linear in x₁, so its middle gives the strip's area.
    """
    meeting = np.cross(f, h)
    cuts = [-(line[:, 0] + edge * line[:, 2]) / line[:, 1] for line in (f, h) for edge in (-1, 1)]
    cuts += [meeting[:, 1] / meeting[:, 0], -np.ones(len(f)), np.ones(len(f))]
    x1 = np.sort(np.clip(np.nan_to_num(cuts), -1, 1), axis=0)
    middle = (x1[1:] + x1[:-1]) / 2

    def positive_part(line: Floats) -> tuple[Floats, Floats]:
        level, slope = line[:, 0] + line[:, 1] * middle, line[:, 2]
        root = np.clip(np.where(slope == 0, np.where(level > 0, -1, 1), -level / slope), -1, 1)
        return np.where(slope >= 0, root, -1), np.where(slope >= 0, 1, root)

    (f_low, f_high), (h_low, h_high) = positive_part(f), positive_part(h)
    both = np.maximum(np.minimum(f_high, h_high) - np.maximum(f_low, h_low), 0)
    return ((f_high - f_low + h_high - h_low - 2 * both) * np.diff(x1, axis=0)).sum(axis=0) / 4


def _on_nodes(target: Target, run: int, features: Features, w: Floats, nodes: int) -> tuple[float, float]:
    """The chance that h has the sign opposite to a clean label, and that it has no sign."""
    if isinstance(target, UniformTarget):
        x1, x2, f_plus = _formula_nodes(target, run, nodes)
        s = features.on_grid(w, x1, x2)
        plus, minus = s > 0, s < 0
        wrong = np.count_nonzero(plus & ~f_plus) + np.count_nonzero(minus & f_plus)
        return wrong / s.size, 1 - np.count_nonzero(plus | minus) / s.size
    x1, x2, mass_plus, mass_minus = _cloud_nodes(target, nodes)
    s = features.on_grid(w, x1, x2)
    plus, minus = s > 0, s < 0
    wrong_mass = mass_minus.sum(where=plus) + mass_plus.sum(where=minus)
    neither = ~(plus | minus)
    return float(wrong_mass), float((mass_plus + mass_minus).sum(where=neither)) if neither.any() else 0.0


def _middles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


@lru_cache(4)
def _formula_nodes(target: UniformTarget, run: int, nodes: int) -> tuple[Floats, Floats, Mask]:
    # Two more nodes along x₂ keep a diagonal boundary from running through a whole row of them.
    x1, x2 = (target.low[i] + _middles(nodes + 2 * i) * (target.high[i] - target.low[i]) for i in range(2))
    return x1, x2, target.features.on_grid(target.w[run], x1, x2) > 0


@lru_cache(4)
def _cloud_nodes(target: Clouds, nodes: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Nodes at equal steps of probability along each input, and the mass of each class at their crossings."""
    ticks, marginals = zip(*(target.quantiles(_middles(nodes + 2 * i), i) for i in range(2)), strict=True)
    plus, minus = (target.density(ticks[0], ticks[1], y) / np.outer(marginals[1], marginals[0]) for y in (+1, -1))
    return ticks[0], ticks[1], plus / (2 * plus.sum()), minus / (2 * minus.sum())
