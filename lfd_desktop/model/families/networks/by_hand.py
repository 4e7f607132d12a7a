"""Edits made in the diagram: setting weights, and adding or removing units and layers."""

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.edits import change
from lfd_desktop.model.families.networks.settings import BY_HAND, HIDDEN, layers_of, spelled
from lfd_desktop.model.settings.checks import check_setup
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put

_NEW_LAYER = 4  # units, where there is no layer to copy


def start_from(experiment: Experiment, w: Floats) -> Experiment:
    after = put(experiment, {BY_HAND.path: True, "learner.weights": tuple(w.tolist())})
    check_setup(after.setup)
    return after


def set_weight(experiment: Experiment, w: Floats, place: int, value: float) -> Experiment:
    """Step 0 becomes w, with this one weight changed."""
    w = w.copy()
    w[place] = value
    return start_from(experiment, w)


def with_units(experiment: Experiment, layer: int, more: int) -> Experiment:
    """Layers count from 1. One that loses its last unit goes."""
    layers = list(layers_of(HIDDEN.of(experiment)))
    layers[layer - 1] += more
    return change(experiment, {HIDDEN.path: spelled(filter(None, layers))})


def with_layers(experiment: Experiment, more: int) -> Experiment:
    """One more hidden layer like the last, or one fewer."""
    layers = layers_of(HIDDEN.of(experiment))
    layers = (*layers, layers[-1] if layers else _NEW_LAYER) if more > 0 else layers[:-1]
    return change(experiment, {HIDDEN.path: spelled(layers)})
