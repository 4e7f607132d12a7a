"""The shortcut sheet and the About box."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from lfd_desktop import __version__
from lfd_desktop.files.disk import RESOURCES
from lfd_desktop.ui import preferences, theme
from lfd_desktop.ui.actions import COMMANDS
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.workbench.tools import TOOLS

_MOUSE = {
    "Click": "Place a +1 point",
    "Right click": "Place a −1 point",
    "Drag a point": "Move it",
    "Wheel": "Zoom",
    "Middle drag": "Pan",
    f"1 to {len(TOOLS)}": "Choose a tool",
    "Ctrl+1, 2, …": "Go to a page",
    "Esc": "Stop presenting",
}


def show_shortcuts(parent: QWidget) -> None:
    rows = list(_MOUSE.items())
    for command in COMMANDS.values():
        if command.keys:
            keys = QKeySequence(command.keys.split(" or ")[0]).toString(QKeySequence.SequenceFormat.NativeText)
            rows.append((keys, command.title.replace("&", "").removesuffix("…")))
    sheet = QWidget()
    columns, each = QHBoxLayout(sheet), (len(rows) + 1) // 2
    for start in (0, each):
        cells = (
            f"<tr><td><b>{html.escape(keys)}</b>&emsp;</td><td>{what}</td></tr>"
            for keys, what in rows[start : start + each]
        )
        columns.addWidget(QLabel(f"<table cellspacing=4>{''.join(cells)}</table>"), alignment=Qt.AlignmentFlag.AlignTop)
    _show(parent, "Keys and mouse", sheet)


def show_about(parent: QWidget) -> None:
    icon = QLabel()
    icon.setPixmap(parent.windowIcon().pixmap(64, 64))
    credit = (RESOURCES / "samples" / "CREDITS.txt").read_text(encoding="utf-8")
    body = Text(
        Verbatim(
            f"{credit}\nThe app uses no network. Preferences, unsaved work and the log are in {preferences.folder()}"
        )
    )
    body.setFixedWidth(theme.px(560))
    title = Text(f"LFD Desktop {__version__}", kind="title", wrap=False)
    _show(
        parent,
        "About LFD Desktop",
        row(icon, title, None),
        Text("A workbench for the “Learning From Data” course."),
        body,
    )


def _show(parent: QWidget, title: str, *widgets: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    stack = QVBoxLayout(dialog)
    for widget in (*widgets, row(None, button("Close", dialog.accept))):
        stack.addWidget(widget)
    dialog.show()
