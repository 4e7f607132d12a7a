"""The cards that choose the hypothesis set and the learner. Labs show them too."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import FAMILIES, family_of, own_settings
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.families.linear.own import OwnLearner
from lfd_desktop.model.families.networks.settings import INPUTS
from lfd_desktop.model.families.stepping import BATCH, OPTIMIZER
from lfd_desktop.model.families.votes import BAGGED, DRAWS
from lfd_desktop.model.report import describe_size
from lfd_desktop.model.settings import expressions
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.layout import as_typed, own_names
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import Card, When, button
from lfd_desktop.ui.widgets.controls import Choice, Control, Entry, Slider
from lfd_desktop.ui.widgets.labels import Formula, Text
from lfd_desktop.ui.widgets.markup import Verbatim

_SELDOM = (OPTIMIZER.path, BATCH.path)


class _Phi(Control):
    """Φ or g, typeset. A typed list stays plain text."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "model.hypothesis")
        self.setObjectName("phi")
        self._formula, self._typed = Formula(), Text()
        self.row.addWidget(self._formula)
        self.row.addWidget(self._typed)

    def display(self, experiment: Experiment, value: str) -> None:
        family = family_of(experiment.setup)
        self._formula.setVisible(bool(family.formula))
        self._formula.set(family.formula)
        names = () if family.formula or not (linear := family.single.linear) else linear.features.names
        shown = names if len(names) <= 12 else (*names[:10], "…", names[-1])
        self._typed.say_or_hide(Verbatim(f"Φ(x) = ({', '.join(map(text.feature, shown))})" * bool(names)))


class _Monomials(Control):
    """A button for each low-order monomial, which puts it into the typed list or takes it out."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "model.features")
        self.setObjectName("monomials")
        self._buttons: list[QPushButton] = []
        self._names: tuple[str, ...] = ()
        holder = QWidget()
        self._grid = QGridLayout(holder)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self.row.addWidget(holder)

    def display(self, experiment: Experiment, value: str) -> None:
        inputs = experiment.data.inputs
        names = Polynomial.full({1: 8, 2: 4}.get(inputs, 2 if inputs < 5 else 1), inputs).names[1:17]
        self._names = tuple(as_typed(name, experiment.data.layout) for name in names)
        while len(self._buttons) < len(self._names):
            i = len(self._buttons)
            self._buttons.append(button("", lambda i=i: self._toggle(self._names[i])))  # type: ignore[misc]
            self._buttons[i].setCheckable(True)
            self._buttons[i].setStyleSheet("padding: 3px 0")
            self._grid.addWidget(self._buttons[i], i // 4, i % 4)
        listed = self._listed(experiment)
        for i, each in enumerate(self._buttons):
            each.setVisible(i < len(self._names))
            if i < len(self._names):
                each.setText(text.feature(self._names[i]))
                each.setChecked(self._names[i] in listed)

    def _listed(self, experiment: Experiment) -> list[str]:
        data = experiment.data
        return list(expressions.parse(experiment.model.features, data.inputs, True, own_names(data.layout)).names[1:])

    def _toggle(self, name: str) -> None:
        listed = self._listed(self.document.experiment)
        self.commit(", ".join([other for other in listed if other != name] if name in listed else [*listed, name]))


class _OrderSlider(Slider):
    def stops(self, experiment: Experiment) -> list[int]:
        return list(super().stops(experiment))[not experiment.data.is_regression :]


def uses(path: str) -> When:
    """A control is shown only where the model heeds its setting."""
    return lambda experiment: path in _model_of(experiment.setup)[1]


@lru_cache(1)
def _model_of(setup: Setup) -> tuple[Family, set[str]]:
    """Dozens of rows ask about the same setup."""
    family = family_of(setup)
    return family, family.uses


def hint(path: str) -> Callable[[Experiment], str]:
    return lambda experiment: _model_of(experiment.setup)[0].hint(path)


def hypothesis_card(document: Document, title: str = "2  HYPOTHESIS SET", is_swept: When = lambda _: False) -> Card:
    """Where a lab sweeps the model's ladder, what depends on that setting is left out."""

    def wanted(experiment: Experiment, path: str) -> bool:
        ladder = family_of(experiment.setup).ladder if is_swept(experiment) else None
        return not (ladder and ladder.path == path)

    card, custom = Card(document, title), uses("model.features")
    card.add(Choice(document, "model.hypothesis", "", _hypotheses))
    card.setting(INPUTS.path, uses(INPUTS.path))  # it decides which of the next rows apply
    card.add(_OrderSlider(document, "model.order"), lambda e: uses("model.order")(e) and wanted(e, "model.order"))
    card.setting("model.basis", uses("model.basis"))
    card.add(Entry(document, "model.features", ""), custom).field.setPlaceholderText("x1^2, abs(x1-x2), sin(pi*x1)")
    card.add(_Monomials(document), custom)
    card.setting("model.no_bias", custom)
    _add_own_settings(card, "model", wanted)
    card.add(_Phi(document))
    card.sentence(lambda e: "" if is_swept(e) else describe_size(family_of(e.setup)))
    card.sentence(_scaling, key="data.scale")
    return card


def learner_card(document: Document, title: str = "3  LEARNER", player: Player | None = None) -> Card:
    """With a player, it also shows the rate that was chosen automatically."""
    card = Card(document, title)
    card.add(Choice(document, "learner.name", "", _learners), uses("learner.name"))
    card.sentence(hint("learner.name"), key="learner.name")
    card.sentence(_own_learner, key="learner.name")
    card.setting("learner.loss", lambda e: uses("learner.loss")(e) and not e.data.is_regression)
    _add_own_settings(card, "learner", lambda e, path: not _is_folded_away(e, path))
    card.setting("learner.eta", uses("learner.eta"))
    if player:
        rate = Text("", "muted", "small")
        card.add(rate, lambda e: uses("learner.eta")(e) and e.learner.eta is None and not BAGGED.of(e), "learner.eta")
        player.changed.connect(lambda: rate.say(_automatic_rate(player)))
        rate.say(_automatic_rate(player))
    card.setting("learner.steps", uses("learner.steps"))
    card.sentence(_by_hand, key="learner.start")
    more = card.fold("More", lambda e: uses("learner.start")(e) or uses("learner.pick")(e))
    for path in ("learner.start", "learner.pick", "learner.unit_step"):
        more.setting(path, uses(path))
    for path in _SELDOM:
        more.setting(path, lambda e, path=path: uses(path)(e) and _is_folded_away(e, path))  # type: ignore[misc]
    return card


def _is_folded_away(experiment: Experiment, path: str) -> bool:
    """A network needs these at hand. Any other model has them under More."""
    return path in _SELDOM and not uses(INPUTS.path)(experiment)


def _add_own_settings(card: Card, group: str, wanted: Callable[[Experiment, str], bool]) -> None:
    paths = [each.path for each in own_settings(group) if each != INPUTS]
    for path in sorted(paths, key=lambda path: path in (BAGGED.path, DRAWS.path)):
        card.setting(path, lambda e, path=path: uses(path)(e) and wanted(e, path))  # type: ignore[misc]
        card.sentence(hint(path), key=path)


def _own_learner(experiment: Experiment) -> str:
    if not experiment.learner.own:
        return ""
    plays = isinstance(family_of(experiment.setup), OwnLearner)
    said = "Your learner has not run on these points and features. [Run it](action:my_learner)"
    said = "Your learner plays, with this one beside it." if plays else said
    return f"{said} [Stop it](action:stop_my_learner)"


def _by_hand(experiment: Experiment) -> str:
    shown = experiment.learner.start == "hand" and family_of(experiment.setup).single.linear is not None
    return "Step 0 is set by hand. [Start from w = 0](set:learner.start=zero)" * shown


def _automatic_rate(player: Player) -> str:
    return f"Automatic η = {text.number(player.run.eta)}"


def _hypotheses(experiment: Experiment) -> dict[str, str]:
    setup = experiment.setup
    return {
        name: title
        for family in FAMILIES
        for name, title in family.sets.items()
        if family.offers(name, setup) or name == setup.model.hypothesis
    }


def _learners(experiment: Experiment) -> dict[str, str]:
    setup = experiment.setup
    suited = [family for family in FAMILIES if setup.model.hypothesis in family.sets]
    return {name: title for family in suited for name, title in family.learners.items() if family.offers(name, setup)}


def _scaling(experiment: Experiment) -> str:
    data = experiment.data
    if (
        not (data.layout or data.scale == "unit")
        or not family_of(put(experiment.setup, {"data.scale": "unit"})).scaling
    ):
        return ""
    if data.scale == "none":
        return "Inputs as they are. [Map them to ±1](set:data.scale=unit)"
    maps = family_of(experiment.setup).scaling
    return "\n".join([*maps[:4], *["…"] * (len(maps) > 4), "[Use the inputs as they are](set:data.scale=none)"])
