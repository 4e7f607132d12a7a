"""The theme, the size of the type, and presentation mode."""

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from lfd_desktop.ui import preferences, theme
from lfd_desktop.ui.actions import Actions

_SIZES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
_PRESENTING_TEXT, _PRESENTING_MARKS = 1.25, 1.4  # on a screen 720 high; a taller one gets more
_LARGEST = 1.3  # on that screen, larger type would leave the canvas no room


class Appearance(QObject):
    said = Signal(str)

    def __init__(self, window: QMainWindow, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._present = window, actions["present"]
        stored = preferences.stored()
        self._theme = next((name for name in theme.THEMES if name == stored.value("theme")), "system")
        self._size = next((size for size in _SIZES if str(size) == str(stored.value("text"))), 1.0)
        self._before = Qt.WindowState.WindowNoState
        group = QActionGroup(self)
        for name, title in theme.THEMES.items():
            action = group.addAction(actions.submenus["theme"].addAction(title))
            action.setObjectName(f"theme_{name}")
            action.setCheckable(True)
            action.setChecked(name == self._theme)
            action.triggered.connect(lambda _, name=name: self.set_theme(name))
        actions["larger_text"].triggered.connect(lambda: self._resize_text(+1))
        actions["smaller_text"].triggered.connect(lambda: self._resize_text(-1))
        self._present.toggled.connect(self._toggle_presenting)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)
        window.resize(QGuiApplication.primaryScreen().availableSize().boundedTo(window.size()))
        if isinstance(geometry := stored.value("geometry"), QByteArray):
            window.restoreGeometry(geometry)

    @property
    def presenting(self) -> bool:
        return self._present.isChecked()

    def set_theme(self, name: str) -> None:
        self._theme = name
        preferences.stored().setValue("theme", name)
        self.apply()

    def remember_window(self) -> None:
        if not self.presenting:
            preferences.stored().setValue("geometry", self._window.saveGeometry())

    def apply(self) -> None:
        marks = _PRESENTING_MARKS * self._room if self.presenting else 1
        theme.apply(self._window, self._theme, self._text(self._size), marks)

    @property
    def _room(self) -> float:
        screen = self._window.screen().size()
        return min(screen.height() / 720, screen.width() / 1280)

    def _text(self, size: float) -> float:
        wanted = size * _PRESENTING_TEXT * self._room if self.presenting else size
        return min(wanted, max(_LARGEST * self._room, 1))

    def _resize_text(self, direction: int) -> None:
        now = self._text(self._size)
        others = [size for size in _SIZES if (self._text(size) - now) * direction > 0]
        if not others:
            self.said.emit(
                "This screen has no room for larger text." if direction > 0 else "That is the smallest text."
            )
            return
        self._size = others[0 if direction > 0 else -1]
        preferences.stored().setValue("text", str(self._size))
        self.apply()

    def _toggle_presenting(self, on: bool) -> None:
        window = self._window
        if on:
            self._before = window.windowState()
            preferences.stored().setValue("geometry", window.saveGeometry())
        window.menuBar().setVisible(not on)
        self.apply()
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._before)
