"""Changing settings, with whatever follows from the change."""

import difflib
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from lfd_desktop.core.data.targets import TARGETS
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import FAMILIES, family_of
from lfd_desktop.model.settings import sampling
from lfd_desktop.model.settings.checks import check_settings, check_setup
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.gestures import with_suited_learner
from lfd_desktop.model.settings.layout import own_names
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting, get, put, settings_of
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, OWN_POINTS, Data, Setup
from lfd_desktop.model.settings.transform import features_of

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


def setting_at(path: str) -> Setting:
    if path not in SETTINGS:
        ending = [known for known, each in SETTINGS.items() if path in (each.flag, known.partition(".")[2])]
        near = ending or difflib.get_close_matches(path, SETTINGS, 1)
        raise Refusal(f"There is no setting {text.quoted(path)}.{f' Did you mean {near[0]}?' if near else ''}")
    return SETTINGS[path]


def change(experiment: Experiment, changes: Changes) -> Experiment:
    """The experiment with these settings, or a `Refusal`. `change(Experiment(), {"data.target": "xor"})`."""
    asked = {path: setting_at(path).accept(value) for path, value in changes.items()}
    after = put(experiment, _implied(experiment, asked) | asked)
    if after.setup == experiment.setup:
        return after
    before, data = experiment.data, after.data
    moved = {name for name in Data.__struct_fields__ if get(before, name) != get(data, name)}
    if "task" in moved or ("target" in moved and data.known and data.target != OWN_BOUNDARY):
        data = sampling.blank(put(data, {"scale": asked.get("data.scale", "none")}))
        data = put(data, {"validate_rows": asked.get("data.validate_rows", "")})
        if (data.inputs != before.inputs or any(own_names(before.layout))) and not asked.keys() & {
            "model.features",
            "model.hypothesis",
        }:
            after = _without_own_features(after)
    if data.known and moved & {"task", "target", "seed", "sample"} and after.bounds.compared:
        fresh = {"bounds.models": asked.get("bounds.models", 1), "bounds.compared": ()}  # new points have judged none
        after = put(after, fresh)
    if "learner.name" not in asked:
        after = with_suited_learner(after)
    drawing = data.known and moved & {"task", "target", "n"}
    check_settings(Setup(data, after.model, after.learner), data.n if drawing else len(data.points))
    after = _keep_start(experiment, put(after, {"data": _points_follow(data, moved, before.n)}))
    check_setup(after.setup)
    return put(after, {"step": None}) if "step" not in asked and _is_newly_solved(experiment, after) else after


def _is_newly_solved(before: Experiment, after: Experiment) -> bool:
    """A learner that goes straight to its answer is shown there, unless step 0 was asked for."""
    if not after.step:
        return False
    had_steps, has_steps = (family_of(each.setup).is_stepped for each in (before, after))
    return had_steps and not has_steps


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
            "learner.penalty": experiment.learner.penalty.replace("subset", "l2"),
        }
        if target != OWN_POINTS and task not in tasks:
            implied["data.target"] = next(iter(TARGETS[task]))
        data = sampling.blank(put(data, {"task": task}))
        owners = [family for family in FAMILIES if model.hypothesis in family.sets]
        setup = Setup(data, put(model, {"members": ()}), experiment.learner)
        if not any(family.offers(model.hypothesis, setup) for family in owners):
            implied["model.hypothesis"], model = "lines", put(model, {"hypothesis": "lines"})
    if asked.keys() & {"data.validate", "data.in_order"}:
        implied["data.validate_rows"] = ""
    if target != OWN_POINTS and not data.known:
        implied["data.n"] = Data().n
    for family in FAMILIES:
        implied |= family.implied(Setup(data, model, experiment.learner), asked)
    if {**implied, **asked}.get("model.hypothesis", model.hypothesis) != "blend":
        implied |= {"model.members": (), "model.tuned": False}
    if "bounds.models" in asked and asked["bounds.models"] < len(experiment.bounds.compared):
        implied["bounds.compared"] = ()
    return implied


def count_compared(experiment: Experiment, setups: Iterable[Setup]) -> Experiment:
    """These models have been judged on the held-out points too. M counts each once, and never falls."""
    bounds = experiment.bounds
    prints = {zlib.crc32(msgspec.json.encode(_in_effect(setup))) for setup in setups} | set(bounds.compared)
    others = max(bounds.models - len(bounds.compared), 0) if bounds.models > 1 else 0  # that the user has told of
    return put(
        experiment, {"bounds.models": min(len(prints) + others, 10**9), "bounds.compared": tuple(sorted(prints))}
    )


def _in_effect(setup: Setup) -> list[object]:
    return [(path, get(setup, path)) for path in sorted(family_of(setup).uses)]


def _without_own_features(experiment: Experiment) -> Experiment:
    """A typed list or a blend names inputs that the new data may not have."""
    lines = {"model.hypothesis": "lines"} if experiment.model.hypothesis in ("custom", "blend") else {}
    return put(experiment, {"model.features": "", "model.members": (), **lines})


def _points_follow(data: Data, moved: set[str], n_before: int) -> Data:
    if data.known and moved & {"task", "target", "seed", "sample"}:
        return sampling.resampled(data)
    if data.known and "n" in moved:
        data = sampling.resized(data, n_before)
    if data.known and moved & {"noise", "complexity"}:
        data = sampling.relabelled(data)
    is_chosen = data.validate_rows or (data.points.origin[data.points.held] < 0).any()  # and not dealt by the seed
    return (
        sampling.dealt(data)
        if moved & {"validate", "validate_rows", "in_order"} or ("seed" in moved and not is_chosen)
        else data
    )


def _keep_start(before: Experiment, after: Experiment) -> Experiment:
    """Weights set by hand stay with their features when Φ changes."""
    if not before.learner.weights or before.model == after.model or not family_of(after.setup).single.linear:
        return after
    if after.learner.start != "hand":  # the weights may be another model's
        return after
    names = [features_of(e.data, e.model).names for e in (before, after)]
    weight_of = dict(zip(names[0], before.learner.weights, strict=False))
    return put(after, {"learner.weights": tuple(weight_of.get(name, 0.0) for name in names[1])})
