"""Which points are selected or under the mouse. The canvas and the views beside it share this."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from lfd_desktop.core.arrays import Ints
from lfd_desktop.ui.document import Document


class Selection(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.rows: Ints = np.empty(0, dtype=np.int64)
        self.hovered: int | None = None
        self.part: int | None = None  # of the hypothesis, such as a tree's node, that is under the mouse
        self._document, self._count = document, len(document.experiment.data.points)
        document.replaced.connect(self._forget)
        document.changed.connect(self._follow)

    @property
    def acted_on(self) -> Ints:
        """What a key such as Delete applies to: the selection, or else the point under the mouse."""
        return self.valid(self.rows if len(self.rows) or self.hovered is None else np.array([self.hovered]))

    @property
    def lit(self) -> Ints:
        return self.valid(self.rows if self.hovered is None else np.append(self.rows, self.hovered))

    def valid(self, rows: Ints) -> Ints:
        """Others may hear of an edit before this does."""
        return rows[rows < len(self._document.experiment.data.points)]

    def select(self, rows: np.typing.ArrayLike = ()) -> None:
        if not np.array_equal(rows, self.rows):
            self.rows = np.asarray(rows, dtype=np.int64)
            self.changed.emit()

    def hover(self, row: int | None) -> None:
        if row != self.hovered:
            self.hovered = row
            self.changed.emit()

    def point_at(self, part: int | None) -> None:
        if part != self.part:
            self.part = part
            self.changed.emit()

    def _forget(self) -> None:
        self.point_at(None)
        self.hover(None)
        self.select()

    def _follow(self) -> None:
        count = len(self._document.experiment.data.points)
        if count != self._count:  # rows have been renumbered
            self._count = count
            self._forget()
