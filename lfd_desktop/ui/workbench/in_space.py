"""The workbench in three dimensions: the score over the points, the lift that makes a circle flat, or a regression."""

from urllib.parse import quote

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.geometry.solids import facets, plane_in_box
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.settings.setup import Data
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import button, follow_link, row
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.marks import Curve, Mark
from lfd_desktop.ui.widgets.space import Space
from lfd_desktop.ui.widgets.xspace import class_dots, contour, point_size, sticks
from lfd_desktop.ui.workbench.beside import PlotBeside
from lfd_desktop.ui.workbench.selection import Selection

_NODES, _FINE = 21, 81  # along each input: of the surface, and of the boundary
_RESIDUALS_UP_TO = 2000
_UP = np.array([0.0, 0, 1])
_LEARN_A_CIRCLE = f"[Learn a circle](set:model.features={quote('x1, x2, x1^2+x2^2')})"


class InSpace(PlotBeside):
    needs_weights = False

    def __init__(self, player: Player, selection: Selection) -> None:
        self.space = Space("In 3-D", player.document)
        super().__init__(player, selection, self.space)
        self.lifting = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=2200)
        self.lifting.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.lifting.valueChanged.connect(self.refresh)
        self.lifting.finished.connect(self.refresh)
        self.choices, self._lift = [Choice(self.document, "view.height", "")], button("Lift", self.lifting.start)
        self._lift.setToolTip("Watch the plane rise into a bowl")
        self._top = row(self.choices[0], self._lift)
        self.stack.insertWidget(0, self._top)
        self.caption.linkActivated.connect(lambda link: follow_link(self.document, link))
        self._across = self._up = np.empty(0)
        self._scores = np.empty((0, 0))

    def draw(self, measured: Measurements) -> None:
        data, g = measured.run.setup.data, self.player.drawn(measured.t)[1]
        lifts = self.document.experiment.view.height == "lift"
        self._top.setVisible(not data.is_regression)
        self._lift.setVisible(lifts)
        if self.space.is_new("scores", measured.run, g):
            self._score(data, g)
        if data.is_regression:
            self._draw_regression(measured, g)
        elif lifts:
            self._draw_lift(data)
        else:
            self._draw_scores(data)

    @np.errstate(all="ignore")
    def _score(self, data: Data, g: Hypotheses) -> None:
        low, high = np.minimum(data.low, data.points.x.min(axis=0)), np.maximum(data.high, data.points.x.max(axis=0))
        nodes = _FINE if g.effort < 1e-6 else _NODES
        self._across, self._up = np.linspace(low, np.where(high > low, high, low + np.maximum(np.abs(low), 1)), nodes).T
        scores = g.on_grid(self._across, self._up)
        self._scores = np.where(np.abs(scores) < 1e100, scores, np.nan)

    def _show_box(self, data: Data, low: float, high: float, title: str) -> tuple[Floats, Floats]:
        lowest, highest = np.array([self._across[[0, -1]], self._up[[0, -1]], (low, high)]).T
        names = [text.feature(name) if name in ("x1", "x2") else name for name in data.columns[:2]]
        self.space.show_box(lowest, highest, [*names, title])
        return lowest, highest

    def _facets(self, heights: Floats, low: float, high: float) -> list[Floats]:
        every = slice(None, None, (len(self._across) - 1) // (_NODES - 1))
        return facets(self._across[every], self._up[every], heights[every, every], low, high)

    def _around(self, data: Data, heights: Floats, in_front: Mask, *sheets: Mark) -> list[Mark]:
        """The points that the sheets hide, the sheets, and then the other points."""
        points, marks = data.points, list[Mark]()
        across, up = self.space.flat(points.x[:, 0], points.x[:, 1], heights)
        for side in (False, True):
            for held, fill in ((False, "solid"), (True, "hollow")):
                rows = (in_front == side) & (points.held == held)
                size = 0.8 * point_size(len(points))
                marks += class_dots(across[rows], up[rows], points.y[rows], data.is_regression, size, fill=fill)
            marks += () if side else sheets
        return [*marks, self.lit(across, up)]

    def _draw_scores(self, data: Data) -> None:
        space, s, x = self.space, self._scores, data.points.x
        seen = s[np.isfinite(s)]
        # A polynomial's corners can dwarf the rest, so each side of 0 shows most of its values and not all.
        high, depth = (_most(side[side > 0]) for side in (seen, -seen))
        size = max(high, depth) or 1
        low, high = -max(min(depth, 3 * high or depth), size / 20), max(min(high, 3 * depth or high), size / 20)
        self._show_box(data, low, high, "score")
        floor = np.array([[self._across[i], self._up[j], 0] for i, j in ((0, 0), (0, -1), (-1, -1), (-1, 0), (0, 0))])
        hills = space.sheet(self._facets(s, 0, high) if seen.any() else [], lambda _: ("plus", 0.4))
        dips = space.sheet(self._facets(s, low, 0) if seen.any() else [], lambda _: ("minus", 0.4))
        far, near = (dips, hills) if space.faces_viewer(_UP) else (hills, dips)
        level = [Curve(*space.flat(*floor.T), 1, role="muted"), Curve(*space.flat(*self._boundary(), np.zeros(1)), 2.6)]
        space.draw(far, *level, *self._around(data, np.zeros(len(x)), np.zeros(len(x), dtype=bool), near))
        cut = " The box cuts off its extremes." * bool(seen.size and (seen.min() < low or seen.max() > high))
        self.caption.say(f"The points lie at height 0, and the boundary is where the score crosses it.{cut}")

    def _draw_lift(self, data: Data) -> None:
        space, x = self.space, data.points.x
        part = float(self.lifting.currentValue()) if self.lifting.state() == QVariantAnimation.State.Running else 1.0
        bowl, heights, (x1, x2) = self._across**2 + self._up[:, None] ** 2, (x**2).sum(axis=1), self._boundary()
        low, high = self._show_box(data, 0, bowl.max(), "x₁² + x₂²")
        sheets = [space.sheet(self._facets(part * bowl, 0, bowl.max()), lambda _: ("ghost", 0.16))]
        w, in_front = self._plane(bowl), np.ones(len(x), dtype=bool)
        if w is not None:
            plane = plane_in_box(w[0], w[1:], low, high) * [1, 1, part]
            sheets += [space.sheet([plane], lambda _: ("e_out", round(0.35 * part**4, 2)))]
            in_front = (w[0] + np.c_[x, heights] @ w[1:] > 0) == space.faces_viewer(w[1:])
        sheets.append(Curve(*space.flat(x1, x2, part * (x1**2 + x2**2)), 2.6))
        space.draw(*self._around(data, part * heights, in_front, *sheets))
        if w is not None:
            self.caption.say("Up here g is a flat plane, and the boundary is where it cuts the bowl.")
        elif np.nan_to_num(self._scores).any():
            self.caption.say(f"A flat plane cuts a circle out of this bowl, but this g is not one. {_LEARN_A_CIRCLE}")
        else:
            self.caption.say("The score is 0 everywhere, so there is no plane yet.")

    def _draw_regression(self, measured: Measurements, g: Hypotheses) -> None:
        data, space = measured.run.setup.data, self.space
        (x1, x2), y, predicted = data.points.x.T, data.points.y, measured.run.scores(g)
        room = 0.1 * np.ptp(y) or max(abs(y[0]), 1) / 10
        low, high = y.min() - room, y.max() + room
        self._show_box(data, low, high, data.columns[-1])
        ends = (*space.flat(x1, x2, y), *space.flat(x1, x2, np.clip(predicted, low, high)))
        in_front = (y >= predicted) == space.faces_viewer(_UP)
        behind, before = (
            Curve(*sticks(*(end[rows] for end in ends)), 1.5 if len(y) < 200 else 1, role="minus", label="residual")
            for rows in (~in_front, in_front)
        )
        sheet, few = (
            space.sheet(self._facets(self._scores, low, high), lambda _: ("e_out", 0.4)),
            len(y) <= _RESIDUALS_UP_TO,
        )
        space.draw(*[behind] * few, *self._around(data, y, in_front, sheet, *[before] * few))
        self.caption.say("The surface is g." + " Each stick is a point’s residual." * few)

    def _boundary(self) -> tuple[Floats, Floats]:
        return contour(self._across, self._up, self._scores)

    def _plane(self, bowl: Floats) -> Floats | None:
        """The score's weights on 1, x₁, x₂ and x₁² + x₂², if it is made of those alone."""
        s = self._scores.ravel()
        if not (np.isfinite(s).all() and s.any()):
            return None
        z = np.column_stack([np.ones(len(s)), *(each.ravel() for each in (*np.meshgrid(self._across, self._up), bowl))])
        sizes = np.abs(z).max(axis=0)
        w = np.linalg.lstsq(z / sizes, s)[0] / sizes
        return w if np.abs(z @ w - s).max() <= 1e-8 * np.abs(s).max() else None


def _most(values: Floats) -> float:
    return float(min(values.max(), 1.5 * np.quantile(values, 0.9))) if len(values) else 0.0
