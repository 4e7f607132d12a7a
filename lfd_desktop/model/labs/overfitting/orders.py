"""The simple and the complex hypothesis set."""

from typing import Any

from lfd_desktop.core.data.features import feature_count
from lfd_desktop.model.runs.candidates import polynomial
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data, Setup

NAMES = ("simple", "complex")


def affordable(data: Data, order: int) -> int:
    """This order, or the highest below it whose Z is within the limits."""
    rows = max(len(data.points), len(data.test or ()), 1)
    while order and feature_count(order, data.inputs) > min(limits.FEATURES, limits.ENTRIES // rows):
        order -= 1
    return order


def asked(experiment: Experiment) -> tuple[int, int]:
    return experiment.overfitting.simple, experiment.overfitting.complex


def with_order(setup: Setup, order: int) -> Setup:
    return put(setup, polynomial(order))


def solving(experiment: Experiment) -> dict[str, Any]:
    """Stopping early is a regularizer of its own, and hides what the order does. So by default the lab solves."""
    replaces = experiment.overfitting.exact and experiment.learner.name != "solve"
    return {"learner.name": "solve", "learner.start": "zero"} if replaces else {}


def setup_of(experiment: Experiment) -> Setup:
    """The lab chooses its own hypothesis sets, so of the workbench's only the basis is left."""
    plain = polynomial(1) | {"model.features": "", "model.no_bias": False}
    return put(experiment.setup, plain | solving(experiment))
