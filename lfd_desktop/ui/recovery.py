"""Unsaved work is copied to disk as it changes. A copy that no open document follows any more is offered back."""

import os
import time
import uuid
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject

from lfd_desktop.files import disk, documents
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import preferences
from lfd_desktop.ui.document import Document, Origin, Work
from lfd_desktop.ui.jobs import Job, in_one_step, timer
from lfd_desktop.ui.widgets.banner import Banner

_DELAY_MS, _RETRY_MS = 200, 10_000
_ORIGIN = ".origin"  # beside each copy


class _Copy(Job):
    """A file that follows one piece of work. A lock beside it is held for as long as it does."""

    def __init__(self, parent: QObject, folder: Path) -> None:
        super().__init__(parent)
        self.file = folder / f"{uuid.uuid4().hex}{documents.SUFFIX}"
        self.lock = preferences.lock_of(self.file)
        self.wanted: Work | None = None
        self._written: Work | None = None
        self.returned.connect(self._note_written)

    @property
    def current(self) -> bool:
        """Whether the file holds the work that is wanted."""
        return (self.wanted and self.wanted[:2]) == (self._written and self._written[:2])

    def write_soon(self) -> None:
        if not (self.current or self.running):
            with suppress(OSError):  # the write then fails, and says so
                self.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not self.lock.isLocked():
                self.lock.tryLock(0)
            self.start(in_one_step(_store, self.wanted, self.file), heavy=True)

    def write_now(self) -> None:
        self.finish()
        self.write_soon()
        self.finish()

    def _note_written(self, work: Work | None) -> None:
        self._written = work


class Recovery(QObject):
    """`unsaved` gives each piece of work to keep, under a key that stays the same while it is worked on."""

    def __init__(
        self, document: Document, may_discard: Callable[[], bool], unsaved: Callable[[], Mapping[Hashable, Work]]
    ) -> None:
        super().__init__(document)
        self.banner = Banner("recovery")
        self.folder = preferences.folder() / "unsaved"
        self._document, self._may_discard, self._unsaved = document, may_discard, unsaved
        self._copies: dict[Hashable, _Copy] = {}
        self._left: list[_Copy] = []  # of work that is no longer open, until it is safely on disk
        self._timer, self._retry = (timer(self, delay, self._write_soon, once=True) for delay in (_DELAY_MS, _RETRY_MS))
        document.changed.connect(self._schedule)

    def leave(self, works: list[Work]) -> None:
        """Keep work that is being closed with no question, to be offered later."""
        for work in works:
            self._left.append(self._new_copy())
            self._left[-1].wanted = work
        self._write_now()

    def close(self, keep: bool) -> None:
        """`keep` leaves the open work for the next start."""
        self._write_now(keep)
        for each in (self._timer, self._retry):
            each.stop()
        for copy in (*self._copies.values(), *self._left):
            copy.lock.unlock()

    def offer(self) -> bool:
        """The newest work that was left behind, if there is any."""
        found = [(disk.stamp_of(path), path) for path in self.folder.glob(f"*{documents.SUFFIX}")]
        orphans = sorted((stamp[1], path) for stamp, path in found if stamp and preferences.is_free(path))
        self.banner.setVisible(bool(orphans))
        if orphans:
            changed, path = orphans[-1]
            origin = _origin_of(path)
            what = f"Work on {name}" if (name := origin.title or (origin.path and origin.path.name)) else "Work"
            when = time.strftime("%d %B at %H:%M", time.localtime(changed / 1e9)).lstrip("0")
            others = f" {len(orphans) - 1} more will be offered after it." if len(orphans) > 1 else ""
            choices = {"Restore it": lambda: self._restore(path), "Discard it": lambda: self._discard(path)}
            said = f"{what} from {when} was never saved.{others}"
            self.banner.say(said, "warning", {**choices, "Later": self.banner.hide})
        return bool(orphans)

    def _new_copy(self) -> _Copy:
        copy = _Copy(self, self.folder)
        copy.returned.connect(self._schedule)  # the work may have changed meanwhile
        copy.refused.connect(self._tell_failure)
        return copy

    def _following(self, keep: bool = True) -> list[_Copy]:
        works = self._unsaved() if keep else {}
        self._copies |= {key: self._new_copy() for key in works.keys() - self._copies.keys()}
        for key, copy in self._copies.items():
            copy.wanted = works[key]._replace(past=(), future=()) if key in works else None
        for copy in [copy for copy in self._left if copy.current]:
            copy.lock.unlock()
            copy.deleteLater()
            self._left.remove(copy)
        return [*self._left, *self._copies.values()]

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write_soon(self) -> None:
        for copy in self._following():
            copy.write_soon()

    def _write_now(self, keep: bool = True) -> None:
        for copy in self._following(keep):
            if copy.wanted or all(left.current for left in self._left):  # an old copy stays until the new one is safe
                copy.write_now()
        self._following(keep)

    def _tell_failure(self) -> None:
        self._retry.start()
        self._document.refused.emit(Refusal(f"No recovery copy can be kept in {self.folder}. Save your work."))

    def _restore(self, path: Path) -> None:
        if not self._may_discard():
            return
        try:
            self._document.open(documents.load(path), _origin_of(path)._replace(title=""), unsaved=True)
        except Refusal as refusal:
            self._document.refused.emit(refusal)
            return
        self._write_now()
        if all(copy.current for copy in self._copies.values()):  # only once this window's own copy is safe
            self._discard(path)

    def _discard(self, path: Path) -> None:
        _store(None, path)
        self.offer()


def _origin_of(copy: Path) -> Origin:
    with suppress(OSError, msgspec.MsgspecError):
        content = copy.with_suffix(_ORIGIN).read_bytes()
        return msgspec.msgpack.decode(content, type=Origin, dec_hook=lambda _, name: Path(os.fsdecode(name)))
    return Origin()


def _store(work: Work | None, copy: Path) -> Work | None:
    """Returns the work that the copy now holds."""
    try:
        copy.with_suffix(_ORIGIN).unlink(missing_ok=True)  # it must never name another work's file
        if work is None:
            copy.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(str(error)) from None
    if work:
        documents.save(work.experiment, copy)
        disk.write(copy.with_suffix(_ORIGIN), [msgspec.msgpack.encode(work.origin, enc_hook=os.fsencode)])
    return work
