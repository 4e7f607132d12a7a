"""The marks of a network's diagram. They lay themselves out, so they export at any size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.network import Architecture
from lfd_desktop.model.explain import text
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets import markup, shading
from lfd_desktop.ui.widgets.marks import Curve, Extent, Mark, draw_many
from lfd_desktop.ui.widgets.xspace import sticks
from lfd_desktop.ui.workbench.displays.networks.focus import Part
from lfd_desktop.ui.workbench.displays.networks.layout import Layout, layout_of

_ROLES = ("minus", "paper", "plus")
_STRENGTHS = np.array([0.02, 0.1, 0.2, 0.35, 0.55, 0.8, 1.2, 1.8, 2.7, 4])  # |w| from which each look is taken
_LOOKS = ((1, 0.1), (1, 0.2), (1, 0.32), (1, 0.45), (1, 0.62), (1, 0.85), (1.6, 0.8), (2.2, 0.8), (3, 0.8), (4, 0.8))
_CROWD = 1000  # edges; more are all drawn thin, and fainter


@dataclass(frozen=True, eq=False)
class _InDiagram(Mark):
    architecture: Architecture
    numbered: bool

    def paint(self, painter: QPainter, extent: Extent) -> None:
        in_pixels = extent._replace(left=0, right=extent.width, bottom=extent.height, top=0)
        self.lay(painter, layout_of(self.architecture, extent, self.numbered), in_pixels)

    def lay(self, painter: QPainter, layout: Layout, extent: Extent) -> None:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Edges(_InDiagram):
    """Blue for a positive weight and orange for a negative; fuller, then wider, as it grows. Near 0 there is none."""

    w: Floats

    def lay(self, painter: QPainter, layout: Layout, extent: Extent) -> None:
        w = self.w[layout.places]
        looks, crowded = np.searchsorted(_STRENGTHS, np.abs(w)) * np.sign(w).astype(int), len(w) > _CROWD
        for look in sorted(set(looks.tolist()) - {0}, key=abs):
            width, alpha = _LOOKS[abs(look) - 1]
            pen = QPen(theme.colour("plus" if look > 0 else "minus", alpha / (1 + crowded)), width * theme.look.marks)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            if (width == 1 or crowded) and not extent.exporting:
                pen.setWidthF(0)  # Qt's fast path
            painter.setPen(pen)
            draw_many(painter, QLineF, layout.edges[looks == look])


@dataclass(frozen=True, eq=False)
class Pictures(_InDiagram):
    """What each unit computes, from −1 to 1: (units, rows, columns) over a plane, or one row over a line."""

    values: Floats

    def lay(self, painter: QPainter, layout: Layout, extent: Extent) -> None:
        _, rows, columns = self.values.shape
        if rows == 1:
            lefts, tops = np.array([(box.left(), box.top()) for box in layout.boxes]).T[..., None]
            across = lefts + np.r_[np.linspace(0, layout.width, columns), np.nan]
            down = tops + layout.height * (0.5 - 0.44 * np.c_[self.values[:, 0], np.zeros(len(tops))])
            middle = tops[:, 0] + layout.height / 2
            Curve(*sticks(lefts[:, 0], middle, lefts[:, 0] + layout.width, middle), 1, role="line").paint(
                painter, extent
            )
            Curve(across.ravel(), down.ravel(), 1.5).paint(painter, extent)
            return
        levels, colours = levels_of(self.values[:, ::-1]), shading.blend(_ROLES, 0.85, theme.look.column)
        if extent.exporting and painter.paintEngine().type() != painter.paintEngine().Type.Raster:
            for box, each in zip(layout.boxes, levels, strict=True):
                shading.as_bands(painter, box, each // 16 * 16 + 8, colours, True)
            return
        pixels = np.array(colours, dtype=np.uint32).take(levels.ravel())
        image = QImage(pixels.data, columns, len(levels) * rows, 4 * columns, QImage.Format.Format_RGB32)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for i, box in enumerate(layout.boxes):
            painter.drawImage(box, image, QRectF(0, i * rows, columns, rows))


@dataclass(frozen=True, eq=False)
class Numbers(_InDiagram):
    """One point's x above its δ in each unit, for the layers that have them yet. Without room, only their colours."""

    x: Sequence[Floats]
    delta: Sequence[Floats]

    def lay(self, painter: QPainter, layout: Layout, extent: Extent) -> None:
        painter.setFont(theme.font(0.82))
        painter.setPen(theme.colour("ink"))
        for half, (symbol, layers) in enumerate((("x", self.x), ("δ", self.delta))):
            largest = 1 if symbol == "x" else max((np.abs(each).max(initial=0) for each in layers), default=0)
            for (layer, unit, _), box in zip(layout.units, layout.boxes, strict=True):
                if layer < len(layers) and len(layers[layer]):
                    value, area = float(layers[layer][unit - 1]), QRectF(box)
                    area.setHeight(box.height() / 2)
                    area.translate(0, half * area.height())
                    strength = min(abs(value) / largest, 1) if 0 < largest < np.inf and np.isfinite(value) else 0
                    strength *= 0.4 if layout.has_numbers else 0.9
                    painter.fillRect(area, theme.colour("plus" if value > 0 else "minus", strength))
                    if layout.has_numbers:
                        said = text.number(value, 3 if abs(value) >= 0.01 else 2)
                        right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
                        painter.drawText(area.adjusted(0, -2, -2, 2), right, said)


@dataclass(frozen=True, eq=False)
class Frames(_InDiagram):
    """All that stays while the weights change: the units' outlines, the names, and the buttons."""

    def lay(self, painter: QPainter, layout: Layout, extent: Extent) -> None:
        font, sizes = theme.font(0.85), self.architecture.sizes
        painter.setPen(QPen(theme.colour("ghost"), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for box in layout.boxes:
            painter.drawRect(box.adjusted(-0.5, -0.5, 0.5, 0.5))
        every = 1 + int(font.pixelSize() // max(np.diff(layout.tops[0]).min(initial=99), 1))
        for j in range(0, layout.counts[0], every):
            name = text.feature(self.architecture.features.names[j + 1])
            name = markup.Verbatim(name if len(name) <= 5 else f"z{text.low(j + 1)}")
            middle = layout.tops[0][j] + layout.height / 2
            markup.write(painter, layout.lefts[0] - 3, middle, name, "muted", font, (1, 0.5))
        if self.numbered:
            return
        for layer, left in enumerate(layout.lefts):
            said = f"{sizes[layer]}" if layer < len(sizes) - 1 else "g"
            said = said if sizes[layer] == layout.counts[layer] else f"{layout.counts[layer]} of {sizes[layer]:,}"
            markup.write(painter, left + layout.width / 2, layout.top, said, "muted", font, (0.5, 1))
        for (_, more), box in {} if extent.exporting else layout.buttons.items():
            painter.setPen(QPen(theme.colour("line"), 1))
            painter.drawRoundedRect(box, 3, 3)
            markup.write(painter, box.center().x(), box.center().y(), "+" if more > 0 else "−", "ink", font, (0.5, 0.5))


@dataclass(frozen=True, eq=False)
class Highlight(_InDiagram):
    """A unit, or an edge and the unit that it leads to."""

    part: Part

    def lay(self, painter: QPainter, layout: Layout, extent: Extent) -> None:
        layer, unit, source = self.part
        if extent.exporting or unit > layout.counts[layer]:
            return
        box = layout.box(self.part)
        painter.setPen(self._pen(2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(-1, -1, 1, 1))
        if source and source <= layout.counts[layer - 1]:
            before = layout.box(Part(layer - 1, source))
            painter.drawLine(QPointF(before.right(), before.center().y()), QPointF(box.left(), box.center().y()))


def levels_of(values: Floats) -> NDArray[np.uint8]:
    """−1 to 1 as the levels of a shading."""
    return (127.5 * values + 128).astype(np.uint8)
