"""What is remembered between starts, and where."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

NAME = "lfd-desktop"
_RECENT = 10


def stored() -> QSettings:
    return QSettings(str(folder() / "preferences.ini"), QSettings.Format.IniFormat)


def folder() -> Path:
    """For preferences, unsaved work and the log."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / NAME


def words(key: str) -> list[str]:
    return [word for word in str(stored().value(key, "")).split("\n") if word]


def keep_words(key: str, values: list[str]) -> None:
    stored().setValue(key, "\n".join(values))


def note_recent(path: Path) -> None:
    keep_words("recent", list(dict.fromkeys([str(path.resolve()), *words("recent")]))[:_RECENT])
