"""Changing settings, with whatever follows from the change."""

from collections.abc import Mapping
from typing import Any

from lfd_desktop.core.learners import RULES
from lfd_desktop.core.targets import TARGETS
from lfd_desktop.model import sampling, text
from lfd_desktop.model.checks import check_settings, check_setup
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.layout import as_typed, own_names
from lfd_desktop.model.limits import Refusal
from lfd_desktop.model.schema import get, put, settings_of
from lfd_desktop.model.setup import OWN_BOUNDARY, OWN_POINTS, Data, Setup
from lfd_desktop.model.transform import features_of

SETTINGS = settings_of(Experiment)
Changes = Mapping[str, Any]

OPENING_SCENE = {
    "data.target": "circle",
    "data.n": 80,
    "data.noise": 0.05,
    "data.validate": "25%",
    "data.seed": 1,
    "model.order": 2,
    "learner.steps": 200,
}


def change(experiment: Experiment, changes: Changes) -> Experiment:
    """The experiment with these settings, or a `Refusal`. `change(Experiment(), {"data.target": "xor"})`."""
    for path in changes.keys() - SETTINGS.keys():
        raise Refusal(f"There is no setting {text.quoted(path)}.")
    asked = {path: SETTINGS[path].accept(value) for path, value in changes.items()}
    after = put(experiment, _implied(experiment, asked) | asked)
    if after.setup == experiment.setup:
        return after
    before, data = experiment.data, after.data
    moved = {name for name in Data.__struct_fields__ if get(before, name) != get(data, name)}
    if "task" in moved or ("target" in moved and data.known and data.target != OWN_BOUNDARY):
        data = sampling.blank(put(data, {"scale": asked.get("data.scale", "none")}))
        if (data.inputs != before.inputs or any(own_names(before.layout))) and not asked.keys() & {
            "model.features",
            "model.hypothesis",
        }:
            after = _without_own_features(after)
    drawing = data.known and moved & {"task", "target", "n"}
    check_settings(Setup(data, after.model, after.learner), data.n if drawing else len(data.points))
    after = _keep_start(experiment, put(after, {"data": _points_follow(data, moved, before.n)}))
    check_setup(after.setup)
    return after


def _implied(experiment: Experiment, asked: Changes) -> dict[str, Any]:
    """The other settings that must move for the asked ones to mean what the user expects."""
    data, model, implied = experiment.data, experiment.model, dict[str, Any]()
    target = asked.get("data.target", data.target)
    tasks = [task for task, targets in TARGETS.items() if target in targets]
    task = asked.get("data.task", tasks[0] if len(tasks) == 1 else data.task)
    if task != data.task:
        regress = task == "regress"
        implied |= {"data.task": task, "data.noise": min(data.noise, 0.5), "learner.start": "zero"}
        implied |= {
            "learner.name": "solve" if regress else "pocket",
            "learner.loss": "squared" if regress else "logistic",
        }
        if target != OWN_POINTS and task not in tasks:
            implied["data.target"] = next(iter(TARGETS[task]))
        if model.hypothesis == "circles":
            implied["model.hypothesis"] = "lines"
    if target != OWN_POINTS and not data.known:
        implied["data.n"] = Data().n
    if asked.get("model.features") or asked.get("model.no_bias"):
        implied["model.hypothesis"] = "custom"
    elif "model.order" in asked or "model.basis" in asked:
        is_line = asked.get("model.order", model.order) == 1 and model.hypothesis == "lines"
        implied["model.hypothesis"] = "lines" if is_line else "polynomial"
    elif asked.get("model.hypothesis") == "polynomial" and model.order == 1:
        implied["model.order"] = 2
    if asked.get("model.hypothesis") == "custom" and not model.features:
        listing = ", ".join(f"x{i + 1}" for i in range(1 if task == "regress" else data.inputs))
        implied["model.features"] = as_typed(listing, data.layout)
    if "learner.at_most" in asked or asked.get("learner.penalty") == "subset":
        implied |= {"learner.penalty": "subset", "learner.name": "solve", "learner.loss": "squared"}
    elif experiment.learner.penalty == "subset" and (asked.keys() | implied.keys()) & {"learner.name", "learner.loss"}:
        implied["learner.penalty"] = "l2"
    if "learner.name" in asked and not RULES[asked["learner.name"]].has_loss:
        implied["view.curves"] = "errors"
    return implied


def _without_own_features(experiment: Experiment) -> Experiment:
    """A typed list names inputs that the new data may not have."""
    hypothesis = experiment.model.hypothesis
    return put(
        experiment, {"model.features": "", "model.hypothesis": "lines" if hypothesis == "custom" else hypothesis}
    )


def _points_follow(data: Data, moved: set[str], n_before: int) -> Data:
    if data.known and moved & {"task", "target", "seed", "sample"}:
        return sampling.resampled(data)
    if data.known and "n" in moved:
        data = sampling.resized(data, n_before)
    if data.known and moved & {"noise", "complexity"}:
        data = sampling.relabelled(data)
    return sampling.dealt(data) if moved & {"validate", "in_order", "seed"} else data


def _keep_start(before: Experiment, after: Experiment) -> Experiment:
    """Weights set by hand stay with their features when Φ changes."""
    if not before.learner.weights or before.model == after.model:
        return after
    names = [features_of(e.data, e.model).names for e in (before, after)]
    weight_of = dict(zip(names[0], before.learner.weights, strict=False))
    return put(after, {"learner.weights": tuple(weight_of.get(name, 0.0) for name in names[1])})
