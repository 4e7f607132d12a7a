"""The preview's window: the choices, and how each changes the request."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from lfd_desktop.files import opening
from lfd_desktop.files.opening import Request
from lfd_desktop.files.preview import preview_of
from lfd_desktop.files.reading import Imported
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.grid import LABEL, SPLIT
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put, settings_of
from lfd_desktop.ui import theme
from lfd_desktop.ui.import_dialog import offers, picture
from lfd_desktop.ui.import_dialog.columns import FirstRows, RolesTable
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.controls import Combo
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.xspace import XSpace

_TITLES = {name: setting.title for name, setting in settings_of(Reading).items()} | {"task": "Task"}
_OF_LABEL = ("label", "task", "positive", "negative")
_ABOVE = ("sheet", *_OF_LABEL)  # in the order that they are asked
_BELOW = ("test_sheet", "header", "encoding", "decimal")
_OF_COLUMNS = (*_OF_LABEL, "inputs", "categorical", "split", "roles")
_FORGETS = {  # the answers that no longer hold once this one has changed
    "sheet": (*_OF_COLUMNS, "header", "test_sheet"),
    "header": _OF_COLUMNS,
    "encoding": _OF_COLUMNS,
    "label": _OF_LABEL,
    "task": ("positive", "negative"),
}
_LONGEST_MESSAGE = 480  # characters; the table of roles has the rest


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, request: Request, take: Callable[[Request, Imported], object]) -> None:
        super().__init__(parent)
        self.setObjectName("import_dialog")
        self.setWindowTitle(f"How to read {request.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._take, self._preview = take, preview_of(request)
        self._test_sheets: tuple[str, ...] = ()  # another file's are known only while they are asked about
        self.combos: dict[str, Combo] = {}
        self._holders: dict[str, QWidget] = {}
        self.message = Text()
        self.message.setMinimumHeight(theme.px(48))
        self.message.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        above = self._choices(_ABOVE)
        self.roles, self._plot, self._first_rows = RolesTable(), XSpace("Preview"), FirstRows()
        self.roles.chosen.connect(self.give_role)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        below = self._choices(_BELOW)
        cancel = button("Cancel", self.reject)
        self.open_button = button("Open", self._open, main=True)
        self.open_button.setDefault(True)
        below.addWidget(row(cancel, self.open_button), 0, Qt.AlignmentFlag.AlignBottom)
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(14, 12, 14, 12)
        grid.setSpacing(10)
        grid.addWidget(self.message, 0, 0, 1, 2)
        grid.addLayout(above, 1, 0, 1, 2)
        grid.addWidget(self.roles, 2, 0, 2, 1)
        grid.addWidget(self._plot, 2, 1)
        grid.addLayout(below, 4, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(2, 1)
        self._place_first_rows(alone=False)
        order = [*map(self.combos.__getitem__, _ABOVE), self.roles, self._first_rows]
        order += [*map(self.combos.__getitem__, _BELOW), cancel, self.open_button]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)
        self._is_large: bool | None = None
        self._show()

    def choose(self, name: str, value: str) -> None:
        """Answer one question, as its flag would."""
        if name == "label" and value and self._preview.table:
            self.give_role(self._preview.table.find(value, "label").place, LABEL)
        else:
            self._answer(self._forgetting(name) | {name: value})

    def give_role(self, place: int, role: str) -> None:
        preview, answers = self._preview, dict[str, Any]()
        roles = {at: name for at, name in preview.request.reading.roles if not name == role == SPLIT}
        label = preview.label.place if preview.label else None
        if role == LABEL:
            roles.pop(place, None)
            answers = {} if place == label else self._forgetting("label") | self._unlisting(place)
            answers["label"] = f"#{place + 1}"
        else:
            roles[place] = role
            if place == label:
                answers = self._forgetting("label")
            elif label is not None:  # it stays the label, whatever the other columns become
                answers["label"] = f"#{label + 1}"
        self._answer(answers | {"roles": tuple(roles.items())})

    def _unlisting(self, place: int) -> dict[str, str]:
        """The lists of columns that flags gave, without the one that is now the label."""
        table, reading = self._preview.table, self._preview.request.reading
        answers = {}
        for name in ("inputs", "categorical", "split"):
            try:
                listed = table.find_all(getattr(reading, name), name) if table else []
            except Refusal:  # no column, such as "none" for the split
                continue
            answers[name] = ",".join(f"#{column.place + 1}" for column in listed if column.place != place)
        return answers

    def _forgetting(self, name: str) -> dict[str, Any]:
        return {other: getattr(Reading(), other) for other in _FORGETS.get(name, ())}

    def _answer(self, answers: Mapping[str, Any]) -> None:
        request = self._preview.request
        self._preview = preview_of(request._replace(reading=put(request.reading, answers)), self._preview)
        self._show()

    def _choices(self, names: tuple[str, ...]) -> QHBoxLayout:
        """A row of choices, each under its title."""
        line = QHBoxLayout()
        for name in names:
            combo = self.combos[name] = Combo(_TITLES[name])
            combo.setObjectName(f"reading.{name}")
            combo.activated.connect(lambda _, name=name: self.choose(name, self.combos[name].value))
            combo.setPlaceholderText("Choose…")
            holder = self._holders[name] = QWidget()
            holder.setMaximumWidth(theme.px(230))
            stack = QVBoxLayout(holder)
            stack.setContentsMargins(0, 0, 0, 0)
            stack.setSpacing(2)
            stack.addWidget(Text(_TITLES[name], "muted", "small", wrap=False))
            stack.addWidget(combo)
            line.addWidget(holder, 100)
        line.addStretch(1)
        return line

    def _show(self) -> None:
        preview = self._preview
        self._test_sheets = preview.sheets("test_sheet") or self._test_sheets * bool(preview.request.test)
        offered = offers.of_label(preview) | offers.of_file(preview, self._test_sheets)
        for name, combo in self.combos.items():
            options, chosen = offered.get(name, ({}, None))
            combo.offer(options, chosen)
            combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0) + theme.px(24))
            self._holders[name].setVisible(len(options) > 1)
        if opened := preview.opened:
            words, tone = f"{opened.warning} {opened.how}".strip(), "warning" if opened.warning else "muted"
        else:
            is_question = preview.refusal and opening.needs_choice(preview.request, preview.refusal)
            words, tone = str(preview.refusal), "ink" if is_question else "warning"
        self.message.say(Verbatim(words if len(words) <= _LONGEST_MESSAGE else f"{words[:_LONGEST_MESSAGE]}…"), tone)
        self.message.setToolTip(markup.plain(words) if len(words) > _LONGEST_MESSAGE else "")
        self.open_button.setEnabled(opened is not None)
        self.roles.show_preview(preview)
        self._first_rows.show_preview(preview)
        picture.draw(self._plot, preview)
        for part in (self.roles, self._plot):
            part.setVisible(preview.table is not None)
        self._place_first_rows(alone=preview.table is None)
        self._first_rows.setVisible(preview.grid is not None)
        self._fit(large=preview.grid is not None or bool(self._is_large))

    def _place_first_rows(self, alone: bool) -> None:
        """Until there are columns to show, the cells take all the room: the header has to be found among them."""
        self._grid.removeWidget(self._first_rows)
        self._first_rows.setMinimumHeight(theme.px(128))
        self._first_rows.setMaximumHeight(self.maximumHeight() if alone else theme.px(128))
        row, column, span = (2, 0, 2) if alone else (3, 1, 1)
        self._grid.addWidget(self._first_rows, row, column, span, span)

    def _fit(self, large: bool) -> None:
        """Small while there is only a sheet to choose, and in the middle of the screen once it grows."""
        if large != self._is_large:
            room, (width, height) = self.screen().availableGeometry(), (1080, 630) if large else (520, 170)
            self.resize(min(theme.px(width), room.width() - 40), min(theme.px(height), room.height() - 70))
            if self.isVisible():
                self.move(room.center() - self.rect().center())
            self._is_large = large

    def _open(self) -> None:
        if opened := self._preview.opened:
            self.accept()
            self._take(self._preview.request, opened)
