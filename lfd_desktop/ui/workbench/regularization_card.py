"""The regularization card: λ, and the constraint that is its other face."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.optima import Optima, weight_size
from lfd_desktop.model.runs.recipe import searches_subsets, subsets, uses_lambda
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting
from lfd_desktop.model.settings.transform import has_bias
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job, keeping
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import Card
from lfd_desktop.ui.widgets.controls import Field, Track, nearest, stops_of
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.model_cards import rule

_BUDGET = Setting("C", low=1e-12, high=1e30, slider=(1e-3, 1e5), log=True, kind=float)
_STOPS = stops_of(_BUDGET)


class Budget(QWidget):
    """C is not a setting of its own: it shows the size of w_reg, and moving it finds the λ that gives that size."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("budget")
        self._player, self._job = player, Job(self)
        self._found: list[float] = []
        self._drag: object = None
        self._optima: Optima | None = None
        self.name, self.track, self.field = Text(wrap=False), Track("Constraint C"), Field()
        self.field.setProperty("kind", "value")
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.setAccessibleName("Constraint C")
        self.setToolTip(
            "The same choice as λ, seen as a hard constraint. It binds only while the free optimum breaks it."
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.name, self.track, self.field):
            row.addWidget(widget)
        self.track.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        self.track.valueChanged.connect(lambda position: self._seek(_STOPS[position]))
        self.field.editingFinished.connect(self._take_typed)
        self._job.finished.connect(self._apply)
        player.changed.connect(self._follow)
        self.restyle()

    def restyle(self) -> None:
        self.field.setFixedWidth(theme.px(58))
        self.name.setMinimumWidth(theme.px(66))

    def showEvent(self, event: object) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        run, optimum = self._player.run, self._player.optimum
        if self._optima and self._optima.run is not run:
            self._job.cancel()
        self.name.say("‖w‖₁ ≤ C" if run.recipe.objective.l1 else "‖w‖² ≤ C")
        size = None if optimum is None else weight_size(run, optimum)
        self.field.put(text.number(size, 3))
        if size is not None:
            self.track.put(nearest(_STOPS, max(size, 1e-300), math.log), len(_STOPS) - 1)

    def _take_typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            try:
                self._seek(_BUDGET.read(self.field.text()))
            except Refusal as refusal:
                self._player.document.refused.emit(refusal)
                self._follow()

    def _seek(self, budget: float) -> None:
        run = self._player.run
        if run.last >= 0 and run.train.n:
            self._optima, self._found = Optima(run), []
            self._drag = self._drag if self.track.isSliderDown() else None
            self._job.start(keeping(self._optima.lambda_for(budget), self._found), self._optima.heavy, now=0.04)
            if not self._job.running:
                self._apply()

    def _apply(self) -> None:
        lam = self._found[0]
        self._player.document.set({"learner.lam": lam}, self._drag)
        self._follow()
        if not lam:
            self._player.document.said.emit(
                "The free optimum is within this C, so the constraint does not bind: λ = 0."
            )


def regularization_card(document: Document, player: Player | None = None, title: str = "4  REGULARIZATION") -> Card:
    """With a player, it also shows the constraint C."""

    def has_lambda(experiment: Experiment) -> bool:
        return uses_lambda(experiment.learner)

    card = Card(document, title)
    card.sentence(_remark, key="learner.lam")
    card.setting("learner.lam", has_lambda)
    if player:
        card.add(Budget(player), lambda e: has_lambda(e) and rule(e).has_loss, key="learner.lam")
    card.setting("learner.penalty", lambda e: rule(e).has_loss, "")
    card.setting("learner.at_most", lambda e: searches_subsets(e.learner))
    card.setting("learner.free_bias", lambda e: has_lambda(e) and has_bias(e.model))
    return card


def _remark(experiment: Experiment) -> str:
    learner = experiment.learner
    if searches_subsets(learner):
        return f"Least squares on all {text.count(subsets(experiment.setup), 'subset')} (at most {limits.SUBSETS:,})."
    if rule(experiment).has_loss:
        return ""
    if learner.start == "ridge":
        return "λ shapes only the ridge solution that the run starts from."
    link = "[Start from the ridge solution](set:learner.start=ridge)"
    return f"Scaling w does not move a perceptron’s boundary. {link} to use λ."
