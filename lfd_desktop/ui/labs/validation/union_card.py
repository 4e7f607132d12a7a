"""The union bound over the candidates."""

from lfd_desktop.core.theory.bounds import hoeffding_epsilon, hoeffding_log_probability
from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.families import family_of
from lfd_desktop.ui.labs.quantities import small_print
from lfd_desktop.ui.widgets.cards import Column
from lfd_desktop.ui.widgets.labels import Formula, Text


class UnionCard:
    def __init__(self, column: Column) -> None:
        column.card("BOUNDS", lambda e: e.data.is_regression).sentence(lambda _: SQUARED_ERROR)
        self._document = column.document
        self.card = card = column.card("THE UNION BOUND", lambda e: not e.data.is_regression)
        card.add(Formula(r"\epsilon = \sqrt{\ln(2M/\delta) \,/\, 2K}", 1.05))
        self._value, self._said = card.add(Text()), small_print(card)
        self._value.setObjectName("union")
        more = card.fold("δ and ε")
        more.setting("bounds.delta")
        more.setting("bounds.epsilon")
        self._chance = small_print(more)

    def say(self, k: int, models: int, if_random: str = "") -> None:
        bounds, spent = self._document.experiment.bounds, family_of(self._document.experiment.setup).spent
        if not k or spent:
            for label, said in (
                (self._value, f"It does not hold here. {spent}" if k else "It needs held-out points."),
                (self._said, "No bound here covers E_cv."),
            ):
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
