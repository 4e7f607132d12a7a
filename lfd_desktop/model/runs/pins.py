"""Pinning a run, to compare others with it."""

import numpy as np

from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment, Pin
from lfd_desktop.model.settings.gestures import kept_numbers
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

LETTERS = "ABCDE"


def pin(experiment: Experiment, measured: Measurements) -> Experiment:
    if len(experiment.pins) >= limits.PINS:
        raise Refusal(f"At most {limits.PINS} runs can be pinned. Unpin them to start again.")
    if not measured.e_in.n:
        raise Refusal("There is no run to pin yet. Place some points.")
    return put(experiment, {"pins": (*experiment.pins, pin_of(measured.run, measured.t))})


def pin_of(run: Run, t: int) -> Pin:
    label = run.family.label + ("" if run.eta is None else f", η = {text.number(run.eta, 3)}")
    return Pin(label, run.setup, t, kept_numbers(run.g(t)))


def hypothesis_of(pin: Pin) -> Hypotheses:
    return family_of(pin.setup).restore(np.array(pin.weights))


def same_axes(one: Experiment, other: Pin) -> bool:
    """Whether the pinned boundary means anything on the present canvas."""
    ours, theirs = one.data, other.setup.data
    return (ours.task, ours.columns) == (theirs.task, theirs.columns)
