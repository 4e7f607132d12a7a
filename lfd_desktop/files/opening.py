"""A file and settings → an experiment. The window, `report` and `export` all open files through here."""

from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from lfd_desktop.files import disk, documents, lessons
from lfd_desktop.files.reading import Imported, interpret, read_test
from lfd_desktop.files.tables.account import joined
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.formats import grid_of, grid_of_text
from lfd_desktop.files.tables.grid import Grid
from lfd_desktop.files.tables.table import table_of
from lfd_desktop.model.edits import OPENING_SCENE, Changes, change
from lfd_desktop.model.labs.descent.settings import with_own_flags
from lfd_desktop.model.settings import gestures, limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put, settings_of


class Request(NamedTuple):
    path: Path | None = None
    reading: Reading = Reading()
    changes: Changes = MappingProxyType({})
    test: Path | None = None
    pasted: str | None = None  # a table's text, in the place of a file

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Pasted table"

    @property
    def is_table(self) -> bool:
        return self.pasted is not None or self._suffix not in (None, documents.SUFFIX, lessons.SUFFIX)

    @property
    def is_lesson(self) -> bool:
        return self._suffix == lessons.SUFFIX

    @property
    def _suffix(self) -> str | None:
        if self.path is None:
            return None
        return documents.SUFFIX if documents.is_experiment(self.path) else self.path.suffix.lower()


def resolve(request: Request) -> Imported:
    if request.is_table:
        with disk.naming(request.name):
            opened = interpret(table_of(grid_of_request(request), request.reading), request.reading, request.name)
    elif request.path is None:
        own = "data.target" in request.changes or "data.task" in request.changes
        opened = Imported(Experiment() if own else change(Experiment(), OPENING_SCENE), "", "")
    elif request.is_lesson:
        lesson = lessons.load(request.path)
        opened = Imported(lessons.scene_of(lesson, lesson.steps[0]), "", "", lesson)
    else:
        opened = Imported(documents.load(request.path), "", "")
    return apply(request, opened)


def grid_of_request(request: Request) -> Grid:
    if request.path:
        return grid_of(disk.read(request.path), request.reading)
    limits.within(len(request.pasted or ""), limits.FILE_BYTES, "characters")
    return grid_of_text(request.pasted or "", request.reading)


def sources_of(request: Request, experiment: Experiment) -> list[Path]:
    """The tables that the work was read from. A saved experiment has only their names, so look beside it."""
    if request.is_table or request.path is None:
        return [path.absolute() for path in (request.path, request.test) if path]
    return [*named_sources(experiment, request.path.parent), *([request.test.absolute()] if request.test else [])]


def named_sources(experiment: Experiment, folder: Path) -> list[Path]:
    return [folder.absolute() / name for name in (experiment.data.source, experiment.data.test_source) if name]


def needs_choice(request: Request, refusal: Refusal) -> bool:
    """Whether the table is readable once the user answers a question that they have not answered wrongly already."""
    asked = (refusal.path or "").split()[:1]
    return request.is_table and any(
        name in settings_of(Reading) and not getattr(request.reading, name) for name in asked
    )


def apply(request: Request, opened: Imported) -> Imported:
    """The request's settings and test file, on top of what its file gave."""
    experiment, how, warning, lesson = opened
    if request.is_table and "data.target" in request.changes:
        raise Refusal("Give a table or a target, not both.", "data.target")
    reading = request.reading
    of_test = ("test_sheet", "header", "encoding", "decimal") if request.test else ()
    if not request.is_table and put(reading, dict.fromkeys(("task", *of_test), "")) != Reading():
        raise Refusal("Columns, classes and sheets can be chosen only in a table.")
    changes = dict(request.changes)
    if changes.get("page", experiment.page) == "descent":
        changes = with_own_flags(changes)
    if request.is_table:
        changes.pop("data.task", None)  # the reading has settled it
    elif request.path and changes.get("data.task", experiment.data.task) != experiment.data.task:
        raise Refusal("A saved experiment keeps its task.", "data.task")
    experiment = change(experiment, changes)
    for path in () if experiment.data.known else request.changes.keys() & {"data.n", "data.noise"}:
        raise Refusal("N and noise apply only to a known target.", path)
    if test_file := request.test or (request.path if reading.test_sheet else None):
        test = read_test(test_file, experiment.data, reading)
        replaced = "It replaces the earlier test rows." if experiment.data.test else ""
        experiment = gestures.with_test(experiment, test.points, test_file.name)
        how = joined(how, f"Test set from {test_file.name}: {test.how}", replaced)
        warning = joined(warning, test.warning and f"{test_file.name}: {test.warning}")
    return Imported(experiment, how, warning, lesson)
