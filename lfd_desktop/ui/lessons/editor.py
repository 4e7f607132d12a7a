"""Writing a lesson from scenes. The draft is kept between starts, so closing the editor loses nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from lfd_desktop.files import lessons
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.lessons.lesson import PANELS, Lesson, Step, by_path
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import preferences, theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.file_menu import FileMenu
from lfd_desktop.ui.jobs import timer
from lfd_desktop.ui.lessons import drafts
from lfd_desktop.ui.lessons.guide import Guide
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.labels import Text

_BLANK = Lesson("My lesson", ())
_CONTROLS = PANELS | {
    path: markup.spoken(f"{path.partition('.')[0].title()}: {setting.title}")
    for path, setting in SETTINGS.items()
    if "." in path
}
_HELP = "Write {e_in} for a live figure, E_in for a subscript, and **stars** for bold."


@guarded
class Editor(QDialog):
    def __init__(self, guide: Guide, files: FileMenu) -> None:
        super().__init__(files.window)
        self.setObjectName("lesson_editor")
        self.setWindowTitle("Write a lesson")
        self._guide, self._files = guide, files
        self._draft: drafts.Draft | None = None
        self.lesson = self._saved = self._kept = _BLANK
        self._others = button("Open another draft", self._take_draft)
        self.name, self.title, self.formula = (QLineEdit(maxLength=most) for most in (200, 200, 600))
        self.steps, self.controls, self.text, self.message = QListWidget(), QListWidget(), QPlainTextEdit(), Text()
        self._fields = QWidget()
        self._keeping = timer(self, 300, self.keep_draft, once=True)
        self._lay_out()
        self._connect()
        self._show(_BLANK, 0)
        self._take_draft(newest=True)

    def add_scene(self) -> None:
        steps, place = self.lesson.steps, self.steps.currentRow() + 1
        self.show()
        if self._attempt(lambda: limits.within(len(steps) + 1, limits.LESSON_STEPS, "steps in one lesson")):
            step = lessons.with_scene(Step(f"Step {len(steps) + 1}"), self._guide.document.experiment)
            self._show(replace(self.lesson, steps=(*steps[:place], step, *steps[place:])), place)
            self.title.setFocus()
            self.title.selectAll()

    def move_step(self, by: int) -> None:
        steps, place = list(self.lesson.steps), self.steps.currentRow()
        if steps and 0 <= place + by < len(steps):
            steps.insert(place + by, steps.pop(place))
            self._show(replace(self.lesson, steps=tuple(steps)), place + by)

    def save_to(self, path: Path) -> None:
        if self._attempt(lambda: lessons.check(self.lesson)) and self._attempt(lambda: lessons.save(self.lesson, path)):
            self._saved = self.lesson
            preferences.note_recent(path)
            self.message.say(markup.Verbatim(f"Saved {path.name}. Students open it like any other file."), "muted")

    def hideEvent(self, event: QHideEvent) -> None:
        self.keep_draft()

    def _remove(self) -> None:
        steps, place = self.lesson.steps, self.steps.currentRow()
        if steps and (not steps[place].text or self._confirm("Remove this step, with its text?")):
            self._show(replace(self.lesson, steps=steps[:place] + steps[place + 1 :]), max(place - 1, 0))

    def _begin(self, lesson: Lesson | None) -> None:
        if lesson is None:
            self.message.say("Open the lesson in the main window first.", "warning")
        elif self.lesson == self._saved or self._confirm("Replace the draft? It may not have been saved."):
            shared = by_path(lesson.settings)  # written into each step, so that new steps do not take them on
            steps = tuple(s if s.scene else replace(s, settings=shared | by_path(s.settings)) for s in lesson.steps)
            self._saved = Lesson(lesson.title, steps)
            self._show(self._saved, 0)

    def _save(self) -> None:
        if path := self._files.ask_where("Save the lesson", {"Lesson": lessons.SUFFIX}):
            self.save_to(path)

    def _try(self) -> None:
        if self._attempt(lambda: lessons.check(self.lesson)):
            self._guide.open(self.lesson, self.steps.currentRow())

    def _edit(self, make: Callable[[Step], Step]) -> None:
        if (place := self.steps.currentRow()) >= 0:
            steps = list(self.lesson.steps)
            steps[place] = make(steps[place])
            self.lesson = replace(self.lesson, steps=tuple(steps))
            self.steps.item(place).setText(f"{place + 1}. {steps[place].title}")
            self._keeping.start()

    def _set(self, **fields: Any) -> None:
        self._edit(lambda step: replace(step, **fields))

    def _rename(self, title: str) -> None:
        self.lesson = replace(self.lesson, title=title)
        self._keeping.start()

    def _take_text(self) -> None:
        words = self.text.toPlainText()
        self._attempt(lambda: limits.within(len(words), limits.LESSON_WORDS, "characters in one step"))
        self._set(text=words[: limits.LESSON_WORDS])

    def _take_controls(self) -> None:
        ticked = [n for i, n in enumerate(_CONTROLS) if self.controls.item(i).checkState() == Qt.CheckState.Checked]
        self._set(controls=tuple(ticked) or None)

    def _show(self, lesson: Lesson, place: int) -> None:
        self.lesson = lesson
        self.name.setText(lesson.title)
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([f"{i}. {step.title}" for i, step in enumerate(lesson.steps, 1)])
            self.steps.setCurrentRow(place)
        self._show_step()
        self._keeping.start()

    def _show_step(self) -> None:
        place = self.steps.currentRow()
        step = self.lesson.steps[place] if place >= 0 else Step("")
        self._fields.setEnabled(place >= 0)
        self.title.setText(step.title)
        self.formula.setText(step.formulas[0] if step.formulas else "")
        with QSignalBlocker(self.text), QSignalBlocker(self.controls):
            self.text.setPlainText(step.text)
            for i, name in enumerate(_CONTROLS):
                ticked = name in (step.controls or ())
                self.controls.item(i).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def release_draft(self) -> None:
        """As the window closes."""
        self.keep_draft()
        if self._draft:
            self._draft.release()

    def keep_draft(self) -> None:
        self._keeping.stop()
        if self.lesson != self._kept:
            self._draft = self._draft or drafts.Draft()
            try:
                self._draft.write(self.lesson)
                self._kept = self.lesson
            except Refusal:
                self.message.say("The draft cannot be kept between starts. Save the lesson.", "warning")

    def _take_draft(self, newest: bool = False) -> None:
        """The newest draft that no window has open, or else the next by name. A damaged one is only named."""
        self.keep_draft()
        paths, before, damage = drafts.waiting(), self._draft, []
        if before and not newest:
            paths.sort(key=lambda path: (path < before.path, path))
        for path in paths if self.lesson == self._kept else ():
            draft = drafts.Draft(path)
            try:
                self._kept, self._draft = draft.read(), draft
            except Refusal as refusal:
                damage.append(f"{refusal} That draft is left as it is, to be mended in a text editor.")
                draft.release()
                continue
            if before:
                before.release()
            self._show(self._kept, 0)
            break
        self.message.say(markup.Verbatim(" ".join(damage)), "warning")
        self._others.setVisible(bool(drafts.waiting()))

    def _attempt(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except Refusal as refusal:
            self.message.say(markup.Verbatim(refusal), "warning")
            return False
        self.message.say("")
        return True

    def _confirm(self, question: str) -> bool:
        return QMessageBox.question(self, self.windowTitle(), question) == QMessageBox.StandardButton.Yes

    def _connect(self) -> None:
        self.title.returnPressed.connect(self.text.setFocus)
        self.name.textEdited.connect(self._rename)
        self.title.textEdited.connect(lambda title: self._set(title=title))
        self.formula.textEdited.connect(
            lambda latex: self._edit(lambda s: replace(s, formulas=(latex,) * bool(latex) + s.formulas[1:]))
        )
        self.text.textChanged.connect(self._take_text)
        self.controls.itemChanged.connect(self._take_controls)
        self.steps.currentRowChanged.connect(self._show_step)

    def _lay_out(self) -> None:
        for title in _CONTROLS.values():
            QListWidgetItem(title, self.controls)
        self.text.setTabChangesFocus(True)
        self.text.setPlaceholderText(_HELP)
        self.formula.setPlaceholderText(r"LaTeX, such as \theta(s) = 1/(1 + e^{-s})")
        self.name.setAccessibleName("The lesson's title")
        self.steps.setAccessibleName("Steps")
        form, grid = QFormLayout(self._fields), QGridLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        rows = {"&Title": self.title, "Te&xt": self.text, "&Formula": self.formula}
        for title, widget in (rows | {"&Show only": self.controls}).items():
            form.addRow(title, widget)
        retake = button(
            "Use the present scene",
            lambda: self._edit(lambda s: lessons.with_scene(s, self._guide.document.experiment)),
        )
        form.addRow("", row(Text("With none ticked, all are shown.", "muted", "small", wrap=False), None, retake))
        moves = button("Up", lambda: self.move_step(-1)), button("Down", lambda: self.move_step(+1))
        starts = button("New", lambda: self._begin(_BLANK)), button("Edit the open lesson", self._edit_open)
        grid.addWidget(self.name, 0, 0)
        grid.addWidget(self.steps, 1, 0)
        grid.addWidget(row(button("Add this scene", self.add_scene), *moves, button("Remove", self._remove)), 2, 0)
        grid.addWidget(self._fields, 0, 1, 3, 1)
        grid.addWidget(self.message, 3, 0, 1, 2)
        ends = button("Try it", self._try), button("Save as…", self._save, main=True), button("Close", self.hide)
        grid.addWidget(row(*starts, self._others, None, *ends), 4, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        self.resize(theme.px(820), theme.px(480))

    def _edit_open(self) -> None:
        self._begin(self._guide.lesson)
