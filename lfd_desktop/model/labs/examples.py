"""Settings on which the labs show their points plainly."""

from typing import Any

from lfd_desktop.model.edits import change
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup

Examples = dict[str, dict[str, Any]]
LEAST_SQUARES = {"learner.name": "solve", "learner.loss": "squared"}
_RIDGE = LEAST_SQUARES | {"data.validate": "25%", "data.seed": 1}
_CURVE = {"data.task": "regress", "data.target": "polynomial", "data.n": 15, "data.seed": 539}

HOMEWORK: Examples = {
    "PLA on a random line": {"data.target": "line", "learner.name": "pla"},
    "Least squares on a random line": {"data.target": "line", **LEAST_SQUARES},
}
BOUNDS: Examples = {
    "Overfit, and break Hoeffding": {"data.target": "circle", "data.n": 40, "data.noise": 0.15, "model.order": 6}
    | LEAST_SQUARES,
}
CURVES: Examples = {
    "A noisy target of order 10": _CURVE | {"data.complexity": 10, "data.noise": 0.3},
    "A noiseless target of order 20": _CURVE | {"data.complexity": 20},
}
SELECTION: Examples = {
    "Noisy sine": {"data.target": "sine", "data.n": 32, "data.noise": 0.3, "model.order": 3, **_RIDGE},
    "Noisy circle": {"data.target": "circle", "data.n": 80, "data.noise": 0.1, "model.order": 2, **_RIDGE},
}
BAGGING: Examples = {
    "Pocket: it helps": {"data.target": "circle", "data.noise": 0.1, "model.order": 2, "learner.steps": 50},
    "Ridge: it does not": {
        "data.target": "sine",
        "data.n": 40,
        "data.noise": 0.3,
        "model.order": 5,
        "learner.lam": 0.01,
    },
}


def reseeded(experiment: Experiment, changes: dict[str, Any]) -> Setup:
    """These settings on a blank workbench, drawn by the experiment's seed."""
    seeds = {"data.seed": experiment.data.seed, "data.sample": experiment.data.sample}
    return change(Experiment(), changes | seeds).setup


def on_example(experiment: Experiment, changes: dict[str, Any]) -> Experiment:
    """These settings on a blank workbench, so that nothing left over spoils the point."""
    setup = change(Experiment(), changes).setup
    return put(experiment, {"data": setup.data, "model": setup.model, "learner": setup.learner, "step": None})
