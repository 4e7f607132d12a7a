"""File → Run my learner: the picked file runs again whenever it is saved, or the points or features change."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from lfd_desktop.files import disk, own_learner
from lfd_desktop.model.families.linear.own import fingerprint
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Trace
from lfd_desktop.ui.file_menu import FileMenu
from lfd_desktop.ui.jobs import Job, timer
from lfd_desktop.ui.player import Player

_LOOK_MS = 300


class OwnLearnerMenu(QObject):
    def __init__(self, files: FileMenu, player: Player) -> None:
        super().__init__(files)
        self._files, self._player, self._document = files, player, files.document
        self._file: Path | None = None
        self._has_played = False
        self._ran: object = None  # what the last run was of
        self._job, self._looking = Job(self), timer(self, _LOOK_MS, self._look)
        self._job.returned.connect(self._take)
        self._job.refused.connect(self._document.refused)
        self._document.replaced.connect(self._forget)  # other work must never set the file off

    def offer(self) -> None:
        said = "Your learner is a Python file with a generator learn(z, y), which yields w after each update."
        choices = {"Choose my file…": self._choose, "Start from the textbook’s…": self._start_from_textbook}
        self._files.status.say(said, "ink", choices)

    def start(self, file: Path) -> None:
        if self._document.edit(lambda experiment: put(own_learner.prepared(experiment), {"page": "workbench"})):
            self._file, self._ran = file.absolute(), None
            self._looking.start()
            self._look()

    def watch(self, file: Path) -> None:
        """Of a file that has just been run."""
        self._file = file.absolute()
        self._ran = self._state(self._file)
        self._looking.start()

    def stop(self) -> None:
        self._forget()
        self._files.status.say("")
        self._document.edit(lambda experiment: put(experiment, {"learner.own": None}))

    def _forget(self) -> None:
        self._file, self._has_played = None, False
        self._job.cancel()
        self._looking.stop()

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self._files.window, "Run my learner", self._files.folder(), "Python (*.py)"
        )[0]:
            self.start(Path(name))

    def _start_from_textbook(self) -> None:
        try:
            program = own_learner.starter(self._player.run)
            if path := self._files.ask_where("Save the textbook’s learner, to change", {"Python": ".py"}, "-learner"):
                disk.write(path, [program.encode()])
                self.start(path)
        except Refusal as refusal:
            self._document.refused.emit(refusal)

    def _state(self, file: Path) -> object:
        try:
            family = own_learner.built_in(self._document.experiment.setup)
        except Refusal:
            return None
        return disk.stamp_of(file), fingerprint(family), family.algorithm.limit

    def _look(self) -> None:
        if self._has_played and not self._document.experiment.learner.own:  # its start was undone
            self.stop()
        if self._file and (state := self._state(self._file)) and state != self._ran:
            self._ran = state
            self._files.status.say(f"Running {self._file.name}…")
            self._job.start(own_learner.run(self._file, self._document.experiment.setup))

    def _take(self, trace: Trace) -> None:
        """It follows from an edit, and so is no step of Undo's."""
        self._document.update(experiment=put(self._document.experiment, {"learner.own": trace}))
        self._has_played = True
        said = trace.problem or f"Ran {trace.name}. It runs again whenever you save it."
        self._files.status.say(said, "warning" if trace.problem else "muted")
