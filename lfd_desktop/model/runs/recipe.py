"""From the learner's settings to the core's recipe."""

import math

from lfd_desktop.core.learning.losses import LOSSES, Objective
from lfd_desktop.core.learning.updates import RULES, Recipe
from lfd_desktop.model.settings.setup import Learner, Setup
from lfd_desktop.model.settings.transform import features_of, has_bias


def recipe_of(setup: Setup) -> Recipe:
    """Settings that do not apply to this learner are left out here, so that they change nothing."""
    learner, rule = setup.learner, RULES[setup.learner.name]
    objective = Objective(
        LOSSES[learner.loss],
        lam=learner.lam if uses_lambda(learner) else 0.0,
        free_bias=learner.free_bias and has_bias(setup.model),
        l1=learner.penalty == "l1" and rule.has_loss,
    )
    return Recipe(
        learner.name,
        objective,
        steps=learner.steps,
        pick=learner.pick,
        eta=learner.eta,
        unit_step=learner.unit_step and learner.name == "gd",
        start="zero" if learner.name == "solve" and learner.start != "hand" else learner.start,
        weights=learner.weights,
        at_most=learner.at_most if searches_subsets(learner) else None,
    )


def uses_lambda(learner: Learner) -> bool:
    """PLA and pocket meet λ only through the ridge solution that they may start from."""
    return learner.penalty != "subset" if RULES[learner.name].has_loss else learner.start == "ridge"


def searches_subsets(learner: Learner) -> bool:
    return (learner.penalty, learner.name, learner.loss) == ("subset", "solve", "squared")


def subsets(setup: Setup) -> int:
    features = len(features_of(setup.data, setup.model).names)
    return math.comb(features, min(setup.learner.at_most, features))
