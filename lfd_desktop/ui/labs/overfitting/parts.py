"""What the lab's views share: their controls, and the picture of one fit on the workbench's points."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QPushButton

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.overfitting import orders
from lfd_desktop.model.labs.overfitting.comparison import Comparison
from lfd_desktop.model.labs.words import diverged
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.labs.lab import LabView, S
from lfd_desktop.ui.labs.on_workbench import always
from lfd_desktop.ui.labs.quantities import (
    Tiles,
)
from lfd_desktop.ui.widgets.cards import Card, Column, When, button
from lfd_desktop.ui.widgets.fit_canvas import FitCanvas
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.model_cards import learner_card
from lfd_desktop.ui.workbench.regularization_card import regularization_card

ROLES = ("series2", "series3")  # the simple fit and the complex one
_SEND = "Send to the workbench"


def workbench_cards(column: Column, when: When = always, with_lambda: When = always) -> None:
    """The data and the learner. While the lab solves in the learner's place, only what that heeds is shown."""

    def replaced(experiment: Experiment) -> bool:
        return bool(when(experiment) and orders.solving(experiment))

    document = column.document
    column.add(data_card(document, "DATA"), when)
    card = column.card("FITTING", when)
    card.setting("model.basis")
    card.setting("overfitting.exact", lambda e: e.learner.name != "solve")
    card.sentence(lambda e: "Untick it to use the workbench’s learner." * replaced(e), key="overfitting.exact")
    card.setting("learner.loss", lambda e: replaced(e) and not e.data.is_regression)
    card.setting("learner.lam", lambda e: replaced(e) and with_lambda(e))
    column.add(learner_card(document, "LEARNER"), lambda e: when(e) and not replaced(e))
    column.add(regularization_card(document, title="REGULARIZATION"), lambda e: when(e) and not replaced(e))


def both_orders(card: Card) -> None:
    card.setting("overfitting.simple")
    card.setting("overfitting.complex")


def sender(
    view: LabView[S], card: Card, changes: Callable[[S], dict[str, Any]], title: str = _SEND, when: When = always
) -> QPushButton:
    """A button that opens the workbench with the changes that the view's study asks for."""

    def send() -> None:
        if view.study:
            view.document.set(changes(view.study) | {"page": "workbench", "step": None})

    return card.add(button(title, send), when, key="page")


def show_fit(canvas: FitCanvas, study: Comparison, m: int) -> None:
    def paint() -> None:
        w = study.fitted.w.get(study.cells[m])
        if canvas.is_new("fit", study, m, w is None, canvas.extent) or canvas.kind == "predicted":
            canvas.show_fit(study.features(m), w, study.candidates.name(*study.cells[m]))
        canvas.show_points()

    canvas.follow(study.experiment.data, study.experiment.view, paint)


def say_errors(tiles: Tiles, study: Comparison, m: int) -> None:
    """Three tiles fit in a row, so E_test gives way when all four apply."""
    names = [name for name in study.errors if name != "e_test" or len(study.errors) < 4]
    remarks = {
        name: text.count(len(study.fitted.parts[name]), "point") if name != "e_out" else "f is known" for name in names
    }
    tiles.say({name: rounded(study.error(name, m)) for name in names}, remarks)


def rounded(error: float | None) -> float | None:
    """A fit through every point leaves only rounding, which is shown as 0."""
    return 0.0 if error is not None and error < 1e-20 else error


def remarks(study: Comparison) -> str:
    """What limits these results, if anything."""
    data, said = study.data, []
    if (highest := max(study.candidates.orders)) < study.experiment.overfitting.complex:
        said.append(
            f"Q stops at {highest}: with {text.count(data.inputs, 'input')}, the next order is over the limit of "
            f"{limits.FEATURES:,} features or {limits.ENTRIES:,} entries in Z."
        )
    if study.judge() is None:
        said.append("E_in alone cannot show overfitting. [Hold out 25%](set:data.validate=25%25) to judge the fits.")
    return " ".join([*said, diverged(study.fitted.diverged)]).strip()
