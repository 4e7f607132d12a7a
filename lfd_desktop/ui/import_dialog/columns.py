"""The preview's two tables: every column with its role, and the first rows."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from lfd_desktop.files.preview import Preview
from lfd_desktop.files.tables.column import Column
from lfd_desktop.files.tables.grid import CATEGORICAL, INPUT, LABEL, LEFT_OUT, SPLIT
from lfd_desktop.files.tables.label import description
from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.controls import Combo

_ROLES = {LABEL: "Label", INPUT: "Input", CATEGORICAL: "Categorical input", SPLIT: "Split", LEFT_OUT: "Left out"}
_ROWS_SHOWN = 30


def name_of(column: Column) -> str:
    return column.name[:40] or f"Column {column.place + 1}"


class _PlainTable(QTableWidget):
    def __init__(self, name: str, row_height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(theme.px(row_height))
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def write(self, row: int, place: int, words: str, tone: str) -> None:
        item = QTableWidgetItem(words)
        item.setForeground(theme.colour(tone))
        item.setToolTip(markup.plain(words))
        self.setItem(row, place, item)


@guarded
class RolesTable(_PlainTable):
    """A row for each column. With the keyboard, the arrows choose a row and Space opens its roles."""

    chosen = Signal(int, str)  # a column's place, and its new role

    def __init__(self) -> None:
        super().__init__("The columns and their roles", 28)
        self.setObjectName("roles")
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setStyleSheet(
            f"QTableView {{ selection-background-color: {theme.colour('faint').name()}; "
            f"selection-color: {theme.colour('ink').name()}; }}"
        )
        self.combos: list[Combo] = []
        self._columns: list[Column] = []
        self.setColumnCount(3)
        self.setHorizontalHeaderLabels(["Column", "Role", "Why"])
        self.verticalHeader().hide()
        self.setColumnWidth(0, theme.px(140))
        self.setColumnWidth(1, theme.px(150))
        self.horizontalHeader().setStretchLastSection(True)

    def show_preview(self, preview: Preview) -> None:
        columns = preview.table.columns if preview.table else []
        if columns != self._columns:
            self._columns = columns
            self.setRowCount(0)
            self.setRowCount(len(columns))
            self.combos = [self._add_combo(row, column) for row, column in enumerate(columns)]
        for row, column in enumerate(columns):
            role, reason = preview.roles[column]
            tone = "accent" if role == LABEL or column in preview.candidates else "muted"
            if column in preview.candidates:
                reason = f"could be the label: {description(column)}"
            self.write(row, 0, name_of(column), "ghost" if role == LEFT_OUT else "ink")
            self.write(row, 2, f" {reason}", tone)
            self.combos[row].offer(_ROLES, role)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.combos:
            self.combos[max(self.currentRow(), 0)].showPopup()
        else:
            super().keyPressEvent(event)

    def _add_combo(self, row: int, column: Column) -> Combo:
        combo = Combo(f"Role of {name_of(column)}")
        combo.activated.connect(lambda _: self.chosen.emit(column.place, combo.value))
        self.setCellWidget(row, 1, combo)
        combo.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return combo


class FirstRows(_PlainTable):
    """Numbered by their lines in the file."""

    def __init__(self) -> None:
        super().__init__("The first rows", 20)

    def show_preview(self, preview: Preview) -> None:
        table, grid = preview.table, preview.grid
        if table:
            lines, names = table.lines[:_ROWS_SHOWN], [name_of(column) for column in table.columns]
            rows = [[column.cell(row) for column in table.columns] for row in range(len(lines))]
        else:  # the cells as they are, to find the header among
            rows = grid.cells[:_ROWS_SHOWN].tolist() if grid else []
            names = [str(place + 1) for place in range(len(rows[0]) if rows else 0)]
        self.setRowCount(len(rows))
        self.setColumnCount(len(names))
        self.setHorizontalHeaderLabels(names)
        self.setVerticalHeaderLabels(
            [str(line) for line in (lines if table else grid.lines if grid else ())[: len(rows)]]
        )
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                self.write(i, j, _short(cell.strip()), "ink")
        self.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)


def _short(cell: str) -> str:
    """Stored numbers arrive as 1.25e+01, or with all their digits."""
    try:
        return f"{float(cell):.8g}" if "." in cell and (len(cell) > 12 or "e" in cell) else cell[:30]
    except ValueError:
        return cell[:30]
