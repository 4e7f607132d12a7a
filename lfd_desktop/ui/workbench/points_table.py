"""The points as an editable table, linked to the canvas. Its last row adds a point by keyboard."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import gestures, limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.beside import Beside
from lfd_desktop.ui.workbench.selection import Selection
from lfd_desktop.ui.workbench.weights_table import ROOT, Index, Role

_VALUE = Setting("A value", low=-limits.VALUE, high=limits.VALUE, kind=float)


class _Points(QAbstractTableModel):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self.shown = document, document.experiment.data

    def follow(self) -> None:
        new, old = self._document.experiment.data, self.shown
        if new.columns == old.columns and len(new.points) == len(old.points) + 1:
            self.beginInsertRows(ROOT, len(new.points), len(new.points))  # keeps the cursor on the new point
            self.shown = new
            self.endInsertRows()
        elif (new.columns, len(new.points)) != (old.columns, len(old.points)):
            self.beginResetModel()
            self.shown = new
            self.endResetModel()
        self.shown = new

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.shown.points) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.shown.inputs + 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        last = index.column() > self.shown.inputs
        return super().flags(index) | (Qt.ItemFlag.ItemIsUserCheckable if last else Qt.ItemFlag.ItemIsEditable)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return (*self.shown.columns, "held")[section]
        return str(section + 1) if section < len(self.shown.points) else "new"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        points, n, j = self.shown.points, index.row(), index.column()
        if n >= len(points):
            return None
        if j > self.shown.inputs:
            state = Qt.CheckState.Checked if points.held[n] else Qt.CheckState.Unchecked
            return state if role == Role.CheckStateRole else None
        value = float(points.x[n, j] if j < self.shown.inputs else points.y[n])
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        if j == self.shown.inputs and not self.shown.is_regression:
            return "+1" if value > 0 else "−1"
        return text.number(value, 4) if role == Role.DisplayRole else repr(value)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        n, j = index.row(), index.column()
        if role == Role.CheckStateRole:
            held = Qt.CheckState(value) == Qt.CheckState.Checked
            return n < len(self.shown.points) and self._document.edit(
                lambda e: gestures.hold_out(e, np.array([n]), held)
            )
        unchanged = value in ("", None, self.data(index, Role.EditRole))
        return not unchanged and self._document.edit(lambda experiment: _typed(experiment, n, j, str(value)))


def _typed(experiment: Experiment, n: int, j: int, typed: str) -> Experiment:
    data, value = experiment.data, _VALUE.read(typed)
    if j == data.inputs and not data.is_regression and abs(value) != 1:
        raise Refusal(f"A label is +1 or −1, not {text.quoted(typed)}.")
    if n == len(data.points):
        experiment = gestures.add(
            experiment, np.add(data.low, data.high)[None] / 2, np.array([float(not data.is_regression)])
        )
    points = experiment.data.points
    cells = np.r_[points.x[n], points.y[n]]
    cells[j] = value
    return gestures.edit(experiment, np.array([n]), cells[None, :-1], cells[-1:])


@guarded
class _View(QTableView):
    """While typing, Tab and Enter both go on to the next number, and from the last one to the next row."""

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        model, at = self.model(), self.currentIndex()
        if action == QTableView.CursorAction.MoveNext and at.column() >= model.columnCount() - 2:
            return model.index(min(at.row() + 1, model.rowCount() - 1), 0)
        return super().moveCursor(action, modifiers)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        hints = QAbstractItemDelegate.EndEditHint
        super().closeEditor(editor, hints.EditNextItem if hint == hints.SubmitModelCache else hint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace, Qt.Key.Key_F):
            event.ignore()  # the window applies these to the selected points
        else:
            super().keyPressEvent(event)


class PointsTable(Beside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection)
        self.table, self._points, self._syncing = _View(), _Points(self.document, self), False
        self.table.setObjectName("points_table")
        self.table.setAccessibleName("Points")
        self.table.setModel(self._points)
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().setMinimumSectionSize(theme.px(60))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().selectionChanged.connect(self._tell_canvas)
        self.stack.addWidget(self.table, 1)
        self.stack.addWidget(
            Text(
                "Type in a cell to edit it, or in the last row to add a point. Esc stops. Held points validate.",
                "muted",
                "small",
            )
        )
        self.restyle()

    def restyle(self) -> None:
        self.table.verticalHeader().setDefaultSectionSize(theme.px(22))

    def refresh(self) -> None:
        if self._syncing:
            return
        self._syncing = True
        if self._points.shown is not self.document.experiment.data:
            self._points.follow()
            self.table.viewport().update()
        rows = self.selection.valid(self.selection.rows)
        if not np.array_equal(rows, self._selected()):
            chosen, model = QItemSelection(), self._points
            for run in np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1) if len(rows) else ():
                chosen.select(model.index(int(run[0]), 0), model.index(int(run[-1]), model.columnCount() - 1))
            self.table.selectionModel().select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if len(rows):
                self.table.scrollTo(model.index(int(rows[0]), 0))
        self._syncing = False

    def _selected(self) -> np.ndarray:
        spans = self.table.selectionModel().selection()
        rows = [np.arange(spans.at(i).top(), spans.at(i).bottom() + 1) for i in range(spans.count())]
        return self.selection.valid(np.unique(np.concatenate([np.empty(0, dtype=np.int64), *rows])))

    def _tell_canvas(self) -> None:
        if not self._syncing:
            self._syncing = True
            self.selection.select(self._selected())
            self._syncing = False
