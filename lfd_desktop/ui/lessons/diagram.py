"""The page of a step that shows a diagram."""

import numpy as np
from PySide6.QtWidgets import QHBoxLayout

from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.lessons.diagrams import DIAGRAMS, Box
from lfd_desktop.ui.lessons.guide import Guide
from lfd_desktop.ui.page import LEFT_WIDTH, Page, panel
from lfd_desktop.ui.widgets.cards import Column
from lfd_desktop.ui.widgets.marks import Arrow, Bars, Curve, Mark, Note
from lfd_desktop.ui.widgets.plot import Plot

_HALF = np.array([1.38, 0.8])


class DiagramPage(Page):
    def __init__(self, guide: Guide) -> None:
        super().__init__(guide.document)
        self._guide, self._left, self.plot = guide, Column(guide.document, LEFT_WIDTH), Plot("Diagram")
        for side in ("left", "bottom"):
            self.plot.hideAxis(side)
        self.plot.set_range((0.2, 9.8), (0.2, 9.8))
        columns = QHBoxLayout(self)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.addWidget(self._left)
        columns.addWidget(panel(self.plot), 1)
        guide.changed.connect(self.follow)

    @property
    def left(self) -> Column:
        return self._left

    def numbers(self) -> Numbers:
        return {}

    def refresh(self) -> None:
        if self._guide.diagram:
            boxes, arrows = DIAGRAMS[self._guide.diagram]
            marks = [mark for box in boxes.values() for mark in _box(box)]
            self.plot.draw(*marks, *(_arrow(boxes[tail], boxes[tip]) for tail, tip in arrows))


def _box(box: Box) -> list[Mark]:
    (left, bottom), (right, top) = np.subtract(box[:2], _HALF), np.add(box[:2], _HALF)
    return [
        Bars(left, right, bottom, top, role=box.role, alpha=0.1),
        Curve([left, right, right, left, left], [bottom, bottom, top, top, bottom], 1.5, role=box.role),
        Note(box.x, box.y, f"**{box.title}**", (0.5, 1.05), size=1.1, role=box.role),
        Note(box.x, box.y, box.symbols, (0.5, -0.15), size=1.05),
    ]


def _arrow(tail: Box, tip: Box) -> Arrow:
    along = np.array([tip.x - tail.x, tip.y - tail.y])
    edge = along / np.abs(along / (_HALF + 0.04)).max()
    return Arrow(tuple(np.add(tail[:2], edge)), tuple(np.subtract(tip[:2], edge)), role="muted")
