"""What makes an experiment sound, however it was made: by a control, a flag, a lesson or a file."""

import numpy as np

from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.model.runs.recipe import searches_subsets, subsets
from lfd_desktop.model.settings import limits, schema
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, Data, Setup
from lfd_desktop.model.settings.transform import check_values, features_of


def check_settings(setup: Setup, rows: int) -> None:
    """The limits that follow from the settings alone, before any points are made."""
    data, learner = setup.data, setup.learner
    if data.is_regression and not RULES[learner.name].has_loss:
        raise Refusal(f"{RULES[learner.name].title} needs ±1 labels. To regress, use gd, sgd or solve.", "learner.name")
    if data.is_regression and learner.loss != "squared":
        raise Refusal("Cross-entropy needs ±1 labels. To regress, use squared loss.", "learner.loss")
    if not data.is_regression and data.noise > 0.5:
        raise Refusal("Noise is the chance of a flipped label here, so it is at most 0.5.", "data.noise")
    limits.within(rows, limits.ROWS, "points")
    features = len(features_of(data, setup.model).names)
    limits.within(max(rows, len(data.test or ())) * features, limits.ENTRIES, "entries in Z", "model.order")
    if learner.penalty == "subset" and not searches_subsets(learner):
        raise Refusal("The search for the best k weights needs the learner solve and squared loss.", "learner.penalty")
    if searches_subsets(learner):
        limits.within(subsets(setup), limits.SUBSETS, "subsets to search", "learner.at_most")
        limits.within(min(learner.at_most, features), 50, "weights in each subset", "learner.at_most")
    _check_numbers(learner.weights, "A weight", 1e100)


def check_setup(setup: Setup) -> None:
    check_settings(setup, len(setup.data.points))
    for points in (setup.data.points, setup.data.test):
        if points is not None:
            _check_numbers(points.x, "An input")
            _check_numbers(points.y, "A value of y")
            check_values(features_of(setup.data, setup.model), points.x)


def check_loaded(experiment: Experiment) -> None:
    """Everything, for an experiment that the controls did not build."""
    schema.verify(experiment)
    limits.within(len(experiment.pins), limits.PINS, "pinned runs")
    for pin in experiment.pins:
        schema.verify(pin)
    for setup in (experiment.setup, *(pin.setup for pin in experiment.pins)):
        _check_shapes(setup.data)
        check_setup(setup)
    for pin in experiment.pins:
        _check_numbers(pin.weights, "A pinned weight", 1e300)
        if len(pin.weights) != len(features_of(pin.setup.data, pin.setup.model).names):
            raise Refusal("A pinned run's weights do not match its features.")


def _check_shapes(data: Data) -> None:
    limits.within(data.inputs, limits.INPUTS, "inputs")
    if not 0 < data.inputs == len(data.high) == len(data.columns) - 1:
        raise Refusal("The columns and their ranges do not match.")
    _check_numbers((*data.low, *data.high), "An input's range")
    for points in (data.points, data.test or Points.none(data.inputs)):
        limits.within(len(points), limits.ROWS, "points")
        if points.x.shape[1] != data.inputs:
            raise Refusal("The points do not match the columns.")
        if not data.is_regression and (np.abs(points.y) != 1).any():
            raise Refusal("A label is neither +1 nor −1.")
    if not data.known:
        return
    if (data.points.origin >= data.n).any():
        raise Refusal("A point is numbered past the end of its sample.")
    if data.inputs > 2 - data.is_regression or (data.target != OWN_BOUNDARY and data.inputs != 2 - data.is_regression):
        raise Refusal("The columns do not match the target.")
    if own := data.boundary:
        schema.verify(own)
        _check_numbers((*own.low, *own.high), "The target's range")
        _check_numbers(own.weights, "A weight of the target", 1e100)
        features = features_of(data, own.model)
        if not len(own.low) == len(own.high) == data.inputs == 2 - data.is_regression or len(own.weights) != len(
            features.names
        ):
            raise Refusal("The target does not match its features.")
    target_of(data)


def _check_numbers(values: np.typing.ArrayLike, what: str, limit: float = limits.VALUE) -> None:
    array = np.asarray(values)
    if array.size and not -limit <= array.min() <= array.max() <= limit:
        raise Refusal(f"{what} is undefined or beyond ±{limit:.0e}.".replace("e+", "e"))
