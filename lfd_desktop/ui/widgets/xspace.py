"""The axes of the data in its own units, and marks for points and lines."""

from typing import Any

import contourpy
import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.experiment import View
from lfd_desktop.model.settings.setup import Data
from lfd_desktop.ui.widgets.marks import Dots, Mark
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.plot import Plot

SHADING = 0.24
NUMBER_LINE = (-9.0, 9.0)  # the heights in view, so that labels ±1 lie just above and below the line


def point_size(n: int) -> float:
    return 11 if n <= 150 else 9 if n <= 400 else 7 if n <= 1500 else 5 if n <= 6000 else 4


def class_dots(
    across: Floats, up: Floats, y: Floats, real: bool, size: float, labels: tuple[str, str] = ("", ""), **look: Any
) -> list[Mark]:
    """Points by class: blue discs for +1 and orange triangles for −1. Real values are all discs."""
    if real:
        return [Dots(across, up, size, role="plus", label=labels[0], **look)]
    return [
        Dots(across[y > 0], up[y > 0], size, role="plus", label=labels[0], **look),
        Dots(across[y < 0], up[y < 0], size, "triangle", role="minus", label=labels[1], **look),
    ]


def data_dots(data: Data, across: Floats, up: Floats, labelled: bool = False) -> list[Mark]:
    """The data's points at these places: training points solid and validation points hollow."""
    y, held, size = data.points.y, data.points.held, point_size(len(data.points))
    names = ("training", "") if data.is_regression else ("+1", "−1")
    if data.layout and not data.is_regression and data.layout.positive != "1":
        rest = data.layout.negative[0] if len(data.layout.negative) == 1 else "the rest"
        names = (Verbatim(f"+1 {data.layout.positive[:24]}"), Verbatim(f"−1 {rest[:24]}"))
    marks = class_dots(across[~held], up[~held], y[~held], data.is_regression, size, names if labelled else ("", ""))
    if held.any():
        marks += class_dots(
            across[held], up[held], y[held], data.is_regression, size, ("validation" * labelled, ""), fill="hollow"
        )
    return marks


def contour(across: Floats, up: Floats, values: Floats, level: float = 0) -> tuple[Floats, Floats]:
    """Where the values cross a level, as one line broken by NaN."""
    line: Any = contourpy.contour_generator(across, up, values, line_type="ChunkCombinedNan").lines(level)[0][0]
    return (np.empty(0), np.empty(0)) if line is None else (line[:, 0], line[:, 1])


def bundle(across: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """Many curves over the same x, (B, n), as one line broken by NaN."""
    return np.tile(np.r_[across, np.nan], len(rows)), np.c_[rows, np.full(len(rows), np.nan)].ravel()


def sticks(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> tuple[Floats, Floats]:
    """Separate segments as one line broken by NaN."""
    gaps = np.full(len(x0), np.nan)
    return np.c_[x0, x1, gaps].ravel(), np.c_[y0, y1, gaps].ravel()


class XSpace(Plot):
    """Call `frame_data` first.

    The `kind` is "plane" (two inputs), "graph" (y against one input), "pair" (two of more inputs) or
    "predicted" (a regression on several). In the last two no hypothesis can be drawn truthfully.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.data, self.pair = Data(), (0, 1)
        self._framed: object = None
        self.navigable = True

    @property
    def kind(self) -> str:
        if self.data.inputs == 1:
            return "graph"
        return "predicted" if self.data.is_regression else "plane" if self.data.inputs == 2 else "pair"

    @property
    def draws_hypotheses(self) -> bool:
        return self.kind in ("plane", "graph")

    @property
    def is_number_line(self) -> bool:
        return self.kind == "graph" and not self.data.is_regression

    def frame_data(self, data: Data, view: View) -> None:
        """Take the data's axes. The range is fitted only when they are new, so it never jumps on an edit."""
        self.data = data
        self.pair = (min(view.across, data.inputs - 1), min(view.up, data.inputs - 1)) if data.inputs > 2 else (0, 1)
        new_curve = (data.seed, data.complexity) if data.is_regression and data.known else None
        axes = data.task, data.columns, data.low, data.high, data.source, data.target, self.pair, new_curve
        if axes != self._framed:
            self._framed = axes
            names = [text.feature(name) if name[1:].isdigit() and name[0] == "x" else name for name in data.columns]
            across, up = (names[0], names[-1]) if self.kind == "graph" else (names[i] for i in self.pair)
            if self.kind == "predicted":
                across, up = names[-1], f"predicted {names[-1]}"
            self.set_titles(Verbatim(across[:60]), Verbatim(up[:60]))
            self.set_ticks("left", [(1, "+1"), (-1, "−1")] if self.is_number_line else None)
            self.fit()

    def forget_axes(self) -> None:
        self._framed = None

    def fit(self) -> None:
        data = self.data
        across, up = self.places()
        if self.kind != "predicted" and not (data.source and len(across)):
            low, high = (data.boundary.low, data.boundary.high) if data.boundary else (data.low, data.high)
            across = np.r_[across, low[self.pair[0]], high[self.pair[0]]]
            if self.kind != "graph":
                up = np.r_[up, low[self.pair[1]], high[self.pair[1]]]
        if self.kind == "graph" and not (data.is_regression and data.source and len(up)):
            up = np.r_[up, -1.5, 1.5] if not data.boundary or not len(up) else up
        if self.is_number_line:
            up = np.array(NUMBER_LINE)
        if not len(across):
            across = up = np.array([-1.0, 1.0])
        alike = 0.5 * np.ptp(across) <= np.ptp(up) <= 2 * np.ptp(across)
        self.set_square(self.kind == "plane" and bool(alike))
        self.set_range((across.min(), across.max()), (up.min(), up.max()), pad=0.05)

    def places(self) -> tuple[Floats, Floats]:
        """Where each point is drawn. For "predicted", a subclass gives its predictions as the heights."""
        points = self.data.points
        if self.kind == "predicted":
            return points.y, points.y
        return points.x[:, self.pair[0]], points.y if self.kind == "graph" else points.x[:, self.pair[1]]

    def points(self, labelled: bool = True) -> list[Mark]:
        return data_dots(self.data, *self.places(), labelled)
