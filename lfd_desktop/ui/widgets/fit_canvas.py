"""A lab's picture of the workbench's points, with whatever was fitted to them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.features import Features
from lfd_desktop.model.settings.experiment import View
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Data
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark
from lfd_desktop.ui.widgets.xspace import XSpace, point_size

_ROOMY = 300  # pixels a side
_THIN_CELL = 7  # pixels between the scores behind a thin boundary


class FitCanvas(XSpace):
    """From the bottom: `shading`, `thin` lines, the target, `bold` lines, `dots`, and what is `over` them."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.shading, self.thin, self._target = self.layer(), self.layer(cached=True), self.layer(cached=True)
        self.bold, self.dots, self.over = self.layer(), self.layer(cached=True), self.layer()
        self.predictions: Floats | None = None  # the points' heights, in a regression on several inputs
        self._paint: Callable[[], None] | None = None
        self._view = View()
        self._traced: dict[bytes, tuple[Floats, Floats]] = {}
        self.reframed.connect(self._repaint)

    def follow(self, data: Data, view: View, paint: Callable[[], None]) -> None:
        """`paint` fills the layers: now, and whenever the part of the plane in view changes."""
        self._paint = self.predictions = None
        self.frame_data(data, view)
        self._paint, self._view = paint, view
        self._repaint()

    def places(self) -> tuple[Floats, Floats]:
        across, up = super().places()
        return across, up if self.predictions is None or self.kind != "predicted" else self.predictions

    def show_fit(self, features: Features, w: Floats | None, name: str) -> None:
        """One hypothesis in bold over its shading, or nothing while there is none."""
        marks: list[Mark] = []
        if w is not None and self.draws_hypotheses:
            scores = self.scores(features, w)
            marks = [
                Curve(*self.trace(scores), width=2.6, label=name),
                *[self.shade(scores)] * (not self.data.is_regression),
            ]
        if w is not None and self.kind == "predicted":
            self.predictions = features(self.data.points.x) @ w
        self.bold.draw(*marks[:1])
        self.shading.draw(*marks[1:])

    def show_thin(self, features: Features, w: Floats, label: str) -> None:
        """Many hypotheses as one faint bundle. Those that stay from the last call are not traced again."""
        if self.is_new("thin frame", features, self.extent, self.kind, self.data.is_regression):
            self._traced = {}
        rows = {row.tobytes(): row for row in w} if self.draws_hypotheses else {}
        if rows and rows.keys() == self._traced.keys() and self.thin.marks:
            return
        self._traced = {
            key: self._traced.get(key) or self.trace(self.scores(features, row, _THIN_CELL), _THIN_CELL)
            for key, row in rows.items()
        }
        lines = [np.c_[np.array(line), [np.nan, np.nan]] for line in self._traced.values()]
        across, up = np.hstack([np.empty((2, 0)), *lines])
        self.thin.draw(*[Curve(across, up, 1, role="ghost", alpha=0.8, label=label)] * bool(lines))

    def show_points(self) -> None:
        heights = self.predictions is not None and self.predictions.tobytes()
        if self.is_new("dots", self.data, self.pair, heights, self.shrink):
            self.show_dots(self.points())

    @property
    def shrink(self) -> float:
        """Points of the usual size would crowd a small canvas."""
        return min(1, max(0.55, round(min(self.extent.width, self.extent.height) / (_ROOMY * theme.look.marks), 1)))

    def show_dots(self, marks: list[Mark]) -> None:
        self.dots.draw(*(replace(dots, size=dots.size * self.shrink) for dots in marks if isinstance(dots, Dots)))

    def rings(self, rows: Mask, label: str) -> Mark:
        (across, up), size = self.places(), point_size(len(self.data.points))
        size = max(size, 9) if rows.sum() <= 100 else size
        return Dots(across[rows], up[rows], 1.75 * size * self.shrink, fill="ring", alpha=min(1, size / 9), label=label)

    def _repaint(self) -> None:
        if self._paint is None:
            return
        target, ends = target_of(self.data) if self._view.target else None, (self.extent.left, self.extent.right)
        if self.is_new("target", target, self.extent, self.kind):
            diagonal = Curve(ends, ends, role="ghost", width=1.5, label="predicted = actual")
            self._target.draw(*([diagonal] if self.kind == "predicted" else self.target(target)))
        with np.errstate(all="ignore"):
            self._paint()
