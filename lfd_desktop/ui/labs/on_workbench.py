"""What the views that work on the workbench's own points, model and learner have in common."""

from functools import partial

from lfd_desktop.model.labs.examples import Examples, on_example
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.labs.lab import LabView, S
from lfd_desktop.ui.widgets.cards import When, button
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.model_cards import hypothesis_card, learner_card
from lfd_desktop.ui.workbench.regularization_card import regularization_card


def always(_: Experiment) -> bool:
    return True


class WorkbenchView(LabView[S]):
    def add_setup(
        self,
        data: When = always,
        model: When | None = always,
        learner: When = always,
        penalty: When | None = None,
        validation: bool = True,
    ) -> None:
        """The workbench's own cards under the lab's, each shown when asked for. The penalty follows the learner."""
        document = self.document
        self.left.add(data_card(document, "DATA", validation), data)
        if model:
            self.left.add(hypothesis_card(document, "HYPOTHESIS SET"), model)
        self.left.add(learner_card(document, "LEARNER"), learner)
        self.left.add(regularization_card(document, title="REGULARIZATION"), penalty or learner)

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
