"""The regularization card: λ, and the constraint that is its other face."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from lfd_desktop.core.learning.updates import has_no_minimum
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.linear.optima import Optima, weight_size
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import Card
from lfd_desktop.ui.widgets.controls import Field, Track, nearest, stops_of
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.model_cards import hint, uses

_BUDGET = Setting("C", low=1e-12, high=1e30, slider=(1e-3, 1e5), log=True, kind=float)
_STOPS = stops_of(_BUDGET)


@guarded
class Budget(QWidget):
    """C is not a setting of its own: it shows the size of w_reg, and moving it finds the λ that gives that size."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("budget")
        self._player, self._job = player, Job(self)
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
        self._job.returned.connect(self._apply)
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
        if (linear := run.family.linear) is None:
            return
        self.name.say("‖w‖₁ ≤ C" if linear.objective.l1 else "‖w‖² ≤ C")
        size = None if optimum is None else weight_size(linear, optimum)
        if (
            optimum is not None
            and has_no_minimum(linear.objective, run.train.through(linear.features), optimum[None])[0]
        ):
            size = math.inf
        self.field.put(text.number(size, 3))
        if size is not None:
            self.track.put(nearest(_STOPS, min(max(size, 1e-300), 1e300), math.log), len(_STOPS) - 1)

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
        if run.last >= 0 and run.train.n and run.family.linear:
            self._optima = Optima(run.family.linear, run)
            self._drag = self._drag if self.track.isSliderDown() else None
            self._job.start(self._optima.lambda_for(budget), self._optima.heavy, now=0.04)

    def _apply(self, lam: float) -> None:
        self._player.document.set({"learner.lam": lam}, self._drag)
        self._follow()
        if not lam:
            self._player.document.said.emit(
                "The free optimum is within this C, so the constraint does not bind: λ = 0."
            )


def regularization_card(document: Document, player: Player | None = None, title: str = "4  REGULARIZATION") -> Card:
    """With a player, it also shows the constraint C."""

    card = Card(document, title)
    card.sentence(hint("learner.lam"), key="learner.lam")
    card.setting("learner.lam", uses("learner.lam"))
    if player:
        card.add(Budget(player), _has_budget, key="learner.lam")
    card.setting("learner.penalty", uses("learner.penalty"), "")
    for path in ("learner.at_most", "learner.free_bias"):
        card.setting(path, uses(path))
    return card


def has_regularization(experiment: Experiment) -> bool:
    family = family_of(experiment.setup)
    return bool(family.hint("learner.lam") or family.uses & {"learner.lam", "learner.penalty"})


def _has_budget(experiment: Experiment) -> bool:
    family = family_of(experiment.setup)
    return family.linear is not None and family.uses >= {"learner.lam", "learner.penalty"}
