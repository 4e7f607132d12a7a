"""What the views that work on the workbench's own points, model and learner have in common."""

from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lfd_desktop.model import text
from lfd_desktop.model.labs.examples import Examples, on_example
from lfd_desktop.model.labs.study import Named, Study
from lfd_desktop.model.labs.validation.grid import varies_order
from lfd_desktop.model.limits import Refusal
from lfd_desktop.model.recipe import uses_lambda
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.widgets.cards import Card, button, row
from lfd_desktop.ui.widgets.labels import Text, Tile
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.model_cards import hypothesis_card, learner_card
from lfd_desktop.ui.workbench.regularization_card import regularization_card

S = TypeVar("S", bound=Study)
# Out-of-bag is cross-validation by another route, so the two share a colour.
ROLES = {"e_in": "e_in", "e_val": "e_val", "e_cv": "e_cv", "e_oob": "e_cv", "e_test": "e_test", "e_out": "e_out"}


def symbol(name: str) -> str:
    """`e_in` as the markup for E_in."""
    return name.capitalize()


class Tiles:
    """A row of errors in large type. One that does not apply is left out, and T hides E_out."""

    def __init__(self, card: Card, *names: str) -> None:
        self._document, self._tiles = card.document, {name: Tile(symbol(name), ROLES[name]) for name in names}
        for name, tile in self._tiles.items():
            tile.value.setObjectName(f"lab_{name}")
        card.add(row(*self._tiles.values(), even=True))

    def say(self, values: Named, remarks: Mapping[str, str]) -> None:
        """Only those with a remark are shown."""
        for name, tile in self._tiles.items():
            tile.setVisible(name in remarks)
            if name == "e_out" and not self._document.experiment.view.target:
                tile.say("?", "T reveals it")
            elif name in remarks:
                tile.say(text.error(values[name]), remarks[name])


class WorkbenchView(LabView[S]):
    def showEvent(self, event: QShowEvent) -> None:
        """Left to Qt, the focus lands on a tab, which would keep Space and the arrows from the stepper."""
        if not event.spontaneous():
            self.setFocus()

    def add_setup(self, validation: bool = True, grid: bool = False) -> None:
        """The workbench's own cards, under the lab's. A `grid` of candidates takes the place of its Q and λ."""
        document = self.document
        self.left.add(data_card(document, "DATA", validation))
        self.left.add(hypothesis_card(document, "HYPOTHESIS SET"), lambda e: not (grid and varies_order(e)))
        self.left.add(learner_card(document, "LEARNER"))
        penalty = regularization_card(document, title="REGULARIZATION")
        self.left.add(penalty, lambda e: not (grid and uses_lambda(e.learner)))

    def add_examples(self, examples: Examples) -> None:
        card = self.right.card("EXAMPLES")
        for title, changes in examples.items():
            made = card.add(
                button(title, partial(self.document.edit, partial(on_example, changes=changes))), key="data.target"
            )
            made.setToolTip("Replaces the workbench’s points, model and learner. Undo brings them back.")

    def add_remark(self) -> Text:
        """A line under the plots, for what is odd."""
        remark = Text("", "warning", "small")
        remark.setObjectName("remark")
        self.centre.addWidget(remark)
        return remark

    def stack(self, *parts: tuple[QWidget, int]) -> None:
        for widget, stretch in parts:
            self.centre.addWidget(widget, stretch)

    def remedy(self, refusal: Refusal) -> str:
        data = self.document.experiment.data
        if refusal.path == "data.validate" and len(data.points) > 1:
            return "[Hold out a quarter](set:data.validate=25%25)" * (data.validate != "25%")
        if refusal.path == "validation.runs" and self.document.experiment.validation.runs > 10:
            return "[Try 10 runs](set:validation.runs=10)"
        if refusal.path == "data.n" and data.known:
            return "[Draw 100 points](set:data.n=100)"
        if refusal.path == "data.n":
            return f"[Go to the workbench](page:workbench)\u2003{super().remedy(Refusal('', 'data.target'))}"
        return super().remedy(refusal)
