"""Drawing a score that is constant on rectangles, with straight edges just where it changes."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPaintEngine, QPainter

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.geometry.boxes import Boxes, borders, runs
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets import shading
from lfd_desktop.ui.widgets.marks import Extent, Mark
from lfd_desktop.ui.widgets.xspace import sticks

_BANDS = 24  # of shading in SVG and PDF
_SHARPER = 3  # an export, than the screen


def cells_in_view(boxes: Boxes, extent: Extent) -> tuple[Floats, Floats, Floats]:
    """The cuts across and up, and the scores between them. Where cuts outnumber pixels, each pixel keeps one."""

    def cuts(i: int, low: float, high: float, pixels: float) -> Floats:
        found = boxes.cuts(i, low, high)
        if len(found) <= (most := pixels * (_SHARPER if extent.exporting else 1)):
            return found
        pixel = np.floor((found[1:-1] - low) / (high - low) * most)
        return found[np.r_[True, np.diff(pixel, append=np.inf) > 0, True]]

    across, up = cuts(0, extent.left, extent.right, extent.width), cuts(1, extent.bottom, extent.top, extent.height)
    return across, up, boxes.on_cells(across, up)


def outline(across: Floats, up: Floats, scores: Floats, is_regression: bool) -> tuple[Floats, Floats]:
    """The steps of a regression, or the borders between the classes."""
    if is_regression:
        return across.repeat(2)[1:-1], scores[0].repeat(2)
    return sticks(*borders(across, up, np.sign(scores)))


def shades(scores: Floats) -> NDArray[np.uint8]:
    """They deepen with the lead in a vote, and even the narrowest shows which class has it."""
    return (128 + 40 * np.sign(scores) + 60 * np.clip(scores, -1, 1)).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """Levels 0 to 255, from the −1 colour to the +1 colour, on a grid of uneven cells that fills the view."""

    across: Floats
    up: Floats
    levels: NDArray[np.uint8]  # the first row is at the bottom

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = extent.pixels(self.across, self.up[::-1])
        levels, colours = self.levels[::-1], shading.blend(("minus", "paper", "plus"), self.alpha, theme.look.column)
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:
            _as_bands(painter, x, y, levels, colours)
            return
        ratio = painter.deviceTransform().m11()
        widths, heights = (np.diff(np.rint(cuts * ratio)).astype(np.int64) for cuts in (x, y))
        if widths.any() and heights.any():
            image = levels.repeat(widths, axis=1).repeat(heights, axis=0)
            shading.as_bitmap(painter, QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0]), image, colours, smooth=False)


def _as_bands(painter: QPainter, x: Floats, y: Floats, levels: NDArray[np.uint8], colours: list[int]) -> None:
    """Each band is all that lies at or above a level, as one path over the bands below, so no seam shows."""
    present = np.unique(levels)
    for level in present[np.unique(np.linspace(0, len(present) - 1, _BANDS).astype(int))].tolist():
        row, start, end = runs(levels >= level)
        order = np.lexsort((row, end, start))  # a run that goes on in the next row is one rectangle
        row, start, end = row[order], start[order], end[order]
        is_new = np.r_[True, (np.diff(row) != 1) | (np.diff(start) != 0) | (np.diff(end) != 0), True]
        first, last = is_new[:-1], is_new[1:]
        left, right, top, bottom = x[start[first]], x[end[first]], y[row[first]], y[row[last] + 1]
        corners = np.c_[left, right, right, left, left].ravel(), np.c_[top, top, bottom, bottom, top].ravel()
        path = pg.arrayToQPath(*np.round(corners, 2), connect=np.arange(5 * len(left)) % 5 < 4)
        painter.fillPath(path, QColor.fromRgb(colours[level]))
