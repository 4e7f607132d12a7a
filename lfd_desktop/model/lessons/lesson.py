"""A lesson is data: steps of text, each with a scene, the controls to show, and perhaps a question or a challenge."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import msgspec

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group

Words = Annotated[str, msgspec.Meta(max_length=limits.LESSON_WORDS)]
Title = Annotated[str, msgspec.Meta(max_length=200)]
Conditions = Annotated[tuple[Title, ...], msgspec.Meta(max_length=20)]
Settings = dict[str, Any]  # by dotted path, or nested as TOML reads such paths

# What a step can show besides the controls of settings.
PANELS = {
    "points": "Tools to place and edit points",
    "timeline": "Play and the error curves",
    "figures": "Errors, or a lab's figures",
    "bounds": "Bounds",
    "update": "The update",
    "weights": "Weights",
}


class Answer(Group, frozen=True, omit_defaults=True):
    text: Title
    why: Words
    right: bool = False


class Question(Group, frozen=True, omit_defaults=True):
    ask: Words
    answers: Annotated[tuple[Answer, ...], msgspec.Meta(min_length=2, max_length=6)]
    reveal: Settings = {}  # noqa: RUF012 (msgspec copies it)
    play: bool = False  # answering also plays the run
    checks: Conditions = ()  # hold once it is revealed


class Challenge(Group, frozen=True, omit_defaults=True):
    task: Words
    goal: Annotated[tuple[Title, ...], msgspec.Meta(min_length=1, max_length=20)]
    hint: Words = ""
    solution: Settings = {}  # noqa: RUF012


class Step(Group, frozen=True, omit_defaults=True):
    title: Title
    text: Words = ""
    formulas: Annotated[tuple[Words, ...], msgspec.Meta(max_length=6)] = ()
    diagram: Title = ""
    controls: tuple[Title, ...] | None = None  # None shows them all
    settings: Settings = {}  # noqa: RUF012
    pins: tuple[Settings, ...] = ()  # each is run on top of the step's settings, and pinned
    checks: Conditions = ()
    question: Question | None = None
    challenge: Challenge | None = None
    scene: str = ""  # a whole `.lfd` document to start from, in the place of a blank canvas


class Lesson(Group, frozen=True, omit_defaults=True):
    title: Title
    steps: tuple[Step, ...]
    settings: Settings = {}  # noqa: RUF012 (shared by the steps)


def by_path(settings: Mapping[str, Any]) -> Settings:
    def flat(prefix: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict):
            for name, inner in value.items():
                yield from flat(f"{prefix}.{name}" if prefix else name, inner)
        else:
            yield prefix, value

    return dict(flat("", dict(settings)))
