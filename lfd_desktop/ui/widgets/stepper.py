"""Transport buttons for a setting that counts from 1, such as the fold on the canvas."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent, QKeySequence, QShowEvent

from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui import theme
from lfd_desktop.ui.actions import COMMANDS
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.controls import Control, Track
from lfd_desktop.ui.widgets.icons import IconButton
from lfd_desktop.ui.widgets.labels import Text

_SLOWEST, _FASTEST, _WHOLE = 900, 60, 10_000  # milliseconds: a step, and a run from end to end


class Stepper(Control):
    """While it is on screen it takes the workbench's keys for playing. An optional setting is None at the end."""

    def __init__(self, document: Document, path: str, noun: str) -> None:
        super().__init__(document, path)
        self._noun, self._at, self._last = noun, 1, 1
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._moves: dict[str, Callable[[], None]] = {
            "rewind": lambda: self.go(1),
            "step_back": lambda: self.go(self._at - 1),
            "play": self._toggle,
            "step_forward": lambda: self.go(self._at + 1),
            "run_to_end": lambda: self.go(self._last),
        }
        self.buttons = {name: self._button(name) for name in self._moves}
        self.track, self._place = Track(self.title), Text(wrap=False)
        self.track.valueChanged.connect(lambda position: self.go(position + 1))
        self._place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for widget in (*self.buttons.values(), self.track, self._place):
            self.row.addWidget(widget, int(widget is self.track))
        self.row.setSpacing(3)
        document.replaced.connect(self._pause)

    def follow(self, last: int) -> None:
        self._last = last
        self.refresh(self.document.experiment)

    def display(self, experiment: Experiment, value: Any) -> None:
        self._at = min(value or self._last, self._last)
        self.track.put(self._at - 1, self._last - 1)
        self._place.say(f"{self._noun} {self._at:,} of {self._last:,}")
        widest = f" {self._noun} {self._last:,} of {self._last:,}"
        self._place.setMinimumWidth(self._place.fontMetrics().horizontalAdvance(widest))
        self.buttons["play"].setFixedWidth(theme.px(60))

    def go(self, place: int) -> None:
        self._pause()
        self._move(place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A key reaches the window only if the focused control had no use for it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            for name, move in self._moves.items():
                if QKeySequence(event.keyCombination()).toString() == COMMANDS[name].keys:
                    move()
                    return True
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def hideEvent(self, event: QHideEvent) -> None:
        self.window().removeEventFilter(self)
        self._pause()

    def _button(self, name: str) -> Any:
        if name == "play":
            return button("Play", self._toggle, main=True)
        title = COMMANDS[name].title.replace("&", "")
        action = QAction(title, self)
        action.setToolTip(f"{title} ({COMMANDS[name].keys})")
        action.triggered.connect(lambda: self._moves[name]())
        action.setObjectName(f"tool_{name}")  # the plain name is the workbench's
        return IconButton(action)

    def _move(self, place: int) -> None:
        """However it is moved, a stretch of stepping is one undo step."""
        place = min(max(place, 1), self._last)
        self.commit(None if self.setting.optional and place == self._last else place, self.path)

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        if self._at == self._last:
            self._move(1)
        self._timer.start(min(max(_WHOLE // self._last, _FASTEST), _SLOWEST))
        self.buttons["play"].setText("Pause")

    def _tick(self) -> None:
        self._move(self._at + max(1, self._last * _FASTEST // _WHOLE))
        if self._at == self._last:
            self._pause()

    def _pause(self) -> None:
        self._timer.stop()
        self.buttons["play"].setText("Play")
