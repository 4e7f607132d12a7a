"""The card that lists the candidates."""

from typing import Any

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.validation.grid import (
    lambdas_of,
    offers_ridge,
    orders_of,
    standing_in,
    varies_lambda,
    varies_order,
)
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.transform import has_bias
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.widgets.cards import Column
from lfd_desktop.ui.workbench.model_cards import rule


def add_grid(view: WorkbenchView[Any], alone: bool = True, validation: bool = True) -> None:
    """The candidates' card, then the workbench's. `alone`, it takes the place of their Q and λ."""
    _add_grid_card(view.left, alone)
    view.add_setup(
        model=lambda e: not (alone and varies_order(e)),
        learner=lambda e: not (alone and standing_in(e)),
        penalty=lambda e: not (alone and varies_lambda(e)),
        validation=validation,
    )


def _add_grid_card(column: Column, alone: bool) -> None:
    card = column.card("CANDIDATES")
    card.setting("validation.lowest", varies_order)
    card.setting("validation.highest", varies_order)
    card.setting("validation.ridge", offers_ridge)
    card.sentence(_listed, key="validation.highest")
    more = card.fold("Values of λ", varies_lambda)
    for name in ("least", "most", "lambdas", "zero"):
        more.setting(f"validation.{name}")
    if alone:
        more = card.fold("More", lambda e: varies_order(e) or varies_lambda(e))
        more.setting("model.basis", varies_order)
        more.setting("learner.penalty", lambda e: varies_lambda(e) and rule(e).has_loss, "")
        more.setting("learner.free_bias", lambda e: varies_lambda(e) and has_bias(e.model))


def _listed(experiment: Experiment) -> str:
    orders, lambdas = len(orders_of(experiment)), len(lambdas_of(experiment))
    parts = [text.count(count, noun) for count, noun in ((orders, "order"), (lambdas, "λ value")) if count]
    said = f"M = {' × '.join(parts) or 1}{f' = {orders * lambdas:,}' * (len(parts) > 1)}."
    if not orders:
        said += " These features have no order."
    if standing_in(experiment):
        said += f" Ridge stands in for the workbench’s {rule(experiment).title}, which has no λ."
    elif not lambdas:
        said += " This learner has no use for λ."
    return said
