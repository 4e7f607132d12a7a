"""Two views along the score s = wᵀz: the points themselves, and the error measures."""

import numpy as np

from lfd_desktop.core.learning.losses import cross_entropy, hinge, squared, zero_one
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import data_dots, point_size
from lfd_desktop.ui.workbench.beside import PlotBeside
from lfd_desktop.ui.workbench.selection import Selection

_GOLDEN = 0.6180339887
_MEASURES = (
    ("0/1", zero_one, "ink"),
    ("squared", squared, "series0"),
    ("cross-entropy", cross_entropy, "series2"),
    ("hinge", hinge, "series3"),
)


class Scores(PlotBeside):
    """Exact for any Φ and any number of inputs."""

    needs_weights = False

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Scores"))
        self._reach = 0.0

    def draw(self, measured: Measurements) -> None:
        run, data, plot = measured.run, measured.run.setup.data, self.plot
        s, y = run.scores(self.player.drawn(measured.t)[1]), data.points.y
        if plot.is_new("range", run, run.finished):
            widest = np.abs(s if run.stopped == "diverged" else run.scores(run.g())).max()
            self._reach = float(widest) or 1.0
        plot.set_titles("score s = wᵀz" if run.family.linear else "score s", "y" * data.is_regression)
        plot.set_ticks("left", None if data.is_regression else [(1, "+1"), (-1, "−1")])
        if data.is_regression:
            span = (float(y.min()), float(y.max()))
            plot.set_range(span, span, pad=0.08)
            up, marks = y, list[Mark]([Curve(span, span, 2.6)])
            self.caption.say("y against the score. A perfect fit puts every point on the line.")
        else:
            self._reach = max(self._reach, float(np.abs(s).max()))
            plot.set_range((-self._reach, self._reach), (-1.8, 1.8), pad=0.04)
            up = y + 1.3 * (np.arange(len(y)) * _GOLDEN % 1 - 0.5)  # spread out, so that points do not hide each other
            halves = (
                Bars(0, side * np.inf, -np.inf, np.inf, role=role, alpha=0.13)
                for side, role in ((1, "plus"), (-1, "minus"))
            )
            marks = [*halves, Rule(0, width=2.6)]
            self.caption.say(
                "Z-space seen along w. " * bool(run.family.linear)
                + "The boundary is exactly s = 0, whatever the model."
            )
        plot.draw(*marks, *data_dots(data, s, up), self.lit(s, up))


class Measures(PlotBeside):
    needs_weights = False

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Error measures"))
        self._curves, self._points = self.plot.layer(cached=True), self.plot.layer()

    def draw(self, measured: Measurements) -> None:
        run, data, plot = measured.run, measured.run.setup.data, self.plot
        s, y, one = run.scores(self.player.drawn(measured.t)[1]), data.points.y, np.ones(())
        reach = (float(np.ptp(y)) / 2 or 1.0) if data.is_regression else 3.0
        measures = _MEASURES[1:2] if data.is_regression else _MEASURES
        place, against = (s - y, 0 * one) if data.is_regression else (y * s, one)
        if plot.is_new("curves", data.is_regression, reach):
            along = np.linspace(-reach, reach, 601)
            plot.set_titles("residual s − y" if data.is_regression else "y·s", "error")
            plot.set_range((-reach, reach), (0, reach**2 if data.is_regression else 4), pad=0.03)
            self._curves.draw(
                *(Curve(along, error(along, against), role=role, label=name) for name, error, role in measures)
            )
        # Points that share a pixel are drawn once.
        seen = (
            np.unique(np.round(place[run.train_rows] / reach * 200)) * reach / 200
            if len(s) > 400
            else place[run.train_rows]
        )
        size = max(point_size(len(s)) - 3, 5)
        marks = [Dots(seen, error(seen, against), size, role=role) for _, error, role in measures]
        self._points.draw(
            *marks, *(self.lit(place, error(place, against)) for _, error, _ in measures if len(self.selection.lit))
        )
        beyond = np.count_nonzero(np.abs(place[run.train_rows]) > reach)
        said = "Each dot is a training point." + ("" if data.is_regression else " Left of 0 it is a mistake.")
        self.caption.say(said + (f" {beyond:,} lie beyond the edges." if beyond else ""))
