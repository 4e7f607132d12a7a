"""What the workbench shows on its canvas: the run at the playhead, the pins, and the point under the mouse."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.losses import theta
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.pins import LETTERS, hypothesis_of, same_axes
from lfd_desktop.model.settings.experiment import Pin
from lfd_desktop.ui import theme
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Note
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.xspace import point_size, sticks
from lfd_desktop.ui.workbench.displays import display_of
from lfd_desktop.ui.workbench.selection import Selection

_SLOW = 10  # steps a second at which the eye can still follow the picked point
_RESIDUALS_UP_TO = 2000


class RunCanvas(Canvas):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__("Canvas")
        self.setObjectName("canvas")
        self.player, self.selection, self.tool_layer = player, selection, self.layer()
        self._pins: tuple[tuple[Pin, ...], list[Hypotheses]] = (), []
        selection.changed.connect(self._draw_lit)

    def refresh(self) -> None:
        self.follow(self.player.run.setup.data, self.player.document.experiment.view, self._paint_run)

    def _paint_run(self) -> None:
        player, document = self.player, self.player.document
        if player.run.setup.data is not self.data and player.run.setup.data != self.data:
            return  # a refresh is on its way
        run, measured = player.run, player.measured
        if self.kind == "predicted" and measured:
            self.predictions = run.scores(measured.g)
        areas = display_of(run.family).areas(self, measured) if measured and measured.e_in.n else None
        if areas is None:
            self.is_new("areas")
            self.show_points()
        elif self.is_new("areas", self.data, self.pair, self.shrink, areas[0].tobytes()):
            self.show_weighted(*areas)
        if self.is_new("pins", document.experiment.pins, self.extent, self.data.columns):
            self.thin.draw(*self._ghosts())
        if measured is None or (measured.g.is_blank and not (measured.e_in.n and document.shows("timeline"))):
            self.is_new("hypothesis")
            self.show_fit(None, "")
            self.rings.draw()
        else:
            current, g = player.drawn(measured.t)
            if self.is_new("hypothesis", run, current, g, self.extent, self.pair, document.only):
                self._draw_hypothesis(measured, current, g)
        self._draw_lit()

    def _ghosts(self) -> list[Mark]:
        experiment, marks = self.player.document.experiment, list[Mark]()
        if experiment.pins != self._pins[0]:
            self._pins = experiment.pins, [hypothesis_of(pin) for pin in experiment.pins]
        for i, (pin, h) in enumerate(zip(*self._pins, strict=True)):
            if same_axes(experiment, pin):
                label = Verbatim(f"{LETTERS[i]}: {pin.label[:60]}")
                marks += self.line(h, width=6, alpha=0.5, role=f"series{i}", label=label)
        return marks

    def _draw_hypothesis(self, measured: Measurements, current: Hypotheses, g: Hypotheses) -> None:
        run, pockets = measured.run, measured.run.frames[0].current is not None
        under, beside, rings = list[Mark](), list[Mark](), list[Mark]()
        if pockets and self.player.document.shows("timeline"):
            beside = self.line(current, role="ghost", width=1.5, label="current w")
        if self.data.is_regression:
            if self.kind == "graph" and run.train.n <= _RESIDUALS_UP_TO:
                across, up = (place[run.train_rows] for place in self.places())
                bars = sticks(across, up, across, run.scores_on(g, run.train)[0])
                under = [Curve(*bars, 1.5 if len(up) < 200 else 1, role="minus", label="residual")]
        elif measured.g.is_blank:
            said = f"{'w = 0' if run.family.linear else 'A score of 0 everywhere'} gets every point wrong"
            rings = [Note(1, 0.01, said, (1, 1), True, True, role="muted")]
        else:
            missed = np.flatnonzero(self.data.points.held)[measured.e_val.errors > 0]
            wrong = run.train_rows[measured.e_in.errors > 0]
            rings = [self.ringed(wrong, label="mistake"), self.ringed(missed, role="e_val")]
        if measured.e_in.n:
            under += display_of(run.family).under(self, measured)
        name = ("pocket " if pockets else "") + ("g⁻" if measured.e_val.n else "g")
        self.show_fit(
            g,
            name * (not g.is_blank or self.data.is_regression or run.last > 0),
            run.family.gives_probability,
            under,
            beside,
        )
        self.rings.draw(*rings)

    def _draw_lit(self) -> None:
        player, marks, hovered = self.player, list[Mark](), self.selection.hovered
        (across, up), size = self.places(), max(point_size(len(self.data.points)), 8)
        measured, lit = player.measured, self.selection.lit
        if measured and measured.run.setup.data != self.data:
            return  # a refresh is on its way
        if measured and hovered is not None and hovered < len(up):
            rows = measured.run.train_rows[measured.g.rows_behind(self.data.points.x[hovered])]
            spokes = sticks(
                np.full(len(rows), across[hovered]), np.full(len(rows), up[hovered]), across[rows], up[rows]
            )
            near = [
                Curve(*spokes, 1.5, role="picked"),
                Dots(across[rows], up[rows], size + 13, fill="ring", role="picked"),
            ]
            marks += near * bool(len(rows)) + self._score_of(hovered, measured, len(rows))
        if len(lit := lit[lit < len(up)]):
            marks.append(Dots(across[lit], up[lit], size + 8, fill="ring", role="accent"))
        if measured and measured.e_in.n:
            marks += display_of(measured.run.family).over(self, measured)
            if (t := self.followed_step(measured)) is not None and (n := measured.run.picked(t)) is not None:
                row = measured.run.train_rows[n]
                marks.append(Dots(across[row], up[row], size + 17, fill="ring", role="picked"))
        self.over.draw(*marks)

    def followed_step(self, measured: Measurements) -> int | None:
        """The step whose update is being shown, unless the steps go by too fast to follow."""
        player = self.player
        if not player.document.shows("timeline") or (player.playing and player.rate > _SLOW):
            return None
        return measured.t - (player.glided < 1)

    def _score_of(self, row: int, measured: Measurements, neighbours: int) -> list[Mark]:
        """The hovered point's score; for logistic loss, also its place on θ(s), in the corner across from it."""
        run, extent = measured.run, self.extent
        s = float(run.scores(measured.g)[row])
        said = f"Point {row + 1:,}: s = {text.number(s, 3)}"
        said += f", from {text.count(neighbours, 'neighbour')}" if neighbours else ""
        on_left = self.places()[0][row] < (extent.left + extent.right) / 2
        if not run.family.gives_probability:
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
