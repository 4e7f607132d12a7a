"""What the two diagrams of a network share: pointing at its parts, and typing over a weight."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QHideEvent

from lfd_desktop.core.learning.network_training import LARGEST_WEIGHT
from lfd_desktop.core.models.network import Architecture, Network
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.networks import by_hand
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting
from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.controls import Combo, Field
from lfd_desktop.ui.widgets.marks import Mark
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.beside import PlotBeside
from lfd_desktop.ui.workbench.displays.networks.focus import Part, focus_of
from lfd_desktop.ui.workbench.displays.networks.layout import Layout, layout_of
from lfd_desktop.ui.workbench.displays.networks.marks import Edges, Frames, Highlight
from lfd_desktop.ui.workbench.selection import Selection

_WEIGHT = Setting("A weight", low=-LARGEST_WEIGHT, high=LARGEST_WEIGHT, kind=float)


def name_of(architecture: Architecture, layer: int, unit: int) -> str:
    if unit == 0:
        return "bias"
    if layer == 0:
        return text.feature(architecture.features.names[unit])[:24]
    return "output" if layer == len(architecture.sizes) - 1 else f"unit {layer}.{unit}"


@guarded
class Diagram(PlotBeside):
    needs_weights = False
    numbered = False  # the units hold one point's numbers, not pictures

    def __init__(self, player: Player, selection: Selection, name: str) -> None:
        super().__init__(player, selection, Plot(name))
        plot = self.plot
        for side in ("left", "bottom"):
            plot.hideAxis(side)
        plot.plotItem.layout.setContentsMargins(0, 2, 2, 0)
        plot.set_range((0, 1), (0, 1))
        self._live, self._frames, self._lit = plot.layer(), plot.layer(cached=True), plot.layer()
        self.hovered: Part | None = None
        self.chosen = Part(1, 1)
        self._shown: Network | None = None
        self.source, self.unit, self.weight = Combo("The weight from"), Combo("The weight into"), Field()
        self.weight.setAccessibleName("The weight")
        self.weight.setToolTip("Type a weight. The network on screen, with that change, becomes step 0")
        self.weight.setProperty("kind", "value")
        self.stack.insertWidget(1, row(self.unit, self.source, self.weight, even=True))
        self.unit.activated.connect(lambda: self._choose(self.unit.value))
        self.source.activated.connect(lambda: self._choose(self.unit.value._replace(source=self.source.value)))
        self.weight.editingFinished.connect(self._take_typed)
        plot.hovered.connect(
            lambda x, y: self._hover(self._layout.part_at(self._pixel(x, y)) if self._layout else None)
        )
        plot.left.connect(lambda: self._hover(None))
        self._is_down = False
        plot.pressed.connect(self._pressed)
        plot.released.connect(lambda: setattr(self, "_is_down", False))

    def inside(self, measured: Measurements, g: Network, layout: Layout) -> Mark:
        """What the units hold."""
        raise NotImplementedError

    def describe(self, measured: Measurements, g: Network) -> str:
        raise NotImplementedError

    def draw(self, measured: Measurements) -> None:
        g = self._shown = self.network(measured)
        if g is None:
            return
        architecture, layout = g.architecture, layout_of(g.architecture, self.plot.extent, self.numbered)
        self.chosen = self.chosen if self.chosen.exists(architecture.sizes) else Part(1, 1)
        self.hovered = self.hovered if self.hovered and self.hovered.exists(architecture.sizes) else None
        if self.plot.is_new("frames", architecture):
            self._frames.draw(Frames(architecture, self.numbered))
        if self.plot.is_new("live", g, *self.depends_on(measured)):
            self._live.draw(Edges(architecture, self.numbered, g.numbers()), self.inside(measured, g, layout))
        if self.plot.is_new("lit", architecture, self.chosen, self.hovered):
            chosen = Highlight(architecture, self.numbered, self.chosen, role="picked")
            self._lit.draw(chosen, *([replace(chosen, part=self.hovered, role="ink")] if self.hovered else []))
            self._offer(architecture)
        self.weight.put(text.number(self.weight_at(g, self.chosen), 5))
        self.caption.say(self.describe(measured, g))

    def network(self, measured: Measurements) -> Network | None:
        g = self.player.drawn(measured.t)[1]
        return g if isinstance(g, Network) and isinstance(measured.run.family, Networks) else None

    def depends_on(self, measured: Measurements) -> tuple[object, ...]:
        """Whatever else than the weights decides what the units hold."""
        return ()

    @staticmethod
    def weight_at(g: Network, part: Part) -> float:
        """A unit's own weight is its bias."""
        return float(g.numbers()[g.architecture.place(part.layer, part.unit, part.source or 0)])

    def click(self, at: QPointF, layout: Layout) -> None:
        if (part := layout.part_at(at)) and part.layer:
            self._choose(part)
            if part.source:
                self.weight.setFocus()
                self.weight.selectAll()

    def restyle(self) -> None:
        self.caption.setFixedHeight(theme.px(31))

    def hideEvent(self, event: QHideEvent) -> None:
        self.hovered, focus = None, focus_of(self.selection)
        focus.unit = focus.row = None

    @property
    def _layout(self) -> Layout | None:
        """Of the diagram on screen, if there is one."""
        shown = self._shown if self._frames.marks else None
        return None if shown is None else layout_of(shown.architecture, self.plot.extent, self.numbered)

    def _pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*map(float, self.plot.extent.pixels(x, y)))

    def _pressed(self, x: float, y: float) -> None:
        """It is sent again as the mouse drags, which is no new click."""
        was_down, self._is_down = self._is_down, True
        if not was_down and (layout := self._layout):
            self.click(self._pixel(x, y), layout)

    def _hover(self, part: Part | None) -> None:
        if part != self.hovered:
            self.hovered = part
            focus_of(self.selection).unit = part if part and part.source is None else None
            self.selection.changed.emit()

    def _choose(self, part: Part) -> None:
        self.chosen = part
        self.weight.setModified(False)
        self.refresh()

    def _offer(self, architecture: Architecture) -> None:
        (layer, unit, source), sizes = self.chosen, architecture.sizes
        units = [Part(i, j + 1) for i in range(1, len(sizes)) for j in range(sizes[i])]
        self.unit.offer({each: name_of(architecture, *each[:2]).capitalize() for each in units}, Part(layer, unit))
        sources = {
            i: f"from {name_of(architecture, layer - 1, i).removeprefix('unit ')}"
            for i in range(1, sizes[layer - 1] + 1)
        }
        self.source.offer({0: "bias", **sources}, source or 0)

    def _take_typed(self) -> None:
        measured, (layer, unit, source) = self.player.measured, self.chosen
        if self.weight.isModified() and measured and isinstance(g := measured.g, Network):
            self.weight.setModified(False)
            place, typed = g.architecture.place(layer, unit, source or 0), self.weight.text()
            try:
                value = _WEIGHT.read(typed)
                self.player.set_by_hand(lambda experiment: by_hand.set_weight(experiment, g.numbers(), place, value))
            except Refusal as refusal:
                self.document.refused.emit(refusal)
            self.refresh()
