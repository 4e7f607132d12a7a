"""The transport buttons and the error curves under the canvas."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import notes, text
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.pins import LETTERS
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import View
from lfd_desktop.ui import theme
from lfd_desktop.ui.actions import Actions
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import SPEEDS, Player
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.controls import Choice, Combo, Track
from lfd_desktop.ui.widgets.icons import IconButton
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.marks import Bars, Curve, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.pinned import PinnedRuns

_SPEED_TITLES = {speed: f"{speed:,} / s" if speed else "Auto speed" for speed in SPEEDS}
_ERRORS = {  # curve → label and colour
    "current": ("current w", "ghost"),
    "e_out": ("E_out", "e_out"),
    "e_test": ("E_test", "e_test"),
    "e_val": ("E_val", "e_val"),
    "e_in": ("E_in", "e_in"),
}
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
            self._job.start(self.curves.catch_up(), run.heavy, now=0.008)
            self._draw()
        now, veil = max(self._player.t, 0) * self._cost(run), 0.6 if self._player.document.only is None else 1
        future = Bars(now, math.inf, -math.inf, math.inf, role="paper", alpha=veil)  # a lesson keeps it a surprise
        self._playhead.draw(*[future] * (not self._player.at_end), Rule(now, role="picked", width=2))

    @property
    def _view(self) -> View:
        return self._player.document.experiment.view

    def _cost(self, run: Run) -> int:
        """The length of one step along the axis."""
        return max(len(run.train_rows), 1) if self._view.per_example and not run.rule.picks else 1

    def _shown(self) -> dict[str, tuple[str, str]]:
        run = self.curves.run
        if self._view.curves == "loss" and run.rule.has_loss:
            return {name: look for name, look in _LOSSES.items() if name == "loss" or run.recipe.objective.lam}
        applies = {
            "current": run.rule.pockets,
            "e_out": run.target is not None and self._view.target,
            "e_test": bool(run.setup.data.test),
            "e_val": len(run.train_rows) < len(run.setup.data.points),
        }
        return {name: look for name, look in _ERRORS.items() if applies.get(name, True)}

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
        ends = [(c.run.last if c.run.finished else c.run.limit) * self._cost(c.run) for c, *_ in series]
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
            value = run.e_out(run.g(t)) if name == "e_out" else values[t] if t < len(values) else None
            parts.append(f"{label} {text.error(value)}")
        note = Note(0.03, 1, "\u2002".join(parts), (0, 0), pinned=True, boxed=True)
        self._reading.draw(Rule(t * self._cost(run), role="ghost", width=1), note)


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
    def __init__(self, player: Player, actions: Actions, pinned: PinnedRuns) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._player = player
        self._play = button("Play", actions["play"].trigger, main=True)
        self._scrub, self._speed = Track("Step"), Combo("Speed")
        self._step, self._why = Text(wrap=False), Text("", "muted", "small")
        self._what = Choice(player.document, "view.curves", "")
        self.plot = CurvePlot(player, pinned)
        self._said: object = None
        self._why.setObjectName("why_stopped")
        self._why.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._why.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._step.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._scrub.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scrub.valueChanged.connect(player.jump)
        self._speed.activated.connect(lambda: self.set_speed(self._speed.currentIndex()))
        self._speed.setMinimumContentsLength(7)
        self._what.combo.setMinimumContentsLength(4)
        transport, remark, stack = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        buttons = [IconButton(actions[name]) for name in ("rewind", "step_back", "step_forward", "run_to_end")]
        for widget in (*buttons[:2], self._play, *buttons[2:], self._scrub, self._step, self._speed):
            transport.addWidget(widget, int(widget is self._scrub))
        remark.addWidget(self._why, 1)
        remark.addWidget(self._what)
        transport.setSpacing(4)
        stack.setContentsMargins(7, 6, 7, 4)
        stack.setSpacing(1)
        stack.addLayout(transport)
        stack.addLayout(remark)
        stack.addWidget(self.plot, 1)
        actions["faster"].triggered.connect(lambda: self._nudge_speed(+1))
        actions["slower"].triggered.connect(lambda: self._nudge_speed(-1))
        self.set_speed(0)
        self.restyle()

    def set_speed(self, place: int) -> None:
        self._player.speed = SPEEDS[place]
        self._speed.offer(_SPEED_TITLES, self._player.speed)

    def restyle(self) -> None:
        self._play.setFixedWidth(theme.px(62))
        self._step.setFixedSize(theme.px(124), theme.px(22))  # so a new text lays nothing out
        self._why.setFixedHeight(theme.px(29))
        self.plot.setMinimumHeight(max(104, theme.px(84)))
        self._speed.setVisible(self.width() > theme.px(500))  # the arrow keys still change it

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def refresh(self) -> None:
        player, run = self._player, self._player.run
        last = run.last if run.finished else run.limit
        self._play.setText("Pause" if player.playing else "Play")
        self._step.say(
            f"{'step ' * (last < 1000)}{max(player.t, 0):,} of {last:,}"
            if run.finished
            else f"{max(player.t, 0):,} of …"
        )
        self._scrub.put(max(player.t, 0), last)
        differ = run.rule.has_loss and (not run.setup.data.is_regression or run.recipe.objective.lam > 0)
        self._what.setVisible(differ and player.document.shows("view.curves"))
        self._what.refresh(player.document.experiment)
        state = run, player.at_end, run.separable, run.finished or run.last
        if state != self._said:
            self._said = state
            said = (
                notes.why_stopped(run) if player.at_end else "" if run.finished else f"Learning… step {run.last + 1:,}"
            )
            self._why.say(said, "warning" if player.at_end and run.stopped == "diverged" else "muted")
        self.plot.refresh()

    def _nudge_speed(self, direction: int) -> None:
        rate = self._player.rate
        places = [i for i, speed in enumerate(SPEEDS) if speed and (speed - rate) * direction > 0]
        if places:
            self.set_speed(places[0 if direction > 0 else -1])
