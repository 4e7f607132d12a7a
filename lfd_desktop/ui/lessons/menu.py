"""The ways into and through a lesson: the Lessons menu, the bar of steps, and a clicker's keys."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from lfd_desktop.files import lessons
from lfd_desktop.model.lessons.lesson import Lesson
from lfd_desktop.ui.actions import Actions
from lfd_desktop.ui.file_menu import FileMenu
from lfd_desktop.ui.lessons import progress
from lfd_desktop.ui.lessons.card import LessonCard
from lfd_desktop.ui.lessons.guide import Guide
from lfd_desktop.ui.page import Page
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.cards import Column, button, row
from lfd_desktop.ui.widgets.controls import Combo

if TYPE_CHECKING:
    from lfd_desktop.ui.lessons.editor import Editor


class LessonMenu(QObject):
    def __init__(self, guide: Guide, files: FileMenu, actions: Actions, page: Callable[[], Page]) -> None:
        super().__init__(guide)
        self._guide, self._files, self._actions, self._page = guide, files, actions, page
        self._card: LessonCard | None = None
        self._host: Column | None = None
        self._editor: Editor | None = None
        self._steps = Combo("Step of the lesson")
        self._steps.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._steps.activated.connect(guide.go)
        titles = {"lesson_previous": "Back", "lesson_next": "Next", "lesson_reset": "Reset"}
        titles |= {"lesson_free": "All controls", "lesson_close": "End lesson"}
        self._buttons = {name: button(t, actions[name].trigger, name == "lesson_next") for name, t in titles.items()}
        self._buttons["lesson_free"].setCheckable(True)
        for name, each in self._buttons.items():
            each.setToolTip(actions[name].toolTip())
        self._onward = button("Next lesson", self._start_next)
        back, forward, *others = self._buttons.values()
        self.bar = row(self._steps, back, forward, self._onward, *others)
        # At a lesson's end the clicker must not fall through to a focused slider.
        self._dead_keys = {
            name: QShortcut(actions[name].shortcut(), files.window) for name in ("lesson_next", "lesson_previous")
        }
        self._connect()
        self._follow()

    @property
    def card(self) -> LessonCard:
        self._card = self._card or LessonCard(self._guide, lambda: self._page().numbers())
        return self._card

    @property
    def editor(self) -> "Editor":
        from lfd_desktop.ui.lessons.editor import Editor  # few need it, and it would slow the start

        self._editor = self._editor or Editor(self._guide, self._files)
        return self._editor

    def start_named(self, name: str) -> None:
        """`pocket`, or `pocket/2` for its second step."""
        name, _, step = name.partition("/")
        self._guide.open(lessons.course()[name], int(step or 1) - 1)

    def release_draft(self) -> None:
        if self._editor:
            self._editor.release_draft()

    def show_card(self) -> None:
        """On whichever page or view is on top, with its present figures."""
        host = self._page().left if self._guide.lesson else None
        if host is not self._host:
            if self._host:
                self._host.lead(None)
                self.card.setParent(self._files.window)  # its column may be about to be deleted
            if host:
                host.lead(self.card)
            self._host = host
        if host:
            self.card.refresh()

    def pop_up(self, under: QWidget) -> None:
        self._actions.submenus["course"].popup(under.mapToGlobal(under.rect().bottomLeft()))

    def _next_lesson(self) -> Lesson | None:
        return next((after for this, after in pairwise(lessons.course().values()) if this is self._guide.lesson), None)

    def _start_next(self) -> None:
        if lesson := self._next_lesson():
            self._guide.open(lesson)

    def _connect(self) -> None:
        guide, menu = self._guide, self._actions.submenus["course"]
        commands: dict[str, Callable[[], object]] = {
            "lesson_next": lambda: guide.go(guide.index + 1),
            "lesson_previous": lambda: guide.go(guide.index - 1),
            "lesson_reset": guide.reset,
            "lesson_free": lambda: guide.set_free(not guide.free),
            "lesson_close": guide.close,
            "lesson_add": lambda: self.editor.add_scene(),
            "lesson_edit": lambda: self.editor.show(),
            "lesson_forget": self._forget_progress,
        }
        self._actions.connect(commands)
        menu.aboutToShow.connect(lambda: self._fill(menu))
        guide.changed.connect(self._follow)
        guide.progressed.connect(self._follow)

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        for number, lesson in enumerate(lessons.course().values(), 1):
            done = progress.done(lesson)
            state = "\t✓" if all(done) else f"\t{sum(done)} of {len(done)}" if any(done) else ""
            menu.addAction(f"{number}. {lesson.title}{state}", partial(self._guide.open, lesson, 0))

    def _forget_progress(self) -> None:
        progress.reset()
        self._guide.document.said.emit("Every lesson is marked as not done.")
        self._follow()

    def _follow(self) -> None:
        guide, lesson = self._guide, self._guide.lesson
        enabled = dict.fromkeys(self._buttons, lesson is not None)
        if lesson:
            enabled |= {"lesson_previous": guide.index > 0, "lesson_next": guide.index < len(lesson.steps) - 1}
            steps = zip(lesson.steps, progress.done(lesson), strict=True)
            titles = [
                markup.spoken(f"{lesson.title}, {i} of {len(lesson.steps)}: {step.title}{'  ✓' * done}")
                for i, (step, done) in enumerate(steps, 1)
            ]
            self._steps.offer(dict(enumerate(titles)), guide.index)
        for name, on in enabled.items():
            self._actions[name].setEnabled(on)
            self._buttons[name].setEnabled(on)
        for name, key in self._dead_keys.items():
            key.setEnabled(lesson is not None and not enabled[name])
        for checkable in (self._actions["lesson_free"], self._buttons["lesson_free"]):
            checkable.setChecked(guide.free)
        self._onward.setVisible(bool(lesson and not enabled["lesson_next"] and self._next_lesson()))
        self.bar.setVisible(lesson is not None)
