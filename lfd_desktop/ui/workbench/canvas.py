"""The workbench's picture: points, boundary, mistakes, and the update under way."""

from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.learning.losses import LOGISTIC, theta
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.pins import LETTERS, same_axes
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.transform import features_of
from lfd_desktop.ui import theme
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Arrow, Bars, Curve, Dots, Mark, Note
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.xspace import XSpace, point_size, probability_levels, sign_levels, sticks
from lfd_desktop.ui.workbench.selection import Selection

_SLOW = 10  # steps a second at which the eye can still follow the picked point
_RESIDUALS_UP_TO = 2000


class Canvas(XSpace):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__("Canvas")
        self.setObjectName("canvas")
        self.player, self.selection = player, selection
        self._shading, self._points, self._rings = self.layer(), self.layer(cached=True), self.layer()
        self._fixed, self._boundary, self._lit = self.layer(cached=True), self.layer(), self.layer()
        self.tool_layer = self.layer()
        self._predictions: Floats | None = None
        self._framing = False
        self.reframed.connect(self.refresh)
        selection.changed.connect(self._draw_lit)

    def places(self) -> tuple[Floats, Floats]:
        across, up = super().places()
        return across, up if self._predictions is None or len(self._predictions) != len(up) else self._predictions

    def refresh(self) -> None:
        if self._framing:
            return
        experiment, player = self.player.document.experiment, self.player
        run, measured = player.run, player.measured
        self._framing, self._predictions = True, None
        try:
            self.frame_data(run.setup.data, experiment.view)
        finally:
            self._framing = False
        if self.kind == "predicted" and measured:
            self._predictions = run.scores(measured.g)
        if self.is_new(
            "points", self.data, self.pair, measured.g.tobytes() if measured and self.kind == "predicted" else 0
        ):
            self._points.draw(*self.points())
        if self.is_new("fixed", run.target, experiment.view.target, experiment.pins, self.extent, self.data.columns):
            self._fixed.draw(*self.target(run.target if experiment.view.target else None), *self._ghosts())
        if measured is None or not (measured.g.any() or (measured.e_in.n and player.document.shows("timeline"))):
            self.is_new("hypothesis")
            for layer in (self._shading, self._boundary, self._rings):
                layer.draw()
        else:
            w, g = player.drawn(measured.t)
            if self.is_new("hypothesis", run, w.tobytes(), g.tobytes(), self.extent, self.pair, player.document.only):
                self._draw_hypothesis(measured, w, g)
        self._draw_lit()

    def _ghosts(self) -> list[Mark]:
        experiment, marks = self.player.document.experiment, list[Mark]()
        for i, pin in enumerate(experiment.pins):
            if same_axes(experiment, pin):
                features, label = features_of(pin.setup.data, pin.setup.model), f"{LETTERS[i]}: {pin.label[:60]}"
                marks += self.hypothesis(
                    features, np.array(pin.weights), width=6, alpha=0.5, role=f"series{i}", label=Verbatim(label)
                )
        return marks

    def _draw_hypothesis(self, measured: Measurements, w: Floats, g: Floats) -> None:
        run, real = measured.run, self.data.is_regression
        shading, lines = list[Mark](), list[Mark]()
        if self.draws_hypotheses:
            if run.rule.pockets and self.player.document.shows("timeline"):
                lines += self.hypothesis(run.features, w, role="ghost", width=1.5, label="current w")
            scores = self.scores(run.features, g)
            name = ("pocket " if run.rule.pockets else "") + ("g⁻" if measured.e_val.n else "g")
            lines.append(Curve(*self.trace(scores), width=2.6, label=name))
            if not real:
                shading.append(self.shade(scores, probability_levels if _is_logistic(run) else sign_levels))
        elif real:
            ends = self.extent.left, self.extent.right
            lines.append(Curve(ends, ends, role="ghost", width=1.5, label="predicted = actual"))
        across, up = (place[run.train_rows] for place in self.places())
        if not (real or measured.g.any()):
            self._rings.draw(Note(1, 1, "w = 0 gets every point wrong", (1, 0), True, True, role="muted"))
        elif not real:
            wrong = measured.e_in.errors > 0
            size = point_size(len(self.data.points))
            look: dict[str, Any] = {"size": 1.75 * size, "fill": "ring", "alpha": min(1, size / 9)}
            missed = np.flatnonzero(self.data.points.held)[measured.e_val.errors > 0]
            self._rings.draw(
                Dots(across[wrong], up[wrong], label="mistake", **look),
                Dots(self.places()[0][missed], self.places()[1][missed], role="e_val", **look),
            )
        else:
            self._rings.draw()
            if self.kind == "graph" and len(up) <= _RESIDUALS_UP_TO:
                bars = sticks(across, up, across, run.train.scores(g[None])[0])
                shading.append(Curve(*bars, 1.5 if len(up) < 200 else 1, role="minus", label="residual"))
        self._shading.draw(*shading)
        self._boundary.draw(*lines)

    def _draw_lit(self) -> None:
        player, marks = self.player, list[Mark]()
        (across, up), size = self.places(), max(point_size(len(self.data.points)), 8)
        measured, lit = player.measured, self.selection.lit
        if measured and measured.run.setup.data != self.data:
            return  # a refresh is on its way
        if len(lit := lit[lit < len(up)]):
            marks.append(Dots(across[lit], up[lit], size + 8, fill="ring", role="accent"))
        if measured and player.document.shows("timeline") and not (player.playing and player.rate > _SLOW):
            run, t = measured.run, measured.t - player.gliding
            if (n := run.picked(t)) is not None:
                row = run.train_rows[n]
                marks += [*self._arrows(run, t), Dots(across[row], up[row], size + 17, fill="ring", role="picked")]
        if measured and self.selection.hovered is not None and self.selection.hovered < len(up):
            marks += self._score_of(self.selection.hovered, measured)
        self._lit.draw(*marks)

    def _arrows(self, run: Run, t: int) -> list[Mark]:
        """w + y·x as vectors in the plane, without w₀. Both shrink alike if they would leave the view."""
        features = run.features
        if run.rule.has_loss or self.kind != "plane" or not isinstance(features, Polynomial) or features.order != 1:
            return []
        w, after, extent = run.w(t)[1:] * features.radius, run.w(t + 1)[1:] * features.radius, self.extent
        room = 0.4 * np.array([extent.right - extent.left, extent.top - extent.bottom])
        shrink = 1 / max(1, *np.abs(w) / room, *np.abs(after) / room)
        origin, tip, next_tip = (tuple(features.centre + shrink * v) for v in (0 * w, w, after))
        return [
            Arrow(origin, next_tip, role="ghost", width=1.5),
            Arrow(origin, tip, "**w**"),
            Arrow(tip, next_tip, "y·**x**", role="picked", width=2.5),
        ]

    def _score_of(self, row: int, measured: Measurements) -> list[Mark]:
        """The hovered point's score; for logistic loss, also its place on θ(s), in the corner across from it."""
        run, extent = measured.run, self.extent
        s = float(run.features(self.data.points.x[row : row + 1])[0] @ measured.g)
        said = f"Point {row + 1:,}: s = {text.number(s, 3)}"
        on_left = self.places()[0][row] < (extent.left + extent.right) / 2
        if not _is_logistic(run):
            return [Note(float(on_left), 0.01, said, (float(on_left), 1), pinned=True, boxed=True)]
        width, height = theme.px(250), theme.px(110)
        x0 = extent.width - width - 6 if on_left else 6
        (left, bottom), (right, top) = (
            extent.data(x0, extent.height - 6),
            extent.data(x0 + width, extent.height - 6 - height),
        )
        reach = max(6, 1.1 * abs(s))

        def at(score: Floats, p: Floats) -> tuple[Floats, Floats]:
            return left + (right - left) * (0.5 + 0.45 * score / reach), bottom + (top - bottom) * (0.08 + 0.68 * p)

        along, here = np.linspace(-reach, reach, 121), np.array(s)
        said += f", θ(s) = {float(theta(here)):.3f}"
        return [
            Bars(left, right, bottom, top, role="paper", alpha=0.94),
            Curve(*at(np.array([-reach, reach, np.nan, 0, 0]), np.array([0, 0, np.nan, 0, 1])), 1, role="ghost"),
            Curve(*at(along, theta(along)), role="loss"),
            Dots(*at(here, theta(here)), 11, role="picked"),
            Note((left + right) / 2, top, said, (0.5, -0.2)),
        ]


def _is_logistic(run: Run) -> bool:
    return run.rule.has_loss and run.recipe.objective.loss is LOGISTIC
