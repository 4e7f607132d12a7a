"""Opening and saving. Nothing here replaces the open work until the new work has been read whole."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QWidget

from lfd_desktop.files import disk, documents, opening
from lfd_desktop.files.opening import Request
from lfd_desktop.files.reading import Imported, Reading, open_test
from lfd_desktop.files.samples import SAMPLES
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import preferences
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.banner import Banner

# Bytes; a larger file is read behind a progress bar. A person notices a wait sooner than a program minds one.
_AT_ONCE_FOR_PEOPLE, _AT_ONCE = 700_000, 8_000_000


class FileMenu(QObject):
    lesson_read = Signal(object)

    def __init__(self, window: QWidget, player: Player, status: Banner) -> None:
        super().__init__(window)
        self.window, self.player, self.document, self.status = window, player, player.document, status
        self.leave_lesson: Callable[[], bool] = lambda: True
        self.may_drop_step: Callable[[], bool] = lambda: True
        self._job = Job(self)
        self._then: Callable[[], object] = lambda: None
        self._outcome: list[float | Refusal] = []
        self._table: tuple[Request, Experiment] | None = None  # the table last opened, and what it gave
        self._job.progressed.connect(self._show_progress)
        self._job.finished.connect(self._end_work)

    def open(self, request: Request, at_once: int = _AT_ONCE) -> None:
        """Never blocks and never asks about unsaved work. A table that needs a choice gets its preview."""
        found: list[Imported | Refusal] = []

        def read() -> Iterator[None]:
            try:
                found.append(opening.resolve(request))
            except Refusal as refusal:
                found.append(refusal)
            yield

        def arrive() -> None:
            if isinstance(found[0], Imported):
                self.take(request, found[0])
            elif opening.needs_choice(request, found[0]):
                self.preview(request)
            else:
                self.document.refused.emit(found[0])

        if request.path and request.path.is_file() and request.path.stat().st_size > at_once:
            before = self.document.experiment
            self.work(f"Reading {request.name}…", read(), lambda: self._unless_edited(before, arrive), heavy=True)
        else:
            next(read())
            arrive()

    def take(self, request: Request, opened: Imported) -> None:
        if request.path and disk.RESOURCES not in request.path.parents:
            preferences.note_recent(request.path)
        if opened.lesson:
            self.lesson_read.emit(opened.lesson)
            self.document.edit(lambda _: opened.experiment)  # with any settings from the command line
            return
        path = None if request.is_table else request.path
        self.document.open(opened.experiment, path, unsaved=request.pasted is not None)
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

        before = self.document.experiment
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
        if request and (self.may_drop_step() if request.is_lesson else self.may_discard()):
            self.open(request, _AT_ONCE_FOR_PEOPLE)

    def paste(self) -> None:
        self.ask_and_open(Request(pasted=QApplication.clipboard().text()))

    def new(self) -> None:
        if self.may_discard():
            self.document.open(Experiment())

    def ask_for_test(self) -> None:
        if name := QFileDialog.getOpenFileName(self.window, "Open a test set", self._folder())[0]:
            self.open_test(Path(name))

    def open_test(self, path: Path) -> None:
        def with_test(experiment: Experiment) -> Experiment:
            test, warning = open_test(path, experiment.data, self._table[0].reading if self._table else Reading())
            said = f"Read {text.count(len(test), 'test point')} from {path.name}. {warning}"
            self.status.say(said, "warning" if warning else "muted")
            if warning:
                print(f"{path.name}: {warning}", file=sys.stderr)
            return gestures.with_test(experiment, test)

        self.document.edit(with_test)

    def save(self) -> bool:
        return self.save_to(self.document.path) if self.document.path else self.save_as()

    def save_as(self) -> bool:
        path = self.ask_where("Save the experiment", {"Experiment": documents.SUFFIX})
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        try:
            documents.save(self.player.snapshot(), path)
        except Refusal as refusal:
            self.document.refused.emit(refusal)
            return False
        self.document.mark_saved(path)
        preferences.note_recent(path)
        self.status.say(f"Saved {path.name}.")
        return True

    def may_discard(self) -> bool:
        return self.leave_lesson() and self.ask_to_save()

    def ask_to_save(self) -> bool:
        """False if the user would rather stay."""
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

    def ask_where(self, title: str, kinds: Mapping[str, str]) -> Path | None:
        stem = (self.document.path or Path(self.document.experiment.data.source or "experiment")).stem
        filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
        name, chosen = QFileDialog.getSaveFileName(self.window, title, f"{self._folder()}/{stem}", ";;".join(filters))
        if not name or Path(name).suffix.lower() in kinds.values():
            return Path(name) if name else None
        path = Path(name + filters.get(chosen, next(iter(kinds.values()))))
        replace = not path.exists() or QMessageBox.question(self.window, title, "That file exists. Replace it?")
        return path if replace in (True, QMessageBox.StandardButton.Yes) else None

    def write(
        self, title: str, kinds: Mapping[str, str], make: Callable[[Path], Iterator[object]], heavy: bool = False
    ) -> None:
        if path := self.ask_where(title, kinds):
            self.writing(path, make(path), heavy)

    def writing(self, path: Path, steps: Iterator[object], heavy: bool = False) -> None:
        self.work(f"Writing {path.name}…", steps, lambda: self.status.say(f"Saved {path.name}."), heavy)

    def work(self, doing: str, steps: Iterator[object], then: Callable[[], object], heavy: bool = False) -> None:
        """Run `steps` behind a progress bar with Cancel. They may yield the share that is done."""
        self._then, self._outcome = then, [0.0]
        self.status.say(doing, choices={"Cancel": self.cancel})
        self.status.progress(None)
        self._job.start(_watched(steps, self._outcome), heavy)

    def cancel(self) -> None:
        self._job.cancel()
        self.status.say("Cancelled.")

    def _show_progress(self) -> None:
        if isinstance(done := self._outcome[0], float):
            self.status.progress(done or None)

    def _end_work(self) -> None:
        self.status.say("")
        if isinstance(self._outcome[0], Refusal):
            self.document.refused.emit(self._outcome[0])
        else:
            self._then()

    def _unless_edited(self, before: Experiment, replace: Callable[[], object]) -> None:
        """Work done while a file was on its way has not been asked about."""
        if self.document.experiment is before or self.may_discard():
            replace()

    def _folder(self) -> str:
        return str(next((Path(name).parent for name in preferences.words("recent")), Path.cwd()))


def _watched(steps: Iterator[object], outcome: list[float | Refusal]) -> Iterator[None]:
    try:
        for done in steps:
            outcome[0] = done if isinstance(done, float) else 0.0
            yield
    except Refusal as refusal:
        outcome[0] = refusal
