"""What the views that work on the workbench's own points, model and learner have in common."""

from dataclasses import replace
from functools import partial

from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.family import Ladder
from lfd_desktop.model.labs.examples import Examples, on_example
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.lab import LabView, S
from lfd_desktop.ui.widgets.cards import When, button
from lfd_desktop.ui.widgets.controls import Slider
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.model_cards import hypothesis_card, learner_card
from lfd_desktop.ui.workbench.regularization_card import has_regularization, regularization_card


def always(_: Experiment) -> bool:
    return True


class LevelSlider(Slider):
    """A level of the model's ladder, shown as the value that it stands for: an order Q, or a number k."""

    def __init__(self, document: Document, path: str, is_own: When = always) -> None:
        """Where `is_own` fails, the model is not the workbench's but a polynomial."""
        self._is_own = is_own
        super().__init__(document, path)

    def stops(self, experiment: Experiment) -> list[int | None]:
        return [*[None] * self.setting.optional, *range(len(self._ladder(experiment).values))]

    def spelled(self, experiment: Experiment, value: int | None) -> str:
        ladder = self._ladder(experiment)
        self.label.say(self.title.replace("Q", ladder.symbol))
        return "auto" if value is None else text.number(ladder.value(value))

    def read(self, typed: str) -> int | None:
        values = self._ladder(self.document.experiment).values
        kind = type(values[0])
        wanted = replace(self.setting, title=self.label.text(), low=min(values), high=max(values), kind=kind).read(
            typed
        )
        return None if wanted is None else min(range(len(values)), key=lambda level: abs(values[level] - wanted))

    def _ladder(self, experiment: Experiment) -> Ladder:
        own = family_of(experiment.setup).ladder if self._is_own(experiment) else None
        return own or Ladder("Q", "", "", range(limits.ORDER + 1), 0, 0)


class WorkbenchView(LabView[S]):
    def add_setup(
        self,
        data: When = always,
        model: When | None = always,
        learner: When = always,
        penalty: When | None = None,
        validation: bool = True,
        is_swept: When = lambda _: False,
    ) -> None:
        """The workbench's own cards under the lab's, each shown when asked for. The penalty follows the learner."""
        document = self.document
        self.left.add(data_card(document, "DATA", validation), data)
        if model:
            self.left.add(hypothesis_card(document, "HYPOTHESIS SET", is_swept), model)
        self.left.add(learner_card(document, "LEARNER"), learner)
        self.left.add(
            regularization_card(document, title="REGULARIZATION"),
            lambda e: (penalty or learner)(e) and has_regularization(e),
        )

    def add_examples(self, examples: Examples) -> None:
        card = self.right.card("EXAMPLES")
        for title, changes in examples.items():
            made = card.add(
                button(title, partial(self.document.edit, partial(on_example, changes=changes))), key="data.target"
            )
            made.setToolTip("Replaces the workbench’s points, model and learner. Undo brings them back.")

    def remedy(self, refusal: Refusal) -> str:
        data = self.document.experiment.data
        if refusal.path == "data.validate" and len(data.points) > 1:
            return "[Hold out a quarter](set:data.validate=25%25)" * (data.validate != "25%")
        if refusal.path == "validation.runs" and self.document.experiment.validation.runs > 10:
            return "[Try 10 runs](set:validation.runs=10)"
        if refusal.path == "model.hypothesis":
            return "[Use polynomials](set:model.hypothesis=polynomial)"
        if refusal.path == "data.n" and data.known:
            return "[Draw 100 points](set:data.n=100)"
        if refusal.path == "data.n":
            return f"[Go to the workbench](page:workbench)\u2003{super().remedy(Refusal('', 'data.target'))}"
        return super().remedy(refusal)
