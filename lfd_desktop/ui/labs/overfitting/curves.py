"""Learning curves of the simple and the complex model."""

from functools import partial

import numpy as np

from lfd_desktop.model.edits import change
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import CURVES
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.overfitting.learning_curves import LearningCurves
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.labs.quantities import Tiles, small_print, symbol
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.marks import Area, Curve, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot


class CurvesView(WorkbenchView[LearningCurves]):
    look_for = "More points pull E_in and E_out together. A richer model needs more of them before they meet."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("LEARNING CURVES")
        parts.both_levels(card)
        for name in ("largest", "curve_runs", "average"):
            card.setting(f"overfitting.{name}")
        parts.workbench_cards(self.left)
        self.plots = [Plot(f"Learning curves of the {name} model") for name in levels.NAMES]
        self.stack((row(*self.plots, even=True), 1))
        self._cards, self.tiles = [], []
        for m, name in enumerate(levels.NAMES):
            self._cards.append(card := self.right.card(name.upper()))
            self.tiles.append(Tiles(card, "e_in", "e_out"))
            parts.sender(self, card, partial(_sent, m=m))
        self._said = small_print(self.right.card())
        self.add_examples(CURVES)

    def draw(self, study: LearningCurves) -> None:
        experiment, sizes = study.experiment, np.array(study.sizes, dtype=float)
        data, of_means = experiment.data, experiment.overfitting.average == "mean"
        numbers = study.numbers()
        floor = data.noise**2 if data.is_regression else data.noise
        top = (1.5 * study.baseline or 1) if data.is_regression else 0.6
        for m, (model, plot) in enumerate(zip(levels.NAMES, self.plots, strict=True)):
            marks: list[Mark] = [Rule(y=floor, role="ghost", dash="dot", label="noise")]
            last, remarks = {"e_out": numbers[f"{model}_e_out"]}, {"e_out": ""}
            for name in ("e_in", "e_out")[: 1 + study.revealed]:
                curve, se = study.curve(f"{model}_{name}"), study.standard_errors(f"{model}_{name}")
                if of_means:
                    with np.errstate(invalid="ignore"):
                        low, high = np.clip([curve - se, curve + se], 0, 2 * top)
                    marks.append(Area.between(sizes, low, high, name))
                marks.append(Curve(sizes, np.minimum(curve, 50 * top), 2.5, role=name, label=symbol(name)))
                last[name] = float(curve[-1])
                remarks[name] = f"± {text.number(se[-1], 2)}" if of_means else "median"
            self.tiles[m].say(last, remarks)
            title = study.ladder.name(study.levels[m])
            plot.set_titles("N", "squared error" if data.is_regression else "error")
            plot.set_range((0, sizes[-1]), (-0.01 * top, top))
            plot.draw(*marks, Note(0.98, 0.99, f"**{title}**", (1, 0), pinned=True, role=parts.ROLES[m], size=1.1))
            self._cards[m].heading.say(f"{model.upper()}: {title}, at N = {study.sizes[-1]:,}", parts.ROLES[m])
        self._said.say(self._summary(study))

    @staticmethod
    def _summary(study: LearningCurves) -> str:
        experiment, crossing = study.experiment, study.crossing()
        said = (
            f"At each N, the {experiment.overfitting.average} of {text.count(study.count, 'fresh sample')} from this f"
        )
        said += "; the bands are one standard error." if experiment.overfitting.average == "mean" else "."
        if not (study.count and study.revealed):
            return said
        if crossing is None:
            return f"{said}\nAt N = {study.sizes[-1]:,}, the complex model is still not ahead in E_out."
        return f"{said}\nThe complex model has the lower E_out from **N = {crossing:,}** on."


def _sent(study: LearningCurves, experiment: Experiment, m: int) -> Experiment:
    return change(experiment, study.changes(m))
