"""Histograms: bins for some values, bars with shaded tails as marks for any plot, and a plot to hold them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.theory.summary import all_but
from lfd_desktop.ui.widgets.marks import Bars, Mark
from lfd_desktop.ui.widgets.plot import Plot

_BINS = 36
_LEFT_OUT = 0.002  # of the runs at each end, so that one disaster does not squeeze the rest into a single bar
_GAPS_UP_TO = 60  # bars; with more, a gap would be under a pixel and only add stripes


def edges_for(samples: Sequence[Floats], unit: float = 0, through: float = 0, reach: Sequence[float] = ()) -> Floats:
    """Round bins over nearly all the values, and over `reach`.

    Values that only come `unit` apart, one of them at `through`, get equally many to a bin, or the bars would jump.
    """
    ends = list(reach)
    for values in samples:
        if len(values := values[np.abs(values) < 1e100]):
            spread = all_but(values, 0.25) - all_but(values, 0.75)
            low, high = -all_but(-values, _LEFT_OUT), all_but(values, _LEFT_OUT)
            if not unit and high - low > 12 * spread > 0:  # a heavy tail
                low, high = max(low, all_but(values, 0.75) - 6 * spread), min(high, all_but(values, 0.25) + 6 * spread)
            ends += [low, high]
    low, high = min(ends, default=0.0), max(ends, default=1.0)
    rough = max(high - low, 4 * unit, 1e-3 * abs(high), 1e-12) / _BINS
    width = 2.0 ** math.ceil(math.log2(rough / (unit or 1))) * (unit or 1)
    if unit >= 1:
        width = max(width, unit)
    origin = through - min(unit, width) / 2
    first, last = math.floor((low - origin) / width), math.floor((high - origin) / width)
    return origin + width * np.arange(first - 1, last + 3)


def counts_in(edges: Floats, values: Floats) -> Floats:
    """The end bars take in whatever lies beyond them."""
    places = np.clip((values - edges[0]) / (edges[1] - edges[0]), 0, len(edges) - 2)
    return np.bincount(places.astype(np.int64), minlength=len(edges) - 1).astype(float)


def histogram(
    edges: ArrayLike,
    counts: ArrayLike,
    tails: ArrayLike = 0,
    *,
    role: str = "ghost",
    alpha: float = 0.75,
    label: str = "",
    tail_label: str = "",
) -> list[Bars]:
    """Bars whose heights are shares of all the counts, so that they hold still while the counts grow.

    `tails` is the part of each count that lies in a tail, so a bar may straddle its edge.
    """
    sides, amounts = np.asarray(edges, dtype=float), np.asarray(counts, dtype=float)
    top, shaded = np.array(np.broadcast_arrays(amounts, np.asarray(tails))) / (amounts.sum() or 1)
    gap = np.diff(sides) * (0.06 if len(amounts) <= _GAPS_UP_TO else 0)
    left, right, body, tail = sides[:-1] + gap, sides[1:] - gap, top > shaded, shaded > 0
    return [
        Bars(left[body], right[body], shaded[body], top[body], role=role, alpha=alpha, label=label),
        Bars(left[tail], right[tail], 0, shaded[tail], role="warning", label=tail_label),
    ]


def bars_of(edges: Floats, values: Floats, beyond: float | None = None, **look: Any) -> list[Bars]:
    """The histogram of these values, translucent so that two can overlap. Its tails are those past ±`beyond`."""
    tails = counts_in(edges, values[np.abs(values) > beyond]) if beyond else 0
    return histogram(edges, counts_in(edges, values), tails, alpha=0.6, **look)


def tallest(marks: Sequence[Mark]) -> float:
    return max((float(np.max(mark.top, initial=0)) for mark in marks if isinstance(mark, Bars)), default=0)


class Histogram(Plot):
    """Shows bars and any other marks, under a ceiling that moves only when it must."""

    def __init__(self, name: str, x: str = "", y: str = "share") -> None:
        super().__init__(name, x, y)
        self._ceiling = 0.0

    def show_bars(self, across: Floats | Sequence[float], *marks: Mark, room_for: float = 0) -> None:
        """The range runs from the first to the last of `across`, which may be the edges."""
        height = max(tallest(marks), room_for)
        if not 1.05 * height <= self._ceiling <= 1.6 * height:
            self._ceiling = 1.25 * (height or 1)
        self.set_range((across[0], across[-1]), (0, self._ceiling))
        self.draw(*marks)
