"""The open experiment and its undo history. Widgets edit through here and never call each other."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from lfd_desktop.model.edits import Changes, change
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

_HISTORY_BYTES = 1e9


class Unsaved(NamedTuple):
    experiment: Experiment
    path: Path | None  # where Save would put it


class Document(QObject):
    changed = Signal()
    replaced = Signal()  # by another experiment altogether, just before `changed`
    refused = Signal(object)  # a Refusal
    said = Signal(str)  # a passing remark for the status line
    asked = Signal(str)  # a link was followed, such as `lesson:pocket`

    def __init__(self, experiment: Experiment, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.experiment = experiment
        self.path: Path | None = None
        self.only: frozenset[str] | None = None  # the controls that a lesson step shows; None shows all
        self._saved: Experiment | None = experiment
        self._past: list[Experiment] = []
        self._future: list[Experiment] = []
        self._gesture: Hashable = None

    @property
    def modified(self) -> bool:
        return self._saved is None or put(self._saved, {"page": self.experiment.page}) != self.experiment

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def shows(self, control: str) -> bool:
        return self.only is None or control in self.only

    def set(self, changes: Changes, gesture: Hashable = None) -> bool:
        """Change settings by path, as in `set({"model.order": 3})`."""
        return self.edit(lambda experiment: change(experiment, changes), gesture)

    def edit(self, make: Callable[[Experiment], Experiment], gesture: Hashable = None) -> bool:
        """Apply `make`, unless it refuses. Successive edits with the same `gesture` are one undo step."""
        try:
            after = make(self.experiment)
        except Refusal as refusal:
            self.refused.emit(refusal)
            return False
        if after != self.experiment:
            if gesture is None or gesture != self._gesture:
                self._remember()
            self._future.clear()
            self._gesture, self.experiment = gesture, after
            self.changed.emit()
        return True

    def turn_to(self, page: str) -> None:
        """Looking at another page is not an edit, but undo returns to the page where the edit was made."""
        self.experiment = put(self.experiment, {"page": page})
        self.changed.emit()

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def open(self, experiment: Experiment, path: Path | None = None, unsaved: bool = False) -> None:
        self.experiment, self.path, self._gesture = experiment, path, None
        self._saved = None if unsaved else experiment
        self._past, self._future = [], []
        self.replaced.emit()
        self.changed.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved = path, self.experiment
        self.changed.emit()

    def set_aside(self) -> Callable[[], None]:
        """A function that brings back this experiment with its history."""
        state = self.experiment, self.path, self._saved, list(self._past), list(self._future)

        def restore() -> None:
            self.experiment, self.path, self._saved, self._past, self._future = state
            self.replaced.emit()
            self.changed.emit()

        return restore

    def _remember(self) -> None:
        self._past.append(self.experiment)
        size = self.experiment.data.points.x.nbytes
        if size * len(self._past) > _HISTORY_BYTES:  # only huge tables get here; most snapshots share their points
            while sum({id(e.data.points.x): e.data.points.x.nbytes for e in self._past}.values()) > _HISTORY_BYTES:
                del self._past[0]

    def _travel(self, source: list[Experiment], destination: list[Experiment]) -> None:
        if source:
            destination.append(put(self.experiment, {"page": source[-1].page}))
            self.experiment, self._gesture = source.pop(), None
            self.changed.emit()
