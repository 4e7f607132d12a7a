"""What the lab's views share: their controls, and the picture of one fit on the workbench's points."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from lfd_desktop.model.explain import text, truth
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.overfitting.comparison import Comparison
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.labs.lab import LabView, S
from lfd_desktop.ui.labs.on_workbench import LevelSlider, always
from lfd_desktop.ui.labs.quantities import Tiles
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import Card, Column, When, button
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.model_cards import hypothesis_card, learner_card
from lfd_desktop.ui.workbench.regularization_card import has_regularization, regularization_card

ROLES = ("series2", "series3")  # the simple fit and the complex one
_SEND = "Send to the workbench"


def workbench_cards(column: Column, when: When = always, with_lambda: When = always) -> None:
    """The data and the learner. While the lab solves in the learner's place, only what that heeds is shown."""

    def replaced(experiment: Experiment) -> bool:
        return bool(when(experiment) and levels.solving(experiment))

    document = column.document
    column.add(data_card(document, "DATA"), when)
    column.add(
        hypothesis_card(document, "HYPOTHESIS SET", always), lambda e: when(e) and not family_of(e.setup).single.linear
    )
    card = column.card("FITTING", lambda e: when(e) and family_of(e.setup).single.linear)
    card.setting("model.basis", lambda e: "model.basis" in family_of(levels.setup_of(e)).uses)
    card.setting("overfitting.exact", lambda e: family_of(e.setup).solving)
    card.sentence(lambda e: "Untick it to use the workbench’s learner." * replaced(e), key="overfitting.exact")
    card.setting("learner.loss", lambda e: replaced(e) and not e.data.is_regression)
    card.setting("learner.lam", lambda e: replaced(e) and with_lambda(e))
    column.add(learner_card(document, "LEARNER"), lambda e: when(e) and not replaced(e))
    column.add(
        regularization_card(document, title="REGULARIZATION"),
        lambda e: when(e) and not replaced(e) and has_regularization(e),
    )


def both_levels(card: Card, is_own: When = always) -> None:
    for name in levels.NAMES:
        card.add(LevelSlider(card.document, f"overfitting.{name}", is_own))


def sender(
    view: LabView[S], card: Card, sent: Callable[[S, Experiment], Experiment], title: str = _SEND, when: When = always
) -> QPushButton:
    """A button that opens the workbench as the view's study sets it up."""

    def send() -> None:
        if study := view.study:
            view.document.edit(lambda e: put(sent(study, e), {"page": "workbench", "step": None}))

    return card.add(button(title, send), when, key="page")


def show_fit(canvas: Canvas, study: Comparison, m: int) -> None:
    def paint() -> None:
        g = study.fitted.g.get(study.cells[m])
        if canvas.is_new("fit", g, canvas.extent) or canvas.kind == "predicted":
            canvas.show_fit(g, study.candidates.name(*study.cells[m]))
        canvas.show_points()

    canvas.follow(study.experiment.data, study.experiment.view, paint)


def say_errors(tiles: Tiles, study: Comparison, m: int) -> None:
    """Three tiles fit in a row, so E_test gives way when all four apply."""
    names = [*study.fitted.parts, *["e_out"] * study.data.known]
    names = [name for name in names if name != "e_test" or len(names) < 4]
    remarks = {
        name: text.count(len(study.fitted.parts[name]), "point") if name != "e_out" else "f is known" for name in names
    }
    tiles.say(truth.masked({name: study.error(name, m) for name in names}, study.revealed), remarks)


def advice(study: Comparison) -> str:
    said = "E_in alone cannot show overfitting. [Hold out 25%](set:data.validate=25%25) to judge the fits."
    return said * (study.judge() is None and not study.data.known)
