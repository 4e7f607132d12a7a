"""From a lesson's settings to an experiment, and back."""

from typing import Any

import msgspec
import numpy as np

from lfd_desktop.model.edits import SETTINGS, change
from lfd_desktop.model.explain import text
from lfd_desktop.model.lessons.lesson import Settings, Step, by_path
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.measurements import measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures, limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import get, put

_PIN_SECONDS = 0.3  # since a pinned run is made while its step opens
_FREE = ("view.", "step", "page")  # looking at something else never spoils a challenge


def staged(experiment: Experiment, settings: Settings) -> Experiment:
    """As `change`, plus `learner.weights`, and `points` to add as rows of inputs and y. "auto" stands for None."""
    asked = by_path(settings)
    rows, weights = asked.pop("points", None), asked.pop("learner.weights", None)
    experiment = change(experiment, {path: _or_none(path, value) for path, value in asked.items()})
    if weights is not None:
        experiment = gestures.start_from(experiment, np.array(_converted("learner.weights", weights, list[float])))
    if rows is not None:
        rows, width = _converted("points", rows, list[list[float]]), experiment.data.inputs + 1
        if {len(row) for row in rows} != {width} or not (
            experiment.data.is_regression or {r[-1] for r in rows} <= {1, -1}
        ):
            raise Refusal(f"Each of the points needs {width} numbers: the inputs, then y (+1 or −1 to classify).")
        experiment = gestures.add(experiment, np.array(rows)[:, :-1], np.array(rows)[:, -1])
    return experiment


def with_pins(experiment: Experiment, step: Step) -> Experiment:
    limits.within(len(step.pins), limits.PINS, "pinned runs")
    for settings in step.pins:
        other = staged(put(experiment, {"step": None}), settings)
        run = Run(other.setup)
        if run.cost.seconds(1) > _PIN_SECONDS:
            raise Refusal("This run is too long to make as the step opens. Pin it in the window and add the scene.")
        experiment = pins.pin(experiment, measure(run.finish(), other.step, text.PENDING))
    return experiment


def as_settings(experiment: Experiment) -> Settings | None:
    """The settings that make just this experiment from a blank canvas, if any do."""
    settings = {path: value for path, each in SETTINGS.items() if (value := get(experiment, path)) != each.default}
    try:
        return settings if None not in settings.values() and staged(Experiment(), settings) == experiment else None
    except Refusal:
        return None


def keeps_to_the_rules(step: Step, scene: Experiment, experiment: Experiment) -> bool:
    """A challenge is to be met with its step's controls: easier data, or another model, does not count."""
    if step.controls is None:
        return True
    allowed = _staged_by_controls(step.controls, scene, experiment)
    by_hand = "points" in step.controls or "weights" in step.controls
    fixed = [path for path in SETTINGS if not path.startswith(_FREE) and not (by_hand and path == "learner.start")]
    same_points = "points" in step.controls or experiment.data.edited == scene.data.edited
    same = allowed is not None and all(get(experiment, path) == get(allowed, path) for path in fixed)
    return same and same_points and experiment.page == scene.page


def holds_work(step: Step, scene: Experiment, experiment: Experiment) -> bool:
    """Whether the user has made something here. Answering, Show me, and moving the step's own sliders make nothing."""
    sliders = tuple(path for path in step.controls or () if path in SETTINGS and not _is_typed(path))
    looking = {path: get(experiment, path) for path in SETTINGS if path.startswith(_FREE)}
    given = [{}, step.question.reveal if step.question else {}, step.challenge.solution if step.challenge else {}]
    for settings in given:
        tried = _staged_by_controls(sliders, staged(scene, settings), experiment)
        if tried and put(tried, looking) == experiment:
            return False
    return True


def _is_typed(path: str) -> bool:
    return SETTINGS[path].kind is str and not SETTINGS[path].choices and path != "data.validate"


def _staged_by_controls(controls: tuple[str, ...], scene: Experiment, experiment: Experiment) -> Experiment | None:
    """The scene with these controls moved to where they are now, and whatever follows from that."""
    moved = {path: get(experiment, path) for path in controls if path in SETTINGS}
    try:
        return change(scene, {path: value for path, value in moved.items() if value != get(scene, path)})
    except Refusal:
        return None


def _or_none(path: str, value: Any) -> Any:
    return None if value == "auto" and path in SETTINGS and SETTINGS[path].optional else value


def _converted(path: str, value: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise Refusal(f"{path}: {error}.") from None
