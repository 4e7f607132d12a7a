"""The lesson being followed. The user's own work is set aside meanwhile, and comes back when the lesson closes."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lfd_desktop.files import lessons
from lfd_desktop.model import named
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.lessons import claims, scenes
from lfd_desktop.model.lessons.lesson import Lesson, Settings, Step
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.document import Origin, Work
from lfd_desktop.ui.lessons import progress
from lfd_desktop.ui.player import Player


class Guide(QObject):
    changed = Signal()
    progressed = Signal()
    left = Signal(object)  # the work in the steps of a lesson that has been closed

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.player, self.document = player, player.document
        self.lesson: Lesson | None = None
        self.index = 0
        self.free = False  # every control is shown, not only the step's
        self.answers: dict[int, int] = {}  # by step
        self._file: Path | None = None
        self._scene = Experiment()  # as the step opened
        self._own_work: Work | None = None
        self._as_left: dict[int, Work] = {}
        self._kept: set[int] = set()  # steps that were left with work in them
        self._before_reset: list[Work] = []

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def diagram(self) -> str:
        return self.step.diagram if self.step and not self.free else ""

    def unsaved(self) -> dict[Hashable, Work]:
        """The user's own work under None, and that in a lesson under each step's number."""
        own = self._own_work or self.document.work
        works: dict[Hashable, Work] = {index: self._as_left[index] for index in self._kept}
        if self._holds_work():
            works[self.index] = self.document.work
        for i, work in enumerate(self._before_reset):
            if not any(work.experiment == other.experiment for other in works.values()):  # as after Undo
                works["reset", i] = work
        return works | ({None: own} if own.modified else {})

    def open(self, lesson: Lesson, index: int = 0, file: Path | None = None) -> None:
        self._own_work = self._own_work or self.document.work
        self._leave_steps()
        self.lesson, self._file = lesson, file and file.absolute()
        self._turn_to(index)

    def close(self) -> None:
        if own := self._own_work:
            self._leave_steps()
            self._own_work, self.document.only = None, None
            self.document.bring_back(own)
            self.changed.emit()

    def go(self, index: int) -> None:
        """A step that was experimented on is found again as it was left."""
        if self.lesson and 0 <= index < len(self.lesson.steps) and index != self.index:
            if self.document.work.past or self.index in self.answers:
                self._as_left[self.index] = self.document.work
            if self._holds_work():
                self._kept.add(self.index)
            self._turn_to(index)

    def reset(self) -> None:
        """An edit like any other, so Undo brings back what was there. It is kept with the other work too."""
        if self._holds_work():
            self._before_reset.append(self.document.work._replace(past=(), future=()))
        self.answers.pop(self.index, None)
        self.player.pause()
        self.document.edit(lambda _: self._scene)
        self.set_free(False)

    def set_free(self, free: bool) -> None:
        self.free = free
        self._restrict()
        self.changed.emit()
        self.document.update()

    def answer(self, choice: int) -> None:
        if self.lesson and self.step and (question := self.step.question):
            first, self.answers[self.index] = self.index not in self.answers, choice
            if first:
                self._apply(self.document.experiment, question.reveal)
                if question.play and not self.player.playing:
                    self.player.play()
            if not self.step.challenge:
                progress.note(self.lesson, self.step)
            self.changed.emit()

    def show_solution(self) -> None:
        if self.step and self.step.challenge:
            self._apply(put(self._scene, {"step": self.player.wanted}), self.step.challenge.solution)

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

    def _turn_to(self, index: int) -> None:
        assert self.lesson
        self.index, step = index, self.lesson.steps[index]
        self._scene, self.free = lessons.scene_of(self.lesson, step), False
        self._restrict()
        self._kept.discard(index)
        sources = (*(self._own_work.origin.sources if self._own_work else ()), *filter(None, [self._file]))
        origin = Origin(sources=sources, title=f"step {index + 1} of “{self.lesson.title}”")
        self.document.bring_back(self._as_left.pop(index, Work(self._scene, origin, self._scene)))
        if not (step.question or step.challenge):
            progress.note(self.lesson, step)
        self.changed.emit()

    def _restrict(self) -> None:
        controls = None if self.free or self.step is None else self.step.controls
        self.document.only = None if controls is None else frozenset(controls)

    def _holds_work(self) -> bool:
        step, document = self.step, self.document
        return step is not None and document.modified and scenes.holds_work(step, self._scene, document.experiment)

    def _leave_steps(self) -> None:
        """No question is asked, since a class may be watching."""
        works = [work for key, work in self.unsaved().items() if key is not None]
        self.lesson, self.answers, self._as_left, self._kept, self._before_reset = None, {}, {}, set(), []
        if works:
            self.left.emit(works)
