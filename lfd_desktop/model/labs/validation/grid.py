"""The grid that the lab's settings ask for: levels of the model's ladder, such as orders Q, by values of λ."""

from typing import Any

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.family import Ladder
from lfd_desktop.model.labs.validation.settings import CANDIDATES
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup

SMALLER = "Try a smaller grid."


def standing_in(experiment: Experiment) -> dict[str, Any]:
    """The settings by which the candidates' learner differs from the workbench's."""
    return family_of(experiment.setup).regularized if experiment.validation.ridge else {}


def setup_of(experiment: Experiment) -> Setup:
    return put(experiment.setup, standing_in(experiment))


def varies_lambda(experiment: Experiment) -> bool:
    return "learner.lam" in family_of(setup_of(experiment)).uses


def ladder_of(experiment: Experiment) -> Ladder | None:
    """Circles and typed features have no order, so they stay as they are."""
    family = family_of(experiment.setup)
    return family.ladder if family.is_on_ladder else None


def levels_of(experiment: Experiment) -> range:
    settings = experiment.validation
    if (ladder := ladder_of(experiment)) is None:
        return range(0)
    highest = max(ladder.usual, settings.lowest) if settings.highest is None else settings.highest
    low, high = sorted(map(ladder.level, (settings.lowest, highest)))
    return range(low, high + 1)


def lambdas_of(experiment: Experiment) -> list[float]:
    """Rising, and rounded so that the number shown is the number used."""
    settings = experiment.validation
    if not varies_lambda(experiment):
        return []
    spaced = np.geomspace(settings.least, settings.most, settings.lambdas)
    return [0.0] * settings.zero + sorted({float(f"{lam:.3g}") for lam in spaced})


def grid_key(experiment: Experiment) -> object:
    return levels_of(experiment), lambdas_of(experiment), standing_in(experiment)


def remarks(experiment: Experiment) -> list[str]:
    said = f"Ridge stands in for the workbench’s {family_of(experiment.setup).title}, which has no λ."
    return [said] * bool(standing_in(experiment))


def candidates_of(experiment: Experiment) -> Candidates:
    levels, lambdas = levels_of(experiment), lambdas_of(experiment)
    if (count := len(levels) * len(lambdas)) > CANDIDATES:
        grid = f"{text.count(len(levels), 'set')} by {len(lambdas):,} values of λ"
        raise Refusal(
            f"A grid of {grid} has {count:,} models, over the limit of {CANDIDATES}. {SMALLER}", "validation.lambdas"
        )
    try:
        return Candidates(setup_of(experiment), levels, lambdas)
    except Refusal as refusal:
        raise Refusal(f"The grid’s richest set is too large. {refusal}", "validation.highest") from None
