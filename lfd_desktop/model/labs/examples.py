"""Settings on which model selection and bagging show their points plainly."""

from typing import Any

from lfd_desktop.model.edits import change
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.schema import put

Examples = dict[str, dict[str, Any]]
_RIDGE = {"learner.name": "solve", "learner.loss": "squared", "data.validate": "25%", "data.seed": 1}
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


def on_example(experiment: Experiment, changes: dict[str, Any]) -> Experiment:
    """These settings on a blank workbench, so that nothing left over spoils the point."""
    setup = change(Experiment(), changes).setup
    return put(experiment, {"data": setup.data, "model": setup.model, "learner": setup.learner, "step": None})
