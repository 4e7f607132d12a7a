"""The loss over two weights, with the learner's path, the optimum and the constraint."""

from collections.abc import Generator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.surface import slice_of_error
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.marks import Arrow, Curve, Dots, Mark, Note, Shade
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import contour
from lfd_desktop.ui.workbench.beside import PlotBeside, chosen_pair
from lfd_desktop.ui.workbench.selection import Selection

_PATH_STEPS = 600


class WeightSpace(PlotBeside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Weight space"))
        plot = self.plot
        self._surface, self._fixed, self._now = plot.layer(cached=True), plot.layer(cached=True), plot.layer()
        self._job = Job(self)
        self._through: Floats | None = None
        self._path = np.empty((0, 2))
        self._drag: object = None
        self._drawing = False
        plot.navigable = True
        plot.set_square(True)
        plot.pressed.connect(self._start_at)
        plot.released.connect(lambda: setattr(self, "_drag", None))
        plot.reframed.connect(lambda: None if self._drawing else self.refresh())
        self._job.returned.connect(lambda marks: self._surface.draw(*marks))
        self.stack.insertWidget(0, row(*self.choose_features(lambda j, name: f"w{text.low(j)} of {name}"), even=True))

    def draw(self, measured: Measurements) -> None:
        run, plot, pair = measured.run, self.plot, list(chosen_pair(self.document.experiment))
        through = self.player.optimum if self.linear.loss_name else run.g().numbers() if run.finished else None
        if self.linear.dimension < 2 or through is None:
            self._job.cancel()
            for layer in (self._surface, self._fixed, self._now):
                layer.draw()
            plot.is_new("surface")
            self.caption.say(
                "Weight space needs at least two weights." if self.linear.dimension < 2 else "Finding the optimum…"
            )
            return
        self._through = through
        if plot.is_new("run", run, pair):
            self._frame_run(run, pair, through)
        if plot.is_new("surface", run, pair, plot.extent):
            self._fixed.draw(*self._landmarks(run, pair, through))
            # While only λ or the learner moves, the last contours stand in for a moment, which is calmer than none.
            if plot.is_new("slice", run.setup.data, self.linear.features, pair):
                self._surface.draw()
            self._job.start(self._contours(self.linear, run, pair, through), now=0.004)
            if plot.exporting:
                self._job.finish()
        steps = np.unique(np.linspace(0, measured.t, min(measured.t + 1, _PATH_STEPS)).astype(int))
        if plot.is_new("path", run, pair):
            self._path = np.array([run.current(t).numbers()[pair] for t in range(run.last + 1)])
        now = self.player.drawn(measured.t)[0].numbers()[pair]
        path = np.vstack([self._path[steps[:-1]], now])
        if not (self.linear.is_stepped or self.linear.gives_probability):
            path = path[-1:]  # one jump is no path
        marks: list[Mark] = [Curve(path[:, 0], path[:, 1], 1.6, role="minus", label="path" * (len(path) > 1))]
        if len(path) <= 61:
            marks.append(Dots(path[:, 0], path[:, 1], 5, role="minus"))
        self._now.draw(*marks, Dots(now[0], now[1], 10, role="picked"))
        self.caption.say(_caption(self.linear))

    def _frame_run(self, run: Run, pair: list[int], through: Floats) -> None:
        """Fit the view to new axes, or when the optimum has left it; never otherwise."""
        plot, extent, data = self.plot, self.plot.extent, run.setup.data
        x, y = through[pair]
        across, down = extent.pixels(x, y)
        inside = 0.1 < across / extent.width < 0.9 and 0.1 < down / extent.height < 0.9
        loss = self.linear.loss_name
        if plot.is_new("axes", self.linear.features, pair, loss, data.task, data.target, data.source) or not inside:
            spots = np.array([through[pair], run.current(0).numbers()[pair], np.zeros(2)])
            middle, reach = (spots.max(axis=0) + spots.min(axis=0)) / 2, 1.1 * np.ptp(spots, axis=0).max() or 1
            self._drawing = True
            plot.set_titles(*(Verbatim(f"w{text.low(j)}") for j in pair))
            plot.set_range((middle[0] - reach, middle[0] + reach), (middle[1] - reach, middle[1] + reach))
            self._drawing = False

    def _landmarks(self, run: Run, pair: list[int], through: Floats) -> list[Mark]:
        objective, extent, spot = self.linear.objective, self.plot.extent, through[pair]
        marks: list[Mark] = []
        if self.linear.loss_name and objective.lam:
            across, up = np.linspace(extent.left, extent.right, 201), np.linspace(extent.bottom, extent.top, 201)
            size, counts = np.abs if objective.l1 else np.square, objective.lambdas(len(through))[pair] > 0
            ball = contour(
                across, up, counts[0] * size(across) + counts[1] * size(up)[:, None], size(spot[counts]).sum()
            )
            marks.append(Curve(*ball, role="vc", label="‖w‖₁ = C" if objective.l1 else "‖w‖² = C"))
            downhill = -objective._replace(lam=0).gradient(run.train.through(self.linear.features), through[None])[
                0, pair
            ]
            if length := np.hypot(*downhill):
                tip = spot + downhill / length * (extent.right - extent.left) / 6
                marks.append(Arrow(tuple(spot), tuple(tip), "−∇E_in", role="loss"))
            marks.append(Arrow((0, 0), tuple(spot), role="vc"))
            marks.append(Note(spot[0] / 2, spot[1] / 2, "**w**", (1.4, 1), role="vc", size=1.1))
        name = "g" if not self.linear.loss_name else "w_reg" if objective.lam else "optimum"
        return [*marks, Dots(spot[0], spot[1], 19, "diamond", role="e_out", label=name)]

    def _contours(
        self, family: LinearModels, run: Run, pair: list[int], through: Floats
    ) -> Generator[None, None, list[Mark]]:
        extent, objective, train = self.plot.extent, family.objective, run.train.through(family.features)
        across, up = np.linspace(extent.left, extent.right, 97), np.linspace(extent.bottom, extent.top, 97)
        values = yield from slice_of_error(
            train, objective.loss if family.loss_name else None, through, pair, across, up
        )
        low, rise = values.min(), np.ptp(values) or 1
        levels = (255 * (1 - np.sqrt((values - low) / rise))).astype(np.uint8)
        marks: list[Mark] = [Shade(levels, extent[:4], ("paper", "loss"), alpha=0.3)]
        if family.loss_name:
            lines = [contour(across, up, values, low + rise * (k / 9) ** 2.5) for k in range(1, 9)]
            marks += [Curve(*line, 1, role="ghost") for line in lines]
            if objective.lam:
                touching = float(objective.mean_loss(train, through[None])[0])
                marks.append(Curve(*contour(across, up, values, touching), role="loss"))
        return marks

    def _start_at(self, x: float, y: float) -> None:
        through = self._through
        if through is not None and len(through) == self.linear.dimension > 1:
            w, self._drag = through.copy(), self._drag or object()
            w[list(chosen_pair(self.document.experiment))] = x, y
            self.document.edit(lambda experiment: gestures.start_from(experiment, w), self._drag)


def _caption(family: LinearModels) -> str:
    said, weights = "Contours of the loss." if family.loss_name else "Darker is fewer mistakes.", family.dimension
    if weights > 2:
        point = "the final g" if not family.loss_name else "w_reg" if family.objective.lam else "the optimum"
        said += f" A slice through {point}, which fixes the other {text.count(weights - 2, 'weight')}."
    return f"{said} Click to start there."
