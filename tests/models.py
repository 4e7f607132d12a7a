"""An example of each model family, for the tests that run over all of them."""

from lfd_desktop.model.edits import change
from lfd_desktop.model.families import FAMILIES
from lfd_desktop.model.labs.bagging.blend import Blend
from lfd_desktop.model.settings.experiment import Experiment

_QUICK = {
    "data.n": 30,
    "data.noise": 0.1,
    "data.validate": "20%",
    "learner.steps": 20,
    "repeat.runs": 3,
    "repeat.largest": 20,
    "overfitting.complex": 4,
    "overfitting.largest": 8,
    "overfitting.curve_runs": 2,
    "overfitting.bias_runs": 5,
    "overfitting.map_runs": 1,
    "validation.folds": 3,
    "validation.runs": 2,
    "validation.highest": 2,
    "validation.lambdas": 2,
    "bagging.members": 3,
}
# A family is reached by its first set and its first learner that suits the task, unless it needs more than that.
_NEEDS_MORE = {
    "Bagged": lambda experiment: change(experiment, {"model.bagged": 3}),
    "Blended": lambda experiment: Blend(experiment).finish().sent(experiment),
}


def _suits(family, target):
    setup = change(Experiment(), {"data.target": target}).setup
    return not family.learners or any(family.offers(each, setup) for each in family.learners)


CASES = [(family.__name__, target) for family in FAMILIES for target in ("circle", "sine") if _suits(family, target)]


def example(name, target):
    experiment = change(Experiment(), _QUICK | {"data.target": target})
    if name in _NEEDS_MORE:
        return _NEEDS_MORE[name](experiment)
    (family,) = [each for each in FAMILIES if each.__name__ == name]
    learner = [{"learner.name": each} for each in family.learners if family.offers(each, experiment.setup)]
    return change(experiment, {"model.hypothesis": next(iter(family.sets)), **next(iter(learner), {})})
