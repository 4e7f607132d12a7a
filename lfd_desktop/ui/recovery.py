"""Unsaved work is copied to disk as it changes, and offered at the next start if its window never said goodbye."""

import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from lfd_desktop.files import documents
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.limits import Refusal
from lfd_desktop.ui import preferences
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.widgets.banner import Banner

_DELAY_MS = 200


class Recovery(QObject):
    """Each window has a file of its own, and holds a lock beside it for as long as it lives.

    `unsaved` gives the work to keep, or None; `may_discard` asks before the open work is replaced.
    """

    def __init__(
        self, document: Document, unsaved: Callable[[], Experiment | None], may_discard: Callable[[], bool]
    ) -> None:
        super().__init__(document)
        self.banner = Banner("recovery")
        self._document, self._unsaved, self._may_discard = document, unsaved, may_discard
        self.folder = preferences.folder() / "unsaved"
        self._file = self.folder / f"{uuid.uuid4().hex}{documents.SUFFIX}"
        self._lock = _lock_of(self._file)
        self._offered: tuple[Path, QLockFile] | None = None
        self._written: Experiment | None = None
        self._failures: list[str] = []
        self._job, self._timer = Job(self), QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)
        self._job.finished.connect(self._tell_failure)
        document.changed.connect(self.schedule)
        self._offer()

    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def close(self, keep: bool) -> None:
        """`keep` leaves any unsaved work for the next start."""
        self._timer.stop()
        self._job.finish()
        self._start(self._unsaved() if keep else None)
        self._job.finish()
        self._lock.unlock()
        if self._offered:
            self._offered[1].unlock()

    def _write(self) -> None:
        if self._job.running:
            self.schedule()
        else:
            self._start(self._unsaved())

    def _start(self, work: Experiment | None) -> None:
        if work != self._written:
            self._written = work
            try:
                self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            except OSError as error:
                self._failures.append(str(error.strerror))
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            self._job.start(_store(work, self._file, self._failures), heavy=True)

    def _tell_failure(self) -> None:
        if self._failures:
            self._failures.clear()
            self._document.refused.emit(Refusal(f"No recovery copy can be kept in {self.folder}. Save your work."))

    def _offer(self) -> None:
        self._offered = None
        found = [(path, _lock_of(path)) for path in self.folder.glob(f"*{documents.SUFFIX}") if path != self._file]
        orphans = [(path.stat().st_mtime, path, lock) for path, lock in found if lock.tryLock(0) and path.exists()]
        orphans.sort(key=lambda orphan: orphan[0])
        for _, _, lock in orphans[:-1]:
            lock.unlock()
        if not orphans:
            self.banner.hide()
        else:
            changed, path, lock = orphans[-1]
            self._offered = path, lock
            when = time.strftime("%d %B at %H:%M", time.localtime(changed)).lstrip("0")
            others = f" {len(orphans) - 1} more will be offered after it." if len(orphans) > 1 else ""
            choices = {"Restore it": self._restore, "Discard it": self._discard, "Later": self.banner.hide}
            self.banner.say(f"Work from {when} was never saved.{others}", "warning", choices)

    def _restore(self) -> None:
        if not (self._offered and self._may_discard()):
            return
        try:
            self._document.open(documents.load(self._offered[0]), unsaved=True)
        except Refusal as refusal:
            self._document.refused.emit(refusal)
            return
        self._job.finish()
        self._start(self._unsaved())
        self._job.finish()
        if self._file.exists():  # only once this window's own copy is safe
            self._discard()

    def _discard(self) -> None:
        if self._offered:
            path, lock = self._offered
            path.unlink(missing_ok=True)
            lock.unlock()
            self._offer()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old
    return lock


def _store(work: Experiment | None, path: Path, failures: list[str]) -> Iterator[None]:
    try:
        if work is None:
            path.unlink(missing_ok=True)
        else:
            documents.save(work, path)
    except (Refusal, OSError) as error:
        failures.append(str(error))
    yield
