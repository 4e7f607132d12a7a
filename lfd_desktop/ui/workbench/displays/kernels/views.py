"""Views beside the canvas: the kernel matrix, the primal and dual objectives, and the clustering error."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.learning.svm import objectives
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.kernels import rbf, svm_words
from lfd_desktop.model.families.kernels.kernel import OnKernel
from lfd_desktop.model.families.kernels.svm import SupportVectors
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note, Rule, Shade
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.beside import PlotBeside
from lfd_desktop.ui.workbench.selection import Selection

_MOST_ROWS = 300


class _OwnView(PlotBeside):
    needs_weights = False

    def refresh(self) -> None:
        """It may hear of a new experiment before the player does, whose run is then another family's."""
        if self.player.run.setup == self.document.experiment.setup:
            super().refresh()


class KernelMatrix(_OwnView):
    """The first row is at the top, as a matrix is written."""

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Kernel matrix"))
        self._matrix, self._lit, self._reading = self.plot.layer(cached=True), self.plot.layer(), self.plot.layer()
        self._rows: Ints = np.empty(0, dtype=np.int64)  # of the data
        self._k: Floats = np.empty((0, 0))
        self.plot.set_square(True)
        self.plot.hovered.connect(self._read)
        self.plot.left.connect(lambda: self._read(-1, 1))

    def draw(self, measured: Measurements) -> None:
        if self.plot.is_new("matrix", measured.run):
            self._draw_matrix(measured.run)
        places = np.flatnonzero(self._rows == self.selection.hovered) + 0.5
        self._lit.draw(*(Rule(y=-place, role="picked", width=2) for place in places.tolist()))

    def _draw_matrix(self, run: Run) -> None:
        family, x, y = run.family, run.train.x[0], run.train.y[0]
        assert isinstance(family, OnKernel)
        order = np.lexsort((x[:, 0], 0 * y if family.is_regression else -y))[:: 1 + (len(y) - 1) // _MOST_ROWS]
        kernel = family.kernel_values if isinstance(family, SupportVectors) else family.kernel
        self._rows, self._k, n = run.train_rows[order], kernel(x[order], x[order]), len(order)
        most, plus = float(np.abs(self._k).max()) or 1.0, int((y[order] > 0).sum())
        levels = np.round(127.5 + 127.5 * self._k[::-1] / most).astype(np.uint8)
        marks: list[Mark] = [Shade(levels, (0, n, -n, 0), ("series3", "paper", "series0"), smooth=False)]
        names = [] if family.is_regression else [(plus / 2, "+1")] * (plus > 0) + [((plus + n) / 2, "−1")] * (plus < n)
        if len(names) == 2:
            marks.append(Curve([plus, plus, np.nan, 0, n], [0, -n, np.nan, -plus, -plus], 1.5))
        self.plot.set_ticks("bottom", names)
        self.plot.set_ticks("left", [(-place, name) for place, name in names])
        self.plot.set_range((0, n), (-n, 0))
        self._matrix.draw(*marks)
        self._reading.draw()
        which = "each two training points" if n == len(y) else f"{n} of the {len(y):,} training points"
        by = "the first input" if family.is_regression else "class, then by the first input"
        signs = " Red is below 0." * bool(self._k.min() < 0)
        self.caption.say(f"K of {which}, sorted by {by}. Full colour is {text.number(most, 3)}.{signs}")

    def _read(self, across: float, up: float) -> None:
        n, marks = len(self._rows), list[Mark]()
        if inside := 0 <= across < n and 0 <= -up < n:
            i, j = int(-up), int(across)
            said = f"Points {self._rows[i] + 1:,} and {self._rows[j] + 1:,}: K = {text.number(self._k[i, j], 3)}"
            marks.append(Note(across, up, said, (0.5, 1.6 if i > n / 2 else -1), boxed=True))
        self._reading.draw(*marks)
        self.selection.hover(int(self._rows[int(-up)]) if inside else None)


class _AgainstStep(_OwnView):
    """Curves of a finished run, and the playhead on them. A click moves it."""

    def __init__(self, player: Player, selection: Selection, plot: Plot) -> None:
        super().__init__(player, selection, plot)
        self._curves, self._now = plot.layer(cached=True), plot.layer()
        plot.pressed.connect(lambda x, _: player.jump(max(min(round(x), player.last), 0)))

    def show_curves(self, top: float, *curves: tuple[Floats, str, str]) -> None:
        end = len(curves[0][0]) - 1
        self.plot.set_range((0, max(end, 1)), (0, top or 1), pad=0.03)
        self.plot.set_ticks("bottom", [(t, str(t)) for t in range(end + 1)] if end < 12 else None)
        self._curves.draw(*(Curve(np.arange(end + 1), up, role=role, label=label) for up, role, label in curves))


class PrimalAndDual(_AgainstStep):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Primal and dual objectives", "step", "objective"))
        self._values: Floats = np.empty((2, 0))

    def draw(self, measured: Measurements) -> None:
        run, family = measured.run, measured.run.family
        assert isinstance(family, SupportVectors)
        if not run.finished or (run.last == 0 and run.g().is_blank):
            self.plot.wipe()
            self.caption.say("With no margin, the dual grows without end." if run.finished else "Working…")
            return
        if self.plot.is_new("curves", run):
            frames = (svm_words.frame_of(run, t) for t in range(run.last + 1))
            self._values = np.transpose([objectives(frame, run.train.y[0], family.is_hard) for frame in frames])
            primal, dual = np.where(np.isfinite(self._values), self._values, np.nan)
            self.show_curves(3 * dual[-1], (primal, "series3", "primal"), (dual, "series0", "dual"))
        above, below = self._values[:, measured.t].tolist()
        self._now.draw(Rule(measured.t, role="picked", width=2), Dots([measured.t] * 2, [above, below], 8))
        rule = "½‖w‖², once w separates" if family.is_hard else "½‖w‖² + C·Σξ"
        self.caption.say(
            f"Primal **{text.number(above, 5)}** ({rule}). Dual **{text.number(below, 5)}** (Σα − ½‖w‖²). "
            "The optimum lies between."
        )


class ClusteringError(_AgainstStep):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("Clustering error", "Lloyd’s iteration", "clustering error"))

    def draw(self, measured: Measurements) -> None:
        errors = np.array([each.error for each in rbf.frame_of(measured.run, 0).clusterings])
        if self.plot.is_new("curves", measured.run):
            self.show_curves(errors[0], (errors, "series0", ""))
        t = min(measured.t, len(errors) - 1)
        self._now.draw(Rule(t, role="picked", width=2), Dots(t, errors[t], 8))
        self.caption.say("It never rises, but may settle in a local minimum. Another seed starts from other points.")
