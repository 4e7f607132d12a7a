"""Playing through the steps of something: a run, the folds, the members of a bag."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.settings.schema import get
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import timer

SPEEDS = (None, 1, 2, 5, 10, 30, 60, 300, 3000)  # steps a second; None is automatic
_GLIDE = 0.3  # seconds
_GLIDES_UP_TO = 5  # steps a second


class Playhead(QObject):
    """Its place lives in the experiment, as the setting `path`. There, None is the end, wherever that may be."""

    changed = Signal()
    glides = False  # whether the picture can be drawn between two steps

    def __init__(self, document: Document, path: str, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self.path, self.first = document, path, int(SETTINGS[path].low)
        self.count = self.first  # of the steps, for a playhead that does not follow a run
        self.speed: int | None = None
        self.playing = False
        self._glide = (0.0, 0.0)  # from when to when
        self._clock = self._owed = 0.0
        self._frames = timer(self, 16, self._frame)
        self._frames.setTimerType(Qt.TimerType.PreciseTimer)
        document.replaced.connect(self.pause)

    @property
    def wanted(self) -> int | None:
        return get(self.document.experiment, self.path)

    @property
    def t(self) -> int:
        """The step on screen."""
        return self.last if self.wanted is None else min(self.wanted, self.last)

    @property
    def last(self) -> int:
        """The last step made."""
        return self.count

    @property
    def limit(self) -> int:
        """The most steps that there will be."""
        return self.count

    @property
    def complete(self) -> bool:
        return True

    @property
    def at_end(self) -> bool:
        return self.complete and self.t == self.last

    @property
    def rate(self) -> float:
        """The automatic speed starts slowly, where most of the learning is, and ends any run in about ten seconds."""
        return self.speed or max(2, (self.t + 3) * math.log(self.limit / 3 + 1) / 10)

    @property
    def glided(self) -> float:
        """How much of the way from the step before has been drawn."""
        (start, end), now = self._glide, time.perf_counter()
        return (now - start) / (end - start) if now < end and self.t > self.first else 1

    def seek(self, t: int | None) -> None:
        at_end = t is None or (self.complete and t >= self.last and (t > self.first or self.wanted is None))
        end = None if SETTINGS[self.path].optional else self.last
        self.document.move(self.path, end if t is None or at_end else min(max(t, self.first), self.limit))
        self._glide = (0, 0)
        self.announce()

    def jump(self, t: int | None) -> None:
        self.playing = False
        self.seek(t)

    def step_forward(self) -> None:
        before = self.t
        self.jump(before + 1)
        if self.t > before and self.glides:
            self._start_glide(_GLIDE)
            self.changed.emit()

    def play(self) -> None:
        """Or pause, if it is playing."""
        self.playing = not self.playing
        self._clock, self._owed = time.perf_counter(), 0.0
        if self.playing:
            self._frames.start()
        self.seek(self.first if self.playing and (self.at_end or self.wanted is None) else self.wanted)

    def nudge_speed(self, direction: int) -> None:
        others = [speed for speed in SPEEDS if speed and (speed - self.rate) * direction > 0]
        if others:
            self.speed = others[0 if direction > 0 else -1]
            self.changed.emit()

    def pause(self) -> None:
        """Without redrawing anything, so that it is safe after a fault."""
        self.playing, self._glide = False, (0, 0)
        self._frames.stop()

    def announce(self) -> None:
        self.changed.emit()

    def _start_glide(self, seconds: float) -> None:
        now = time.perf_counter()
        self._glide = now, now + seconds
        self._frames.start()

    def _frame(self) -> None:
        now, was_gliding = time.perf_counter(), self._glide[1] > 0
        if self.glided == 1:
            self._glide = (0, 0)
        if self.playing:
            self._owed += min(now - self._clock, 0.25) * self.rate
            steps, self._owed, self._clock = int(self._owed), self._owed % 1, now
            if steps:
                self._advance(steps)
                return
        elif not was_gliding:
            self._frames.stop()
        if was_gliding:
            self.changed.emit()

    def _advance(self, steps: int) -> None:
        before = self.t
        self.document.move(self.path, max(min(before + steps, self.last), self.first))
        if self.at_end:
            self.playing = False
            self.document.move(self.path, None if SETTINGS[self.path].optional else self.last)
        if self.glides and self.t == before + 1 and self.rate <= _GLIDES_UP_TO:
            self._start_glide(min(0.5, 0.6 / self.rate))
        self.announce()


MOVES: dict[str, Callable[[Playhead], None]] = {  # by the name of the command
    "rewind": lambda playhead: playhead.jump(playhead.first),
    "step_back": lambda playhead: playhead.jump(playhead.t - 1),
    "play": Playhead.play,
    "step_forward": Playhead.step_forward,
    "run_to_end": lambda playhead: playhead.jump(None),
    "faster": lambda playhead: playhead.nudge_speed(+1),
    "slower": lambda playhead: playhead.nudge_speed(-1),
}
