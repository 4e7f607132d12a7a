"""The transport buttons and the error curves under the canvas."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import notes, text
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.pins import LETTERS
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import View
from lfd_desktop.ui import theme
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.marks import Bars, Curve, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.transport import Transport
from lfd_desktop.ui.workbench.pinned import PinnedRuns

_ERRORS = {  # curve → label and colour
    "current": ("current w", "ghost"),
    "e_out": ("E_out", "e_out"),
    "e_test": ("E_test", "e_test"),
    "e_val": ("E_val", "e_val"),
    "e_in": ("E_in", "e_in"),
}
_TALL = 100_000  # pixels
_FAR = 1e12  # steps
_LOSSES = {"e_aug": ("E_aug", "vc"), "loss": ("loss", "loss")}


class CurvePlot(Plot):
    def __init__(self, player: Player, pinned: PinnedRuns) -> None:
        super().__init__("Error curves")
        self.setObjectName("curves")
        self._player, self._pinned, self._job = player, pinned, Job(self)
        self._lines, self._playhead, self._reading = self.layer(cached=True), self.layer(), self.layer()
        self.curves = Curves(player.run)
        self._followed: object = None
        self.lift_legend()
        self._job.progressed.connect(self._draw)
        pinned.changed.connect(self._draw)
        self.pressed.connect(lambda x, _: player.jump(self._step_at(x)))
        self.hovered.connect(self._read)
        self.left.connect(self._reading.draw)

    def refresh(self) -> None:
        run, view = self._player.run, self._view
        state = run, run.last, run.finished, view.curves, view.target, view.per_example
        if state != self._followed:
            self._followed = state
            if self.curves.run is not run:
                self.curves = Curves(run)
                self._reading.draw()
            self._job.start(self.curves.catch_up(), self.curves.heavy, now=0.008)
            self._draw()
        now, veil = max(self._player.t, 0) * self._cost(run), 0.6 if self._player.document.only is None else 1
        future = Bars(now, math.inf, -math.inf, math.inf, role="paper", alpha=veil)  # a lesson keeps it a surprise
        self._playhead.draw(*[future] * (not self._player.at_end), Rule(now, role="picked", width=2))

    @property
    def _view(self) -> View:
        return self._player.document.experiment.view

    def _cost(self, run: Run) -> int:
        """The length of one step along the axis."""
        return run.points_in_a_step if self._view.per_example else 1

    def _shown(self) -> dict[str, tuple[str, str]]:
        names, run = self.curves.names(self._view.target), self.curves.run
        if self._view.curves == "loss" and run.family.loss_name:
            return {name: look for name, look in _LOSSES.items() if name == "loss" or _is_penalised(run)}
        return {name: look for name, look in _ERRORS.items() if name in names or name == "e_in"}

    def _draw(self) -> None:
        run, shown = self.curves.run, self._shown()
        main = "loss" if "loss" in shown else "e_in"
        series = [(old, main, f"{LETTERS[i]}", f"series{i}") for i, old, _ in self._pinned.ready()]
        series += [(self.curves, name, *look) for name, look in shown.items()]
        marks, highest = list[Mark](), 0.0
        for curves, name, label, role in series:
            steps, values = curves[name]
            steps, values = _thinned(steps * self._cost(curves.run), values)
            if curves is not self.curves:  # wide and pale, so that it shows under the present run
                if curves.run.stopped == "converged":
                    steps, values = np.r_[steps, _FAR], np.r_[values, values[-1:]]
                marks.append(Curve(steps[: len(values)], values, 5, role=role, alpha=0.5, label=label))
            elif name == "current":
                marks.append(Curve(steps, values, 1, role=role, alpha=1 if len(steps) < 300 else 0.4, label=label))
            else:
                marks.append(Curve(steps, values, role=role, label=label))
            if len(values) and name != "current":
                highest = max(highest, _height(values, run.setup.data.is_regression or main == "loss"))
        ends = [(c.run.last if c.run.finished else c.run.algorithm.limit) * self._cost(c.run) for c, *_ in series]
        end = min(ends) if self._view.per_example and len(set(ends)) > 1 else max(ends)
        top = 0.6 if highest <= 0.6 and end > 12 else 1.02
        if run.setup.data.is_regression or main == "loss":
            top = _round_up(highest)
        self.set_range((0, max(end, 1)), (-0.02 * top, top))
        self.set_ticks("bottom", [(t, str(t)) for t in range(end + 1)] if end < 12 else None)
        self.set_titles("examples seen" * self._view.per_example, "")
        self._lines.draw(*marks)

    def _step_at(self, x: float) -> int:
        return max(min(round(x / self._cost(self.curves.run)), self.curves.run.last), 0)

    def _read(self, x: float, y: float) -> None:
        run, t = self.curves.run, self._step_at(x)
        if t >= self.curves.known:
            return
        parts = [f"Step {t:,}:"]
        for name, (label, _) in reversed(self._shown().items()):
            values = self.curves[name][1]
            value = values[t] if t < len(values) else None
            if name == "e_out":
                value = text.PENDING if run.is_e_out_slow(run.g(t)) else run.e_out(run.g(t))
            parts.append(f"{label} {text.error(value)}")
        note = Note(0.03, 1, "\u2002".join(parts), (0, 0), pinned=True, boxed=True)
        self._reading.draw(Rule(t * self._cost(run), role="ghost", width=1), note)


def _is_penalised(run: Run) -> bool:
    return "learner.lam" in run.family.uses and run.setup.learner.lam > 0


def _thinned(steps: Floats, values: Floats, most: int = 1500) -> tuple[Floats, Floats]:
    """The lowest and highest of each stretch, which draws the same picture."""
    if len(steps) <= most:
        return steps, values
    starts = np.linspace(0, len(steps), most // 2, endpoint=False).astype(int)
    extremes = np.c_[np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)]
    return np.r_[steps[starts].repeat(2), steps[-1]], np.r_[extremes.ravel(), values[-1]]


def _height(values: Floats, unbounded: bool) -> float:
    """How much of the axis a curve deserves: a diverging one may leave it, and so may the 1 of w = 0."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return 0
    return float(min(finite.max(), 4 * finite[0]) if unbounded else np.median(finite))


def _round_up(value: float) -> float:
    unit = 10 ** math.floor(math.log10(value)) if value > 1e-300 else 1
    return next(lead * unit for lead in (1, 1.5, 2, 3, 5, 8, 10, 15) if lead * unit >= 1.02 * value)


class Timeline(QFrame):
    def __init__(self, player: Player, pinned: PinnedRuns) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._player = player
        self.transport, self._why = Transport(player, "step"), Text("", "muted", "small")
        self._what = Choice(player.document, "view.curves", "")
        self.plot = CurvePlot(player, pinned)
        self._said: object = None
        self._why.setObjectName("why_stopped")
        self._why.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._why.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._what.combo.setMinimumContentsLength(4)
        remark, stack = QHBoxLayout(), QVBoxLayout(self)
        remark.addWidget(self._why, 1)
        remark.addWidget(self._what)
        stack.setContentsMargins(7, 6, 7, 4)
        stack.setSpacing(1)
        stack.addWidget(self.transport)
        stack.addLayout(remark)
        stack.addWidget(self.plot, 1)
        self.restyle()

    def restyle(self) -> None:
        self._why.setFixedHeight(theme.px(29))
        self.plot.setMinimumHeight(max(104, theme.px(84)))

    def refresh(self) -> None:
        player, run = self._player, self._player.run
        self.transport.refresh()
        has_steps = run.family.has_steps
        self.transport.setVisible(has_steps)
        self.plot.setVisible(has_steps)
        self.setMaximumHeight(_TALL if has_steps else theme.px(29) + 12)
        differ = bool(run.family.loss_name) and (not run.setup.data.is_regression or _is_penalised(run))
        self._what.setVisible(differ and player.document.shows("view.curves"))
        self._what.refresh(player.document.experiment)
        state = run, player.at_end, run.separable, run.finished or run.last
        if state != self._said:
            self._said = state
            said = (
                notes.why_stopped(run)
                if player.at_end
                else ""
                if run.finished
                else f"Learning… step {run.last + 1:,}. {player.learning.time_left}"
            )
            self._why.say(
                said.replace("](", "] ("), "warning" if player.at_end and run.stopped == "diverged" else "muted"
            )
        self.plot.refresh()
