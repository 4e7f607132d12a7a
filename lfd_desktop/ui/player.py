"""The run that follows from the document, and the playhead in it."""

import math
import time
from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import notes
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.optima import Optima
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.document import Document, Unsaved
from lfd_desktop.ui.jobs import Job, keeping

SPEEDS = (None, 1, 2, 5, 10, 30, 60, 300, 3000)  # steps a second; None is automatic
_AT_ONCE = 0.045  # seconds of learning before an edit is drawn
_GLIDE = 0.3
_GLIDES_UP_TO = 5
_IDLE_MS = 600


class Player(QObject):
    changed = Signal()  # the experiment, the run, the step or the glide

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.speed: int | None = None
        self.playing = False
        self.run = Run(document.experiment.setup)
        self._wanted = document.experiment.step  # None is the end, wherever that turns out to be
        self._measured: Measurements | None = None
        self._glide = (0.0, 0.0)  # from when to when
        self._clock = self._owed = 0.0
        self._optimum: tuple[Run | None, list[Floats]] = None, []
        self._learning, self._deciding, self._solving = Job(self), Job(self), Job(self)
        self._frames = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._idle = QTimer(self, interval=_IDLE_MS, singleShot=True)
        self._frames.timeout.connect(self._frame)
        self._idle.timeout.connect(self._decide_separability)
        self._learning.progressed.connect(self._announce)
        self._deciding.finished.connect(self.changed)
        self._solving.finished.connect(self.changed)
        document.replaced.connect(self._take_playhead)
        document.changed.connect(self._follow)
        self._learn()

    @property
    def t(self) -> int:
        """The step on screen; −1 until the first has been made."""
        return self.run.last if self._wanted is None else min(self._wanted, self.run.last)

    @property
    def measured(self) -> Measurements | None:
        t = self.t
        if t >= 0 and (self._measured is None or self._measured.run is not self.run or self._measured.t != t):
            self._measured = measure(self.run, t)
        return self._measured if t >= 0 else None

    @property
    def at_end(self) -> bool:
        return self.run.finished and self.t == self.run.last

    @property
    def learning(self) -> bool:
        return self._learning.running

    @property
    def rate(self) -> float:
        """The automatic speed starts slowly, where most of the learning is, and ends any run in about ten seconds."""
        steps = self.run.last if self.run.finished else self.run.limit
        return self.speed or max(2, (self.t + 3) * math.log(steps / 3 + 1) / 10)

    @property
    def gliding(self) -> bool:
        return self.t > 0 and time.perf_counter() < self._glide[1]

    @property
    def optimum(self) -> Floats | None:
        """Where E_aug is least. None until it is found, which the first request sets going; `changed` follows."""
        run = self.run
        if not (run.finished and run.rule.has_loss and run.train.n):
            return None
        if run.recipe.learner == "solve":
            return run.g(run.last)
        if self._optimum[0] is not run:
            optima, found = Optima(run), list[Floats]()
            self._optimum = run, found
            self._solving.start(keeping(optima.at(run.recipe.objective.lam), found), optima.heavy, now=_AT_ONCE / 2)
        return next(iter(self._optimum[1]), None)

    def drawn(self, t: int) -> tuple[Floats, Floats]:
        """w and g as the canvas shows them: on their way from the step before, while they glide."""
        run, (start, end) = self.run, self._glide
        if not self.gliding:
            return run.w(t), run.g(t)
        part = (time.perf_counter() - start) / (end - start)
        part = part * part * (3 - 2 * part)
        return (1 - part) * run.w(t - 1) + part * run.w(t), (1 - part) * run.g(t - 1) + part * run.g(t)

    def hurry(self, seconds: float = 0.01) -> bool:
        """Make more of the run now, without waiting for the timer. True once it has come as far as the playhead."""
        if self.learning:
            self._learning.hurry(seconds)
            self._announce()
        return self.run.finished or self._reached()

    def finish(self) -> None:
        """Block until the whole run is made."""
        self._learning.finish()
        self.changed.emit()

    def snapshot(self) -> Experiment:
        """The experiment with the playhead in it, for saving."""
        return put(self.document.experiment, {"step": self._wanted})

    def unsaved(self) -> Unsaved | None:
        return Unsaved(self.snapshot(), self.document.path) if self.document.modified else None

    def seek(self, t: int | None) -> None:
        at_end = t is None or (self.run.finished and t >= self.run.last and (t > 0 or self._wanted is None))
        self._wanted, self._glide = None if t is None or at_end else max(t, 0), (0, 0)
        self._learning.hurry(2 * _AT_ONCE, self._reached)
        self._announce()

    def jump(self, t: int | None) -> None:
        self.playing = False
        self.seek(t)

    def set_by_hand(self, make: Callable[[Experiment], Experiment], gesture: Hashable = None) -> bool:
        """Make an edit that sets the starting weights, and show step 0, where they are."""
        before = self.playing, self._wanted
        self.playing, self._wanted = False, 0
        if not (made := self.document.edit(make, gesture)):
            self.playing, self._wanted = before
        self.changed.emit()
        return made

    def step_forward(self) -> None:
        before, self.playing = self.t, False
        self.seek(before + 1)
        if self.t > before:
            self._start_glide(_GLIDE)
            self.changed.emit()

    def step_back(self) -> None:
        self.jump(self.t - 1)

    def toggle(self) -> None:
        self.playing = not self.playing
        self._clock, self._owed = time.perf_counter(), 0.0
        if self.playing:
            self._frames.start()
        self.seek(0 if self.playing and (self.at_end or self._wanted is None) else self._wanted)

    def pause(self) -> None:
        """Without redrawing anything, so that it is safe after a fault."""
        self.playing = False
        for timer in (self._frames, self._idle):
            timer.stop()

    def stop(self) -> None:
        """Pause, and drop everything under way."""
        self.pause()
        for job in (self._learning, self._deciding, self._solving):
            job.cancel()

    def _take_playhead(self) -> None:
        self.playing, self._wanted = False, self.document.experiment.step

    def _follow(self) -> None:
        setup, before = self.document.experiment.setup, self.run.setup
        if setup != before:
            newly_solved = setup.learner.name == "solve" != before.learner.name and self._wanted != 0
            if not len(setup.data.points) or newly_solved:
                self.playing, self._wanted = False, None
            self.run, self._glide = Run(setup), (0, 0)
            self._learn()
        else:
            self._learning.hurry(_AT_ONCE, self._reached)
        if self.document.experiment.page != "workbench":
            self.playing = False
        self._announce()

    def _learn(self) -> None:
        self._deciding.cancel()
        self._solving.cancel()
        on_screen = self.document.experiment.page == "workbench"
        self._learning.start(self.run.grow(), self.run.heavy, now=_AT_ONCE * on_screen)

    def _reached(self) -> bool:
        return self._wanted is not None and self.run.last > self._wanted

    def _announce(self) -> None:
        self._idle.start()
        self.changed.emit()

    def _start_glide(self, seconds: float) -> None:
        now = time.perf_counter()
        self._glide = now, now + seconds
        self._frames.start()

    def _frame(self) -> None:
        now, was_gliding = time.perf_counter(), self._glide[1] > 0
        if not self.gliding:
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
        self._wanted = max(min(before + steps, self.run.last), 0)
        if self.at_end:
            self.playing, self._wanted = False, None
        if self.t == before + 1 and self.rate <= _GLIDES_UP_TO:
            self._start_glide(min(0.5, 0.6 / self.rate))
        self._announce()

    def _decide_separability(self) -> None:
        run = self.run
        if self.at_end and run.separable is None and not self._deciding.running and notes.asks_separability(run):
            self._deciding.start(notes.decide_separability(run), heavy=True)
