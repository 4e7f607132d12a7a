"""What the lab's views share: their controls, and the picture of one fit on the workbench's points."""

from collections.abc import Callable
from typing import Any

from lfd_desktop.model import limits, text
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.labs.overfitting import orders
from lfd_desktop.model.labs.overfitting.comparison import Comparison
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.widgets.cards import Card, Column
from lfd_desktop.ui.widgets.marks import Mark
from lfd_desktop.ui.widgets.scene import Scene
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.model_cards import learner_card
from lfd_desktop.ui.workbench.regularization_card import regularization_card

ROLES = ("series2", "series3")  # the simple fit and the complex one
TITLES = {"e_in": "E_in", "e_val": "E_val", "e_test": "E_test", "e_out": "E_out"}
NOISY_CURVE = (
    "[Try 15 noisy points on a curve](set:data.task=regress&data.target=polynomial&data.complexity=10&data.n=15"
    "&data.noise=0.3&data.validate=0&data.seed=3&learner.lam=0)"
)
When = Callable[[Experiment], bool]


def always(_: Experiment) -> bool:
    return True


def workbench_cards(column: Column, when: When = always, with_lambda: When = always) -> None:
    """The data and the learner. While the lab solves in the learner's place, only what that heeds is shown."""

    def replaced(experiment: Experiment) -> bool:
        return when(experiment) and bool(orders.solving(experiment))

    document = column.document
    column.add(data_card(document, "DATA"), when)
    card = column.card("FITTING", when)
    card.setting("model.basis")
    card.setting("overfitting.exact", lambda e: e.learner.name != "solve")
    card.sentence(lambda e: "Untick it to use the workbench’s learner." * replaced(e), key="overfitting.exact")
    card.setting("learner.loss", lambda e: replaced(e) and not e.data.real)
    card.setting("learner.lam", lambda e: replaced(e) and with_lambda(e))
    column.add(learner_card(document, "LEARNER"), lambda e: when(e) and not replaced(e))
    column.add(regularization_card(document, title="REGULARIZATION"), lambda e: when(e) and not replaced(e))


def both_orders(card: Card) -> None:
    card.setting("overfitting.simple")
    card.setting("overfitting.complex")


def send(document: Document, changes: dict[str, Any]) -> None:
    document.set(changes | {"page": "workbench", "step": None})


def show_fit(scene: Scene, study: Comparison, m: int, role: str) -> None:
    experiment = study.experiment

    def picture() -> list[Mark]:
        marks = scene.fitted(study.features(m), study.w[m], role, label) if m < len(study.w) else []
        marks += scene.target(study.target if experiment.view.target else None)
        return marks if scene.kind == "predicted" else marks + scene.points(labelled=False)

    label = study.candidates.name(*study.cells[m])
    scene.show_scene(experiment.data, experiment.view, (study, m, m < len(study.w)), picture)


def error(value: float | None) -> str:
    """A fit through every point leaves only rounding, which is shown as 0."""
    return text.error(0 if value is not None and value < 1e-20 else value)


def shown_error(study: Comparison, name: str, m: int | None) -> str:
    return "?" if name == "e_out" and not study.experiment.view.target else error(study.error(name, m))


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
    if study.diverged:
        said.append(f"{text.count(study.diverged, 'fit')} diverged. Lower η, or make it automatic.")
    return " ".join(said)
