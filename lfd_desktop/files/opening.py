"""A file and settings → an experiment. The window, `report` and `export` all open files through here."""

from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from lfd_desktop.core.work import finish
from lfd_desktop.files import disk, documents, lessons, own_learner
from lfd_desktop.files.imported import Imported
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.grid import Grid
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
    arrays: Grid | None = None  # from Python, in the place of a file
    test_arrays: Grid | None = None
    my_learner: Path | None = None  # only ever from the user's own hand, never from a file

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Arrays" if self.arrays else "Pasted table"

    @property
    def is_table(self) -> bool:
        return (
            self.pasted is not None
            or self.arrays is not None
            or self._suffix not in (None, documents.SUFFIX, lessons.SUFFIX)
        )

    @property
    def is_lesson(self) -> bool:
        return self._suffix == lessons.SUFFIX

    @property
    def _suffix(self) -> str | None:
        if self.path is None:
            return None
        return documents.SUFFIX if documents.is_experiment(self.path) else self.path.suffix.lower()


def resolve(request: Request) -> Imported:
    if request.arrays and not request.reading.inputs:  # all of them, or `predict` would not take the same x
        every = ",".join(f"#{i}" for i in range(1, len(request.arrays.rest)))
        request = request._replace(reading=put(request.reading, {"inputs": every}))
    if request.is_table:
        from lfd_desktop.files.reading import interpret  # most starts read no table, so none of the reader is loaded
        from lfd_desktop.files.tables.table import table_of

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
    from lfd_desktop.files.tables.formats import grid_of, grid_of_text

    if request.arrays:
        return request.arrays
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


def check_destination(request: Request, out: Path) -> None:
    """An experiment may be saved over its own file, or over another experiment, and over nothing else."""
    is_own = not (request.is_table or request.is_lesson)
    disk.protect([request.test, None if is_own else request.path], out)
    if (disk.stamp_of(out) or [0])[0] and out.is_file() and not documents.begins_like_one(out):
        raise Refusal(f"{out.name} is not an experiment, and would be lost. Choose another name.")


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
    if request.test or reading.test_sheet or request.test_arrays:
        experiment, how, warning, _ = _with_test(request, Imported(experiment, how, warning))
    if changes.get("data.validate_rows") and opened.warning:
        warning += " The validation rows are counted among those that are left."
    if request.my_learner:
        experiment = own_learner.prepared(experiment, keeps_pick="learner.pick" in changes)
        trace = finish(own_learner.run(request.my_learner, experiment.setup))
        if trace.problem:
            raise Refusal(trace.problem)
        experiment = put(experiment, {"learner.own": trace})
    return Imported(experiment, how, warning, lesson)


def _with_test(request: Request, opened: Imported) -> Imported:
    from lfd_desktop.files.reading import read_test
    from lfd_desktop.files.tables.account import joined
    from lfd_desktop.files.tables.matching import match
    from lfd_desktop.files.tables.table import table_of

    data, file = opened.experiment.data, request.test or request.path
    if request.test_arrays:
        name, test = "Test arrays", match(table_of(request.test_arrays, Reading()), data)
    elif file:
        name, test = file.name, read_test(file, data, request.reading)
    else:
        return opened
    replaced = "It replaces the earlier test rows." if data.test else ""
    return Imported(
        gestures.with_test(opened.experiment, test.points, name),
        joined(opened.how, f"Test set from {name}: {test.how}", replaced),
        joined(opened.warning, test.warning and f"{name}: {test.warning}"),
    )
