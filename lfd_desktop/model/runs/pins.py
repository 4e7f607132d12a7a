"""Pinning a run, to compare others with it."""

from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment, Pin
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

LETTERS = "ABCDE"


def pin(experiment: Experiment, measured: Measurements) -> Experiment:
    if len(experiment.pins) >= limits.PINS:
        raise Refusal(f"At most {limits.PINS} runs can be pinned. Unpin them to start again.")
    if not measured.e_in.n:
        raise Refusal("There is no run to pin yet. Place some points.")
    new = Pin(describe(measured.run), measured.run.setup, measured.t, tuple(measured.g.tolist()))
    return put(experiment, {"pins": (*experiment.pins, new)})


def describe(run: Run) -> str:
    model, learner = run.setup.model, run.setup.learner
    sets = {"lines": "Q = 1", "polynomial": f"Q = {model.order}", "circles": "circles", "custom": "own features"}
    parts = [learner.name.upper() if len(learner.name) < 4 else learner.name, sets[model.hypothesis]]
    if run.rule.has_loss and not run.setup.data.is_regression and learner.loss == "squared":
        parts.append("squared")
    if run.eta is not None:
        parts.append(f"η = {text.number(run.eta, 3)}")
    if run.recipe.objective.lam:
        parts.append(f"{'L1 ' * run.recipe.objective.l1}λ = {text.number(learner.lam, 3)}")
    if run.recipe.at_most:
        parts.append(f"k = {run.recipe.at_most}")
    return ", ".join(parts)


def same_axes(one: Experiment, other: Pin) -> bool:
    """Whether the pinned boundary means anything on the present canvas."""
    ours, theirs = one.data, other.setup.data
    return (ours.task, ours.columns) == (theirs.task, theirs.columns)
