"""What a plot draws. A mark is a value in the data's units, coloured by role and painted in pixels.

Painting them ourselves is several times faster than pyqtgraph's items at thick antialiased lines and
many points, follows the theme, and exports as true vectors.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPaintEngine, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from lfd_desktop.core.arrays import Floats
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets import markup, shading

_FAR = 30_000  # pixels; Qt draws nothing sensible beyond
_DASHES = {"dash": (4, 2.5), "dot": (1.5, 1.5)}


class Extent(NamedTuple):
    """The part of the plane in view, and its size in pixels. On a log axis the edges are logarithms."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float
    log_x: bool = False
    log_y: bool = False
    exporting: bool = False

    @np.errstate(all="ignore")
    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        u, v = (np.log10(a) if log else np.asarray(a, dtype=float) for a, log in ((x, self.log_x), (y, self.log_y)))
        across = (u - self.left) * (self.width / (self.right - self.left))
        down = (self.top - v) * (self.height / (self.top - self.bottom))
        return np.clip(across, -_FAR, _FAR), np.clip(down, -_FAR, _FAR)

    def data(self, across: float, down: float) -> tuple[float, float]:
        u = self.left + across / max(self.width, 1) * (self.right - self.left)
        v = self.top - down / max(self.height, 1) * (self.top - self.bottom)
        return 10 ** min(u, 300) if self.log_x else u, 10 ** min(v, 300) if self.log_y else v


_SWATCH = Extent(0, 1, 0, 1, 1, 1, exporting=True)


@dataclass(frozen=True, eq=False)
class Mark:
    _: KW_ONLY
    role: str = "ink"
    alpha: float = 1.0
    label: str = ""  # puts it in the legend

    def paint(self, painter: QPainter, extent: Extent) -> None:
        raise NotImplementedError

    def swatch(self, painter: QPainter, width: float, height: float) -> None:
        painter.fillRect(QRectF(width / 4, height / 5, width / 2, 0.6 * height), theme.colour(self.role, self.alpha))

    def _pen(self, width: float, dash: str = "") -> QPen:
        pen = QPen(theme.colour(self.role, self.alpha), width * theme.look.marks)
        pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        if dash or self.alpha < 1:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dash:
            pen.setDashPattern(_DASHES[dash])
        return pen


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    """A line through the points, broken at NaN. Draw a bundle of many as one curve of `width` 1."""

    x: ArrayLike
    y: ArrayLike
    width: float = 2
    dash: str = ""  # or "dash", "dot"

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = extent.pixels(self.x, self.y)
        if len(x) < 2:
            return
        pen = self._pen(self.width, self.dash)
        if self.width <= 1 and not extent.exporting:
            pen.setWidthF(1)
            pen.setCosmetic(True)  # Qt's fast path
        painter.setPen(pen)
        if extent.exporting or self.dash or self.width <= 1:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPath(pg.arrayToQPath(x, y, connect="finite"))
            return
        ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])  # separate segments paint ten times faster than a path
        draw_many(painter, QLineF, ends[np.isfinite(ends).all(axis=1)])

    def swatch(self, painter: QPainter, width: float, height: float) -> None:
        shown = replace(self, x=(0, 1), y=(0.5, 0.5), alpha=max(self.alpha, 0.6))
        shown.paint(painter, _SWATCH._replace(width=width, height=height))


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the plot, at `x` or at `y`."""

    x: float | None = None
    y: float | None = None
    width: float = 1.5
    dash: str = ""

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = map(float, extent.pixels(self.x or 0, self.y or 0))
        painter.setPen(self._pen(self.width, self.dash))
        painter.drawLine(QLineF(0, y, extent.width, y) if self.x is None else QLineF(x, 0, x, extent.height))

    def swatch(self, painter: QPainter, width: float, height: float) -> None:
        replace(self, x=None, y=0.5).paint(painter, _SWATCH._replace(width=width, height=height))


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """Points of one look. `fill` is solid, hollow (paper inside) or ring (nothing inside)."""

    x: ArrayLike
    y: ArrayLike
    size: float = 10
    shape: str = "circle"  # or triangle, square, diamond, cross
    fill: str = "solid"

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = map(np.atleast_1d, extent.pixels(self.x, self.y))
        size = self.size * theme.look.marks
        seen = (x > -size) & (x < extent.width + size) & (y > -size) & (y < extent.height + size)
        x, y = x[seen], y[seen]
        style = self.shape, size, self.fill, self.role, self.alpha
        if not _is_raster(painter) or (extent.exporting and len(x) < 2000):
            path = _prepare_symbol(painter, *style)
            for across, down in zip(x.tolist(), y.tolist(), strict=True):
                painter.drawPath(path.translated(across, down))
            return
        ratio = painter.deviceTransform().m11()
        stamp = _stamp(*style, theme.look.column, ratio)
        side = stamp.width()
        fragments = np.empty((len(x), 10))
        fragments[:] = 0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
        fragments[:, 0], fragments[:, 1] = np.round(x * ratio) / ratio, np.round(y * ratio) / ratio
        draw_many(painter, QPainter.PixmapFragment, fragments, stamp)

    def swatch(self, painter: QPainter, width: float, height: float) -> None:
        shown = replace(self, x=0.5, y=0.5, size=12 if self.fill == "ring" else 9, alpha=max(self.alpha, 0.6))
        shown.paint(painter, _SWATCH._replace(width=width, height=height))


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Rectangles. The edges broadcast against each other, and ±inf reaches the edge of the plot."""

    left: ArrayLike
    right: ArrayLike
    bottom: ArrayLike
    top: ArrayLike

    def paint(self, painter: QPainter, extent: Extent) -> None:
        corners = (*extent.pixels(self.left, self.top), *extent.pixels(self.right, self.bottom))
        edges = np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, corners)))
        edges = np.clip(edges[np.isfinite(edges).all(axis=1)], -1, [extent.width + 1, extent.height + 1] * 2)
        edges[:, 2:] -= edges[:, :2]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(self.role, self.alpha))
        draw_many(painter, QRectF, edges)


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""

    x: ArrayLike
    y: ArrayLike

    @classmethod
    def between(cls, x: Floats, low: Floats, high: Floats, role: str, alpha: float = 0.2, label: str = "") -> "Area":
        return cls(np.r_[x, x[::-1]], np.r_[low, high[::-1]], role=role, alpha=alpha, label=label)

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = extent.pixels(self.x, self.y)
        defined = np.isfinite(x + y)
        painter.fillPath(pg.arrayToQPath(x[defined], y[defined]), QBrush(theme.colour(self.role, self.alpha)))


@dataclass(frozen=True, eq=False)
class Shade(Mark):
    """An image of levels 0 to 255 over a rectangle, first row at the bottom. `roles` blend from low to high."""

    levels: NDArray[np.uint8]
    box: tuple[float, float, float, float]  # left, right, bottom, top
    roles: Sequence[str] = ("minus", "paper", "plus")
    smooth: bool = True

    def paint(self, painter: QPainter, extent: Extent) -> None:
        (left, right), (bottom, top) = extent.pixels(self.box[:2], self.box[2:])
        colours = shading.blend(tuple(self.roles), self.alpha, theme.look.column)
        fill = shading.as_bitmap if _is_raster(painter) else shading.as_bands
        fill(painter, QRectF(left, top, right - left, bottom - top), self.levels[::-1], colours, self.smooth)


@dataclass(frozen=True, eq=False)
class Note(Mark):
    """Text at a point, or at a fraction of the plot if `pinned`. `anchor` is the part of the text that lies there."""

    x: float
    y: float
    text: str
    anchor: tuple[float, float] = (0.5, 0.5)
    pinned: bool = False
    boxed: bool = False
    size: float = 0.92

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = (self.x * extent.width, (1 - self.y) * extent.height) if self.pinned else extent.pixels(self.x, self.y)
        if not (-1 <= x <= extent.width + 1 and -1 <= y <= extent.height + 1):
            return
        font = theme.font(self.size)
        size = markup.laid_out(self.text, font).size()
        left = max(min(float(x) - self.anchor[0] * size.width(), extent.width - size.width() - 4), 4)
        top = max(min(float(y) - self.anchor[1] * size.height(), extent.height - size.height() - 1), 1)
        if self.boxed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("paper", 0.9))
            painter.drawRoundedRect(QRectF(QPointF(left, top), size).adjusted(-4, -2, 4, 2), 4, 4)
        markup.write(painter, left, top, self.text, self.role, font, (0, 0))


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    tail: tuple[float, float]
    tip: tuple[float, float]
    name: str = ""
    width: float = 2

    def paint(self, painter: QPainter, extent: Extent) -> None:
        tail, tip = (np.array(extent.pixels(*end)) for end in (self.tail, self.tip))
        length = np.hypot(*(tip - tail))
        if not length > 2:
            return
        along = (tip - tail) / length
        head = min(10 * theme.look.marks, length)
        neck, side = tip - head * along, 0.42 * head * np.array([-along[1], along[0]])
        painter.setPen(self._pen(self.width))
        painter.drawLine(QPointF(*tail), QPointF(*neck))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(self.role, self.alpha))
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in (tip, neck + side, neck - side)]))
        if self.name:
            x, y = extent.data(*(tip + theme.px(15) * along))
            Note(x, y, self.name, boxed=True, size=1, role=self.role).paint(painter, extent)


def _is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def draw_many(painter: QPainter, kind: type, rows: Floats, *more: QPixmap) -> None:
    if len(rows):
        array = PrimitiveArray(kind, rows.shape[1])
        array.resize(len(rows))
        array.ndarray()[:] = rows
        draw = "drawPixmapFragments" if more else "drawLines" if kind is QLineF else "drawRects"
        getattr(painter, draw)(*array.drawargs(), *more)


_CORNERS = {
    "triangle": [(0, -0.62), (0.6, 0.42), (-0.6, 0.42)],
    "square": [(-0.44, -0.44), (0.44, -0.44), (0.44, 0.44), (-0.44, 0.44)],
    "diamond": [(0, -0.6), (0.6, 0), (0, 0.6), (-0.6, 0)],
    "cross": [(-0.45, -0.45), (0.45, 0.45), (0, 0), (-0.45, 0.45), (0.45, -0.45), (0, 0)],
}


def _prepare_symbol(painter: QPainter, shape: str, size: float, fill: str, role: str, alpha: float) -> QPainterPath:
    colour, outline = theme.colour(role, alpha), min(max(size / 6, 1), 3)
    if fill == "solid" and shape != "cross":
        painter.setPen(QPen(theme.colour("paper", alpha), 0.8) if size >= 7 else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(colour)
    else:
        thin = fill == "ring" and role in ("ink", "e_val")
        painter.setPen(QPen(colour, min(outline, 1.1 * theme.look.marks) if thin else outline))
        painter.setBrush(QBrush(theme.colour("paper", alpha)) if fill == "hollow" else QBrush())
        size -= outline
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(0, 0), size / 2, size / 2)
    else:
        path.addPolygon(QPolygonF([QPointF(x * size, y * size) for x, y in _CORNERS[shape]]))
        path.closeSubpath()
    return path


@lru_cache(256)
def _stamp(shape: str, size: float, fill: str, role: str, alpha: float, column: int, ratio: float) -> QPixmap:
    side = 2 * int(((0.62 if shape != "circle" else 0.5) * size + 1.5) * ratio)
    stamp = QPixmap(side, side)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        painter.drawPath(_prepare_symbol(painter, shape, size, fill, role, alpha))
    return stamp
