"""Colours by role, and the size of things. Widgets ask for a role when they paint, so a theme can change at any time."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from lfd_desktop.files.disk import RESOURCES

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"}
# One quantity has one colour on every page. The hues stay apart for colour-blind eyes.
_COLOURS = {
    #            light      dark       high contrast
    "window": ("#f1f3f6", "#14171c", "#ffffff"),
    "paper": ("#ffffff", "#1e232b", "#ffffff"),
    "line": ("#d9dee6", "#485262", "#000000"),
    "faint": ("#eceff4", "#2a303a", "#dddddd"),
    "ghost": ("#8b95a6", "#8590a2", "#555555"),
    "muted": ("#59647a", "#a3adbd", "#1a1a1a"),
    "ink": ("#1b2230", "#eef1f6", "#000000"),
    "accent": ("#2456c9", "#7fa8ff", "#0030b8"),
    "warning": ("#a83a00", "#ffab70", "#9c1c00"),
    "plus": ("#0072b2", "#56b4e9", "#004fa8"),
    "minus": ("#d55e00", "#f5923e", "#c04000"),
    "picked": ("#e69f00", "#f0e442", "#b87800"),
    "e_in": ("#1b2230", "#eef1f6", "#000000"),
    "e_val": ("#b8508d", "#e592c2", "#a0006e"),
    "e_cv": ("#6a4fc4", "#b09cff", "#4a1fb8"),
    "e_out": ("#008563", "#35cfa0", "#006644"),
    "e_test": ("#8a6d00", "#d9c04a", "#6b5400"),
    "loss": ("#2456c9", "#7fa8ff", "#0030b8"),
    "hoeffding": ("#b8508d", "#e592c2", "#a0006e"),
    "union": ("#0b8fa3", "#55d3e6", "#006a7a"),
    "vc": ("#6a4fc4", "#b09cff", "#4a1fb8"),
    "series0": ("#6a4fc4", "#b09cff", "#4a1fb8"),
    "series1": ("#8a6d00", "#d9c04a", "#6b5400"),
    "series2": ("#0b8fa3", "#55d3e6", "#006a7a"),
    "series3": ("#c2334d", "#ff8095", "#b00020"),
    "series4": ("#5c7f1e", "#a9d162", "#3d6100"),
}
_BASE_PIXELS = 13


@dataclass
class _Look:
    column: int = 0
    text: float = 1.0  # multiplies type
    marks: float = 1.0  # multiplies line widths and point sizes


look = _Look()


def colour(role: str, alpha: float = 1.0) -> QColor:
    found = QColor(_COLOURS[role][look.column])
    found.setAlphaF(alpha)
    return found


def font(size: float = 1.0, bold: bool = False) -> QFont:
    return _font(round(_BASE_PIXELS * look.text * size), bold)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    found = QFont(QApplication.font().family())
    found.setPixelSize(pixels)
    found.setBold(bold)
    return found


def px(length: float) -> int:
    """A length that grows with the type."""
    return round(length * look.text)


def apply(window: QWidget | None, name: str, text: float = 1.0, marks: float = 1.0) -> None:
    """Set the look, and restyle the window. Any widget in it with a `restyle` method is then told to."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if name == "system":
        name = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    look.column, look.text, look.marks = ("light", "dark", "contrast").index(name), text, marks
    if app.style().name() != "fusion":
        app.setStyle("Fusion")
    app.setPalette(_palette())
    sheet = _style_sheet()
    if window and window.styleSheet() != sheet:
        window.setStyleSheet(sheet)  # on the application, Qt takes five times as long to change it
        for widget in window.findChildren(QWidget):
            if restyle := getattr(widget, "restyle", None):
                restyle()


def _palette() -> QPalette:
    palette, role = QPalette(colour("paper"), colour("window")), QPalette.ColorRole
    for ours, theirs in {
        "ink": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "paper": (role.Base, role.Button, role.HighlightedText, role.ToolTipBase),
        "accent": (role.Highlight, role.Link, role.LinkVisited, role.Accent),
        "faint": (role.AlternateBase,),
        "ghost": (role.PlaceholderText,),
    }.items():
        for each in theirs:
            palette.setColor(each, colour(ours))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("ghost"))
    return palette


def _style_sheet() -> str:
    c = {role: colour(role).name() for role in _COLOURS}
    icons = (RESOURCES / "icons").as_posix()
    tones = "".join(f'QLabel[tone="{role}"] {{ color: {name}; }}' for role, name in c.items())
    return f"""
    /* marks {look.marks} */
    QWidget {{ font-size: {px(_BASE_PIXELS)}px; }}
    {tones}
    QLabel[kind="small"] {{ font-size: {px(12)}px; }}
    QLabel[kind="prose"] {{ font-size: {px(14.5)}px; }}
    QLabel[kind="big"] {{ font-size: {px(22)}px; font-weight: bold; }}
    QLabel[kind="title"] {{ font-size: {px(16)}px; font-weight: bold; }}
    QLabel[kind="heading"], QToolButton[kind="heading"] {{ font-size: {px(12)}px; font-weight: bold; color: {c["muted"]}; }}
    QFrame[kind="card"] {{ background: {c["paper"]}; border: 1px solid {c["line"]}; border-radius: 7px; }}
    QFrame[kind="lesson"] {{ background: {c["paper"]}; border: 1px solid {c["accent"]}; border-radius: 7px; }}
    QLabel[floating="true"] {{ background: {c["paper"]}; border: 1px solid {c["line"]}; border-radius: 5px; padding: 3px; }}
    QScrollArea {{ border: none; }}
    QPushButton, QToolButton, QComboBox, QLineEdit {{
        background: {c["paper"]}; color: {c["ink"]}; border: 1px solid {c["line"]}; border-radius: 5px; padding: 3px 6px; }}
    QPushButton {{ padding: 4px 10px; }}
    QToolButton {{ padding: 3px; }}
    QToolButton[kind="heading"] {{ border-color: transparent; padding: 0; }}
    QPushButton:hover, QToolButton:hover, QComboBox:hover {{ background: {c["faint"]}; }}
    QPushButton:checked, QPushButton[kind="main"] {{ background: {c["accent"]}; color: {c["paper"]}; border-color: {c["accent"]}; }}
    QPushButton[kind="tab"] {{ border: none; border-bottom: 2px solid transparent; border-radius: 0; padding: 4px 7px; color: {c["muted"]}; }}
    QPushButton[kind="tab"]:checked {{ background: none; color: {c["accent"]}; border-color: {c["accent"]}; }}
    QPushButton[kind="tab"]:focus {{ background: {c["faint"]}; }}
    QPushButton[kind="answer"]:checked {{ background: {c["faint"]}; }}
    QPushButton[kind="ask"] {{ padding: 0 4px; font-size: {px(11)}px; color: {c["accent"]}; border-radius: 7px; }}
    QToolButton[kind="tool"]:checked {{ background: {c["faint"]}; border: 2px solid {c["accent"]}; padding: 2px; }}
    QPushButton:disabled, QToolButton:disabled, QComboBox:disabled, QLineEdit:disabled {{ color: {c["ghost"]}; }}
    QPushButton[kind="main"]:disabled {{ background: {c["faint"]}; border-color: {c["line"]}; }}
    QLineEdit[kind="value"] {{ border-color: transparent; background: {c["faint"]}; padding: 1px 2px; }}
    QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus {{ border-color: {c["ink"]}; }}
    QComboBox::drop-down {{ border: none; width: {px(18)}px; }}
    QComboBox::down-arrow {{ image: url("{icons}/down.svg"); width: {px(10)}px; height: {px(10)}px; }}
    QComboBox QAbstractItemView {{ selection-background-color: {c["accent"]}; selection-color: {c["paper"]}; }}
    QComboBox {{ combobox-popup: 0; }}
    QCheckBox::indicator {{ width: {px(13)}px; height: {px(13)}px; border: 1px solid {c["ghost"]}; border-radius: 3px; }}
    QCheckBox::indicator:checked {{ image: url("{icons}/tick.svg"); background: #2456c9; border-color: #2456c9; }}
    QCheckBox::indicator:focus {{ border-color: {c["ink"]}; }}
    QSlider:horizontal {{ min-height: {px(18)}px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {c["faint"] if look.column == 2 else c["line"]}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {c["accent"]}; border-radius: 2px; }}
    QSlider::sub-page:horizontal:disabled {{ background: {c["ghost"]}; }}
    QSlider::handle:horizontal {{ width: 12px; margin: -6px 0; border-radius: 8px; background: {c["paper"]}; border: 2px solid {c["accent"]}; }}
    QSlider::handle:horizontal:focus {{ background: {c["accent"]}; }}
    QSlider::handle:horizontal:disabled {{ border-color: {c["ghost"]}; }}
    QProgressBar {{ border: none; background: {c["faint"]}; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {c["accent"]}; border-radius: 3px; }}
    QScrollBar:vertical {{ width: 9px; background: transparent; }}
    QScrollBar:horizontal {{ height: 9px; background: transparent; }}
    QScrollBar::handle {{ background: {c["ghost"]}; border-radius: 2px; margin: 2px; min-height: 24px; min-width: 5px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page, QSplitter::handle {{ background: none; }}
    QTableView {{ border: none; gridline-color: {c["faint"]}; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {c["paper"]}; color: {c["muted"]}; border: none; padding: 2px 4px; }}
    QToolTip {{ background: {c["paper"]}; color: {c["ink"]}; border: 1px solid {c["ghost"]}; }}
    """
