"""Lessons as TOML files. One can only choose among the app's own settings: it names no code, file or address."""

import re
from functools import cache
from pathlib import Path

import msgspec

from lfd_desktop.files import disk, documents, formulas
from lfd_desktop.model import named
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.lessons import claims, scenes
from lfd_desktop.model.lessons.diagrams import DIAGRAMS
from lfd_desktop.model.lessons.lesson import PANELS, Lesson, Step, by_path
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal

FORMAT = 1
SUFFIX = ".toml"
FOLDER = disk.RESOURCES / "lessons"


@cache
def course() -> dict[str, Lesson]:
    """The lessons that come with the app, in order, by name: `03-pocket.toml` is "pocket". The tests check them."""
    return {path.stem[3:]: decode(path.read_bytes()) for path in sorted(FOLDER.glob(f"*{SUFFIX}"))}


def load(path: Path) -> Lesson:
    with disk.naming(path.name):
        lesson = decode(disk.read(path))
        check(lesson)
    return lesson


def save(lesson: Lesson, path: Path) -> None:
    content = msgspec.toml.encode({"format": FORMAT, **msgspec.to_builtins(lesson)})
    limits.within(len(content), limits.FILE_BYTES, "bytes in one lesson")
    disk.write(path, [content])


def decode(content: bytes) -> Lesson:
    try:
        fields = msgspec.toml.decode(content.decode("utf-8-sig"))
        if (version := fields.pop("format", FORMAT)) != FORMAT:
            raise Refusal(f"Its format is {text.quoted(str(version))}, and this LFD Desktop reads {FORMAT}. Upgrade.")
        return msgspec.convert(fields, Lesson)
    except UnicodeDecodeError:
        raise Refusal("A lesson must be saved as UTF-8 text.") from None
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        said, _, place = str(error).partition(" - at `$.")
        place = re.sub(r"^steps\[(\d+)\]\.?", lambda step: f"Step {int(step[1]) + 1}, ", place.rstrip("`"))
        raise Refusal(f"{place.rstrip(', ') or 'It is not a lesson'}: {documents.explained(said)}.") from None


def scene_of(lesson: Lesson, step: Step) -> Experiment:
    with disk.naming("scene"):
        start = documents.decode(step.scene.encode()) if step.scene else Experiment()
    with disk.naming("settings"):
        scene = scenes.staged(start, ({} if step.scene else by_path(lesson.settings)) | by_path(step.settings))
    with disk.naming("pins"):
        return scenes.with_pins(scene, step)


def with_scene(step: Step, experiment: Experiment) -> Step:
    """The step showing this experiment: as a few settings if they are enough, or else with the whole document."""
    settings = scenes.as_settings(experiment)
    scene = "" if settings is not None else b"".join(documents.encode(experiment)).decode()
    return msgspec.structs.replace(step, settings=settings or {}, scene=scene, pins=())


def check(lesson: Lesson) -> None:
    """Every mistake is found on opening, and named by its step and field."""
    if not lesson.steps:
        raise Refusal("It has no steps.")
    limits.within(len(lesson.steps), limits.LESSON_STEPS, "steps in one lesson")
    for number, step in enumerate(lesson.steps, 1):
        with disk.naming(f"Step {number}"):
            _check_step(step, scene_of(lesson, step))


def _check_step(step: Step, scene: Experiment) -> None:
    with disk.naming("controls"):
        for name in set(step.controls or ()) - SETTINGS.keys() - PANELS.keys():
            raise Refusal(f"There is no control {text.quoted(name)}.")
    with disk.naming("diagram"):
        if step.diagram and step.diagram not in DIAGRAMS:
            raise Refusal(f"There is no diagram {text.quoted(step.diagram)}. Choose one of {', '.join(DIAGRAMS)}.")
    with disk.naming("formulas"):
        for latex in step.formulas:
            formulas.svg_of(latex)
    _check_claims("text", scene, words=step.text)
    _check_claims("checks", scene, step.checks)
    if question := step.question:
        with disk.naming("question"):
            if not any(answer.right for answer in question.answers):
                raise Refusal("No answer has right = true.")
            revealed = scenes.staged(scene, question.reveal)
        _check_claims("question", revealed, question.checks, " ".join(answer.why for answer in question.answers))
    if challenge := step.challenge:
        _check_claims("challenge.goal", scene, challenge.goal)
        with disk.naming("challenge.solution"):
            scenes.staged(scene, challenge.solution)


def _check_claims(field: str, scene: Experiment, conditions: tuple[str, ...] = (), words: str = "") -> None:
    with disk.naming(field):
        for condition in conditions:
            claims.holds(condition, {})
        named.check_names(claims.quoted_in(words) + claims.names_in(" , ".join(conditions)), scene)
