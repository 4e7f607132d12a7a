"""How a family adds marks to the canvas, and views beside it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, ClassVar

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Mark
from lfd_desktop.ui.workbench.beside import Beside
from lfd_desktop.ui.workbench.selection import Selection

if TYPE_CHECKING:
    from lfd_desktop.ui.workbench.canvas import RunCanvas


class Display:
    family: ClassVar[type[Family]] = Family  # type: ignore[type-abstract]
    views: ClassVar[Mapping[str, Callable[[Player, Selection], Beside]]] = {}  # one for each of the family's `views`

    def areas(self, canvas: RunCanvas, measured: Measurements) -> tuple[Floats, str] | None:
        """Where training points differ in weight: the area of each, against 1 for the usual, and a name for that."""
        return None

    def under(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """Drawn with the hypothesis, under the points."""
        return []

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """Drawn over the points, again at each frame and whenever another point is hovered."""
        return []
