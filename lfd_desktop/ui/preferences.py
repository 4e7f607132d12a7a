"""What is remembered between starts, and where."""

import os
from pathlib import Path

from PySide6.QtCore import QLockFile, QSettings, QStandardPaths

NAME = "lfd-desktop"
_RECENT = 10


def stored() -> QSettings:
    return QSettings(str(folder() / "preferences.ini"), QSettings.Format.IniFormat)


def folder() -> Path:
    """For preferences, unsaved work and the log."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / NAME


def lock_of(path: Path) -> QLockFile:
    """What a window holds on a file of its own, so that other windows leave the file alone."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old
    return lock


def is_free(path: Path) -> bool:
    lock = lock_of(path)
    free = lock.tryLock(0)
    lock.unlock()
    return free


def words(key: str) -> list[str]:
    return [word for word in str(stored().value(key, "")).split("\n") if word]


def keep_words(key: str, values: list[str]) -> None:
    stored().setValue(key, "\n".join(values))


def note_recent(path: Path) -> None:
    keep_words("recent", list(dict.fromkeys([os.path.realpath(path), *words("recent")]))[:_RECENT])
