"""A plot's legend, in rows under its axis. It is part of the scene, so exports have it."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtGui import QPainter

from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.marks import Mark


@guarded
class Legend(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self.flush_right = False
        self._places: list[tuple[float, float]] = []
        self.setFixedHeight(0)

    def set(self, marks: Sequence[Mark]) -> None:
        changed = [(mark.label, mark.role) for mark in marks] != [(mark.label, mark.role) for mark in self.marks]
        self.marks = marks
        if changed:
            self.arrange()

    def arrange(self) -> None:
        x, y, row, self._places = 0.0, 0.0, theme.px(18), []
        for mark in self.marks:
            width = theme.px(24) + markup.laid_out(mark.label, theme.font(0.92)).size().width()
            if x and x + width > self.size().width():
                x, y = 0, y + row
            self._places.append((x, y))
            x += width + theme.px(12)
        if self.flush_right and not y:
            self._places = [(left + self.size().width() - x, 0) for left, _ in self._places]
        self.setFixedHeight(y + row if self.marks else 0)
        self.update()

    def resizeEvent(self, event: object) -> None:
        if hasattr(self, "_places"):
            self.arrange()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.flush_right and self.marks:  # it lies over the curves
            painter.fillRect(self.rect().adjusted(self._places[0][0] - 4, 0, -6, 0), theme.colour("paper", 0.85))
        for mark, (x, y) in zip(self.marks, self._places, strict=True):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(x, y)
            mark.swatch(painter, theme.px(20), theme.px(18))
            markup.write(painter, theme.px(24), theme.px(9), mark.label, "muted", theme.font(0.92), (0, 0.5))
            painter.restore()
