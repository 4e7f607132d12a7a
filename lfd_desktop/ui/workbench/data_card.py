"""The card that chooses the data. Labs that work on the workbench's data show it too."""

from collections.abc import Sequence
from typing import Any

from lfd_desktop.core.data.targets import TARGETS
from lfd_desktop.files.tables.grid import on_lines
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, OWN_POINTS, TARGET_TITLES, validation_share
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.widgets.cards import Card, button
from lfd_desktop.ui.widgets.controls import Choice, Entry, Slider
from lfd_desktop.ui.widgets.markup import Verbatim

_SHARES = [f"{percent}%" for percent in range(91)]
_SIGMAS = [step / 50 for step in range(76)]


class _ValidationSlider(Slider):
    """Shows the share that is held out now, which placing points by hand dilutes."""

    def stops(self, experiment: Experiment) -> Sequence[Any]:
        return _SHARES

    def level(self, experiment: Experiment, value: Any) -> float:
        data = experiment.data
        if value is data.validate and data.edited and len(data.points):
            return float(data.points.held.mean())
        return validation_share(value, len(data.points))

    def spelled(self, experiment: Experiment, value: Any) -> str:
        return f"{self.level(experiment, value):.0%}"


class _NoiseSlider(Slider):
    def stops(self, experiment: Experiment) -> Sequence[Any]:
        return _SIGMAS if experiment.data.is_regression else super().stops(experiment)

    def spelled(self, experiment: Experiment, value: Any) -> str:
        self.label.say("Noise σ" if experiment.data.is_regression else "Noise")
        return text.number(value) if experiment.data.is_regression else text.percent(value)

    def read(self, typed: str) -> Any:
        """The field shows a percentage, so a bare 5 means 5%, while 0.05 means that too."""
        whole = typed.strip().isdecimal() and not self.document.experiment.data.is_regression
        return super().read(typed.strip() + "%" * whole)


class _Source(Choice):
    """A new task or target replaces the points. Where those were the user's own, say how to get them back."""

    def apply(self, value: Any, gesture: object) -> None:
        before = self.document.experiment.data
        super().apply(value, gesture)
        own = len(before.points) and (before.edited or not before.known)
        if own and self.document.experiment.data.points != before.points:
            said = "That replaced your points. Undo (Ctrl+Z) brings them back."
            if before.layout and self.path == "data.task":
                said += " To give a file another task, change how it is read."
            self.document.said.emit(said)


def new_sample(document: Document) -> None:
    data = document.experiment.data
    if data.known:
        document.set({"data.sample": (data.sample + 1) % 2**31})


def data_card(document: Document, title: str = "1  DATA", validation: bool = True) -> Card:
    def known(experiment: Experiment) -> bool:
        return experiment.data.known

    card = Card(document, title)
    task = _Source(document, "data.task", "", lambda _: {"classify": "Classify: y = ±1", "regress": "Regress: real y"})
    card.add(task)
    card.add(_Source(document, "data.target", "", _targets))
    card.sentence(_origin)
    card.sentence(_label_and_inputs)
    card.sentence(lambda e: "[Change how the file is read](reread)" * _is_from_table(e), key="data.layout")
    card.setting("data.n", known)
    card.add(_NoiseSlider(document, "data.noise"), known)
    card.setting("data.complexity", lambda e: e.data.target == "polynomial")
    if validation:
        card.add(_ValidationSlider(document, "data.validate"), lambda e: len(e.data.points))
    for path in ("view.across", "view.up"):
        card.add(Choice(document, path, options=_inputs), lambda e: e.data.inputs > 2 and not e.data.is_regression)
    card.add(button("New sample", lambda: new_sample(document)), known, key="data.sample")
    more = card.fold("More")
    more.setting("view.target", known)
    more.setting("data.seed")
    more.setting("data.in_order")
    if validation:
        more.add(Entry(document, "data.validate_rows", "Validate on")).field.setPlaceholderText("rows 1-25")
    as_target = button("Use this boundary as the target", lambda: document.asked.emit("action:use_as_target"))
    more.add(as_target, lambda e: e.data.inputs == 2 - e.data.is_regression, key="data.boundary")
    return card


def _targets(experiment: Experiment) -> dict[str, str]:
    data = experiment.data
    names = [*TARGETS[data.task], *[OWN_BOUNDARY] * (data.boundary is not None)]
    own = data.source[:40] if data.source else TARGET_TITLES[OWN_POINTS]
    return {OWN_POINTS: own} | {name: f"Target: {TARGET_TITLES[name]}" for name in names}


def _inputs(experiment: Experiment) -> dict[int, str]:
    return dict(enumerate(experiment.data.columns[:-1]))


def _is_from_table(experiment: Experiment) -> bool:
    return experiment.data.layout is not None and not experiment.data.known


def _label_and_inputs(experiment: Experiment) -> str:
    data = experiment.data
    if data.layout is None or data.known:
        return ""
    *inputs, label = (name if len(name) <= 24 else f"{name[:23]}…" for name in data.columns)
    listed = text.listed(inputs, 6)
    if (
        data.layout.names and data.layout.places[1:] and not any(data.layout.names)
    ):  # the file has only numbers for them
        *numbers, last = (place + 1 for place in data.layout.places)
        label, listed = f"column {last}", on_lines(numbers, "column")
    positive = "" if data.is_regression else f", with {text.quoted(data.layout.positive)} as +1"
    return Verbatim(f"Label: {label}{positive}\nInputs: {listed}")


def _origin(experiment: Experiment) -> str:
    data = experiment.data
    said = ""
    if not data.known and len(data.points):
        said = text.count(len(data.points), "point") + (f" of {data.inputs} inputs." if data.inputs > 2 else ".")
    if data.test:
        said += f" {text.count(len(data.test), 'test point')}."
    if data.inputs == 2 and data.is_regression:
        said += " The view “In 3-D” shows the fit."
    elif data.inputs > 2:
        said += f" All inputs train, so no {'curve' if data.is_regression else 'boundary'} can be drawn truthfully."
    return Verbatim(said.strip())
