"""Painting an image of levels: as a bitmap on screen, and as filled bands in SVG and PDF."""

from functools import lru_cache
from typing import Any

import contourpy
import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from lfd_desktop.ui import theme

_BANDS = 48


def as_bitmap(painter: QPainter, area: QRectF, levels: NDArray[np.uint8], colours: list[int], smooth: bool) -> None:
    """The first row is at the top."""
    levels = np.ascontiguousarray(levels)
    rows, columns = levels.shape
    image = QImage(levels.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(area, image.convertToFormat(QImage.Format.Format_RGB32))


def as_bands(painter: QPainter, area: QRectF, levels: NDArray[np.uint8], colours: list[int], smooth: bool) -> None:
    """Each band is all that lies at or above a level, painted over the bands below, so no seam shows."""
    # Two nodes for each cell put an outline on the cells' edges.
    levels = levels if smooth and min(levels.shape) > 1 else levels.repeat(2, axis=0).repeat(2, axis=1)
    down, across = (
        np.linspace(0, 1, count) if smooth else (np.arange(count) + 1) // 2 / (count // 2) for count in levels.shape
    )
    present = np.unique(levels)
    shown = present[np.unique(np.linspace(0, len(present) - 1, _BANDS if smooth else 256).astype(int))]
    x, y = area.left() + across * area.width(), area.top() + down * area.height()
    bands = contourpy.contour_generator(x, y, levels.astype(float), fill_type="ChunkCombinedOffset")
    for level in shown.tolist():
        found: Any = bands.filled(level - 0.5, 256)
        corners, joined = found[0][0], np.ones(len(found[0][0]), dtype=bool)
        joined[found[1][0][1:] - 1] = False
        painter.fillPath(pg.arrayToQPath(*corners.round(1).T, connect=joined), QColor.fromRgb(colours[level]))


@lru_cache(32)
def blend(roles: tuple[str, ...], strength: float, column: int) -> list[int]:
    """256 colours from the first role to the last, faded toward the paper."""
    paper, *stops = (np.array(theme.colour(role).getRgb()[:3]) for role in ("paper", *roles))  # type: ignore[index]
    rgb = [np.interp(np.linspace(0, 1, 256), np.linspace(0, 1, len(stops)), channel) for channel in np.transpose(stops)]
    r, g, b = np.round(paper[:, None] + strength * (np.array(rgb) - paper[:, None])).astype(np.int64)
    return (0xFF000000 | r << 16 | g << 8 | b).tolist()
