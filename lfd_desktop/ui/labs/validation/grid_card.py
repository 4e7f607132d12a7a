"""The card that lists the candidates, and the union bound over them."""

from typing import Any

from lfd_desktop.core.bounds import hoeffding_epsilon, hoeffding_log_probability
from lfd_desktop.model import text
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.validation.grid import (
    lambdas_of,
    offers_ridge,
    orders_of,
    standing_in,
    varies_lambda,
    varies_order,
)
from lfd_desktop.model.transform import has_bias
from lfd_desktop.ui.labs.figures import (
    small_print,
)
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.widgets.cards import Column
from lfd_desktop.ui.widgets.labels import Formula, Text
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


class UnionCard:
    def __init__(self, column: Column) -> None:
        column.card("BOUNDS", lambda e: e.data.real).sentence(lambda _: SQUARED_ERROR)
        self._document = column.document
        self.card = card = column.card("THE UNION BOUND", lambda e: not e.data.real)
        card.add(Formula(r"\epsilon = \sqrt{\ln(2M/\delta) \,/\, 2K}", 1.05))
        self._value, self._said = card.add(Text()), small_print(card)
        self._value.setObjectName("union")
        more = card.fold("δ and ε")
        more.setting("bounds.delta")
        more.setting("bounds.epsilon")
        self._chance = small_print(more)

    def say(self, k: int, models: int, if_random: str = "") -> None:
        bounds = self._document.experiment.bounds
        if not k:
            for label, said in ((self._value, "It needs held-out points."), (self._said, "No bound here covers E_cv.")):
                label.say(said)
            self._chance.say("")
            return
        one, union = (hoeffding_epsilon(k, bounds.delta, m) for m in (1, models))
        self._value.say(f"**±{union:.3f}** for M = {models:,}, K = {k:,}")
        self._said.say(
            f"around the winner’s E_val, {text.percent(1 - bounds.delta)} sure{if_random}. It covers g⁻, not the "
            f"retrained g or E_cv. One fixed model gets ±{one:.3f}." + " So few points rule out nothing." * (union >= 1)
        )
        log_chance = hoeffding_log_probability(k, bounds.epsilon, models)
        self._chance.say(f"P[gap > {text.number(bounds.epsilon)}] ≤ {text.from_log(log_chance)}")
