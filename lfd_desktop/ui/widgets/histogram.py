"""A histogram with shaded tails, from edges and counts: as marks for any plot, or as a plot of its own."""

import numpy as np
from numpy.typing import ArrayLike

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.ui.widgets.marks import Bars, Mark
from lfd_desktop.ui.widgets.plot import Plot, Span

_GAPS_UP_TO = 60  # bars; with more, a gap would be under a pixel and only add stripes


def shares(counts: ArrayLike) -> Floats:
    """Each count as a share of them all, and zeros while there are none."""
    amounts = np.asarray(counts, dtype=float)
    return amounts / (amounts.sum() or 1)


def beyond(edges: ArrayLike, low: float, high: float) -> Mask:
    """The bars whose middles lie outside [low, high]."""
    sides = np.asarray(edges, dtype=float)
    middles = (sides[:-1] + sides[1:]) / 2
    return (middles < low) | (middles > high)


def histogram(
    edges: ArrayLike,
    counts: ArrayLike,
    tails: ArrayLike = False,
    *,
    role: str = "ghost",
    alpha: float = 0.75,
    label: str = "",
    tail_role: str = "warning",
    tail_label: str = "",
) -> list[Mark]:
    """Bars whose heights are shares of all the counts, so that they hold still while the counts grow.

    `tails` is a mask of whole bars, or the part of each count that lies in a tail, for a bar that straddles its edge.
    """
    sides, amounts, given = np.asarray(edges, dtype=float), np.asarray(counts, dtype=float), np.asarray(tails)
    top = shares(amounts)
    shaded = (amounts * given if given.dtype == bool else given) / (amounts.sum() or 1)
    gap = np.diff(sides) * (0.06 if len(amounts) <= _GAPS_UP_TO else 0)
    left, right, body, tail = sides[:-1] + gap, sides[1:] - gap, top > shaded, shaded > 0
    return [
        Bars(left[body], right[body], shaded[body], top[body], role=role, alpha=alpha, label=label),
        Bars(left[tail], right[tail], 0, shaded[tail], role=tail_role, label=tail_label),
    ]


class Histogram(Plot):
    """Shows `histogram(…)` and any other marks, under a ceiling that moves only when it must."""

    def __init__(self, name: str, x: str = "", y: str = "share") -> None:
        super().__init__(name, x, y)
        self._ceiling = 0.0

    def show_bars(self, span: Span, tallest: float, *marks: Mark) -> None:
        """`span` is the range across, and `tallest` the greatest share that has to fit."""
        if not 1.05 * tallest <= self._ceiling <= 1.6 * tallest:
            self._ceiling = 1.25 * (tallest or 1)
        self.set_range(span, (0, self._ceiling))
        self.draw(*marks)
