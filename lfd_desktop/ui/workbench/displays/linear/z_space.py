"""The points in Z-space, where the boundary is straight; and the morph that takes them there."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.marks import Area, Curve, Mark
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import bundle, contour, data_dots
from lfd_desktop.ui.workbench.beside import PlotBeside, chosen_pair
from lfd_desktop.ui.workbench.selection import Selection

_TINT = 0.13


class ZSpace(PlotBeside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Z-space"))
        plot = self.plot
        self._boundary, self._points, self._lit = plot.layer(), plot.layer(cached=True), plot.layer()
        self._places = np.empty((2, 0))
        self._ranges = np.zeros((2, 2, 2))  # X or Z, across or up, low or high
        self.morph = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=1800)
        self.morph.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.morph.valueChanged.connect(self.refresh)
        self.morph.finished.connect(self.refresh)
        self._morph_button = button("Morph", self.morph.start)
        self._morph_button.setToolTip("Watch the points travel from X to Z")
        choices = self.choose_features(lambda j, name: f"z{text.low(j)} = {name}")
        self.stack.insertWidget(0, row(row(*choices, even=True), self._morph_button))

    def draw(self, measured: Measurements) -> None:
        run, data, plot = measured.run, measured.run.setup.data, self.plot
        pair = chosen_pair(self.document.experiment)
        if data.is_regression:  # y takes the vertical axis
            pair = (min(self.document.experiment.view.first, self.linear.dimension - 1),) * 2
        part = float(self.morph.currentValue()) if self.morph.state() == QVariantAnimation.State.Running else 1.0
        self.choices[1].setVisible(not data.is_regression)
        if plot.is_new("points", run, pair, part):
            self._place_points(run, pair, part)
        others = [j for j, name in enumerate(self.linear.features.names) if j not in pair and name != "1"]
        g = self.player.drawn(measured.t)[1].numbers()
        exact = not g[others].any()
        self._boundary.draw(*(self._straight(run, pair, g) if part == 1 else self._bending(run, pair, g, part)) * exact)
        self._lit.draw(self.lit(*self._places))
        if not exact:
            more = text.count(len(others), "other feature")
            self.caption.say(f"The score also uses {more}, so no line here is exact. “Scores” always is.")
        elif not g.any():
            self.caption.say("With w = 0 there is no boundary yet.")
        elif data.is_regression:
            self.caption.say("A curve in X is a straight line in Z.")
        else:
            self.caption.say("In Z the boundary is exactly this straight line.")

    def _place_points(self, run: Run, pair: tuple[int, int], part: float) -> None:
        data, plot = run.setup.data, self.plot
        points = data.points
        z = [run.by_row(lambda sample, j=j: sample.through(self.linear.features).z[..., j]) for j in pair]  # type: ignore[misc]
        x = [points.x[:, 0], points.x[:, 1] if data.inputs > 1 else np.zeros(len(points))]
        ends = np.array([[x[0], points.y], [z[0], points.y]] if data.is_regression else [x, z])
        spans = np.stack([ends.min(axis=-1), ends.max(axis=-1)], axis=-1)
        if not plot.is_new(
            "axes", self.linear.features, pair, data.task, data.target, data.source
        ):  # grow, but never shrink
            spans = np.stack(
                [np.minimum(spans, self._ranges)[..., 0], np.maximum(spans, self._ranges)[..., 1]], axis=-1
            )
        self._ranges, self._places = spans, (1 - part) * ends[0] + part * ends[1]
        across, up = (1 - part) * spans[0] + part * spans[1]
        plot.set_range(tuple(across), tuple(up), pad=0.06)
        titles = [Verbatim(f"z{text.low(j)} = {text.feature(self.linear.features.names[j])}"[:40]) for j in pair]
        plot.set_titles(*(("from X to Z…", " ") if part < 1 else (titles[0], "y" if data.is_regression else titles[1])))
        self._points.draw(*data_dots(data, *self._places))

    def _straight(self, run: Run, pair: tuple[int, int], g: Floats) -> list[Mark]:
        extent, names = self.plot.extent, self.linear.features.names
        constant = g[0] if names[0] == "1" and 0 not in pair else 0
        across, up = np.array([extent.left, extent.right]), np.array([extent.bottom, extent.top])
        if run.setup.data.is_regression:
            return [Curve(across, constant + g[pair[0]] * across, 2.6)]
        slopes = g[pair[0]], g[pair[1]] * (pair[0] != pair[1])
        scores = constant + slopes[0] * across + slopes[1] * up[:, None]
        line = contour(across, up, scores)
        corners = np.array([(x, y) for y in up for x in across])
        marks: list[Mark] = []
        for sign, role in ((1, "plus"), (-1, "minus")):
            outline = np.vstack([corners[sign * scores.ravel() > 0], np.transpose(line)])
            if len(outline) > 2:
                turn = np.argsort(np.arctan2(*((outline - outline.mean(axis=0)) / [np.ptp(across), np.ptp(up)]).T))
                marks.append(Area(outline[turn, 0], outline[turn, 1], role=role, alpha=_TINT))
        return [*marks, Curve(*line, 2.6)]

    def _bending(self, run: Run, pair: tuple[int, int], g: Floats, part: float) -> list[Mark]:
        """The boundary and a mesh over X, on their way to Z."""
        data = run.setup.data
        if data.inputs != 2 - data.is_regression:
            return []
        across, up = (np.linspace(low, high, 81) for low, high in self._ranges[0])
        if data.is_regression:
            z = self.linear.features(across[:, None])
            return [Curve((1 - part) * across + part * z[:, pair[0]], z @ g, 2.6)]

        def moved(x1: Floats, x2: Floats) -> tuple[Floats, Floats]:
            z = self.linear.features(np.column_stack([x1, x2]))
            return (1 - part) * x1 + part * z[:, pair[0]], (1 - part) * x2 + part * z[:, pair[1]]

        level = bundle(across, np.repeat(up[::10, None], 81, axis=1))
        upright = bundle(up, np.repeat(across[::10, None], 81, axis=1))[::-1]
        mesh = [Curve(*moved(*lines), 1, role="line") for lines in (level, upright)]
        return [*mesh, Curve(*moved(*contour(across, up, self.linear.features.on_grid(g, across, up))), 2.6)]
