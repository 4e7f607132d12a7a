"""Where the lesson editor keeps its draft between starts. Each window has a file of its own."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from lfd_desktop.files import disk, lessons
from lfd_desktop.model.lessons.lesson import Lesson
from lfd_desktop.ui import preferences


class Draft:
    """One file, locked while it is in use. It is never written unless it is as this window last saw it."""

    _stamp: disk.Stamp

    def __init__(self, path: Path | None = None) -> None:
        self._take(path or _unused())

    def read(self) -> Lesson:
        with disk.naming(str(self.path)):
            return lessons.decode(disk.read(self.path))

    def write(self, lesson: Lesson) -> None:
        if disk.stamp_of(self.path) != self._stamp:  # changed in a text editor, so both versions are kept
            self.release()
            self._take(_unused())
        lessons.save(lesson, self.path)
        self._stamp = disk.stamp_of(self.path)

    def release(self) -> None:
        self._lock.unlock()

    def _take(self, path: Path) -> None:
        with suppress(OSError):  # the write then fails, and says so
            path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._stamp, self._lock = path, disk.stamp_of(path), preferences.lock_of(path)
        self._lock.tryLock(0)


def waiting() -> list[Path]:
    """The drafts that no window has open, the newest first."""
    found = [(disk.stamp_of(path), path) for path in preferences.folder().glob(f"draft*{lessons.SUFFIX}")]
    free = [(stamp[1], path) for stamp, path in found if stamp and preferences.is_free(path)]
    return [path for _, path in sorted(free, reverse=True)]


def _unused() -> Path:
    paths = (preferences.folder() / f"draft{f'-{n}' if n > 1 else ''}{lessons.SUFFIX}" for n in count(1))
    return next(path for path in paths if not (disk.stamp_of(path) or disk.stamp_of(path.with_suffix(".lock"))))
