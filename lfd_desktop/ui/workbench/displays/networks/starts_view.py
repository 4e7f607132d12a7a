"""The network trained from many random starts: where each ends, and how low."""

import numpy as np
from PySide6.QtGui import QHideEvent

from lfd_desktop.model.explain import text
from lfd_desktop.model.families.networks import by_hand
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.families.networks.starts import STARTS, Ending, Starts
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.marks import Dots, Mark
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.beside import PlotBeside
from lfd_desktop.ui.workbench.selection import Selection

_FLOOR = 1e-12  # of the log axis


@guarded
class StartsView(PlotBeside):
    needs_weights = False

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Where each start ends", "starts, best first", "E_aug", log_y=True))
        self.canvas, self._job = Canvas("The boundary from each start"), Job(self)
        self.canvas.hideAxis("bottom")  # the canvas beside it has the same axes
        self.canvas.hideAxis("left")
        self.starts: Starts | None = None
        self._hovered: Ending | None = None
        self._refusal = ""
        self._key: object = None  # all that decides the starts
        self.best = button("Take the best", lambda: self._take(self.endings[0]))
        self.stack.insertWidget(0, self.canvas, 3)
        self.stack.removeWidget(self.caption)
        self.stack.addWidget(under := row(self.caption, self.best))
        under.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self.stack.setStretch(1, 2)
        self._job.progressed.connect(self.refresh)
        self._job.refused.connect(self._refused)
        self.plot.hovered.connect(lambda x, _: self._hover(self._ending_at(x)))
        self.plot.left.connect(lambda: self._hover(None))
        self.plot.released.connect(lambda: self._hovered and self._take(self._hovered))
        self.plot.pressed.connect(lambda x, _: self._hover(self._ending_at(x)))

    @property
    def endings(self) -> list[Ending]:
        return self.starts.endings if self.starts else []

    def refresh(self) -> None:
        if not (self.player.run.train.n and isinstance(self.player.run.family, Networks)):
            self._forget()
        super().refresh()

    def draw(self, measured: Measurements) -> None:
        run, view = measured.run, self.document.experiment.view
        if not isinstance(run.family, Networks):
            return
        key = put(run.setup, {"learner.by_hand": False, "learner.weights": (), "learner.stop_early": False})
        if self.starts is None or key != self._key:
            self._key, self._hovered, self._refusal, self.starts = key, None, "", Starts(run.family, run.train)
            self._job.start(self.starts.grow(), run.heavy)
        endings = self.endings
        if self.plot.is_new("endings", self.starts, len(endings), self._hovered and self._hovered.number, view):
            self.canvas.follow(run.setup.data, view, self._paint)
            self.canvas.setVisible(self.canvas.draws_hypotheses)
            self._plot(endings)
        self.best.setEnabled(bool(endings))
        self.caption.say(self._refusal or self._describe(endings), "warning" if self._refusal else "muted")

    def hideEvent(self, event: QHideEvent) -> None:
        self._job.pause()

    def showEvent(self, event: object) -> None:
        self._job.resume()

    def _forget(self) -> None:
        self._job.cancel()
        self.starts = self._hovered = None
        self.canvas.wipe()
        self.best.setEnabled(False)

    def _paint(self) -> None:
        canvas = self.canvas
        canvas.show_dots(canvas.points(labelled=False))
        canvas.show_thin([each.g for each in sorted(self.endings, key=lambda e: e.number) if each.e_aug < np.inf], "")
        canvas.bold.draw(*(canvas.line(self._hovered.g, width=2.6) if self._hovered else []))

    def _plot(self, endings: list[Ending]) -> None:
        heights = np.maximum([each.e_aug for each in endings if each.e_aug < np.inf], _FLOOR)
        marks: list[Mark] = [Dots(np.arange(len(heights)) + 1, heights, 5, role="loss")]
        for rank, each in enumerate(endings[: len(heights)]):
            if each is self._hovered:
                marks.append(Dots(rank + 1, heights[rank], 13, fill="ring", role="picked"))
        self.plot.set_range((-1, STARTS + 2), (heights[0] / 1.5, heights[-1] * 1.5) if len(heights) else (0.01, 1))
        self.plot.draw(*marks)

    def _describe(self, endings: list[Ending]) -> str:
        if each := self._hovered:
            ended = f"E_aug {text.number(each.e_aug, 3)}, E_in {text.error(each.e_in)}"
            return f"Start {each.number} {f'ends at {ended}' if each.e_aug < np.inf else 'diverged'}. Click to take it."
        if len(endings) < STARTS:
            return f"Training… {len(endings)} of {STARTS} starts. {self._job.time_left}"
        if diverged := sum(each.e_aug == np.inf for each in endings):
            return f"{diverged} of {STARTS} starts diverged: η is too large."
        low, high = (text.error(pick(each.e_in for each in endings)) for pick in (min, max))
        return f"Only the start differs, and E_in ends from {low} to {high}. A shelf of dots suggests a local minimum."

    def _ending_at(self, x: float) -> Ending | None:
        endings = self.endings
        return endings[round(x) - 1] if 1 <= round(x) <= len(endings) else None

    def _hover(self, ending: Ending | None) -> None:
        if ending is not self._hovered:
            self._hovered = ending
            self.refresh()

    def _take(self, ending: Ending) -> None:
        self.document.edit(lambda experiment: put(by_hand.start_from(experiment, ending.start), {"step": None}))

    def _refused(self, refusal: Refusal) -> None:
        self._refusal = str(refusal)
