"""The part of the canvas where a function lies between two levels, such as a margin."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.marks import Curve, Extent, Mark
from lfd_desktop.ui.widgets.xspace import contour

_CELL, _SECONDS = 6, 0.01  # pixels between values, unless they would take longer than this

Grid = tuple[Floats, Floats, Floats]  # across, up, and the values with a row for each of the latter


@dataclass(frozen=True, eq=False)
class Band(Mark):
    grid: Grid
    low: float
    high: float

    def paint(self, painter: QPainter, extent: Extent) -> None:
        found: Any = contourpy.contour_generator(*self.grid, fill_type="ChunkCombinedOffset")
        (corners,), (starts,) = found.filled(self.low, self.high)
        if corners is not None:
            joined = np.ones(len(corners), dtype=bool)
            joined[starts[1:] - 1] = False
            path = pg.arrayToQPath(*extent.pixels(*corners.T), connect=joined)
            path.setFillRule(Qt.FillRule.OddEvenFill)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, extent.exporting)
            painter.fillPath(path, theme.colour(self.role, self.alpha))


@np.errstate(all="ignore")
def over_view(canvas: Canvas, on_grid: Callable[[Floats, Floats], Floats], effort: float) -> Grid:
    extent = canvas.extent
    cell = 2 if canvas.exporting else max(_CELL, math.sqrt(effort * extent.width * extent.height / _SECONDS))
    across = np.linspace(extent.left, extent.right, int(extent.width / cell) + 2)
    up = np.linspace(extent.bottom, extent.top, int(extent.height / cell) + 2 if canvas.kind == "plane" else 2)
    return across, up, on_grid(across, up)


def margin_band(canvas: Canvas, g: Hypotheses, level: float, label: str = "margin") -> list[Mark]:
    """Where the score is within ±level, with an edge in each class's colour."""
    if not canvas.draws_hypotheses or g.is_blank:
        return []
    on_grid = g.on_grid if canvas.kind == "plane" else lambda across, _: g.scores(across[:, None])[[0, 0]]
    grid = over_view(canvas, on_grid, g.effort)
    if np.ptp(grid[2]) == 0:
        return []
    edges = [Curve(*contour(*grid, side * level), 1.4, role=role) for side, role in ((1, "plus"), (-1, "minus"))]
    return [Band(grid, -level, level, role="ghost", alpha=0.22, label=label), *edges]
