"""The preview of a table, with the choices that decide how it is read."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QGridLayout,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from lfd_desktop.files import opening, reading
from lfd_desktop.files.grid import WhichSheet
from lfd_desktop.files.opening import Request
from lfd_desktop.files.reading import Imported, Reading
from lfd_desktop.files.table import Column, Table, class_key
from lfd_desktop.model.settings.experiment import View
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put, settings_of
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.controls import Combo
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.marks import Dots
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.xspace import XSpace, point_size

_TITLES = {name: setting.title for name, setting in settings_of(Reading).items()} | {"task": "Task"}
_TASKS = {"": "From the label", "classify": "Classify", "regress": "Regress"}
_FOLLOWERS = {"sheet": ("label", "inputs", "positive", "negative"), "label": ("inputs", "positive", "negative")}
_ROWS_SHOWN = 30


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, request: Request, take: Callable[[Request, Imported], object]) -> None:
        super().__init__(parent)
        self.setObjectName("import_dialog")
        self.setWindowTitle(f"How to read {request.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._request, self._take = request, take
        self._table: Table | None = None
        self._opened: Imported | None = None
        self.combos = {
            name: Combo(_TITLES[name]) for name in ("sheet", "label", "task", "positive", "negative", "decimal")
        }
        self.inputs, self._cells, self._plot, self.message = QListWidget(), QTableWidget(), XSpace("Preview"), Text()
        self.open_button = button("Open", self._open, main=True)
        self._form = QFormLayout()
        for name, combo in self.combos.items():
            combo.activated.connect(lambda _, name=name: self.choose(name, self.combos[name].value))
            combo.setMinimumWidth(theme.px(170))
            self._form.addRow(_TITLES[name], combo)
        self._form.addRow("Inputs", self.inputs)
        self.inputs.itemChanged.connect(self._tick_inputs, Qt.ConnectionType.QueuedConnection)
        self._cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._cells.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._cells.setAccessibleName("The first rows")
        self._cells.verticalHeader().setDefaultSectionSize(theme.px(20))
        grid = QGridLayout(self)
        grid.addLayout(self._form, 0, 0, 2, 1)
        grid.addWidget(self._plot, 0, 1)
        grid.addWidget(self._cells, 1, 1)
        grid.addWidget(self.message, 2, 0, 1, 2)
        grid.addWidget(row(None, button("Cancel", self.reject), self.open_button), 3, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 5)
        grid.setRowStretch(1, 2)
        self.open_button.setDefault(True)
        self.resize(theme.px(860), theme.px(600))
        self._update()

    def choose(self, name: str, value: str) -> None:
        values = {name: value} | dict.fromkeys(_FOLLOWERS.get(name, ()), "")
        self._request = self._request._replace(reading=put(self._request.reading, values))
        if name in ("sheet", "decimal"):
            self._table = None
        self._update()

    def _tick_inputs(self) -> None:
        items = [self.inputs.item(i) for i in range(self.inputs.count())]
        ticked = [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked]
        if self.combos["label"].currentIndex() >= 0:
            self._request = self._request._replace(
                reading=put(self._request.reading, {"label": self.combos["label"].value})
            )
        self.choose("inputs", ",".join(ticked) or ",")

    def _update(self) -> None:
        request, sheets = self._request, tuple[str, ...]()
        self._opened = None
        try:
            self._table = self._table or opening.table_of_request(request)
            self._opened = opening.apply(request, reading.interpret(self._table, request.reading, request.name))
            self.message.say(Verbatim(f"{self._opened.how} {self._opened.warning}"), "muted")
        except Refusal as refusal:
            sheets = refusal.sheets if isinstance(refusal, WhichSheet) else ()
            self.message.say(Verbatim(refusal), "warning")
        self.open_button.setEnabled(self._opened is not None)
        self._show_choices(self._table.sheets if self._table else sheets)

    def _show_choices(self, sheets: tuple[str, ...]) -> None:
        table, chosen, label, inputs = self._table, self._request.reading, None, list[Column]()
        columns = table.columns if table else []
        try:
            if table:
                label = reading.label_column(table, chosen)
                inputs = reading.input_columns(table, chosen, label)
        except Refusal:
            pass  # the message has said so already
        data = self._opened.experiment.data if self._opened else None
        classes = {name: name for name in label.classes[0][:200]} if label and not (data and data.is_regression) else {}
        spelled = {class_key(name): name for name in classes}
        positive = data.layout.positive if data and data.layout else chosen.positive
        offers = {
            "sheet": ({name: name for name in sheets}, chosen.sheet),
            "label": ({str(c.place + 1): _name(c) for c in columns}, label and str(label.place + 1)),
            "task": (_TASKS, chosen.task),
            "positive": (classes, spelled.get(class_key(positive))),
            "negative": ({"": "All the rest"} | classes, spelled.get(class_key(chosen.negative), "")),
            "decimal": (settings_of(Reading)["decimal"].choices, chosen.decimal),
        }
        for name, (options, value) in offers.items():
            self.combos[name].offer(options, value)
            self._form.setRowVisible(self.combos[name], len(options) > 1)
        self.inputs.clear()
        for column in columns:
            if column is not label and column.numeric:
                item = QListWidgetItem(_name(column))
                item.setData(Qt.ItemDataRole.UserRole, str(column.place + 1))
                item.setCheckState(
                    Qt.CheckState.Checked if any(column is c for c in inputs) else Qt.CheckState.Unchecked
                )
                self.inputs.addItem(item)
        self._show_cells(columns)
        self._show_plot(inputs, label)

    def _show_cells(self, columns: list[Column]) -> None:
        rows = min(len(self._table.lines), _ROWS_SHOWN) if self._table else 0
        self._cells.setRowCount(rows)
        self._cells.setColumnCount(len(columns))
        self._cells.setHorizontalHeaderLabels([_name(column) for column in columns])
        for j, column in enumerate(columns):
            for i in range(rows):
                self._cells.setItem(i, j, QTableWidgetItem(column.cells[i].strip()[:60]))

    def _show_plot(self, inputs: list[Column], label: Column | None) -> None:
        plot, data = self._plot, self._opened.experiment.data if self._opened else None
        plot.forget_axes()
        if data and not (data.is_regression and data.inputs > 1):
            plot.frame_data(data, View())
            plot.draw(*plot.points())
        elif inputs and label:  # every class in a colour of its own, to choose among
            across, up = inputs[0], label if data or len(inputs) < 2 else inputs[1]
            seen = np.isfinite(across.values + up.values)
            names, codes = ([""], np.zeros(len(seen))) if data else label.classes
            shapes, size = ("circle", "triangle", "square", "diamond"), point_size(len(seen))
            plot.set_square(False)
            plot.set_titles(Verbatim(_name(across)), Verbatim(_name(up)))
            if seen.any():
                x, y = across.values[seen], up.values[seen]
                plot.set_range((x.min(), x.max()), (y.min(), y.max()), pad=0.05)
            plot.draw(
                *(
                    Dots(
                        across.values[codes == k],
                        up.values[codes == k],
                        size,
                        shapes[k % 4],
                        role=f"series{k % 5}",
                        label=Verbatim(name[:24]),
                    )
                    for k, name in enumerate(names[:20])
                )
            )
        else:
            plot.draw()

    def _open(self) -> None:
        if self._opened:
            self.accept()
            self._take(self._request, self._opened)


def _name(column: Column) -> str:
    return column.name[:40] or f"Column {column.place + 1}"
