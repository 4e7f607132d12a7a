"""A plot without axes, for pictures that are laid out in pixels: a tray of marbles, a gallery of small squares."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QPainter

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.geometry.outlines import boundary
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.marks import Curve, Extent, Mark
from lfd_desktop.ui.widgets.plot import Plot

Picture = Callable[[float, float], Sequence[Mark]]  # from the width and the height
ARROWS: dict[int, tuple[int, int]] = {  # to the right, and up
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}


@dataclass(frozen=True, eq=False)
class Patches(Mark):
    """The inside of closed rings, each ended by NaN. Where two overlap is outside again."""

    x: ArrayLike
    y: ArrayLike

    def paint(self, painter: QPainter, extent: Extent) -> None:
        x, y = extent.pixels(self.x, self.y)
        if len(x):
            painter.fillPath(pg.arrayToQPath(x, y, connect="finite"), QBrush(theme.colour(self.role, self.alpha)))


@dataclass(frozen=True, eq=False)
class Panes:
    """Rectangles of one size, by their middles in pixels. Each shows the square [−1, 1]²."""

    across: Floats
    down: Floats
    width: float
    height: float

    @classmethod
    def filling(
        cls, count: int, box: tuple[float, float, float, float], aspect: float = 1, largest: float = math.inf
    ) -> "Panes":
        """In rows, as large as fits in the middle of a box (left, top, width, height). `aspect` is width / height."""
        left, top, width, height = box
        options = np.arange(1, max(count, 1) + 1)
        heights = np.minimum(width / options / aspect, height / np.ceil(max(count, 1) / options))
        # A slightly smaller size is worth a full last row.
        best = int(np.argmax(heights * np.where(count % options == 0, 1.15, 1)))
        columns, size = best + 1, max(min(float(heights[best]), largest), 1e-3)
        row, column = np.divmod(np.arange(count), columns)
        across = left + width / 2 + (column - (columns - 1) / 2) * size * aspect
        return cls(across, top + height / 2 + (row - (math.ceil(count / columns) - 1) / 2) * size, size * aspect, size)

    def __getitem__(self, which: Any) -> "Panes":
        return replace(self, across=np.atleast_1d(self.across[which]), down=np.atleast_1d(self.down[which]))

    def inset(self, gap: float) -> "Panes":
        return replace(self, width=max(self.width - gap, 1), height=max(self.height - gap, 1))

    def raised(self) -> "Panes":
        """Moved up to the top of the board."""
        return replace(self, down=self.down - self.down[:1] + self.height / 2)

    @property
    def sides(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Left, right, bottom and top, as `Bars` takes them."""
        (left, right), (bottom, top) = (each.T for each in self.at(np.array([[-1.0, -1], [1, 1]])))
        return left, right, bottom, top

    def at(self, x: Floats) -> tuple[Floats, Floats]:
        """The same points (N, 2) in every pane: two of (panes, N)."""
        return self.across[:, None] + x[:, 0] * (self.width / 2), self.down[:, None] - x[:, 1] * (self.height / 2)

    def in_each(self, x: Floats) -> tuple[Floats, Floats]:
        """`at`, as flat lists."""
        across, down = self.at(x)
        return across.ravel(), down.ravel()

    def point(self, across: float, down: float) -> Floats:
        """The place in the first pane's square that lies under a pixel."""
        return np.array([(across - self.across[0]) / (self.width / 2), (self.down[0] - down) / (self.height / 2)])

    def under(self, across: float, down: float) -> int | None:
        inside = (np.abs(self.across - across) <= self.width / 2) & (np.abs(self.down - down) <= self.height / 2)
        return int(inside.argmax()) if inside.any() else None

    def frames(self, width: float = 1, **look: Any) -> Curve:
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1], [np.nan, np.nan]])
        return Curve(*self.in_each(corners), width, **look)

    def patches(self, outlines: Sequence[Floats], **look: Any) -> Patches:
        """One outline in each pane, filled."""
        return Patches(*self._placed(*self._joined(outlines)), **look)

    def boundaries(self, outlines: Sequence[Floats], width: float, **look: Any) -> Curve:
        x, panes = self._joined(outlines)
        rows = boundary(x)
        across, down = self._placed(x[rows], panes[rows])
        return Curve(np.where(rows < 0, np.nan, across), down, width, **look)

    @staticmethod
    def _joined(outlines: Sequence[Floats]) -> tuple[Floats, Ints]:
        lengths = np.array([len(outline) for outline in outlines], dtype=np.int64)
        return np.concatenate([np.empty((0, 2)), *outlines]), np.arange(len(outlines)).repeat(lengths)

    def _placed(self, x: Floats, panes: Ints) -> tuple[Floats, Floats]:
        return self.across[panes] + x[:, 0] * (self.width / 2), self.down[panes] - x[:, 1] * (self.height / 2)


class Board(Plot):
    """Marks and mouse signals are in pixels, from the top left."""

    def __init__(self, name: str) -> None:
        self._picture: Picture = lambda width, height: ()
        super().__init__(name)
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.plotItem.layout.setContentsMargins(0, 0, 0, 0)
        self.reframed.connect(self._compose)

    @property
    def extent(self) -> Extent:
        extent = super().extent
        return extent._replace(left=0, right=extent.width, bottom=extent.height, top=0)

    def show_picture(self, picture: Picture) -> None:
        """It is made again whenever the size changes."""
        self._picture = picture
        self._compose()

    def _compose(self) -> None:
        extent = self.extent
        self.draw(*self._picture(extent.width, extent.height))
        if self.extent != extent:  # the legend took or gave up a row
            self.draw(*self._picture(self.extent.width, self.extent.height))
