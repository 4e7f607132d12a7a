"""The card that lists the candidates."""

from typing import Any

from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.validation.grid import (
    ladder_of,
    lambdas_of,
    levels_of,
    setup_of,
    standing_in,
    varies_lambda,
)
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.labs.on_workbench import LevelSlider, WorkbenchView
from lfd_desktop.ui.widgets.cards import Column
from lfd_desktop.ui.workbench.model_cards import uses


def add_grid(view: WorkbenchView[Any], alone: bool = True, validation: bool = True) -> None:
    """The candidates' card, then the workbench's. `alone`, it takes the place of their Q and λ."""
    _add_grid_card(view.left, alone)
    view.add_setup(
        model=lambda e: not (alone and family_of(e.setup).single.linear and ladder_of(e)),
        is_swept=lambda e: alone and ladder_of(e),
        learner=lambda e: not (alone and standing_in(e)),
        penalty=lambda e: not (alone and varies_lambda(e)),
        validation=validation,
    )


def _add_grid_card(column: Column, alone: bool) -> None:
    card = column.card("CANDIDATES")
    for name in ("lowest", "highest"):
        card.add(LevelSlider(column.document, f"validation.{name}"), ladder_of)
    card.setting("validation.ridge", lambda e: family_of(e.setup).regularized)
    card.sentence(_listed, key="validation.highest")
    more = card.fold("Values of λ", varies_lambda)
    for name in ("least", "most", "lambdas", "zero"):
        more.setting(f"validation.{name}")
    if alone:
        more = card.fold("More", lambda e: family_of(e.setup).single.linear and (ladder_of(e) or varies_lambda(e)))
        more.setting("model.basis", ladder_of)
        more.setting("learner.penalty", lambda e: varies_lambda(e) and uses("learner.penalty")(e), "")
        more.setting("learner.free_bias", lambda e: "learner.free_bias" in family_of(setup_of(e)).uses)


def _listed(experiment: Experiment) -> str:
    sets, lambdas = len(levels_of(experiment)), len(lambdas_of(experiment))
    parts = [text.count(count, noun) for count, noun in ((sets, "set"), (lambdas, "λ value")) if count]
    said = f"M = {' × '.join(parts) or 1}{f' = {sets * lambdas:,}' * (len(parts) > 1)}."
    return said + " This hypothesis set has no order." * (not sets) + " This model has no use for λ." * (not lambdas)
