"""The open experiment and its undo history. Widgets edit through here and never call each other."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from lfd_desktop.files.disk import Stamp
from lfd_desktop.model.edits import Changes, change
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import get, put

HISTORY_BYTES = 500_000_000
PLAYHEADS = ("step", "validation.fold", "bagging.added")


class Origin(NamedTuple):
    """Where some work comes from."""

    path: Path | None = None  # its own file, where Save puts it
    stamp: Stamp = None  # of that file, when it was opened or last saved
    sources: tuple[Path, ...] = ()  # the other files that it was read from, which no output may replace
    title: str = ""  # the lesson and step, if it is from one


class _Snapshot(NamedTuple):
    experiment: Experiment
    size: int = 0  # bytes that it does not share with the experiment after it


class Work(NamedTuple):
    """All that a document holds, so that it can be set aside and brought back."""

    experiment: Experiment
    origin: Origin = Origin()
    saved: Experiment | None = None  # as it is on disk, or as it was opened
    past: tuple[_Snapshot, ...] = ()
    future: tuple[_Snapshot, ...] = ()

    @property
    def modified(self) -> bool:
        return self.saved is None or _is_edit(self.saved, self.experiment)


class Document(QObject):
    changed = Signal()  # not for a move of a playhead, which its `Playhead` announces
    replaced = Signal()  # by other work altogether, just before `changed`
    refused = Signal(object)  # a Refusal
    said = Signal(str)  # a passing remark for the status line
    asked = Signal(str)  # a link was followed, such as `lesson:pocket`

    def __init__(self, experiment: Experiment, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.work = Work(experiment, saved=experiment)
        self.only: frozenset[str] | None = None  # the controls that a lesson step shows; None shows all
        self.version = 0  # rises with each `changed`
        self._gesture: Hashable = None

    @property
    def experiment(self) -> Experiment:
        return self.work.experiment

    @property
    def path(self) -> Path | None:
        return self.work.origin.path

    @property
    def modified(self) -> bool:
        return self.work.modified

    def shows(self, control: str) -> bool:
        return self.only is None or control in self.only

    def set(self, changes: Changes, gesture: Hashable = None) -> bool:
        """Change settings by path, as in `set({"model.order": 3})`."""
        return self.edit(lambda experiment: change(experiment, changes), gesture)

    def edit(self, make: Callable[[Experiment], Experiment], gesture: Hashable = None) -> bool:
        """Apply `make`, unless it refuses. Successive edits with the same `gesture` are one undo step."""
        before, past = self.experiment, self.work.past
        try:
            after = make(before)
        except Refusal as refusal:
            self.refused.emit(refusal)
            return False
        if _is_edit(before, after):
            if gesture is None or gesture != self._gesture:
                past = _trimmed((*past, _Snapshot(before, _unshared_bytes(before, after))))
            self._gesture = gesture
            self.update(experiment=after, past=past, future=())
        elif after != before:
            self.update(experiment=after)
        return True

    def turn_to(self, page: str) -> None:
        """Looking at another page is not an edit, but undo returns to the page where the edit was made."""
        self.update(experiment=put(self.experiment, {"page": page}))

    def move(self, playhead: str, place: int | None) -> None:
        """Neither an edit nor undone by undo, but saved, and seen by the labs."""
        self.work = self.work._replace(experiment=put(self.experiment, {playhead: place}))

    def undo(self) -> None:
        self._travel("past", "future")

    def redo(self) -> None:
        self._travel("future", "past")

    def open(self, experiment: Experiment, origin: Origin = Origin(), unsaved: bool = False) -> None:
        self.bring_back(Work(experiment, origin, None if unsaved else experiment))

    def bring_back(self, work: Work) -> None:
        self.work, self._gesture = work, None
        self.replaced.emit()
        self.update()

    def update(self, **parts: Any) -> None:
        """Replace parts of the work, and tell everyone."""
        self.work, self.version = self.work._replace(**parts), self.version + 1
        self.changed.emit()

    def _travel(self, source: str, destination: str) -> None:
        if snapshots := getattr(self.work, source):
            (then, size), now, self._gesture = snapshots[-1], self.experiment, None
            left = (*getattr(self.work, destination), _Snapshot(put(now, {"page": then.page}), size))
            self.update(experiment=_placed_like(then, now, PLAYHEADS), **{source: snapshots[:-1], destination: left})


def _placed_like(experiment: Experiment, other: Experiment, paths: tuple[str, ...]) -> Experiment:
    return put(experiment, {path: get(other, path) for path in paths})


def _is_edit(before: Experiment, after: Experiment) -> bool:
    return _placed_like(before, after, ("page", *PLAYHEADS)) != after


def _unshared_bytes(before: Experiment, after: Experiment) -> int:
    def sizes(experiment: Experiment) -> dict[int, int]:
        held = [experiment.data, *(pin.setup.data for pin in experiment.pins)]
        arrays = [array for data in held for points in (data.points, data.test) if points for array in points.arrays]
        owners = [array if array.base is None else array.base for array in arrays]
        found = {id(owner): owner.nbytes for owner in owners}
        return found | {id(pin.weights): 32 * len(pin.weights) for pin in experiment.pins}

    kept = sizes(after)
    return sum(size for key, size in sizes(before).items() if key not in kept)


def _trimmed(past: tuple[_Snapshot, ...]) -> tuple[_Snapshot, ...]:
    """Without the oldest snapshots, where all together would be too large. The newest always stays."""
    first, total = 0, sum(snapshot.size for snapshot in past)
    while total > HISTORY_BYTES and first < len(past) - 1:
        first, total = first + 1, total - past[first].size
    return past[first:]
