"""Opening and saving. Nothing here replaces the open work until the new work has been read whole."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QHBoxLayout, QMenu, QMessageBox, QWidget

from lfd_desktop.files import disk, documents, lessons, opening
from lfd_desktop.files.opening import Request
from lfd_desktop.files.reading import Imported, read_test
from lfd_desktop.files.samples import SAMPLES
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.grid import WhichSheet
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui import preferences
from lfd_desktop.ui.document import Document, Origin
from lfd_desktop.ui.jobs import in_one_step
from lfd_desktop.ui.tasks import Task
from lfd_desktop.ui.widgets.banner import Banner
from lfd_desktop.ui.widgets.markup import plain

# Bytes; a larger file is read behind a progress bar. A person notices a wait sooner than a program minds one.
_AT_ONCE_FOR_PEOPLE, _AT_ONCE = 700_000, 8_000_000


class FileMenu(QObject):
    lesson_read = Signal(object, object)  # the lesson, and its file
    superseded = Signal()  # a file that is still being read is no longer wanted

    def __init__(self, window: QWidget, document: Document, status: Banner) -> None:
        super().__init__(window)
        self.window, self.document, self.status = window, document, status
        self.leave_lesson: Callable[[], object] = lambda: None
        self.tasks = QHBoxLayout()  # stands beside the status line
        self._table: tuple[Request, Experiment] | None = None  # the table last opened, and what it gave
        self.document.replaced.connect(self.superseded)

    def open(self, request: Request, at_once: int = _AT_ONCE) -> None:
        """Never blocks and never asks about unsaved work. A table that needs a choice gets its preview."""
        before, stamp = self.document.version, disk.stamp_of(request.path) if request.path else None

        def arrive(found: Imported | Refusal) -> None:
            if isinstance(found, Imported):
                self._unless_edited(before, lambda: self.take(request, found, stamp))
            elif opening.needs_choice(request, found):
                self._unless_edited(before, lambda: self.preview(request))
            else:
                self.document.refused.emit(found)

        self.superseded.emit()
        if stamp and stamp[0] > at_once:
            task = self.start(f"Reading {request.name}…", in_one_step(_read, request), arrive, heavy=True)
            self.superseded.connect(task.cancel)
        else:
            arrive(_read(request))

    def take(self, request: Request, opened: Imported, stamp: disk.Stamp = None) -> None:
        if request.path and disk.RESOURCES not in request.path.parents:
            preferences.note_recent(request.path)
        if opened.lesson:
            self.lesson_read.emit(opened.lesson, request.path)
            self.document.edit(lambda _: opened.experiment)  # with any settings from the command line
            return
        path = None if request.is_table else request.path
        origin = Origin(
            path and path.absolute(),
            stamp or disk.stamp_of(path) if path else None,
            tuple(opening.sources_of(request, opened.experiment)),
        )
        self.leave_lesson()
        self.document.open(opened.experiment, origin, unsaved=request.pasted is not None)
        self._table = (request, opened.experiment) if request.is_table else None
        if opened.warning:
            print(f"{request.name}: {opened.warning}", file=sys.stderr)
        if request.is_table:
            said = f"{opened.warning} {opened.how}".strip()
            self.status.say(said, "warning" if opened.warning else "muted", {"Change…": self.reread})
        elif path:
            self.status.say(f"Opened {path.name}. {opened.warning}")

    def preview(self, request: Request) -> None:
        from lfd_desktop.ui.import_dialog import ImportDialog

        before = self.document.version
        ImportDialog(
            self.window, request, lambda *chosen: self._unless_edited(before, lambda: self.take(*chosen))
        ).show()

    def reread(self) -> None:
        if self._table is None or self._table[1].data.source != self.document.experiment.data.source:
            self.status.say("Open the table itself to read it another way: this experiment holds only its points.")
        elif self.may_discard():
            self.preview(self._table[0])

    def ask_and_open(self, request: Request | None = None) -> None:
        kinds = "All files (*);;Experiments and lessons (*.lfd *.toml)"  # course files end in anything
        if request is None and (name := QFileDialog.getOpenFileName(self.window, "Open", self._folder(), kinds)[0]):
            request = Request(Path(name))
        # A lesson only sets the user's own work aside.
        if request and (request.is_lesson or self.may_discard()):
            self.open(request, _AT_ONCE_FOR_PEOPLE)

    def paste(self) -> None:
        self.ask_and_open(Request(pasted=QApplication.clipboard().text()))

    def new(self) -> None:
        if self.may_discard():
            self.document.open(Experiment())

    def ask_for_test(self) -> None:
        if name := QFileDialog.getOpenFileName(self.window, "Open a test set", self._folder())[0]:
            self.open_test(Path(name))

    def open_test(self, path: Path, sheet: str = "") -> None:
        reading = put(self._table[0].reading if self._table else Reading(), {"test_sheet": sheet})
        try:
            test, how, warning = read_test(path, self.document.experiment.data, reading)
        except WhichSheet as question:
            menu = QMenu(self.status)
            for name in question.sheets:
                menu.addAction(name.replace("&", "&&"), partial(self.open_test, path, name))
            choose = {"Choose…": lambda: menu.popup(QCursor.pos())}
            self.status.say(f"Which table of {path.name} is the test set?", "warning", choose)
            return
        except Refusal as refusal:
            self.document.refused.emit(refusal)
            return
        if warning:
            print(f"{path.name}: {warning}", file=sys.stderr)
        if self.document.edit(lambda experiment: gestures.with_test(experiment, test, path.name)):
            if self._table:  # so that reading the table another way keeps its test set
                self._table = self._table[0]._replace(test=path, reading=reading), self._table[1]
            self.status.say(f"Test set from {path.name}: {how} {warning}", "warning" if warning else "muted")
            origin = self.document.work.origin
            self.document.update(origin=origin._replace(sources=(*origin.sources, path.absolute())))

    def save(self) -> bool:
        path, stamp = self.document.work.origin[:2]
        if path is None:
            return self.save_as()
        if disk.stamp_of(path) in (stamp, None):
            return self.save_to(path)
        said = f"{path.name} was not saved: another window or program has changed it since it was opened here."
        self.status.say(said, "warning", {"Save as…": self.save_as, "Replace it": lambda: self.save_to(path)})
        return False

    def save_as(self) -> bool:
        path = self.ask_where("Save the experiment", {"Experiment": documents.SUFFIX})
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        try:
            disk.protect(self.document.work.origin.sources, path)
            documents.save(self.document.experiment, path)
        except Refusal as refusal:
            self.document.refused.emit(refusal)
            return False
        origin = self.document.work.origin._replace(path=path.absolute(), stamp=disk.stamp_of(path))
        self.document.update(origin=origin, saved=self.document.experiment)
        preferences.note_recent(path)
        self.status.say(f"Saved {path.name}.")
        return True

    def may_discard(self) -> bool:
        """False if the user would rather stay. Work in a lesson's steps is kept with no question."""
        self.leave_lesson()
        if not self.document.modified:
            return True
        choices = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self.window, "Unsaved work", "Save this experiment first?", choices.Save | choices.Discard | choices.Cancel
        )
        return answer == choices.Discard or (answer == choices.Save and self.save())

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in preferences.words("recent"):
            menu.addAction(name.replace("&", "&&"), partial(self.ask_and_open, Request(Path(name))))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def fill_samples(self, menu: QMenu) -> None:
        for title, request in SAMPLES.items():
            menu.addAction(title, partial(self.ask_and_open, request))

    def ask_where(self, title: str, kinds: Mapping[str, str], ending: str = "") -> Path | None:
        """A file that the work was not read from. `ending` is added to the name that is proposed."""
        origin = self.document.work.origin
        stem = (origin.path or Path(self.document.experiment.data.source or "experiment")).stem + ending
        filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
        unasked = QFileDialog.Option.DontConfirmOverwrite  # its question would come before the refusal below
        name, chosen = QFileDialog.getSaveFileName(
            self.window, title, f"{self._folder()}/{stem}", ";;".join(filters), options=unasked
        )
        if not name:
            return None
        known = Path(name).suffix.lower() in kinds.values()
        path = Path(name if known else name + filters.get(chosen, next(iter(kinds.values()))))
        # An experiment may be saved over its own file, and so may a lesson.
        own = {documents.SUFFIX, lessons.SUFFIX} & set(kinds.values())
        sources = origin.path, *origin.sources, *opening.named_sources(self.document.experiment, path.parent)
        try:
            disk.protect([each for each in sources if each and each.suffix not in own], path)
        except Refusal as refusal:
            self.document.refused.emit(refusal)
            return None
        question = f"{path.name} exists in {path.parent}. Replace it?"
        replace = not disk.stamp_of(path) or QMessageBox.question(self.window, title, plain(question))
        return path if replace in (True, QMessageBox.StandardButton.Yes) else None

    def write(self, path: Path, steps: Iterator[object], heavy: bool = False) -> None:
        self.start(f"Writing {path.name}…", steps, lambda _: self.status.say(f"Saved {path.name}."), heavy)

    def start(self, doing: str, steps: Iterator[object], then: Callable[[Any], object], heavy: bool = False) -> Task:
        task = Task(self.document, doing, steps, then, heavy)
        self.tasks.addWidget(task)
        return task

    def _unless_edited(self, before: int, replace: Callable[[], object]) -> None:
        """Work done while a file was on its way has not been asked about."""
        if self.document.version == before or self.may_discard():
            replace()

    def _folder(self) -> str:
        return str(next((Path(name).parent for name in preferences.words("recent")), Path.cwd()))


def _read(request: Request) -> Imported | Refusal:
    try:
        return opening.resolve(request)
    except Refusal as refusal:
        return refusal
