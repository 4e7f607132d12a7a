"""Unsaved work is copied to disk as it changes, and offered at the next start if its window never said goodbye."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from lfd_desktop.files import disk, documents
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import preferences
from lfd_desktop.ui.document import Document, Unsaved
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.widgets.banner import Banner

_DELAY_MS = 200
_ORIGIN = ".from"  # beside a copy: the path of the file that the work belongs to


class _Copy(QObject):
    """A file that follows some work. A lock beside it is held for as long as its window lives."""

    def __init__(self, document: Document, folder: Path, unsaved: Callable[[], Unsaved | None]) -> None:
        super().__init__(document)
        self.file = folder / f"{uuid.uuid4().hex}{documents.SUFFIX}"
        self._document, self._unsaved, self._lock = document, unsaved, _lock_of(self.file)
        self._written: Unsaved | None = None
        self._failures: list[str] = []
        self._job, self._timer = Job(self), QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write_soon)
        self._job.finished.connect(self._tell_failure)
        document.changed.connect(self._schedule)

    def write_now(self, keep: bool = True) -> None:
        self._timer.stop()
        self._job.finish()
        self._start(self._unsaved() if keep else None)
        self._job.finish()

    def close(self, keep: bool) -> None:
        self.write_now(keep)
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write_soon(self) -> None:
        if self._job.running:
            self._schedule()
        else:
            self._start(self._unsaved())

    def _start(self, work: Unsaved | None) -> None:
        if work != self._written:
            self._written = work
            with suppress(OSError):  # the write then fails, and says so
                self.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            self._job.start(_store(work, self.file, self._failures), heavy=True)

    def _tell_failure(self) -> None:
        if self._failures:
            self._failures.clear()
            self._document.refused.emit(Refusal(f"No recovery copy can be kept in {self.file.parent}. Save your work."))


class Recovery(QObject):
    """Each of `unsaved` gives some work to keep, or None; the first is the open document's."""

    def __init__(
        self, document: Document, may_discard: Callable[[], bool], *unsaved: Callable[[], Unsaved | None]
    ) -> None:
        super().__init__(document)
        self.banner = Banner("recovery")
        self.folder = preferences.folder() / "unsaved"
        self._document, self._may_discard = document, may_discard
        self._copies = [_Copy(document, self.folder, each) for each in unsaved]
        self._offered: tuple[Path, QLockFile] | None = None
        self._offer()

    def close(self, keep: bool) -> None:
        """`keep` leaves any unsaved work for the next start."""
        for copy in self._copies:
            copy.close(keep)
        if self._offered:
            self._offered[1].unlock()

    def _offer(self) -> None:
        self._offered = None
        found = [(path, _lock_of(path)) for path in self.folder.glob(f"*{documents.SUFFIX}")]
        orphans = [(path.stat().st_mtime, path, lock) for path, lock in found if lock.tryLock(0) and path.exists()]
        orphans.sort(key=lambda orphan: orphan[0])
        for _, _, lock in orphans[:-1]:
            lock.unlock()
        if not orphans:
            self.banner.hide()
        else:
            changed, path, lock = orphans[-1]
            self._offered = path, lock
            what = f"on {origin.name} " if (origin := _origin(path)) else ""
            when = time.strftime("%d %B at %H:%M", time.localtime(changed)).lstrip("0")
            others = f" {len(orphans) - 1} more will be offered after it." if len(orphans) > 1 else ""
            choices = {"Restore it": self._restore, "Discard it": self._discard, "Later": self.banner.hide}
            self.banner.say(f"Work {what}from {when} was never saved.{others}", "warning", choices)

    def _restore(self) -> None:
        if not (self._offered and self._may_discard()):
            return
        try:
            self._document.open(documents.load(self._offered[0]), _origin(self._offered[0]), unsaved=True)
        except Refusal as refusal:
            self._document.refused.emit(refusal)
            return
        self._copies[0].write_now()
        if self._copies[0].file.exists():  # only once this window's own copy is safe
            self._discard()

    def _discard(self) -> None:
        if self._offered:
            path, lock = self._offered
            _remove(path)
            lock.unlock()
            self._offer()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old
    return lock


def _origin(copy: Path) -> Path | None:
    with suppress(OSError):
        return Path(name) if (name := os.fsdecode(copy.with_suffix(_ORIGIN).read_bytes())) else None
    return None


def _remove(copy: Path) -> None:
    for path in (copy, copy.with_suffix(_ORIGIN)):
        path.unlink(missing_ok=True)


def _store(work: Unsaved | None, copy: Path, failures: list[str]) -> Iterator[None]:
    try:
        if work is None:
            _remove(copy)
        else:
            copy.with_suffix(_ORIGIN).unlink(missing_ok=True)  # it must never name another work's file
            documents.save(work.experiment, copy)
            if work.path:
                disk.write(copy.with_suffix(_ORIGIN), [os.fsencode(work.path.resolve())])
    except (Refusal, OSError) as error:
        failures.append(str(error))
    yield
