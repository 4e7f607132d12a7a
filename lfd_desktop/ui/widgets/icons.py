"""Small icons in the theme's colours."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolButton

from lfd_desktop.ui import theme

# A colour role, a filled path and a stroked path, on a 16 × 16 square.
_ICONS = {
    "plus": ("plus", "M3 8a5 5 0 1 0 10 0a5 5 0 1 0-10 0", ""),
    "minus": ("minus", "M8 2.5l6 10.5h-12z", ""),
    "flip": ("ink", "", "M2 5h11l-3-3M14 11h-11l3 3"),
    "spray": ("ink", "M2 7h2v2h-2zM6 3h2v2h-2zM7 8h2v2h-2zM11 2h2v2h-2zM12 7h2v2h-2zM5 12h2v2h-2zM10 12h2v2h-2z", ""),
    "erase": ("ink", "", "M6 13.5l-4-4l7.5-7.5l4.5 4.5l-7 7zM5.5 6l4.5 4.5M6 13.5h8"),
    "select": ("ink", "", "M2.5 5v-2.5h2.5M11 2.5h2.5v2.5M13.5 11v2.5h-2.5M5 13.5h-2.5v-2.5"),
    "line": ("ink", "M1 11h4v4h-4zM11 1h4v4h-4z", "M3 13l10-10"),
    "pan": ("ink", "", "M8 1.5v13M1.5 8h13M6 3.5l2-2l2 2M6 12.5l2 2l2-2M3.5 6l-2 2l2 2M12.5 6l2 2l-2 2"),
    "fit_view": ("ink", "", "M2 6v-4h4M14 10v4h-4M2 2l4.5 4.5M14 14l-4.5-4.5"),
    "rewind": ("ink", "M3 3h2v10h-2zM13 3v10l-7.5-5z", ""),
    "step_back": ("ink", "", "M10.5 3l-5 5l5 5"),
    "step_forward": ("ink", "", "M5.5 3l5 5l-5 5"),
    "run_to_end": ("ink", "M11 3h2v10h-2zM3 3v10l7.5-5z", ""),
    "undo": ("ink", "", "M5.5 2.5l-3 3l3 3M2.5 5.5h7a4 4 0 0 1 0 8h-3"),
    "redo": ("ink", "", "M10.5 2.5l3 3l-3 3M13.5 5.5h-7a4 4 0 0 0 0 8h3"),
    "clear_points": ("ink", "", "M2.5 4h11M6 4v-2h4v2M4 4l0.7 10h6.600l0.7-10"),
}


def icon(name: str) -> QIcon:
    role, filled, stroked = _ICONS[name]
    colour = theme.colour(role).name()
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="{filled or "M0 0"}" fill="{colour}"/>'
        f'<path d="{stroked or "M0 0"}" fill="none" stroke="{colour}" stroke-width="1.5" stroke-linejoin="round"/>'
        "</svg>"
    )
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return QIcon(pixmap)


class IconButton(QToolButton):
    """The button of an action, with the icon of the action's name."""

    def __init__(self, action: QAction, with_text: bool = False) -> None:
        super().__init__()
        self.setDefaultAction(action)
        self.setProperty("kind", "tool")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(action.iconText())
        self.show_text(with_text)
        action.setIconVisibleInMenu(False)
        self.restyle()

    def show_text(self, shown: bool) -> None:
        styles = Qt.ToolButtonStyle
        self.setToolButtonStyle(styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly)

    def restyle(self) -> None:
        self.defaultAction().setIcon(icon(self.defaultAction().objectName().removeprefix("tool_")))
        self.setIconSize(QSize(theme.px(16), theme.px(16)))
