"""The network beside the canvas: a picture in each unit, and buttons that add and remove units and layers."""

from PySide6.QtCore import QPointF

from lfd_desktop.core.models.network import Network
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.networks import by_hand
from lfd_desktop.model.families.networks.settings import MOST_LAYERS
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.controls import Toggle
from lfd_desktop.ui.widgets.marks import Mark
from lfd_desktop.ui.workbench.displays.networks.diagram import Diagram, name_of
from lfd_desktop.ui.workbench.displays.networks.layout import Layout
from lfd_desktop.ui.workbench.displays.networks.marks import Pictures
from lfd_desktop.ui.workbench.displays.networks.pictures import pictures
from lfd_desktop.ui.workbench.selection import Selection


class NetworkView(Diagram):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, "The network")
        self.fewer, self.more = (
            button(title, lambda more=more: self.document.edit(lambda e: by_hand.with_layers(e, more)))  # type: ignore[misc]
            for title, more in (("− Layer", -1), ("+ Layer", 1))
        )
        self.lines = Toggle(self.document, "view.units", "As lines")
        self.stack.insertWidget(0, row(self.fewer, self.more, None, self.lines))

    def draw(self, measured: Measurements) -> None:
        super().draw(measured)
        if g := self.network(measured):
            layers = len(g.architecture.hidden)
            self.fewer.setEnabled(layers > 0)
            self.more.setEnabled(layers < MOST_LAYERS)
            self.lines.setEnabled(
                layers > 0 and measured.run.setup.data.inputs <= 2 - measured.run.family.is_regression
            )
            self.lines.refresh(self.document.experiment)

    def depends_on(self, measured: Measurements) -> tuple[object, ...]:
        return (self._pair,)

    def inside(self, measured: Measurements, g: Network, layout: Layout) -> Mark:
        return Pictures(g.architecture, False, pictures(g, measured.run.setup.data, self._pair, layout.counts))

    def describe(self, measured: Measurements, g: Network) -> str:
        if self.hovered is None:
            if measured.run.setup.data.inputs > 2:
                across, up = (f"x{text.low(i + 1)}" for i in self._pair)
                return f"Each picture is a slice along {across} and {up}, with the other inputs at their means."
            return "Blue is positive and orange negative. Hover a unit to see it large; click an edge to set it."
        layer, unit, source = self.hovered
        name = name_of(g.architecture, layer, unit)
        if layer == 0:
            return f"The input {name}."
        value = text.number(self.weight_at(g, self.hovered))
        if source is None:
            return f"{name.capitalize()} has the bias {value}. Click to set it."
        return f"From {name_of(g.architecture, layer - 1, source)} into {name}, w = {value}. Click to set it."

    def click(self, at: QPointF, layout: Layout) -> None:
        if pressed := next((key for key, box in layout.buttons.items() if box.contains(at)), None):
            self.document.edit(lambda experiment: by_hand.with_units(experiment, *pressed))
        else:
            super().click(at, layout)

    @property
    def _pair(self) -> tuple[int, int]:
        view, inputs = self.document.experiment.view, self.player.run.setup.data.inputs
        return (min(view.across, inputs - 1), min(view.up, inputs - 1)) if inputs > 2 else (0, 1)
