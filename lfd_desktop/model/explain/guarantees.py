"""The bounds at one step: each value, and a plain sentence on whether it holds here."""

from functools import lru_cache
from typing import NamedTuple

from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.clopper_pearson import exact_interval
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.measurements import Measure, Measurements
from lfd_desktop.model.settings.experiment import Bounds
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data

SQUARED_ERROR = "These bounds are for errors between 0 and 1. Squared error has no ceiling, so none of them applies."


class Guarantee(NamedTuple):
    title: str
    sentence: str
    epsilon: float | None = None
    interval: tuple[float, float] | None = None  # where E_out lies, with confidence 1 − δ
    useful: bool = False  # it applies here, and rules something out
    chance: str = ""  # the same bound read from ε to a probability

    @property
    def value(self) -> str:
        if self.epsilon is not None:
            return f"±{self.epsilon:.3f}"
        return f"{self.interval[0]:.3f} to {self.interval[1]:.3f}" if self.interval else ""


class Guarantees(NamedTuple):
    hoeffding: Guarantee
    exact: Guarantee
    union: Guarantee
    test: Guarantee | None  # Hoeffding on the test set, when validation has the first place
    vc: Guarantee
    fixed: Guarantee  # Hoeffding at the training N, to set against VC


def guarantees_of(measured: Measurements, settings: Bounds) -> Guarantees | None:
    """None for regression, which no bound here covers."""
    data = measured.run.setup.data
    if data.is_regression:
        return None
    on_test = bool(measured.e_test.n and not measured.e_val.n)
    held, name = (measured.e_test, "E_test") if on_test else (measured.e_val, "E_val")
    both = measured.e_test.n and measured.e_val.n
    settings_of_vc, settings = settings, put(settings, {"models": settings.models * measured.run.compared})
    if_random = _RANDOM_ROWS if on_test else _if_random(data)
    spent = "" if on_test or not held.n else measured.run.family.spent
    return Guarantees(
        _withdrawn("Hoeffding", spent) or _hoeffding("Hoeffding", held, name, settings, settings.models, if_random),
        _withdrawn("Exact", spent) or _exact(held, settings),
        _withdrawn("Union", spent) or _union(held, name, settings, if_random),
        _hoeffding("Test set", measured.e_test, "E_test", settings, 1, _RANDOM_ROWS) if both else None,
        _vc(measured, settings_of_vc, _if_random(data)),
        _fixed(measured.e_in.n, settings),
    )


_RANDOM_ROWS = "the rows are a random sample"


def _withdrawn(title: str, why: str) -> Guarantee | None:
    return Guarantee(title, f"does not hold here. {why}") if why else None


def _if_random(data: Data) -> str:
    if data.edited or not (data.known or data.source):
        return "these were a random sample"
    return "" if data.known else _RANDOM_ROWS


def _provided(*conditions: str) -> str:
    given = [condition for condition in conditions if condition]
    return f", if {' and '.join(given)}" if given else ""


def _around(error: Measure, epsilon: float) -> tuple[float, float]:
    return max((error.value or 0) - epsilon, 0), min((error.value or 0) + epsilon, 1)


def _chance(log_probability: float, epsilon: float) -> str:
    value = text.from_log(log_probability)
    return f"P[gap > {text.number(epsilon)}] ≤ {value}{', which says nothing' if log_probability >= 0 else ''}."


def _held_out(title: str, sentence: str, held: Measure, settings: Bounds, m: int) -> Guarantee:
    epsilon = bounds.hoeffding_epsilon(held.n, settings.delta, m)
    interval = _around(held, epsilon)
    if interval == (0, 1):
        sentence += " So few points rule out nothing."
    chance = _chance(bounds.hoeffding_log_probability(held.n, settings.epsilon, m), settings.epsilon)
    return Guarantee(title, sentence, epsilon, interval, interval != (0, 1), chance)


def _hoeffding(title: str, held: Measure, name: str, settings: Bounds, models: int, if_random: str) -> Guarantee:
    if not held.n:
        return Guarantee(title, "needs points that training never saw. It never covers E_in of a learned g.")
    sentence = f"around {name} on K = {held.n:,} points{_provided(f'this model was not chosen by {name}', if_random)}."
    if models > 1:
        return Guarantee(title, f"does not hold for the best of {models:,} models. Use the union bound.")
    return _held_out(title, sentence, held, settings, 1)


def _union(held: Measure, name: str, settings: Bounds, if_random: str) -> Guarantee:
    if not held.n:
        return Guarantee("Union", "needs held-out points too.")
    sentence = (
        f"around {name} for the best of M = {text.count(settings.models, 'model')} listed beforehand"
        f"{_provided(if_random)}. It covers g⁻, not a retrained g."
    )
    return _held_out("Union", sentence, held, settings, settings.models)


def _exact(held: Measure, settings: Bounds) -> Guarantee:
    if held.mistakes is None:
        return Guarantee("Exact", "needs held-out points too.")
    sentence = "from the binomial itself (Clopper–Pearson). It holds when Hoeffding does, and is tighter."
    if settings.models > 1:
        return Guarantee("Exact", f"does not hold for the best of {settings.models:,} models.")
    interval = exact_interval(held.mistakes, held.n, settings.delta)
    return Guarantee("Exact", sentence, None, interval, useful=True)


def _vc(measured: Measurements, settings: Bounds, if_random: str) -> Guarantee:
    capacity = measured.run.family.capacity
    if capacity.d_vc is None:
        return Guarantee("VC", f"gives no bound, since {capacity.spelled}. {capacity.why}")
    n, growth = measured.e_in.n, bounds.GROWTH[settings.growth](capacity.d_vc)
    if not n:
        return Guarantee("VC", "needs training points.")
    epsilon = bounds.vc_epsilon(n, settings.delta, growth)
    interval = _around(measured.e_in, epsilon)
    useful = interval != (0, 1)
    if useful:
        chosen = "H itself was not chosen by the data" if settings.models > 1 else ""
        sentence = f"around E_in for any g in H at N = {n:,}{_provided(chosen, if_random)}."
    else:
        sentence = f"guarantees nothing yet at N = {n:,}."
    if epsilon > settings.epsilon:
        enough = vc_sample_size(capacity.d_vc, settings.epsilon, settings.delta, settings.growth)
        sentence += f" It reaches ±{text.number(settings.epsilon)} at N = {enough:,}."
    form = "Sauer's sum" if settings.growth == "sauer" else "N to the power d_vc"
    chance = f"{_chance(bounds.vc_log_probability(n, settings.epsilon, growth), settings.epsilon)} m_H is {form}."
    return Guarantee("VC", sentence, epsilon, interval, useful, chance)


def _fixed(n: int, settings: Bounds) -> Guarantee:
    if not n:
        return Guarantee("One fixed h", "needs training points.")
    sentence = f"is Hoeffding at the training N = {n:,}. It does not cover g, which was chosen by these points."
    chance = _chance(bounds.hoeffding_log_probability(n, settings.epsilon), settings.epsilon)
    return Guarantee("One fixed h", sentence, bounds.hoeffding_epsilon(n, settings.delta), chance=chance)


@lru_cache(256)
def vc_sample_size(d_vc: int, epsilon: float, delta: float, growth: str) -> int:
    return bounds.sample_size(lambda n: bounds.vc_epsilon(n, delta, bounds.GROWTH[growth](d_vc)), epsilon)
