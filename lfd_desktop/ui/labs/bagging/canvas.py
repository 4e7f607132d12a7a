"""A canvas that draws a blend: G in bold, over shading that deepens where the members agree."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.votes import Members
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.widgets.fit_canvas import FitCanvas
from lfd_desktop.ui.widgets.marks import Area, Curve, Mark
from lfd_desktop.ui.widgets.xspace import contour

_CELL = 2  # pixels; a vote jumps, so its boundary cannot be found between scores as a smooth one can
_AT_ONCE = 0.03


class BlendCanvas(FitCanvas):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._job = Job(self)
        self._counted = np.empty(0)  # the α that the members last added up on this grid

    def show_blend(self, members: Members | None, alphas: Floats, spread: bool = False) -> None:
        """`spread` shades one standard deviation of a regression's members."""
        if members is not None and self.kind == "predicted" and alphas.any():
            self.predictions = members.average(self.data.points.x, alphas)
        if not self.is_new("blend", members, alphas.tobytes(), self.extent, self.kind):
            return
        self._job.cancel()
        if self.is_new("votes", members, self.extent):
            self._counted = np.zeros(len(alphas))
            self._show([], [])
        if members is None or not alphas.any() or not self.draws_hypotheses:
            self._show([], [])
        elif self.kind == "plane":
            self._job.start(self._count(members, alphas), now=_AT_ONCE)
            if self.exporting:
                self._job.finish()
        else:
            self._show_graph(members, alphas, spread)

    def _count(self, members: Members, alphas: Floats) -> Iterator[None]:
        """Many members take longer than a frame, so they are asked one at a time."""
        grid = self.grid(_CELL)
        for m in np.flatnonzero(alphas != self._counted):
            self._counted[m] = alphas[m]
            members.on_grid(self._counted, *grid)
            yield
        self._show_vote(members.on_grid(alphas, *grid) / alphas.sum(), grid)

    def _show_graph(self, members: Members, alphas: Floats, spread: bool) -> None:
        across, up = self.grid(_CELL)
        g = members(across[:, None])
        blend = g @ alphas
        if not members.is_regression:
            self._show_vote(np.tile(blend / alphas.sum(), (2, 1)), (across, up[[0, -1]]))
            return
        sd = g[:, alphas > 0].std(axis=1)
        band = Area.between(across, blend - sd, blend + sd, "accent", 0.18, "± 1 std. dev.")
        self._show([band] * spread, [Curve(across, blend, 3, label="blend G")])

    def _show_vote(self, margin: Floats, grid: tuple[Floats, Floats]) -> None:
        """`margin` runs from −1 to +1, where all agree. A tied region has an edge on each side."""
        sides = [margin > 0, margin < 0] if (margin == 0).any() else [margin > 0]
        edges = [Curve(*contour(*grid, _softened(side), 0.5), 3, label="vote G") for side in sides]
        shade = self.shade(margin, lambda m: (127.5 * (1 + m) + 0.25).astype(np.uint8))
        self._show([shade], [*edges])

    def _show(self, shading: list[Mark], bold: list[Mark]) -> None:
        self.shading.draw(*shading)
        self.bold.draw(*bold)


def _softened(side: np.ndarray) -> Floats:
    """Each cell averaged with its neighbours, which takes the stairs out of the contour."""
    soft: np.ndarray = np.pad(side.astype(np.uint8), 2, mode="edge")
    for _ in range(4):  # twice along each axis
        soft = (soft[:-2] + soft[1:-1] + soft[2:]).T
    return soft / 81
