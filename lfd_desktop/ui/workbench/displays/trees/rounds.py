"""AdaBoost's views: ε, α and U round by round, and the voting margins."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.trees.adaboost import AdaBoost, History, margins
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.displays.trees.view import FamilyView
from lfd_desktop.ui.workbench.selection import Selection

_MOST_POINTS = 1500  # of a curve
_THICK_UP_TO = 60  # rounds


class _OfRounds(FamilyView):
    """Keeps the history of the player's run, which a job makes. `draw` is called again as that grows."""

    family = AdaBoost

    def __init__(self, player: Player, selection: Selection, plot: Plot) -> None:
        super().__init__(player, selection, plot)
        self._history, self._job = History(player.run), Job(self)
        self._job.progressed.connect(self._redraw)

    def history(self, measured: Measurements) -> History:
        if self._history.run is not measured.run:
            self._job.cancel()
            self._history = History(measured.run)
        history = self._history
        if not self._job.running and self.plot.is_new("history", history, measured.run.last):
            self._job.start(history.catch_up(), measured.run.heavy, now=0.02)
        return history

    def _redraw(self) -> None:
        if self.isVisible() and self._history.run is self.player.run:
            self.refresh()


class RoundCurves(_OfRounds):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("U against E in", log_x=True))
        self.stumps = Plot("ε and α of each round", "round", log_x=True)
        self.stack.insertWidget(1, self.stumps, 1)
        self._layers = [(plot.layer(cached=True), plot.layer()) for plot in (self.plot, self.stumps)]
        for plot in (self.plot, self.stumps):
            plot.pressed.connect(lambda x, _: player.jump(round(x)))

    def refresh(self) -> None:
        super().refresh()
        if not self.plot.marks:
            self.stumps.wipe()

    def draw(self, measured: Measurements) -> None:
        history, t = self.history(measured), measured.t
        if self.plot.is_new("curves", history, len(history.rows), self.player.limit):
            self._draw_curves(history)
        for _, now in self._layers:
            now.draw(Rule(max(t, 1), role="picked", width=2))
        self.caption.say("Each round multiplies U by 2√(ε(1 − ε)). While ε < ½ it falls, and E_in stays below it.")

    def _draw_curves(self, history: History) -> None:
        rows, last = history.rows[:], max(self.player.limit, 2)
        rounds = np.unique(np.geomspace(1, max(len(rows) - 1, 1), _MOST_POINTS).round().astype(int))
        rounds = rounds[rounds < len(rows)]
        epsilon, alpha, u_sum, e_in = np.array([rows[t] for t in rounds]).reshape(-1, 4).T
        width, alpha = 2 if last <= _THICK_UP_TO else 1, np.where(np.isfinite(alpha), alpha, np.nan)

        def curve(values: Floats, width: float, role: str, label: str) -> list[Mark]:
            few = [Dots(rounds, values, 7, role=role)] * (len(rounds) <= 10)
            return [Curve(rounds, values, width, role=role, label=label), *few]

        (bound, _), (stumps, _) = self._layers
        bound.draw(*curve(u_sum, 2, "loss", "U = Σuₙ"), *curve(e_in, 2, "e_in", "E_in"))
        half = Rule(y=0.5, width=1, dash="dash", role="ghost", label="½")
        stumps.draw(*curve(epsilon, width, "series3", "ε"), *curve(alpha, width, "series2", "α"), half)
        self.plot.set_range((1, last), (0, 1), pad=0.03)
        self.stumps.set_range((1, last), (0, max(np.nan_to_num(alpha).max(initial=0), 0.6)), pad=0.03)


class Margins(_OfRounds):
    def __init__(self, player: Player, selection: Selection) -> None:
        plot = Plot("Voting margins", "margin y·Σαg(x) / Σα", "share of points at or below")
        super().__init__(player, selection, plot)
        self._then = np.empty(0)  # the margins when E_in first was 0

    def draw(self, measured: Measurements) -> None:
        run, t, clean = measured.run, measured.t, self.history(measured).first_without_mistakes
        now, span = margins(run, t), (-1.0, 1.0)
        marks: list[Mark] = [Bars(-np.inf, 0, -np.inf, np.inf, role="faint", alpha=0.7, label="mistakes")]
        said = "A margin is the lead of the right label in the vote. Up to 0, the point is a mistake."
        if clean is not None and clean < t:
            if self.plot.is_new("then", run):
                self._then = margins(run, clean)
            reach = 1.3 * float(np.median(self._then)) + 0.05  # the change is among the least margins
            span = -0.2 * reach, min(1.5 * reach, 1)
            marks.append(Curve(*_shares(self._then), role="ghost", label=f"round {clean:,}"))
            before, after = (text.number(float(each.min()), 2) for each in (self._then, now))
            said = f"E_in reached 0 in round {clean:,}. Since then the least margin has gone from {before} to {after}."
        marks.append(Curve(*_shares(now), 2.5, role="accent", label=f"round {t:,}"))
        lit = now[np.isin(run.train_rows, self.selection.lit)][:_MOST_POINTS]
        heights = np.sort(now).searchsorted(lit, side="right") / len(now)
        self.plot.set_range(span, (0, 1), pad=0.03)
        self.plot.draw(*marks, Dots(lit, heights, 15, fill="ring", role="accent"))
        self.caption.say(said)


def _shares(values: Floats) -> tuple[Floats, Floats]:
    """Their distribution as steps from (−1, 0) to (1, 1). The first step is at the least of them."""
    places = np.unique(np.linspace(0, len(values) - 1, _MOST_POINTS).astype(int))
    return np.r_[-1, np.sort(values)[places].repeat(2), 1], (np.r_[0, places + 1] / len(values)).repeat(2)
