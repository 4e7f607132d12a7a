"""A plot of coloured cells with named rows and columns, a colour key, and cells to point at, click and mark."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.board import ARROWS
from lfd_desktop.ui.widgets.marks import Curve, Extent, Mark, Note
from lfd_desktop.ui.widgets.plot import Plot

Cell = tuple[int, int]  # row from the bottom, column from the left
_KEY_BANDS = 48


class Scale(NamedTuple):
    """From values to colours: `roles` blend from `low` to `high`, and values beyond take the colour of the end."""

    name: str
    low: float
    high: float
    roles: tuple[str, ...] = ("paper", "accent")
    log: bool = False
    spell: Callable[[float], str] = text.error

    @np.errstate(all="ignore")
    def shares(self, values: Floats) -> Floats:
        low, high, at = (np.log(np.maximum(v, 1e-300)) if self.log else v for v in (self.low, self.high, values))
        return np.clip((at - low) / ((high - low) or 1), 0, 1)

    def colours(self, shares: Floats) -> list[QColor]:
        stops = [(c.red(), c.green(), c.blue()) for c in map(theme.colour, self.roles)]
        places = np.linspace(0, 1, len(stops))
        rgb = np.transpose([np.interp(shares, places, channel) for channel in np.transpose(stops)])
        return [QColor(*each) for each in rgb.round().astype(int).tolist()]


def outline(cell: Cell, role: str = "ink", width: float = 2.5) -> Mark:
    """A frame round one cell."""
    x, y = np.array([-1, 1, 1, -1, -1]) / 2, np.array([-1, -1, 1, 1, -1]) / 2
    return Curve(cell[1] + x, cell[0] + y, width, role=role)


@dataclass(frozen=True, eq=False)
class _Cells(Mark):
    values: Floats
    scale: Scale
    numbered: bool

    def paint(self, painter: QPainter, extent: Extent) -> None:
        rows, columns = np.nonzero(~np.isnan(self.values))
        values, font = self.values[rows, columns], theme.font(0.8)
        width, height = extent.width / self.values.shape[1], extent.height / self.values.shape[0]
        numbered = self.numbered and width > 3.3 * font.pixelSize() and height > 1.2 * font.pixelSize()
        gap = 0.5 * (min(width, height) > 8)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setFont(font)
        colours, inks = self.scale.colours(self.scale.shares(values)), (theme.colour("ink"), theme.colour("paper"))
        for row, column, value, colour in zip(rows.tolist(), columns.tolist(), values.tolist(), colours, strict=True):
            box = QRectF(column * width, extent.height - (row + 1) * height, width, height)
            painter.fillRect(box.adjusted(gap, gap, -gap, -gap), colour)
            if numbered:
                painter.setPen(max(inks, key=lambda ink: abs(_brightness(ink) - _brightness(colour))))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.scale.spell(value))


def _brightness(colour: QColor) -> float:
    return 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()


@guarded
class _Key(pg.GraphicsWidget):
    """Part of the scene, so that exports have it."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Scale | None = None
        self.beyond = False, False  # whether some value is below, and above, the scale

    def paint(self, painter: QPainter, *_: object) -> None:
        if (scale := self.shown) is None:
            return
        font, top = theme.font(0.85), theme.px(20)
        bar = QRectF(theme.px(8), top, theme.px(11), max(self.size().height() - top, 1))
        band = bar.height() / _KEY_BANDS
        for k, colour in enumerate(scale.colours(np.linspace(1, 0, _KEY_BANDS))):
            painter.fillRect(QRectF(bar.left(), top + k * band, bar.width(), bar.height() - k * band), colour)
        painter.setPen(theme.colour("line"))
        painter.drawRect(bar)
        markup.write(painter, bar.left(), 0, scale.name, "muted", font, (0, 0))
        middle = math.sqrt(scale.low) * math.sqrt(scale.high) if scale.log else (scale.low + scale.high) / 2
        ticks = [(0.0, "≥" * self.beyond[1], scale.high), (1.0, "≤" * self.beyond[0], scale.low), (0.5, "", middle)]
        for share, sign, value in ticks[: 3 if bar.height() > 4 * font.pixelSize() else 2]:
            said = sign + scale.spell(value)
            markup.write(painter, bar.right() + 3, top + share * bar.height(), said, "muted", font, (0, share))


@guarded
class HeatMap(Plot):
    """Cell (row, column) is centred on x = column, y = row. Arrow keys point at a cell, and Enter clicks it."""

    clicked = Signal(int, int)  # row, column

    def __init__(self, name: str, x: str = "", y: str = "") -> None:
        self._key = _Key()
        self._names: tuple[Sequence[str], Sequence[str]] = (), ()
        super().__init__(name, x, y)
        self.values: Floats = np.empty((0, 0))
        self.cell: Cell | None = None
        self._pressed: Cell | None = None
        self._describe: Callable[[int, int], str] | None = None
        self._cells, self._marked, self._pointer = self.layer(cached=True), self.layer(), self.layer()
        self.plotItem.layout.addItem(self._key, 2, 3)
        self.plotItem.layout.setContentsMargins(5, 6, 0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hovered.connect(lambda x, y: self._point_at(self._cell_at(x, y)))
        self.left.connect(lambda: self._point_at(None))
        self.pressed.connect(self._press)
        self.released.connect(lambda: setattr(self, "_pressed", None))
        self.reframed.connect(self._name_cells)

    def show_cells(
        self,
        values: Floats,
        rows: Sequence[str],
        columns: Sequence[str],
        scale: Scale,
        describe: Callable[[int, int], str] | None = None,
        numbered: bool = True,
    ) -> None:
        """`values` is (rows, columns), first row at the bottom; NaN leaves a cell blank.

        `describe(row, column)` names the cell that is pointed at. Cells that have room show their value if `numbered`.
        """
        self.values, self._names, self._describe = np.array(values, dtype=float), (rows, columns), describe
        self._key.shown = scale
        self._key.beyond = bool((self.values < scale.low).any()), bool((self.values > scale.high).any())
        self._key.update()
        self.set_range((-0.5, len(columns) - 0.5), (-0.5, len(rows) - 0.5))
        self._name_cells()
        self._cells.draw(_Cells(self.values, scale, numbered))
        self._point_at(self.cell and self._cell_at(self.cell[1], self.cell[0]))

    def mark(self, *marks: Mark) -> None:
        """What stands on the cells, such as an `outline` or `Dots`."""
        self._marked.draw(*marks)

    def restyle(self) -> None:
        super().restyle()
        self._key.setFixedWidth(theme.px(72))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.values.size and (move := ARROWS.get(event.key())):
            row, column = np.add(self.cell, move[::-1]) if self.cell else (0, 0)
            self._point_at(self._cell_at(column, row))
        elif self.cell and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(*self.cell)
        else:
            event.ignore()

    def _cell_at(self, x: float, y: float) -> Cell | None:
        rows, columns = self.values.shape
        return (min(max(round(y), 0), rows - 1), min(max(round(x), 0), columns - 1)) if self.values.size else None

    def _press(self, x: float, y: float) -> None:
        if (cell := self._cell_at(x, y)) and cell != self._pressed:
            self._pressed = cell
            self._point_at(cell)
            self.clicked.emit(*cell)

    def _point_at(self, cell: Cell | None) -> None:
        marks: list[Mark] = []
        if cell and (scale := self._key.shown):
            (row, column), (rows, columns), value = cell, self._names, float(self.values[cell])
            where = self._describe(row, column) if self._describe else f"{columns[column]}, {rows[row]}"
            said = f"{where}: {scale.name} = {'…' if math.isnan(value) else scale.spell(value)}"
            above = row < len(rows) / 2
            note = Note(column, row + above - 0.5, said, (0.5, 1.25 if above else -0.25), boxed=True)
            marks = [outline(cell, width=1.5), note]
            self.setAccessibleDescription(markup.spoken(said))
        self._pointer.draw(*marks)
        self.cell = cell

    def _name_cells(self) -> None:
        """As many of the names as have room."""
        extent, font, (rows, columns) = self.extent, theme.font(0.88), self._names
        widest = max((markup.laid_out(name, font).size().width() for name in columns), default=0)
        for side, names, share in (
            ("left", rows, 1.25 * font.pixelSize() / extent.height),
            ("bottom", columns, (widest + 8) / extent.width),
        ):
            self.set_ticks(side, list(enumerate(names))[:: max(1, math.ceil(share * len(names)))])
