"""The cards that choose the hypothesis set and the learner. Labs show them too."""

import re

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from lfd_desktop.core.features import Polynomial
from lfd_desktop.core.learners import RULES, Rule
from lfd_desktop.model import expressions, text
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.layout import as_typed, own_names
from lfd_desktop.model.report import size_of
from lfd_desktop.model.transform import features_of, scaling
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import Card, button
from lfd_desktop.ui.widgets.controls import Choice, Control, Entry, Slider
from lfd_desktop.ui.widgets.labels import Formula, Text
from lfd_desktop.ui.widgets.markup import Verbatim


class _Phi(Control):
    """Φ, typeset. A typed list stays plain text."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "model.hypothesis")
        self.setObjectName("phi")
        self._formula, self._typed = Formula(), Text()
        self.row.addWidget(self._formula)
        self.row.addWidget(self._typed)

    def display(self, experiment: Experiment, value: str) -> None:
        names = features_of(experiment.data, experiment.model).names
        most = 12 if value == "custom" else 3 if "L" in names[-1] else 6
        shown = names if len(names) <= most else (*names[: most - 2 + (most == 3)], "…", names[-1])
        self._formula.setVisible(value != "custom")
        self._typed.say_or_hide(Verbatim(f"Φ(x) = ({', '.join(map(text.feature, shown))})" * (value == "custom")))
        if value != "custom":
            latex = re.sub(r"\^(\d+)", r"^{\1}", re.sub(r"([xL])(\d+)", r"\1_{\2}", r",\, ".join(shown)))
            self._formula.set(rf"\Phi(\mathbf{{x}}) = ({latex.replace('*', '')})")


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
        return list(super().stops(experiment))[not experiment.data.real :]


def hypothesis_card(document: Document, title: str = "2  HYPOTHESIS SET") -> Card:
    def polynomial(experiment: Experiment) -> bool:
        return experiment.model.hypothesis == "polynomial"

    def custom(experiment: Experiment) -> bool:
        return experiment.model.hypothesis == "custom"

    card = Card(document, title)
    card.add(Choice(document, "model.hypothesis", "", _hypotheses))
    card.add(_OrderSlider(document, "model.order"), polynomial)
    card.setting("model.basis", polynomial)
    card.add(Entry(document, "model.features", ""), custom).field.setPlaceholderText("x1^2, abs(x1-x2), sin(pi*x1)")
    card.add(_Monomials(document), custom)
    card.setting("model.no_bias", custom)
    card.add(_Phi(document))
    card.sentence(lambda e: size_of(e.setup))
    card.sentence(_scaling, key="data.scale")
    return card


def learner_card(document: Document, title: str = "3  LEARNER", player: Player | None = None) -> Card:
    """With a player, it also shows the rate that was chosen automatically."""

    def iterates(experiment: Experiment) -> bool:
        return experiment.learner.name != "solve"

    card = Card(document, title)
    card.add(Choice(document, "learner.name", "", _learners))
    card.setting("learner.loss", lambda e: rule(e).has_loss and not e.data.real)
    card.setting("learner.eta", lambda e: rule(e).has_rate)
    if player:
        rate = card.add(Text("", "muted", "small"), lambda e: rule(e).has_rate and e.learner.eta is None, "learner.eta")
        player.changed.connect(lambda: rate.say(_automatic_rate(player)))
        rate.say(_automatic_rate(player))
    card.setting("learner.steps", iterates)
    card.sentence(
        lambda e: "Step 0 is set by hand. [Start from w = 0](set:learner.start=zero)" * (e.learner.start == "hand"),
        key="learner.start",
    )
    more = card.fold("More", iterates)
    more.setting("learner.start")
    more.setting("learner.pick", lambda e: rule(e).picks)
    more.setting("learner.unit_step", lambda e: e.learner.name == "gd")
    return card


def rule(experiment: Experiment) -> Rule:
    return RULES[experiment.learner.name]


def _automatic_rate(player: Player) -> str:
    return f"Automatic η = {text.number(player.run.eta)}"


def _hypotheses(experiment: Experiment) -> dict[str, str]:
    hidden = "circles" if experiment.data.real and experiment.model.hypothesis != "circles" else ""
    return {name: title for name, title in SETTINGS["model.hypothesis"].choices.items() if name != hidden}


def _learners(experiment: Experiment) -> dict[str, str]:
    return {name: each.title for name, each in RULES.items() if each.has_loss or not experiment.data.real}


def _scaling(experiment: Experiment) -> str:
    data = experiment.data
    if experiment.model.hypothesis == "custom" or not (data.layout or data.scale == "unit"):
        return ""
    if data.scale == "none":
        return "Inputs as they are. [Map them to ±1](set:data.scale=unit)"
    maps = scaling(features_of(data, experiment.model))
    return "\n".join([*maps[:4], *["…"] * (len(maps) > 4), "[Use the inputs as they are](set:data.scale=none)"])
