"""One point's signals forward and its δ backward, a layer at a time, with each sum written out."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QSpinBox

from lfd_desktop.core.models.network import Network
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.families.networks.one_point import OnePoint
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.controls import Track
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.marks import Mark
from lfd_desktop.ui.workbench.displays.networks.diagram import Diagram, name_of
from lfd_desktop.ui.workbench.displays.networks.focus import focus_of
from lfd_desktop.ui.workbench.displays.networks.layout import Layout
from lfd_desktop.ui.workbench.displays.networks.marks import Numbers
from lfd_desktop.ui.workbench.selection import Selection


class BackpropView(Diagram):
    """It follows the point last hovered or typed; until there is one, the point that a step of one point picks."""

    numbered = True

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, "One point, forward and back")
        self._asked: int | None = None
        self._row, self._to_go = 0, 0  # the stages still hidden, from the end
        self.point, self.stage, self._said = QSpinBox(), Track("Forward, then back"), Text("", "muted", "small", False)
        self.point.setPrefix("Point ")
        self.point.setAccessibleName("The point to follow")
        self.point.setKeyboardTracking(False)
        self.stage.setToolTip("Drag to go forward through the layers, and then back")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        sums = QScrollArea(widgetResizable=True)  # a wide layer has more terms than there is room for
        sums.setWidget(self.caption)
        sums.setAccessibleName("The sums of the chosen unit")
        sums.setMinimumHeight(1)
        sums.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.caption.setAutoFillBackground(False)
        sums.viewport().setAutoFillBackground(False)
        self.stack.setStretch(0, 3)
        self.stack.addWidget(sums, 1)
        self.stack.insertWidget(0, row(self.point, self.stage, self._said, even=True))
        self.point.valueChanged.connect(self._ask)
        self.stage.valueChanged.connect(self._go_to)

    def restyle(self) -> None:
        """The sums take what height they need."""

    def network(self, measured: Measurements) -> Network | None:
        """Never on its way between two steps, where no calculation by hand would match."""
        return measured.g if isinstance(measured.g, Network) else None

    def draw(self, measured: Measurements) -> None:
        run, lit, focus = measured.run, self.selection.lit, focus_of(self.selection)
        count, picked = len(run.setup.data.points), run.picked(measured.t)
        if len(lit):
            self._asked = int(lit[0])
        self._row = min(int(run.train_rows[picked or 0]) if self._asked is None else self._asked, count - 1)
        if not self.point.hasFocus() or self.point.maximum() != count:
            self.point.blockSignals(True)
            self.point.setRange(1, count)
            self.point.setValue(self._row + 1)
            self.point.blockSignals(False)
        if g := self.network(measured):
            layers = len(g.architecture.sizes) - 1
            self._to_go = min(self._to_go, 2 * layers)
            self.stage.put(stage := 2 * layers - self._to_go, 2 * layers)
            back = f"Back to layer {self._to_go + 1}"
            self._said.say(back if stage > layers else f"Forward to layer {stage}" if stage else "The inputs")
        super().draw(measured)
        if focus.row != self._row:
            focus.row = self._row
            self.selection.changed.emit()

    def depends_on(self, measured: Measurements) -> tuple[object, ...]:
        return self._row, self._to_go

    def inside(self, measured: Measurements, g: Network, layout: Layout) -> Mark:
        found = self._follow(measured, g)
        delta = [each if layer > self._to_go else np.empty(0) for layer, each in enumerate(found.delta)]
        return Numbers(g.architecture, True, found.x[: self.stage.maximum() - self._to_go + 1], delta)

    def describe(self, measured: Measurements, g: Network) -> str:
        found, (layer, unit, source) = self._follow(measured, g), self.hovered or self.chosen
        y = text.number(found.y) if measured.run.family.is_regression else "+1" if found.y > 0 else "−1"
        name = name_of(g.architecture, layer, unit)
        key = f"Each box has x above δ, and y = {y}."
        if source is None:
            return f"{key} At {name}:\n{found.about_unit(layer, unit)}"
        before = name_of(g.architecture, layer - 1, source)
        return f"{key} From {before} into {name}:\n{found.about_weight(layer, unit, source)}"

    def _follow(self, measured: Measurements, g: Network) -> OnePoint:
        family, points = measured.run.family, measured.run.setup.data.points
        assert isinstance(family, Networks)
        return OnePoint(family, g, points.x[self._row], float(points.y[self._row]))

    def _ask(self, number: int) -> None:
        self._asked = number - 1
        self.selection.select()
        self.refresh()

    def _go_to(self, stage: int) -> None:
        self._to_go = self.stage.maximum() - stage
        self.refresh()
