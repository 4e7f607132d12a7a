"""A tree as a diagram. The node under the mouse lights its region on the canvas, and a hovered point its path."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.models.trees import Tree
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.families.trees.tree import Trees, impurity, tree_of
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.ui import theme
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.marks import Curve, Dots, Extent, Mark
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import class_dots, sticks
from lfd_desktop.ui.workbench.displays.trees.view import FamilyView
from lfd_desktop.ui.workbench.selection import Selection

_REACH = 26  # pixels from a node within which the mouse is on it
_MOST_NODES = 4001  # that are drawn; the first are the highest
_MOST_LABELS = 100
_FONT = 0.85


def layout(g: Tree) -> tuple[Floats, Floats]:
    """Across and up for each node. Leaves are one apart, and a split is halfway between its children."""
    nodes, size = g.nodes, g.size
    ends = [min(end, size) for end in nodes.levels[: g.depth + 2]]
    levels = [(np.arange(start, end, 2), nodes.parent[start:end:2]) for start, end in pairwise(ends[1:])]
    leaves, across = np.ones(size), np.zeros(size)
    for left, parent in reversed(levels):
        leaves[parent] = leaves[left] + leaves[left + 1]
    for left, parent in levels:
        across[left], across[left + 1] = across[parent], across[parent] + leaves[left]
    for left, parent in reversed(levels):
        across[parent] = (across[left] + across[left + 1]) / 2
    return across, -np.arange(len(ends) - 1.0).repeat(np.diff(ends))


@dataclass(frozen=True, eq=False)
class Tags(Mark):
    """Words in rounded boxes at the first places in view. One that would cover another moves down, or is left out."""

    x: Floats
    y: Floats
    words: Callable[[int], str]  # for each place

    def paint(self, painter: QPainter, extent: Extent) -> None:
        font, taken = theme.font(_FONT), list[QRectF]()
        across, down = extent.pixels(self.x, self.y)
        seen = (across >= 0) & (across <= extent.width) & (down >= 0) & (down <= extent.height)
        for place in np.flatnonzero(seen)[:_MOST_LABELS].tolist():
            x, y, words = across[place], down[place], self.words(place)
            size = markup.laid_out(words, font).size()
            box = QRectF(x - size.width() / 2 - 3, y - size.height() / 2, size.width() + 6, size.height())
            box.moveLeft(max(min(box.left(), extent.width - box.width() - 1), 1))
            lowered = (
                box.translated(0, lines * (size.height() + 3)) for lines in range(2 + (down[place] == down.max()))
            )
            for free in (each for each in lowered if not any(each.adjusted(-2, -1, 2, 1).intersects(b) for b in taken)):
                taken.append(free)
                painter.setPen(QPen(theme.colour(self.role), 1))
                painter.setBrush(theme.colour("paper"))
                painter.drawRoundedRect(free, 4, 4)
                markup.write(painter, free.center().x(), free.center().y(), words, "ink", font, (0.5, 0.5))
                break


class TreeDiagram(FamilyView):
    family = Trees

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("The tree"))
        plot = self.plot
        for side in ("left", "bottom"):
            plot.hideAxis(side)
        plot.navigable = True
        self._edges, self._path = plot.layer(cached=True), plot.layer()
        self._nodes, self._lit = plot.layer(cached=True), plot.layer()
        self._places = np.empty(0), np.empty(0)
        plot.hovered.connect(self._point_at)
        plot.pressed.connect(self._point_at)
        plot.left.connect(lambda: selection.point_at(None))

    def draw(self, measured: Measurements) -> None:
        run, g = measured.run, tree_of(measured.run, measured.t)
        shown = Tree(g.nodes, min(g.splits, _MOST_NODES // 2))
        if self.plot.is_new("tree", run, shown.splits):
            self._draw_tree(run, shown)
        node, row, points = self.selection.part, self.selection.hovered, run.setup.data.points
        if node is None and row is not None and row < len(points):
            node = int(shown.leaves(points.x[row : row + 1])[0])
        if node is None or node >= shown.size:
            self._path.draw()
            self._lit.draw()
            some = f" The first {shown.splits:,} splits are drawn." * (shown.splits < g.splits)
            self.caption.say(f"No goes left, and yes right. Point at a node to light its region; scroll to zoom.{some}")
            return
        (across, up), path = self._places, g.nodes.path(node)
        self._path.draw(Curve(across[path], up[path], 4, role="picked"))
        self._lit.draw(*self._tags(run, g, np.array([node]), "picked"))
        self.caption.say(_about(run, g, node))

    def _draw_tree(self, run: Run, g: Tree) -> None:
        """A small tree fills the view; it is laid out again as it grows."""
        across, up = self._places = layout(g)
        parent, is_leaf, answers = g.nodes.parent[1 : g.size], g.is_leaf, g.nodes.answer[: g.size]
        is_regression, size = run.setup.data.is_regression, 11 if g.splits < 20 else 8 if g.splits < 60 else 5
        self.plot.set_range((-0.7, across.max() + 0.7), (min(up.min(), -3) * 1.1 - 0.4, 0.4), pad=0.01)
        self._edges.draw(Curve(*sticks(across[parent], up[parent], across[1:], up[1:]), 1, role="ghost"))
        named = np.arange(g.size) if is_regression else np.flatnonzero(~is_leaf)
        names = ("leaf", "") if is_regression else ("leaf says +1", "leaf says −1")
        self._nodes.draw(
            Dots(across[~is_leaf], up[~is_leaf], 0.7 * size, role="ghost"),
            *class_dots(across[is_leaf], up[is_leaf], answers[is_leaf], is_regression, size, names),
            *self._tags(run, g, named, "line"),
        )

    def _tags(self, run: Run, g: Tree, nodes: Ints, role: str) -> list[Mark]:
        data, is_leaf, (across, up) = run.setup.data, g.is_leaf, self._places

        def words(place: int) -> str:
            node = nodes[place]
            if is_leaf[node]:
                return questions.answer(data, g.nodes.answer[node])
            return questions.question(data, int(g.nodes.i[node]), float(g.nodes.theta[node]), digits=2)

        return [Tags(across[nodes], up[nodes], words, role=role)]

    def _point_at(self, x: float, y: float) -> None:
        extent = self.plot.extent
        away = np.hypot(*np.subtract(extent.pixels(*self._places), np.array(extent.pixels(x, y))[:, None]))
        self.selection.point_at(int(away.argmin()) if len(away) and away.min() < theme.px(_REACH) else None)


def _about(run: Run, g: Tree, node: int) -> str:
    data, nodes = run.setup.data, g.nodes
    y = run.train.y[0, nodes.holds(node, run.train.x[0])]
    mixed = text.number(impurity(y, data.is_regression), 3)
    if data.is_regression:
        held = f"{text.count(len(y), 'point')}, with a mean squared error of {mixed}."
    else:
        held = (
            f"{text.count(len(y), 'point')}: {int((y > 0).sum()):,} of +1, {int((y < 0).sum()):,} of −1. Gini {mixed}."
        )
    if g.is_leaf[node]:
        return f"This leaf says {questions.answer(data, nodes.answer[node])}. {held}"
    return f"Is {questions.question(data, int(nodes.i[node]), float(nodes.theta[node]), digits=4)}? {held}"
