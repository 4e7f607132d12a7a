"""The buttons, the slider and the speed of a playhead."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from lfd_desktop.ui import theme
from lfd_desktop.ui.actions import COMMANDS
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.playhead import MOVES, SPEEDS, Playhead
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.controls import Combo, Track
from lfd_desktop.ui.widgets.icons import IconButton
from lfd_desktop.ui.widgets.labels import Text

_SPEED_TITLES = {speed: f"{speed:,} / s" if speed else "Auto speed" for speed in SPEEDS}


@guarded
class Transport(QWidget):
    """`noun` is what the playhead counts: step, fold or member."""

    def __init__(self, playhead: Playhead, noun: str) -> None:
        super().__init__()
        self.playhead, self._noun = playhead, noun
        self.setObjectName(playhead.path)
        self._play = button("Play", playhead.play, main=True)
        self._track, self._place, self._speed = Track(noun.title()), Text(wrap=False), Combo("Speed")
        self._place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._track.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._track.valueChanged.connect(lambda place: playhead.jump(playhead.first + place))
        self._speed.activated.connect(lambda: setattr(playhead, "speed", self._speed.value))
        self._speed.setMinimumContentsLength(7)
        buttons = [self._button(name) for name in ("rewind", "step_back", "step_forward", "run_to_end")]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for widget in (*buttons[:2], self._play, *buttons[2:], self._track, self._place, self._speed):
            row.addWidget(widget, int(widget is self._track))
        self.restyle()

    def follow(self, count: int) -> None:
        """For a playhead that does not follow a run."""
        self.playhead.count = count
        self.refresh()

    def refresh(self) -> None:
        playhead = self.playhead
        t, end = max(playhead.t, playhead.first), f"{playhead.last:,}" if playhead.complete else "…"
        self._play.setText("Pause" if playhead.playing else "Play")
        self._place.say(f"{self._noun} {t:,} of {end}" if len(self._noun + end) < 9 else f"{t:,} of {end}")
        self._track.put(t - playhead.first, playhead.limit - playhead.first)
        self._speed.offer(_SPEED_TITLES, playhead.speed)

    def restyle(self) -> None:
        self._play.setFixedWidth(theme.px(62))
        self._place.setFixedSize(theme.px(124), theme.px(22))  # so a new text lays nothing out
        self._speed.setVisible(self.width() > theme.px(490))  # the arrow keys still change it

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and not self.isHidden():  # its page has been left
            self.playhead.pause()

    def _button(self, name: str) -> IconButton:
        title = COMMANDS[name].title.replace("&", "")
        action = QAction(title, self)
        action.setToolTip(f"{title} ({COMMANDS[name].keys})")
        action.triggered.connect(lambda: MOVES[name](self.playhead))
        action.setObjectName(f"tool_{name}")  # the plain name is the window's
        return IconButton(action)
