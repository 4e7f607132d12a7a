"""The weights as bars, and their paths against λ."""

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.families.linear.optima import LAMBDAS, Optima
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.settings import gestures
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Rule
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import bundle
from lfd_desktop.ui.workbench.beside import PlotBeside
from lfd_desktop.ui.workbench.selection import Selection

_NAMED_UP_TO = 21
_ROLES = ("ink", *(f"series{i}" for i in range(5)))


class WeightBars(PlotBeside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Weights as bars", "weight"))
        self._reach = 0.0
        self._drag: tuple[int, object] | None = None
        self.plot.pressed.connect(self._set_weight)
        self.plot.released.connect(lambda: setattr(self, "_drag", None))

    def draw(self, measured: Measurements) -> None:
        run, plot = measured.run, self.plot
        g, names = self.player.drawn(measured.t)[1].numbers(), self.linear.features.names
        largest = float(np.abs(g).max())
        if self._drag is None and (largest > self._reach or plot.is_new("scale", run, run.finished)):
            largest = max(largest, float(np.abs(run.g().numbers()).max()) * (run.stopped != "diverged"))
            if not self._reach / 8 < largest <= self._reach:  # the scale holds while λ shrinks the bars
                self._reach = 1.5 * largest or 1.0
        rows = -np.arange(len(g))
        every = 1 + (len(g) - 1) // _NAMED_UP_TO
        plot.set_ticks("left", [(-j, text.feature(names[j])[:14]) for j in range(0, len(g), every)])
        plot.set_range((-self._reach, self._reach), (0.4 - len(g), 0.6))
        zero = g == 0
        plot.draw(
            Bars(0, np.maximum(g, 0), rows - 0.36, rows + 0.36, role="plus"),
            Bars(np.minimum(g, 0), 0, rows - 0.36, rows + 0.36, role="minus"),
            Rule(0, role="ghost", width=1),
            Dots(g[zero], rows[zero], 7, fill="hollow", role="muted"),
        )
        self.caption.say(f"{np.count_nonzero(zero):,} of {len(g):,} are exactly 0. Drag a bar to set it by hand.")

    def _set_weight(self, x: float, y: float) -> None:
        if measured := self.player.measured:
            j, gesture = self._drag = self._drag or (-round(y), object())
            step = 10 ** np.floor(np.log10(max(self._reach, 1e-300) / 15))  # round values, so that 0 can be hit
            if 0 <= j < self.linear.dimension:
                self.player.set_by_hand(
                    lambda e: gestures.set_weight(e, measured.g.numbers(), j, round(x / step) * step), gesture
                )


class WeightPaths(PlotBeside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Weights against λ", "λ", "optimal weight", log_x=True))
        self._paths, self._now = self.plot.layer(cached=True), self.plot.layer()
        self._job, self._optima = Job(self), Optima(self.linear, player.run)
        self._drag: object = None
        self._job.progressed.connect(self._draw_paths)
        self.plot.pressed.connect(self._set_lambda)
        self.plot.released.connect(lambda: setattr(self, "_drag", None))

    def draw(self, measured: Measurements) -> None:
        run = measured.run
        if not (self.linear.loss_name and "learner.lam" in self.linear.uses):
            self._job.cancel()
            self.plot.wipe()
            self.caption.say("These paths need a learner with a loss, and weight decay or L1.")
            return
        objective = self.linear.objective
        if self.plot.is_new("paths", run.setup.data, self.linear.features, objective._replace(lam=0)):
            self._optima = Optima(self.linear, run)
            self._job.start(self._optima.trace(), self._optima.heavy, now=0.02)
            self._draw_paths()
        self._now.draw(Rule(min(max(objective.lam, LAMBDAS[-1]), LAMBDAS[0]), role="picked", width=2))
        effect = (
            "L1 sends weights to exactly 0, one by one."
            if objective.l1
            else "Weight decay shrinks w, but zeroes no weight."
        )
        self.caption.say(f"{effect} Click to set λ.")

    def _draw_paths(self) -> None:
        path, names = np.array(self._optima.path[:]), self._optima.family.features.names
        marks: list[Mark] = []
        if len(path):
            lambdas, first = LAMBDAS[: len(path)], len(_ROLES)
            marks.append(Curve(*bundle(lambdas, path.T[first:]), 1, role="ghost"))
            marks += [
                Curve(lambdas, path[:, j], role=role, label=Verbatim(text.feature(name)[:14]))
                for j, (role, name) in enumerate(zip(_ROLES, names, strict=False))
            ]
            reach = float(min(np.abs(path).max(), 8 * np.abs(path[:17]).max())) or 1.0  # tiny λ can dwarf the rest
            self.plot.set_range((LAMBDAS[-1], LAMBDAS[0]), (-reach, reach), pad=0.02)
        self._paths.draw(*marks)

    def _set_lambda(self, x: float, y: float) -> None:
        self._drag = self._drag or object()
        self.document.set({"learner.lam": float(f"{x:.2g}")}, self._drag)
