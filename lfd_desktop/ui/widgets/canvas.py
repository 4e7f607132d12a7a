"""The one picture of points with hypotheses among them. The workbench and the labs only say what to show."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.targets import Target, UniformTarget
from lfd_desktop.core.learning.losses import theta
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.settings.experiment import View
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Data
from lfd_desktop.ui import theme
from lfd_desktop.ui.jobs import Job, in_one_step
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Shade
from lfd_desktop.ui.widgets.plot import Span
from lfd_desktop.ui.widgets.xspace import SHADING, XSpace, class_dots, contour, point_size

_CELL, _THIN_CELL = 3, 7  # pixels between scores; the contour between them is good to a fraction of a pixel
_AT_ONCE = 0.04  # seconds. A slower hypothesis is drawn coarsely, and sharpened in the background
_SHARPENED = 8  # hypotheses
_ROOMY = 300  # pixels a side
_MOST_POINTS = 2000  # of a sample other than the data's


class Canvas(XSpace):
    """From the bottom: `shading`, `thin` lines, `dots`, `rings`, the target, `bold` lines, and what is `over` them."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.shading, self.thin, self.dots = self.layer(), self.layer(cached=True), self.layer(cached=True)
        self.rings, self._target, self.bold, self.over = (
            self.layer(),
            self.layer(cached=True),
            self.layer(),
            self.layer(),
        )
        self.predictions: Floats | None = None  # the points' heights, in a regression on several inputs
        self._paint: Callable[[], None] | None = None
        self._revealed = True
        self._spans: tuple[Span, Span] | None = None
        self._traced: dict[tuple[Hypotheses, object], Floats] = {}
        self._sharp: dict[tuple[Hypotheses, object], Floats] = {}
        self._sharpening = Job(self)
        self._sharpening.returned.connect(self._take_sharp)
        self.reframed.connect(self._repaint)

    def follow(self, data: Data, view: View, paint: Callable[[], None]) -> None:
        """`paint` fills the layers: now, and whenever the part of the plane in view changes."""
        self._paint = self.predictions = None
        self.frame_data(data, view)
        self._paint, self._revealed = paint, view.target
        self._repaint()

    def set_spans(self, spans: tuple[Span, Span] | None) -> None:
        """From the next `follow` on, this takes the place of the range that fits the data."""
        if spans != self._spans:
            self._spans = spans
            self.forget_axes()

    def fit(self) -> None:
        super().fit()
        if self._spans:
            self.set_range(*self._spans, pad=0.04)

    def places(self) -> tuple[Floats, Floats]:
        across, up = super().places()
        return across, up if self.predictions is None else self.predictions

    def show_fit(
        self,
        g: Hypotheses | None,
        name: str,
        as_probability: bool = False,
        under: Sequence[Mark] = (),
        beside: Sequence[Mark] = (),
    ) -> None:
        """One hypothesis in bold over its shading, or nothing while there is none. Other marks may go with each."""
        lines, shading = list(beside), list(under)
        if g is not None and self.draws_hypotheses:
            scores = self._scores(g)
            lines.append(Curve(*self._traced_from(scores, g.has_jumps), width=2.6, label=name))
            if not self.data.is_regression:
                shading.insert(0, self._shade(_levels(scores, g.has_jumps, as_probability)))
        elif g is not None and self.kind == "predicted" and self.predictions is None:
            self.predictions = g.scores(self.data.points.x)[0]
        self.bold.draw(*lines)
        self.shading.draw(*shading)

    def line(self, h: Hypotheses, **look: Any) -> list[Mark]:
        """One hypothesis as a `Curve` with this look, or nothing where that would mislead."""
        return [Curve(*self._traced_from(self._scores(h), h.has_jumps), **look)] if self.draws_hypotheses else []

    def show_thin(self, hypotheses: Sequence[Hypotheses], label: str) -> None:
        """Many as one faint bundle. Those that stay from the last call are not traced again."""
        keys = [(h, (self.extent, self.kind)) for h in hypotheses] if self.draws_hypotheses else []
        if keys and keys == list(self._traced) and self.thin.marks:
            return

        def traced(h: Hypotheses) -> Floats:
            scores = _on_grid(h, self.kind, *self._grid(self._affordable(_THIN_CELL, h.effort * len(keys) / 3)))
            return np.c_[np.array(self._traced_from(scores, h.has_jumps)), [np.nan, np.nan]]

        self._traced = {key: self._traced[key] if key in self._traced else traced(key[0]) for key in keys}
        across, up = np.hstack([np.empty((2, 0)), *self._traced.values()])
        self.thin.draw(*[Curve(across, up, 1, role="ghost", alpha=0.8, label=label)] * bool(keys))

    def target(self, target: Target | None) -> list[Mark]:
        """Nothing while f is hidden."""
        look: dict[str, Any] = {"role": "e_out", "width": 2, "dash": "dot"}
        if target is None or not self._revealed:
            return []
        if isinstance(target, UniformTarget):
            return self.line(target.f, label="target f", **look)
        return [Curve(*self._traced_from(target.on_grid(*self._grid(_CELL))), label="best boundary", **look)]

    def show_points(self) -> None:
        heights = self.predictions is not None and self.predictions.tobytes()
        if self.is_new("dots", self.data, self.pair, heights, self.shrink):
            self.show_dots(self.points())

    def show_dots(self, marks: list[Mark]) -> None:
        self.dots.draw(*(replace(dots, size=dots.size * self.shrink) for dots in marks if isinstance(dots, Dots)))

    @property
    def shrink(self) -> float:
        """Points of the usual size would crowd a small canvas."""
        side = min(self.extent.width, self.extent.height)
        return min(1, max(0.55, round(side / (_ROOMY * theme.look.marks), 1)))

    def sample(self, x: Floats, y: Floats, label: str = "", fill: str = "solid") -> list[Mark]:
        """Points other than the data's; of very many, the first few thousand."""
        x, y, is_regression = x[:_MOST_POINTS], y[:_MOST_POINTS], self.data.is_regression
        size = 0.75 * point_size(len(y))
        return class_dots(x[:, 0], y if is_regression else x[:, 1], y, is_regression, size, (label, ""), fill=fill)

    def ringed(self, rows: Mask | Ints, **look: Any) -> Mark:
        (across, up), size = self.places(), point_size(len(self.data.points))
        across, up = across[rows], up[rows]
        size = max(size, 9) if len(up) <= 100 else size
        return Dots(across, up, 1.75 * size * self.shrink, fill="ring", alpha=min(1, size / 9), **look)

    def _grid(self, cell: float) -> tuple[Floats, Floats]:
        """Evenly spaced x and y that cover the view, `cell` pixels apart."""
        return self._axes(int(self.extent.height / cell) + 2, int(self.extent.width / cell) + 2)

    def _axes(self, rows: int, columns: int) -> tuple[Floats, Floats]:
        left, right, bottom, top = self.extent[:4]
        return np.linspace(left, right, columns), np.linspace(bottom, top, rows)

    def _affordable(self, cell: float, effort: float) -> float:
        """This cell, doubled until the scores take no longer than a moment."""
        seconds = effort * self.extent.width * self.extent.height / cell**2
        doublings = math.ceil(math.log(seconds / _AT_ONCE, 4)) if seconds > _AT_ONCE else 0
        return cell if self.exporting or self.kind == "graph" else cell * 2 ** min(doublings, 5)

    def _scores(self, h: Hypotheses) -> Floats:
        """Over the view: a row for each y, or just one row when there is one input."""
        cell = 1.5 if self.exporting or (h.has_jumps and self.kind == "graph") else _CELL
        key, coarse = (h, self.extent), self._affordable(cell, h.effort)
        if key in self._sharp:
            return self._sharp[key]
        if coarse > cell:
            grid = self._grid(cell)
            self._sharpening.start(in_one_step(lambda: (key, _on_grid(h, "plane", *grid))), heavy=True)
        return _on_grid(h, self.kind, *self._grid(coarse))

    def _take_sharp(self, found: tuple[tuple[Hypotheses, object], Floats]) -> None:
        """Drawing again also asks for the next that is still coarse."""
        self._sharp = dict([*list(self._sharp.items())[1 - _SHARPENED :], found])
        self.forget_parts()
        self._repaint()

    def _traced_from(self, scores: Floats, has_jumps: bool = False) -> tuple[Floats, Floats]:
        """The curve of a regression, or the boundary where the scores cross 0."""
        if self.data.is_regression:
            return self._axes(*scores.shape)[0], np.where(np.isfinite(scores[0]), scores[0], np.nan)
        scores = scores[[0, 0]] if self.kind == "graph" else scores
        if not has_jumps:
            return contour(*self._axes(*scores.shape), scores)
        sides = [scores > 0, scores < 0] if (scores == 0).any() else [scores > 0]  # a tied region has two edges
        edges = [np.c_[contour(*self._axes(*scores.shape), _softened(side), 0.5), [np.nan] * 2] for side in sides]
        across, up = np.hstack(edges)
        return across, up

    def _shade(self, levels: NDArray[np.uint8]) -> Shade:
        (left, right, bottom, top), (rows, columns) = self.extent[:4], levels.shape
        half_x, half_y = (right - left) / (columns - 1) / 2, (top - bottom) / max(rows - 1, 1) / 2
        return Shade(levels, (left - half_x, right + half_x, bottom - half_y, top + half_y), alpha=SHADING)

    def _repaint(self) -> None:
        if self._paint is None:
            return
        target, ends = target_of(self.data), (self.extent.left, self.extent.right)
        if self.is_new("target", target, self._revealed, self.extent, self.kind):
            diagonal = Curve(ends, ends, role="ghost", width=1.5, label="predicted = actual")
            self._target.draw(*([diagonal] if self.kind == "predicted" else self.target(target)))
        with np.errstate(all="ignore"):
            self._paint()


@np.errstate(all="ignore")
def _on_grid(h: Hypotheses, kind: str, across: Floats, up: Floats) -> Floats:
    return h.scores(across[:, None])[:1] if kind == "graph" else h.on_grid(across, up)


def _levels(scores: Floats, has_jumps: bool, as_probability: bool) -> NDArray[np.uint8]:
    """The shading deepens with a probability, or with the share of a vote."""
    if as_probability:
        return (255 * theta(np.nan_to_num(scores)) + 0.5).astype(np.uint8)
    if has_jumps:
        return (128 + 100 * np.clip(scores, -1, 1)).astype(np.uint8)
    return np.uint8(128) + (scores > 0) * np.uint8(70) - (scores < 0) * np.uint8(70)


def _softened(side: Mask) -> Floats:
    """Each cell averaged with its neighbours, which takes the stairs out of the contour."""
    soft: np.ndarray = np.pad(side.astype(np.uint8), 1, mode="edge")
    for _ in range(2):  # along each axis
        soft = (soft[:-2] + soft[1:-1] + soft[2:]).T
    return soft / 9
