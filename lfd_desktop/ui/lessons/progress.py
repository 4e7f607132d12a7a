"""Which steps are done, remembered between starts. A step with a question or a challenge is done once that is."""

import zlib

from lfd_desktop.model.lessons.lesson import Lesson, Step
from lfd_desktop.ui import preferences

_KEY = "lessons"


def done(lesson: Lesson) -> list[bool]:
    marks = set(preferences.words(_KEY))
    return [_mark(lesson, step) in marks for step in lesson.steps]


def note(lesson: Lesson, step: Step) -> bool:
    """Whether that is news."""
    marks = preferences.words(_KEY)
    if new := _mark(lesson, step) not in marks:
        preferences.keep_words(_KEY, [*marks, _mark(lesson, step)])
    return new


def reset() -> None:
    preferences.keep_words(_KEY, [])


def _mark(lesson: Lesson, step: Step) -> str:
    return f"{zlib.crc32(repr((lesson.title, step.title)).encode()):08x}"
