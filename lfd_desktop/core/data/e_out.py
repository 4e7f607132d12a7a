"""The true error of a hypothesis against a known target, noise included."""

from functools import lru_cache

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data import cells
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.quadrature import Quadrature, quadrature
from lfd_desktop.core.data.targets import Clouds, Target, UniformTarget
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.linear import Linear

NODES = 500  # along each input: a boundary that runs between two rows of nodes is off by at most 0.001


def e_out(target: Target, noise: float, g: Hypotheses, nodes: int = NODES) -> Floats:
    """Of each hypothesis: against one target, or each against its own. Fewer `nodes` are quicker and less exact."""
    if isinstance(target, UniformTarget) and target.is_regression:
        if len(g) == 1 == len(target.f) and (exact := cells.squared_gap(target, g)) is not None:
            return np.array([noise**2 + exact])
        rule = quadrature_for(target, g, nodes)
        return noise**2 + rule.mean(_squared_gaps(target, g, rule))
    if isinstance(target, UniformTarget) and are_lines(target, g):
        f, h = np.broadcast_arrays(*(_in_the_square(target, line) for line in (target.f, g)))
        undecided = np.where(h.any(axis=-1), 0.0, 1.0)
        wrong = _between_lines(f, h) * (1 - undecided)
    else:
        pairs = [(target.only([b]), h) for b, h in enumerate(g.each())]
        wrong, undecided = np.transpose([cells.wrong_and_undecided(*pair) or _on_nodes(*pair, nodes) for pair in pairs])
    return with_noise(wrong, undecided, noise)


def accuracy(target: Target, g: Hypotheses) -> float:
    """How far `e_out` of one hypothesis may be off: 0 where it has a closed form."""
    if not (isinstance(target, UniformTarget) and target.is_regression):
        return 0.0 if are_lines(target, g) or cells.wrong_and_undecided(target, g) else 0.002
    if cells.squared_gap(target, g) is not None:
        return 0.0
    if not (g.has_jumps or target.f.has_jumps) and all(
        h.transforms and all(isinstance(phi, Polynomial) for phi in h.transforms) for h in (g, target.f)
    ):
        return 0.0
    rule = quadrature_for(target, g)
    return rule.accuracy(_squared_gaps(target, g, rule)[0])


def with_noise(wrong: Floats, undecided: Floats, noise: float) -> Floats:
    """A flipped label turns right into wrong and wrong into right; a score of 0 is wrong either way."""
    return undecided + wrong * (1 - noise) + (1 - undecided - wrong) * noise


def are_lines(target: Target, g: Hypotheses) -> bool:
    """Whether both are straight boundaries, so that `e_out` is exact and takes a whole batch at once."""
    return isinstance(target, UniformTarget) and all(
        isinstance(h, Linear) and isinstance(h.features, Polynomial) and h.features.order == 1 for h in (target.f, g)
    )


def quadrature_for(target: UniformTarget, g: Hypotheses, nodes: int = NODES) -> Quadrature:
    """For a regression. Polynomials all share one rule, so they are left out of its key."""
    transforms = tuple(phi for phi in (*target.f.transforms, *g.transforms) if not isinstance(phi, Polynomial))
    unknown = any(h.has_jumps or not h.transforms for h in (g, target.f))
    return quadrature(target.low[0], target.high[0], transforms, (12 if nodes >= NODES else 8) * unknown)


def _squared_gaps(target: UniformTarget, g: Hypotheses, rule: Quadrature) -> Floats:
    return (g.on(rule.for_h) - target.f.on(rule.for_f)) ** 2


def _in_the_square(target: UniformTarget, lines: Hypotheses) -> Floats:
    """Their weights once the target's box is mapped to [−1, 1]². With one input, the second has no weight."""
    assert isinstance(lines, Linear) and isinstance(lines.features, Polynomial)
    middle, half = np.add(target.high, target.low) / 2, np.subtract(target.high, target.low) / 2
    slopes = lines.w[:, 1:] / lines.features.radius
    level = lines.w[:, 0] + slopes @ (middle - lines.features.centre)
    return np.column_stack([level, slopes * half, np.zeros(len(level))])[:, :3]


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


def _on_nodes(target: Target, h: Hypotheses, nodes: int) -> tuple[float, float]:
    """The chance that h has the sign opposite to a clean label, and that it has no sign."""
    if isinstance(target, UniformTarget):
        x1, x2, f_plus = _uniform_nodes(target, nodes)
        s = _on_axes(h, x1, x2)
        plus, minus = s > 0, s < 0
        wrong = np.count_nonzero(plus & ~f_plus) + np.count_nonzero(minus & f_plus)
        return wrong / s.size, 1 - np.count_nonzero(plus | minus) / s.size
    x1, x2, mass_plus, mass_minus = _cloud_nodes(target, nodes)
    s = h.on_grid(x1, x2)
    plus, minus = s > 0, s < 0
    wrong_mass = mass_minus.sum(where=plus) + mass_plus.sum(where=minus)
    neither = ~(plus | minus)
    return float(wrong_mass), float((mass_plus + mass_minus).sum(where=neither)) if neither.any() else 0.0


def _on_axes(h: Hypotheses, x1: Floats, x2: Floats) -> Floats:
    return h.on_grid(x1, x2) if len(x2) else h.scores(x1[:, None])


def _middles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


@lru_cache(4)
def _uniform_nodes(target: UniformTarget, nodes: int) -> tuple[Floats, Floats, Mask]:
    # Two more nodes along x₂ keep a diagonal boundary from running through a whole row of them.
    counts = (nodes, nodes + 2) if len(target.low) == 2 else (100 * nodes, 0)
    x1, x2 = (target.low[i] + _middles(counts[i]) * (target.high[i] - target.low[i]) for i in (0, -1))
    return x1, x2, _on_axes(target.f, x1, x2) > 0


@lru_cache(4)
def _cloud_nodes(target: Clouds, nodes: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Nodes at equal steps of probability along each input, and the mass of each class at their crossings."""
    ticks, marginals = zip(*(target.quantiles(_middles(nodes + 2 * i), i) for i in range(2)), strict=True)
    plus, minus = (target.density(ticks[0], ticks[1], y) / np.outer(marginals[1], marginals[0]) for y in (+1, -1))
    return ticks[0], ticks[1], plus / (2 * plus.sum()), minus / (2 * minus.sum())
