"""The Q × λ grid that the lab's settings ask for."""

from typing import Any

import numpy as np

from lfd_desktop.core.data.features import feature_count
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import LEAST_SQUARES
from lfd_desktop.model.labs.validation.settings import CANDIDATES
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.recipe import uses_lambda
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup

_AUTO_ORDER, _AUTO_WEIGHTS = 10, 45
SMALLER = "Try fewer orders or values of λ."


def offers_ridge(experiment: Experiment) -> bool:
    """PLA and pocket, unless they start from ridge, give a grid of one row in which little is left to select."""
    return not (RULES[experiment.learner.name].has_loss or uses_lambda(experiment.learner))


def standing_in(experiment: Experiment) -> dict[str, Any]:
    """The settings by which the candidates' learner differs from the workbench's."""
    ridge = LEAST_SQUARES | {"learner.penalty": "l2", "learner.start": "zero"}
    return ridge if experiment.validation.ridge and offers_ridge(experiment) else {}


def setup_of(experiment: Experiment) -> Setup:
    return put(experiment.setup, standing_in(experiment))


def varies_lambda(experiment: Experiment) -> bool:
    return uses_lambda(setup_of(experiment).learner)


def varies_order(experiment: Experiment) -> bool:
    """Circles and typed features have no order, so they stay as they are."""
    return experiment.model.hypothesis in ("lines", "polynomial")


def orders_of(experiment: Experiment) -> range:
    settings, inputs = experiment.validation, experiment.data.inputs
    if not varies_order(experiment):
        return range(0)
    small = [order for order in range(_AUTO_ORDER + 1) if feature_count(order, inputs) <= _AUTO_WEIGHTS]
    highest = max(small[-1], settings.lowest) if settings.highest is None else settings.highest
    return range(min(settings.lowest, highest), max(settings.lowest, highest) + 1)


def lambdas_of(experiment: Experiment) -> list[float]:
    """Rising, and rounded so that the number shown is the number used."""
    settings = experiment.validation
    if not varies_lambda(experiment):
        return []
    spaced = np.geomspace(settings.least, settings.most, settings.lambdas)
    return [0.0] * settings.zero + sorted({float(f"{lam:.3g}") for lam in spaced})


def grid_key(experiment: Experiment) -> object:
    return orders_of(experiment), lambdas_of(experiment), standing_in(experiment)


def candidates_of(experiment: Experiment) -> Candidates:
    orders, lambdas = orders_of(experiment), lambdas_of(experiment)
    if (count := len(orders) * len(lambdas)) > CANDIDATES:
        grid = f"{text.count(len(orders), 'order')} by {len(lambdas):,} values of λ"
        raise Refusal(
            f"A grid of {grid} has {count:,} models, over the limit of {CANDIDATES}. {SMALLER}", "validation.lambdas"
        )
    try:
        return Candidates(setup_of(experiment), orders, lambdas)
    except Refusal as refusal:
        raise Refusal(f"The grid’s highest order is too high. {refusal}", "validation.highest") from None
