"""The weights beside their features, to read and to type over."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.schema import Setting
from lfd_desktop.ui import theme
from lfd_desktop.ui.player import Player

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
_WEIGHT = Setting("A weight", low=-1e100, high=1e100, kind=float)


class _Weights(QAbstractTableModel):
    def __init__(self, player: Player, parent: QTableView) -> None:
        super().__init__(parent)
        self._player = player
        self.names: tuple[str, ...] = ()
        self.w: Floats = np.empty((1, 0))  # the weights, then any in other units

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.w)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | (Qt.ItemFlag.NoItemFlags if index.column() else Qt.ItemFlag.ItemIsEditable)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or section >= len(self.names):
            return None
        return f"w{text.low(section)} of {text.feature(self.names[section])[:24]}"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return (
            text.number(self.w[index.column(), index.row()], 8 if role == Role.EditRole or len(self.w) == 1 else 6)
            if role in (Role.DisplayRole, Role.EditRole)
            else None
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        w, j = self.w[0], index.row()
        if value == self.data(index, Role.EditRole):
            return False
        return self._player.set_by_hand(lambda e: gestures.set_weight(e, w, j, _WEIGHT.read(str(value))))


class WeightsTable(QTableView):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._weights = _Weights(player, self)
        self.setObjectName("weights")
        self.setAccessibleName("Weights")
        self.setModel(self._weights)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.restyle()

    def restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.px(22))
        self.verticalHeader().setMinimumWidth(theme.px(60))
        self.setFixedHeight(theme.px(22) * min(len(self._weights.names), 10) + 2)

    def show_weights(self, names: tuple[str, ...], w: Floats) -> None:
        model = self._weights
        if names != model.names or w.shape != model.w.shape:
            model.beginResetModel()
            model.names, model.w = names, w
            model.endResetModel()
            self.restyle()
        model.w = w
        self.viewport().update()
