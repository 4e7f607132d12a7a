"""From flags to a request. The command line and `fit` both come through here, and `as_flags` goes the other way."""

from collections.abc import Mapping
from typing import Any

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.model.edits import SETTINGS, setting_at
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import get, put, settings_of

READING = settings_of(Reading)
FLAGS = {path: setting for path, setting in (READING | SETTINGS).items() if setting.flag}
SHOWING: dict[str, dict[str, Any]] = {  # a lab's flag also asks to see its result
    "validation.folds": {"page": "workbench", "view.cross": True},
    "bagging.members": {"page": "bagging", "bagging.view": "bag", "bagging.added": None},
    "repeat.runs": {"page": "repeat", "repeat.view": "runs"},
}
_ROUNDS = 4  # one setting may imply another, which then has to be put back


def request_of(given: Mapping[str, Any], view: str = "", others: Mapping[str, Any] = {}, **files: Any) -> Request:
    """`given` has the flags' values by path, and `others` any further settings. The rest goes to `Request`."""
    reading = put(Reading(task=given.get("data.task", "")), {path: given[path] for path in given.keys() & READING})
    changes = {path: value for path, value in given.items() if path not in READING}
    if changes.get("model.features") and "model.order" in changes:
        raise Refusal("Give an order or a list of features, not both.", "model.order model.features")
    if changes.get("data.validate_rows") and "data.validate" in changes:
        raise Refusal("Give the validation rows or their number, not both.", "data.validate data.validate_rows")
    asked = [path for path in SHOWING if path in changes]
    if len(asked) > 1 and "page" not in changes:
        raise Refusal(
            "Cross-validation, bagging and repeated runs are separate experiments. Ask for one.", " ".join(asked)
        )
    shown = SHOWING[asked[0]] if asked else {}
    if any(path.startswith("descent.") for path in changes):
        shown = {"page": "descent"}
    changes = {**shown, **changes, **others}
    if view:
        if (path := f"{changes.get('page')}.view") not in SETTINGS:
            raise Refusal("--view needs the name of a lab.", "page")
        changes[path] = view
    return Request(reading=reading, changes=changes, **files)


def read_assignment(typed: str) -> tuple[str, Any]:
    """`data.sample=2` as a path and a value."""
    path, _, value = typed.partition("=")
    return path, setting_at(path).read(value)


def check_has_data(request: Request, verb: str) -> None:
    is_lab = request.changes.get("page", "workbench") != "workbench" and not request.changes.keys() & SHOWING
    if request.path is None and not request.is_table and "data.target" not in request.changes and not is_lab:
        raise Refusal(f"There is nothing to {verb}. Give a FILE, or a target to sample.", "data.target")


def as_flags(experiment: Experiment, start: Request) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The `given` and `others` that make the page's numbers from the start's file, or from none.

    None where no settings can, as with points that were placed by hand.
    """
    page = experiment.page
    on_points = page != "descent"  # where --eta and --steps are the lab's own
    groups = {"page", page, *["data", "model", "learner", "bounds", "step"] * on_points}
    groups |= {"validation"} if experiment.view.cross else set()
    paths = [path for path in SETTINGS if path.partition(".")[0] in groups or path == "view.cross"]
    paths = [path for path in paths if path != "data.validate" or not experiment.data.validate_rows]
    given = {path: value for path in READING if (value := get(start.reading, path))}
    given |= {"data.task": start.reading.task} if start.reading.task else {}
    given |= {} if start.path or not on_points else {"data.target": experiment.data.target}
    others = dict[str, Any]()
    for _ in range(_ROUNDS):
        try:
            made = resolve(request_of(given, "", others, path=start.path, test=start.test)).experiment
        except Refusal:
            return None
        if not (differing := [path for path in paths if get(made, path) != get(experiment, path)]):
            same = made.setup == experiment.setup and (page != "bagging" or made.pins == experiment.pins)
            return (given, others) if not on_points or (same and made.bounds == experiment.bounds) else None
        for path in differing:
            value = get(experiment, path)
            is_flag = path in FLAGS and value is not False and value is not None
            is_flag &= path != "model.order" or not experiment.model.features
            (given if is_flag else others)[path] = value
    return None
