"""The surface with one path on it, as contours or in three dimensions."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.geometry.solids import facets
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.descent.studies import OnePath, Path
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note, Shade
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.space import Space
from lfd_desktop.ui.widgets.xspace import contour

_NODES, _FACETS, _CONTOURS = 121, 25, 12
_DOTS_UP_TO, _CORNERS_UP_TO = 200, 4000


class Landscape(QStackedWidget):
    """A click on the contours starts there."""

    def __init__(self, document: Document, name: str, role: str) -> None:
        super().__init__()
        self.document, self.role = document, role
        self.map, self.space = Plot(name, "u", "v"), Space(f"{name}, in 3-D", document)
        self.has_holes = False  # E is undefined somewhere in view
        self._ground = self.map.layer(cached=True)
        self._shown: tuple[OnePath, Path, str] | None = None
        self._box, self._gesture = np.zeros((2, 2)), object()
        self.map.navigable = True
        self.map.set_square(True)
        self.map.pressed.connect(self._start_at)
        self.map.released.connect(lambda: setattr(self, "_gesture", object()))
        self.map.reframed.connect(self._draw_ground)
        self.addWidget(self.map)
        self.addWidget(self.space)

    def show_path(self, study: OnePath, path: Path, title: str = "") -> None:
        settings, start = study.experiment.descent, path.rows[0, :2]
        self._shown = study, path, title
        self.setCurrentWidget(self.space if settings.in_3d else self.map)
        across, down = self.map.extent.pixels(*start)
        in_view = 0 <= across <= self.map.extent.width and 0 <= down <= self.map.extent.height
        in_box = ((self._box[0] <= start) & (start <= self._box[1])).all()
        # The axes stay as they are when only the start or the rate moves, unless the start is out of sight.
        if self.map.is_new("surface", settings.surface) or not (in_box or (in_view and not settings.in_3d)):
            self._frame(study)
        label = [Note(0.02, 0.99, title, (0, 0), pinned=True, boxed=True, size=1.05, role=self.role)] * bool(title)
        t = study.step_of(path)
        corners, points = path.corners(t), path.rows[: t + 1, :2]
        if len(corners) > _CORNERS_UP_TO:  # the first in full, where the path is long
            corners = corners[np.unique(np.geomspace(1, len(corners), _CORNERS_UP_TO).round().astype(int) - 1)]
        if settings.in_3d:
            self.space.draw(*self._in_space(study, corners, points), *label)
        else:
            self._draw_ground()
            self.map.draw(*self._trail((corners[:, 0], corners[:, 1]), (points[:, 0], points[:, 1])), *label)

    def _frame(self, study: OnePath) -> None:
        start = study.paths[0].rows[0]
        ends = [path.rows[-1, :2] for path in study.paths if path.stopped != "diverged" and path.rows[-1, 2] < start[2]]
        spots = np.array([start[:2], -start[:2], *ends])
        middle, reach = (spots.max(axis=0) + spots.min(axis=0)) / 2, 0.6 * np.ptp(spots, axis=0).max() or 2
        self._box = np.array([middle - reach, middle + reach])
        self.map.set_range(tuple(self._box[:, 0]), tuple(self._box[:, 1]))

    def _draw_ground(self) -> None:
        extent = self.map.extent
        if not self._shown or not self.map.is_new("ground", self._shown[0].experiment.descent.surface, extent):
            return
        u, v = np.linspace(extent.left, extent.right, _NODES), np.linspace(extent.bottom, extent.top, _NODES)
        heights = self._shown[0].heights(u, v[:, None])
        defined = np.isfinite(heights)
        known, self.has_holes = np.sort(heights[defined]), not defined.all()
        if not len(known):
            self._ground.draw()
            return
        # By rank, so that a surface which soars at its edges still shows its valley.
        ranks = np.sqrt(known.searchsorted(heights) / len(known))
        levels = np.unique(np.quantile(known, (np.arange(1, _CONTOURS) / _CONTOURS) ** 2))
        self._ground.draw(
            Shade(np.where(defined, 255 - 215 * ranks, 0).astype(np.uint8), extent[:4], ("paper", "loss"), alpha=0.35),
            *(Curve(*contour(u, v, heights, level), 1, role="ghost") for level in levels),
        )

    def _in_space(self, study: OnePath, corners: Floats, points: Floats) -> list[Mark]:
        (u, v), space = np.linspace(self._box[0], self._box[1], _FACETS).T, self.space
        heights = study.heights(u, v[:, None])
        defined = np.isfinite(heights)
        known, self.has_holes = heights[defined] if defined.any() else np.zeros(1), not defined.all()
        on_path = study.heights(points[:, 0], points[:, 1])
        inside = on_path[((self._box[0] <= points) & (points <= self._box[1])).all(axis=1) & np.isfinite(on_path)]
        low = min(known.min(), inside.min(initial=np.inf))
        high = max(min(known.max(), low + 2 * (np.quantile(known, 0.85) - low)), *inside[:1], low)
        space.show_box(np.r_[self._box[0], low], np.r_[self._box[1], high], ["u", "v", "E"])
        rise = high - low or 1
        sheet = space.sheet(
            facets(u, v, heights, low, high), lambda e: ("loss", round(0.55 - 0.35 * (e - low) / rise, 2))
        )
        between = np.linspace(0, len(corners) - 1, 8 * (len(corners) - 1) + 1)  # so that the line lies on the surface
        u, v = (np.interp(between, np.arange(len(corners)), each) for each in corners.T)
        line = space.flat(u, v, study.heights(u, v))
        return [sheet, *self._trail(line, space.flat(points[:, 0], points[:, 1], on_path))]

    def _trail(self, line: tuple[Floats, Floats], dots: tuple[Floats, Floats]) -> list[Mark]:
        across, up = dots
        return [
            Curve(*line, 1.8, role=self.role),
            Dots(across[:_DOTS_UP_TO], up[:_DOTS_UP_TO], 5, role=self.role),
            Dots(across[0], up[0], 13, fill="hollow", role="ink", label="start"),
            Dots(across[-1], up[-1], 11, role="picked", label="now"),
        ]

    def _start_at(self, u: float, v: float) -> None:
        digits = max(3 - int(np.floor(np.log10(self.map.extent.right - self.map.extent.left))) - 1, 0)
        start = ", ".join(text.number(round(each, digits), 15) for each in (u, v)).replace("−", "-")
        self.document.set({"descent.start": start, "descent.step": None}, self._gesture)
