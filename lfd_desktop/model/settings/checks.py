"""What makes an experiment sound, however it was made: by a control, a flag, a lesson or a file."""

import numpy as np

from lfd_desktop.model.families import family_of
from lfd_desktop.model.settings import limits, schema
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import plain_inputs, target_of
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, Data, Model, Setup


def check_settings(setup: Setup, rows: int) -> None:
    """The limits that follow from the settings alone, before any points are made."""
    data = setup.data
    if not data.is_regression and data.noise > 0.5:
        raise Refusal("Noise is the chance of a flipped label here, so it is at most 0.5.", "data.noise")
    limits.within(rows, limits.ROWS, "points")
    family_of(setup).check(max(rows, len(data.test or ())))
    _check_numbers(setup.learner.weights, "A weight", 1e100)


def check_setup(setup: Setup) -> None:
    _check_members(setup.model)
    check_settings(setup, len(setup.data.points))
    for points in (setup.data.points, setup.data.test):
        if points is not None:
            _check_numbers(points.x, "An input")
            _check_numbers(points.y, "A value of y")
            family_of(setup).check_inputs(points.x)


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
        family_of(pin.setup).restore(np.array(pin.weights))


def _check_members(model: Model, depth: int = 0) -> None:
    limits.within(depth, limits.NESTED_VOTES, "levels of blends within blends")
    limits.within(len(model.members), limits.PINS, "members of a blend")
    for member in model.members:
        schema.verify(member)
        _check_numbers((member.alpha, *member.low, *member.high, *member.learner.weights), "A member's setting", 1e100)
        _check_numbers(member.weights or (), "A member's weight", 1e300)
        if member.alpha < 0:
            raise Refusal("A member's α is below 0.")
        _check_members(member.model, depth + 1)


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
    if data.inputs > 2 - data.is_regression or (data.target != OWN_BOUNDARY and data.inputs != plain_inputs(data)):
        raise Refusal("The columns do not match the target.")
    if own := data.boundary:
        schema.verify(own)
        _check_numbers((*own.low, *own.high), "The target's range")
        _check_numbers(own.weights, "A weight of the target", 1e100)
        _check_members(own.model)
        if not len(own.low) == len(own.high) == data.inputs == 2 - data.is_regression:
            raise Refusal("The target does not match its inputs.")
    target_of(data)


def _check_numbers(values: np.typing.ArrayLike, what: str, limit: float = limits.VALUE) -> None:
    array = np.asarray(values)
    if array.size and not -limit <= array.min() <= array.max() <= limit:
        raise Refusal(f"{what} is undefined or beyond ±{limit:.0e}.".replace("e+", "e"))
