"""The one plot widget: pyqtgraph's axes and view, with layers of marks and plain mouse signals."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject

from lfd_desktop.model.explain import text
from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.legend import Legend
from lfd_desktop.ui.widgets.marks import Extent, Mark

Span = tuple[float, float]


@guarded
class Layer(QGraphicsObject):
    """Marks that change together. A `cached` layer is painted once, however often those around it change."""

    def __init__(self, plot: "Plot", cached: bool) -> None:
        super().__init__(plot.box)
        self.marks: Sequence[Mark] = ()
        self._plot, self._cached, self._rect = plot, cached, QRectF()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.refit()

    def draw(self, *marks: Mark) -> None:
        if marks or self.marks:
            self.marks = marks
            self.setVisible(bool(marks))
            self.update()
            self._plot.update_legend()

    def refit(self) -> None:
        self.prepareGeometryChange()
        self._rect = self._plot.box.rect()
        modes = QGraphicsItem.CacheMode
        self.setCacheMode(modes.DeviceCoordinateCache if self._cached and not self._plot.exporting else modes.NoCache)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: Any) -> None:
        extent = self._plot.extent
        for mark in self.marks:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            mark.paint(painter, extent)


@guarded
class _Axis(pg.AxisItem):
    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setClipRect(self.boundingRect().adjusted(-2, -2, 2, 2))  # Qt's SVG would keep the last item's clip
        super().paint(painter, *rest)

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:  # label the decades, and 2 and 5 where there is room
            ticks = [10.0**value for value in values]
            decades = abs(self.range[1] - self.range[0])
            leads = "125" if decades < 2.5 else "1"
            room = self.width() / theme.px(48) if self.orientation == "bottom" else self.height() / theme.px(15)
            every = math.ceil(decades / max(room, 1)) or 1
            named = (f"{tick:.0e}"[0] in leads and round(math.log10(tick)) % every == 0 for tick in ticks)
            return [_tick(tick, tick) if name else "" for tick, name in zip(ticks, named, strict=True)]
        return [_tick(round(value / spacing) * spacing, spacing) for value in values]


def _tick(value: float, spacing: float) -> str:
    if 1e4 <= abs(value) < 1e6 and spacing >= 1:
        return f"{value:,.0f}".replace("-", "−")
    digits = max(1, math.floor(math.log10(abs(value) or 1)) - math.floor(math.log10(spacing)) + 2)
    return text.number(value, max(digits, 4) if abs(value) < 1e4 else digits)


@guarded
class Plot(pg.PlotWidget):
    """`draw` replaces what the plot shows. For parts that change at different rates, make a `layer` for each."""

    pressed = Signal(float, float)  # the left button, in the data's units; again as it drags
    released = Signal()
    hovered = Signal(float, float)
    left = Signal()
    reframed = Signal()  # the range or the size changed

    def __init__(self, name: str, x: str = "", y: str = "", log_x: bool = False, log_y: bool = False) -> None:
        axes = {side: _Axis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(enableMenu=False, axisItems=axes)
        self.box = self.plotItem.vb
        self.exporting = False
        self.navigable = False  # wheel zooms, middle button pans
        self._log, self._titles, self._ticks = (False, False), ("", ""), dict[str, object]()
        self._layers: list[Layer] = []
        self._keys: dict[str, object] = {}
        self._main: Layer | None = None
        self._panning: QPointF | None = None
        self._legend = Legend()
        self.plotItem.layout.addItem(self._legend, 4, 0, 1, 2)
        self._legend.setZValue(-1000)  # Qt's SVG would clip it with whatever was drawn before it
        self.plotItem.layout.setContentsMargins(0, 6, 14, 0)
        self.plotItem.hideButtons()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(False, False)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False)
            axis.setTickDensity(1.4)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)
        self.setMinimumSize(80, 60)
        self.box.sigResized.connect(self._reframe)
        self.box.sigRangeChanged.connect(self._reframe)
        self.set_log(log_x, log_y)
        self._titles = (x, y)
        self.restyle()

    @property
    def extent(self) -> Extent:
        (left, right), (bottom, top) = self.box.state["viewRange"]
        size = self.box.rect()
        return Extent(left, right, bottom, top, max(size.width(), 1), max(size.height(), 1), *self._log, self.exporting)

    @property
    def marks(self) -> list[Mark]:
        return [mark for layer in self._layers for mark in layer.marks]

    def layer(self, cached: bool = False) -> Layer:
        """A new layer, above the ones made before."""
        self._layers.append(Layer(self, cached))
        return self._layers[-1]

    def draw(self, *marks: Mark) -> None:
        self._main = self._main or self.layer()
        self._main.draw(*marks)

    def forget_parts(self) -> None:
        """Every part of the picture counts as new again."""
        self._keys.clear()

    def wipe(self) -> None:
        self.forget_parts()
        for layer in self._layers:
            layer.draw()

    def is_new(self, part: str, *key: object) -> bool:
        """Whether what a part of the picture depends on has changed since this was last asked."""
        new, self._keys[part] = self._keys.get(part) != key, key
        return new

    def set_range(self, x: Span, y: Span, pad: float = 0.0) -> None:
        """In the data's units, on log axes too."""
        spans = []
        for (low, high), log in zip((x, y), self._log, strict=True):
            low, high = (math.log10(max(edge, 1e-300)) if log else float(edge) for edge in (low, high))
            low, high = (max(min(edge, 1e100), -1e100) if not math.isnan(edge) else 0 for edge in (low, high))
            margin = pad * (high - low) if high - low > 1e-12 * abs(high) else max(abs(high) / 10, 1) / 2
            spans.append([low - margin, high + margin])
        if spans != self.box.state["targetRange"]:
            self.box.setRange(xRange=spans[0], yRange=spans[1], padding=0)

    def set_square(self, square: bool) -> None:
        """Keep one unit the same length on both axes."""
        self.box.setAspectLocked(square)

    def set_log(self, x: bool, y: bool) -> None:
        if (x, y) != self._log:
            self._log = x, y
            for side, log in (("bottom", x), ("left", y)):
                axis = self.getAxis(side)
                axis.logMode, axis.picture = log, None
                axis.setStyle(maxTickLevel=int(log), maxTextLevel=int(log))
            self._reframe()

    def set_titles(self, x: str, y: str) -> None:
        """In markup; wrap users' text in `Verbatim`."""
        if (x, y) != self._titles:
            self._titles = x, y
            self.restyle()

    def set_ticks(self, side: str, ticks: Sequence[tuple[float, str]] | None) -> None:
        """Name places on the "left" or "bottom" axis, or go back to numbers with None."""
        if ticks != self._ticks.get(side):
            self._ticks[side] = ticks
            self.getAxis(side).setTicks(None if ticks is None else [list(ticks)])
            self.restyle()

    def set_exporting(self, exporting: bool) -> None:
        self.exporting = exporting
        self._reframe()

    def lift_legend(self) -> None:
        """Put the legend in the plot's top right corner, where height is scarce."""
        self.plotItem.layout.removeItem(self._legend)
        self._legend.setParentItem(self.box)
        self._legend.setPos(0, 0)
        self.reframed.connect(lambda: self._legend.setFixedWidth(self.box.width()))
        self._legend.setZValue(1)
        self._legend.flush_right = True

    def update_legend(self) -> None:
        self._legend.set(list({mark.label: mark for mark in self.marks if mark.label}.values()))

    def restyle(self) -> None:
        self.setBackground(theme.colour("paper"))
        font = theme.font(0.88)
        for side, title in zip(("bottom", "left"), self._titles, strict=True):
            axis = self.getAxis(side)
            axis.setPen(QPen(theme.colour("ghost"), 1))  # SVG viewers lose a cosmetic pen
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(tickFont=font)
            style = {"color": theme.colour("muted").name(), "font-size": f"{font.pixelSize() + 1}px"}
            axis.setLabel(markup.as_html(title) if title else None, **style)
        names = self._ticks.get("left")
        widths = (
            [markup.laid_out(name, font).size().width() + 12 for _, name in names] if isinstance(names, list) else []
        )
        self.getAxis("left").setWidth(max(widths, default=theme.px(46)) + theme.px(14) * bool(self._titles[1]))
        self.getAxis("bottom").setHeight(theme.px(20) + theme.px(16) * bool(self._titles[0]))
        self._legend.arrange()
        for layer in self._layers:
            layer.update()

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def place(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        """Where the mouse is, in the frame's pixels."""
        return event.position() - self.box.scenePos()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        extent = self.extent
        centre = QPointF(*extent.data(about.x(), about.y())) if about is not None else None
        spans = (extent.right - extent.left, extent.top - extent.bottom)
        finest = 1e-9 * max(abs(extent.left), abs(extent.bottom), 1e-30)
        if (factor > 1 and max(spans) < 1e31) or (factor < 1 and min(spans) > finest):
            self.box.scaleBy((factor, factor), centre)

    def start_panning(self, event: QMouseEvent) -> None:
        self._panning = self.place(event)

    # pyqtgraph turns a 5 px slip into a drag and a quick second click into a double click, so it gets no events.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.place(event)
        if event.button() == Qt.MouseButton.MiddleButton and self.navigable:
            self.start_panning(event)
        elif event.button() == Qt.MouseButton.LeftButton and self.box.rect().contains(at):
            self.pressed.emit(*self.extent.data(at.x(), at.y()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, extent = self.place(event), self.extent
        if self._panning is not None:
            (x0, y0), (x1, y1) = extent.data(self._panning.x(), self._panning.y()), extent.data(at.x(), at.y())
            self._panning = at
            self.box.translateBy(x=x0 - x1, y=y0 - y1)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self.pressed.emit(*extent.data(min(max(at.x(), 0), extent.width), min(max(at.y(), 0), extent.height)))
        elif self.box.rect().contains(at):
            self.hovered.emit(*extent.data(at.x(), at.y()))
        else:
            self.left.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._panning = None
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(self.navigable)
        if self.navigable:
            self.zoom(0.999 ** event.angleDelta().y(), self.place(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _reframe(self, *_: object) -> None:
        for layer in self._layers:
            layer.refit()
        self.reframed.emit()
