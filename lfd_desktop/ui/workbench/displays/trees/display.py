"""On the canvas: a stump's θ, AdaBoost's weights and newest stump, and a tree's splits and regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.learning.boosting import point_weights
from lfd_desktop.core.models.trees import Tree
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.families.trees.adaboost import AdaBoost, round_of
from lfd_desktop.model.families.trees.stump import Stumps
from lfd_desktop.model.families.trees.tree import Trees, tree_of
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.marks import Arrow, Bars, Curve, Mark, Note
from lfd_desktop.ui.widgets.xspace import sticks
from lfd_desktop.ui.workbench.displays.display import Display
from lfd_desktop.ui.workbench.displays.trees.diagram import TreeDiagram
from lfd_desktop.ui.workbench.displays.trees.rounds import Margins, RoundCurves
from lfd_desktop.ui.workbench.displays.trees.thresholds import Thresholds

if TYPE_CHECKING:
    from lfd_desktop.ui.workbench.canvas import RunCanvas

_ARROW = 30  # pixels
_MOST_SPLITS = 2000  # that get a line of their own
_NEWEST_STUMP: dict[str, Any] = {"width": 2.5, "dash": "dash", "role": "picked", "label": "newest stump"}


class StumpDisplay(Display):
    family = Stumps
    views = {"thresholds": Thresholds}

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        g, extent = tree_of(measured.run), canvas.extent
        if not (g.splits and canvas.draws_hypotheses):
            return []
        i, theta = int(g.nodes.i[0]), float(g.nodes.theta[0])
        at, anchor = ((extent.left, theta), (0, 1.2)) if i else ((theta, extent.bottom), (-0.1, 1.1))
        return [Note(*at, f"θ = {questions.threshold(canvas.data, i, theta)}", anchor, boxed=True)]


class AdaBoostDisplay(Display):
    family = AdaBoost
    views = {"rounds": RoundCurves, "margins": Margins}

    def areas(self, canvas: RunCanvas, measured: Measurements) -> tuple[Floats, str]:
        run, part = measured.run, canvas.player.glided
        u = point_weights(round_of(run, measured.t)[1], run.train)
        if part < 1 and measured.t:
            u = part * u + (1 - part) * point_weights(round_of(run, measured.t - 1)[1], run.train)
        return u * len(u), "area: weight uₙ"

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """The newest stump, with an arrow into its +1 side."""
        if not (measured.t and canvas.draws_hypotheses and canvas.player.document.shows("timeline")):
            return []
        g, extent = round_of(measured.run, measured.t)[1].rounds.stump(measured.t - 1), canvas.extent
        if not g.splits:
            said = f"The newest stump says {questions.stump_in_words(canvas.data, g)}"
            return [Note(1, 1, said, (1, 0), True, True, role="muted"), Curve([], [], **_NEWEST_STUMP)]
        i, s = int(g.nodes.i[0]), float(g.nodes.answer[2])
        tail = np.array(extent.data(theme.px(_ARROW / 2), theme.px(_ARROW / 2)))
        tail[i] = g.nodes.theta[0]
        tip = np.array(extent.pixels(*tail)) + s * theme.px(_ARROW) * np.array([1 - i, -i])
        arrow = Arrow((tail[0], tail[1]), extent.data(*tip), "+1", role="picked")
        return [Curve(*_splits(canvas, g, slice(1)), **_NEWEST_STUMP), arrow]


class TreeDisplay(Display):
    family = Trees
    views = {"tree": TreeDiagram}

    def under(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        g = tree_of(measured.run, measured.t)
        if not canvas.draws_hypotheses or canvas.data.is_regression:
            return []
        return [Curve(*_splits(canvas, g, slice(min(g.splits, _MOST_SPLITS))), 1, role="ghost", label="split")]

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """The region of the node under the mouse, or else its points; and the newest split of a growing tree."""
        run, node, marks = measured.run, canvas.selection.part, list[Mark]()
        g = tree_of(run, measured.t)
        if node is not None and node < g.size:
            if canvas.draws_hypotheses:
                ((left, bottom),), ((right, top),) = _regions(canvas, g, np.array([node]))
                frame = Curve([left, right, right, left, left], [bottom, bottom, top, top, bottom], 3, role="picked")
                marks += [Bars(left, right, bottom, top, role="picked", alpha=0.22), frame]
            else:
                marks.append(canvas.ringed(run.train_rows[g.nodes.holds(node, run.train.x[0])], role="picked"))
        if 0 < measured.t < run.last and canvas.draws_hypotheses:
            marks.append(Curve(*_splits(canvas, g, slice(g.splits - 1, g.splits)), 3, role="picked"))
        return marks


def _regions(canvas: RunCanvas, g: Tree, nodes: Ints) -> tuple[Floats, Floats]:
    """Their low and high corners, as far as they are in view."""
    extent, (low, high) = canvas.extent, g.nodes.regions
    view = (extent.left, extent.bottom), (extent.right, extent.top)
    return np.clip(low[nodes], *view), np.clip(high[nodes], *view)


def _splits(canvas: RunCanvas, g: Tree, which: slice) -> tuple[Floats, Floats]:
    """Each as a line across its node's region."""
    nodes = g.nodes.split[which]
    start, end = _regions(canvas, g, nodes)
    seen, cut = (start < end).all(axis=1), (np.arange(len(nodes)), g.nodes.i[nodes])
    start[cut] = end[cut] = g.nodes.theta[nodes]
    return sticks(*start[seen].T, *end[seen].T)
