"""The lesson being followed. The user's own work is set aside meanwhile, and comes back when the lesson closes."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from lfd_desktop.files import lessons
from lfd_desktop.model import named
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.lessons import claims, scenes
from lfd_desktop.model.lessons.lesson import Lesson, Settings, Step
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.document import Unsaved
from lfd_desktop.ui.lessons import progress
from lfd_desktop.ui.player import Player


class Guide(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.player, self.document = player, player.document
        self.lesson: Lesson | None = None
        self.index = 0
        self.free = False  # every control is shown, not only the step's
        self.answers: dict[int, int] = {}  # by step
        self.aside: Unsaved | None = None  # the work that was set aside, if it has never been saved
        self._scene = self._staged = Experiment()  # as the step opened, and after its reveal or solution
        self._own_work: Callable[[], None] = lambda: None
        self._as_left: dict[int, Callable[[], None]] = {}
        self._worked_on: set[int] = set()  # steps that were left with work in them
        self._turning = False
        self.document.replaced.connect(self._notice_other_work)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def diagram(self) -> str:
        return self.step.diagram if self.step and not self.free else ""

    @property
    def only_trying(self) -> bool:
        """Moving a step's own controls is not work to keep. Placing points is, and so is wandering off."""
        data = self.document.experiment.data
        by_hand = data.edited and all(data.points != scene.data.points for scene in (self._scene, self._staged))
        return self.lesson is not None and not (self.free or by_hand or self.document.only is None)

    def steps_with_work(self) -> list[int]:
        """The present one first."""
        steps = self._worked_on | ({self.index} if self.lesson and not self.only_trying else set())
        return sorted(steps, key=lambda index: (index != self.index, index))

    def open(self, lesson: Lesson, index: int = 0) -> None:
        if self.lesson is None:
            self.aside = self.player.unsaved()
            self._own_work = self._set_aside()
        self.lesson, self.index, self.answers, self._as_left = lesson, index, {}, {}
        self._worked_on.clear()
        self.reset()

    def close(self) -> None:
        if self.lesson:
            self._forget()
            self._own_work()
            self.changed.emit()

    def go(self, index: int) -> None:
        """A step that was experimented on is found again as it was left."""
        if self.lesson and 0 <= index < len(self.lesson.steps) and index != self.index:
            if self.document.modified or self.index in self.answers:
                self._as_left[self.index] = self._set_aside()
            if self.document.modified and not self.only_trying:
                self._worked_on.add(self.index)
            self.index = index
            self._turn(self._as_left.pop(index, None))

    def reset(self) -> None:
        self.answers.pop(self.index, None)
        self._worked_on.discard(self.index)
        self._turn(None)

    def set_free(self, free: bool) -> None:
        self.free = free
        self._restrict()
        self.changed.emit()
        self.document.changed.emit()

    def answer(self, choice: int) -> None:
        if self.lesson and self.step and (question := self.step.question):
            first, self.answers[self.index] = self.index not in self.answers, choice
            if first:
                self._apply(self.document.experiment, question.reveal)
                if question.play and not self.player.playing:
                    self.player.toggle()
            if not self.step.challenge:
                progress.note(self.lesson, self.step)
            self.changed.emit()

    def show_solution(self) -> None:
        if self.step and self.step.challenge:
            self._apply(self._scene, self.step.challenge.solution)

    def verdict(self, numbers: Numbers | None) -> str:
        """Of the step's challenge: "solved", "open", or "strayed" when other settings than its own were moved."""
        step = self.step
        if not (self.lesson and step and step.challenge):
            return "open"
        if not scenes.keeps_to_the_rules(step, self._scene, self.document.experiment):
            return "strayed"
        if numbers is None or not all(claims.holds(condition, numbers) for condition in step.challenge.goal):
            return "open"
        if progress.note(self.lesson, step):
            self.progressed.emit()
        return "solved"

    def with_settings(self, numbers: Numbers | None) -> Numbers | None:
        return None if numbers is None else named.of_settings(self.document.experiment) | numbers

    def _apply(self, start: Experiment, settings: Settings) -> None:
        self.document.edit(lambda _: scenes.staged(start, settings))
        self._staged = self.document.experiment
        if "step" in settings:
            self.player.jump(self.document.experiment.step)

    def _turn(self, restore: Callable[[], None] | None) -> None:
        if not (self.lesson and (step := self.step)):
            return
        self._scene, self.free = lessons.scene_of(self.lesson, step), False
        self._restrict()
        self._turning = True
        try:
            restore() if restore else self.document.open(self._scene)
        finally:
            self._turning = False
        if not (step.question or step.challenge):
            progress.note(self.lesson, step)
        self.changed.emit()

    def _restrict(self) -> None:
        controls = None if self.free or self.step is None else self.step.controls
        self.document.only = None if controls is None else frozenset(controls)

    def _set_aside(self) -> Callable[[], None]:
        restore, playhead = self.document.set_aside(), self.player.snapshot().step

        def bring_back() -> None:
            restore()
            self.player.jump(playhead)

        return bring_back

    def _notice_other_work(self) -> None:
        if self.lesson and not self._turning:
            self._forget()
            self.changed.emit()

    def _forget(self) -> None:
        self.lesson, self.aside, self.document.only, self._as_left = None, None, None, {}
        self._worked_on.clear()
