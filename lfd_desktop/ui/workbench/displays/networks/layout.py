"""Where a network's units, weights and buttons lie in a diagram, in pixels."""

from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.models.network import Architecture
from lfd_desktop.model.families.networks.settings import MOST_UNITS
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.marks import Extent
from lfd_desktop.ui.workbench.displays.networks.focus import Part

_LARGEST_PICTURE, _NUMBERS, _NAMES, _BUTTON, _REACH = 64, (56, 28), 30, 17, 4


class Layout:
    """A column for each layer. Of very many inputs, only the first are shown."""

    def __init__(self, architecture: Architecture, width: float, height: float, numbered: bool, scale: float) -> None:
        self.architecture, self._scale = architecture, scale
        self.counts = [min(units, MOST_UNITS) for units in architecture.sizes]
        left, self.top = _NAMES * scale, (4 if numbered else _BUTTON + 19) * scale
        room, column = max(height - self.top - 2, 1), max(width - left - 2, 1) / (len(self.counts) - 0.35)
        row = room / max(self.counts)
        side = min(0.86 * row, 0.62 * column, _LARGEST_PICTURE * scale)
        self.has_numbers = numbered and row >= 23 * scale and column >= 62 * scale
        self.width = self.height = max(round(side), 2)
        if self.has_numbers:
            self.width, self.height = (
                int(min(_NUMBERS[0] * scale, 0.85 * column)),
                int(min(_NUMBERS[1] * scale, row - 1)),
            )
        self.lefts = np.linspace(left, width - 2 - self.width, len(self.counts)).round()
        self.tops = [
            (
                self.top + room / 2 + min(room / max(n, 1), 2 * row) * (np.arange(n) - (n - 1) / 2) - self.height / 2
            ).round()
            for n in self.counts
        ]
        self.units = [Part(layer, j + 1) for layer, n in enumerate(self.counts) for j in range(n)]
        self.boxes = [self.box(unit) for unit in self.units]

    def box(self, part: Part) -> QRectF:
        return QRectF(self.lefts[part.layer], self.tops[part.layer][part.unit - 1], self.width, self.height)

    @cached_property
    def weights(self) -> Ints:
        """A row for each edge: its layer, unit and source."""
        pairs = [
            np.indices((1, self.counts[i], self.counts[i - 1])).reshape(3, -1).T for i in range(1, len(self.counts))
        ]
        return np.concatenate([each + np.array([i, 1, 1]) for i, each in enumerate(pairs, 1)])

    @cached_property
    def places(self) -> Ints:
        """Of each edge in the flat list of weights."""
        return np.array([self.architecture.place(*edge) for edge in self.weights.tolist()], dtype=np.int64)

    @cached_property
    def edges(self) -> Floats:
        """x and y of each edge's start, then of its end."""
        layer, unit, source = self.weights.T
        first, middles = np.cumsum([0, *self.counts]), np.concatenate(self.tops) + self.height / 2
        start = self.lefts[layer - 1] + self.width, middles[first[layer - 1] + source - 1]
        return np.column_stack([*start, self.lefts[layer], middles[first[layer] + unit - 1]])

    @cached_property
    def buttons(self) -> dict[tuple[int, int], QRectF]:
        """By hidden layer and by the units to add, which is 1 or −1."""
        side = min(_BUTTON * self._scale, (self.lefts[1] - self.lefts[0]) / 2 - 2)
        return {
            (layer, more): QRectF(self.lefts[layer] + self.width / 2 + (1 if more > 0 else -side - 1), 1, side, side)
            for layer in range(1, len(self.counts) - 1)
            for more in (-1, 1)
        }

    def part_at(self, at: QPointF) -> Part | None:
        for unit, box in zip(self.units, self.boxes, strict=True):
            if box.contains(at):
                return unit
        start, along = self.edges[:, :2], self.edges[:, 2:] - self.edges[:, :2]
        to = np.array([at.x(), at.y()]) - start
        part = np.clip((to * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1), 0, 1)
        gaps = np.hypot(*(to - part[:, None] * along).T)
        return Part(*self.weights[gaps.argmin()].tolist()) if len(gaps) and gaps.min() <= _REACH else None


_layout = lru_cache(8)(Layout)


def layout_of(architecture: Architecture, extent: Extent, numbered: bool) -> Layout:
    return _layout(architecture, extent.width, extent.height, numbered, theme.look.text)
