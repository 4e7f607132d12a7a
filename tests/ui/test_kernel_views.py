"""The kernel families in the window."""

import math

import numpy as np
import pytest

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.points import Points
from lfd_desktop.ui.widgets.cards import follow_link
from lfd_desktop.ui.widgets.marks import Arrow, Shade
from tests.ui.hands import drag, settle

CIRCLE = {"data.target": "circle", "data.n": 40, "data.noise": 0.1}
FOUR = np.array([[-0.3, 0.3, 1], [0.6, 0.8, 1], [-0.3, -0.3, -1], [0.5, -0.8, -1]])


def opened(window, changes, rows=None):
    blank = Experiment() if rows is None else gestures.with_points(Experiment(), Points.drawn(rows[:, :2], rows[:, 2]))
    window.document.open(change(blank, changes))
    settle(window)
    window.grab()
    return window.workbench.canvas


def marked(plot, label):
    return [mark for mark in plot.marks if mark.label == label]


def test_dragging_any_but_a_support_vector_changes_nothing(window):
    canvas = opened(window, {"learner.cost": math.inf}, FOUR)
    rings = np.hstack([(mark.x, mark.y) for mark in marked(canvas, "0 < α < C")])
    assert marked(canvas, "margin") and rings.T.tolist() == FOUR[[0, 2], :2].tolist()
    for start, end, stays in (((0.6, 0.8), (0.1, 0.6), True), ((-0.3, 0.3), (-0.3, 0.1), False)):
        before = window.player.run
        drag(canvas, start, end)
        settle(window)
        assert window.player.run.setup != before.setup
        assert np.allclose(window.player.run.g().numbers(), before.g().numbers(), atol=1e-7) == stays


def test_no_margin_is_drawn_until_the_offer_of_a_soft_one_is_taken(window):
    canvas = opened(window, {"data.target": "line", "data.noise": 0.2, "learner.cost": math.inf, "view.beside": "dual"})
    assert not marked(canvas, "margin") and "(set:learner.cost=1)" in window.player.run.family.hint("learner.cost")
    follow_link(window.document, "set:learner.cost=1")
    settle(window)
    (slack,), g = marked(canvas, "slack ξ"), window.player.run.g()
    assert marked(canvas, "margin") and marked(canvas, "α = C")
    assert np.abs(g.scores(np.c_[slack.x, slack.y][1::3])) == pytest.approx(1)
    primal, dual = (marked(window.workbench.beside.plot, name)[0].y for name in ("primal", "dual"))
    assert dual[0] == 0 and primal[-1] == pytest.approx(dual[-1])
    follow_link(window.document, window.player.run.family.hint("learner.cost").split("(")[1].rstrip(")"))
    settle(window)
    assert window.player.run.stopped == "infeasible"


def test_a_step_of_smo_shows_its_pair(window):
    canvas = opened(window, CIRCLE | {"model.kernel": "rbf", "step": 3})
    move, x = window.player.run.frames[3].move, window.document.experiment.data.points.x
    assert any(np.array_equal(getattr(mark, "x", None), x[[move.i, move.j], 0]) for mark in canvas.over.marks)
    assert not marked(canvas, "margin") and marked(canvas, "|s| < 1")


def test_the_kernel_matrix_is_sorted_by_class_and_pointing_at_it_shows_a_bump(window):
    canvas = opened(window, {"model.kernel": "rbf", "view.beside": "gram"}, FOUR[[2, 1, 0, 3]])
    plot = window.workbench.beside.plot
    (shade,) = [mark for mark in plot.marks if isinstance(mark, Shade)]
    k = np.exp(-((FOUR[:, None, :2] - FOUR[:, :2]) ** 2).sum(axis=-1))
    assert shade.levels[::-1] / 127.5 - 1 == pytest.approx(k, abs=0.01) and not canvas.over.marks
    plot.hovered.emit(0.5, -0.5)
    across, up, values = next(mark.grid for mark in canvas.over.marks if hasattr(mark, "grid"))
    row, column = np.unravel_index(values.argmax(), values.shape)
    assert (across[column], up[row]) == pytest.approx(FOUR[0, :2], abs=0.05)


def test_another_familys_view_opens_while_a_point_is_hovered(window):
    for view, model in (("clustering", {"model.centres": 3}), ("dual", {"learner.name": "svm"})) * 2:
        opened(window, CIRCLE | model | {"view.beside": view})
        window.workbench.selection.hover(1)
        assert window.workbench.beside.plot.marks


def test_lloyds_cells_lie_between_the_nearest_two_centres(window):
    canvas = opened(window, CIRCLE | {"model.centres": 6, "step": 0, "view.beside": "clustering"})
    (edges,), centres = marked(canvas, "cells"), window.player.run.g(0).centres
    ends = np.c_[edges.x, edges.y][~np.isnan(edges.x)]
    distances = np.sort(np.linalg.norm(ends[:, None] - centres, axis=-1))
    assert len(ends) >= 10 and distances[:, 0] == pytest.approx(distances[:, 1])
    assert sum(isinstance(mark, Arrow) for mark in canvas.marks) == 6


@pytest.mark.parametrize("model", [{"model.centres": 4}, {"model.gamma": 9, "learner.lam": 0.1}])
def test_the_bumps_sum_to_the_curve(window, model):
    (bumps,) = marked(opened(window, {"data.target": "sine", "data.n": 12} | model), "bumps that sum to g")
    along, heights = (values.reshape(-1, 301)[:, :-1] for values in (bumps.x, bumps.y))
    assert heights.sum(axis=0) == pytest.approx(window.player.run.g().scores(along[0, :, None])[0])


@pytest.mark.parametrize("inputs", [1, 3])
@pytest.mark.parametrize("model", [{"learner.name": "svm"}, {"model.kernel": "rbf"}, {"model.centres": 3}])
def test_other_numbers_of_inputs_are_drawn(window, tmp_path, inputs, model):
    x = np.random.default_rng(0).uniform(-1, 1, (30, inputs))
    np.savetxt(tmp_path / "points.txt", np.c_[x, np.sign(x[:, 0])])
    window.document.open(resolve(Request(tmp_path / "points.txt", changes=model)).experiment)
    settle(window)
    window.workbench.selection.hover(0)
    window.grab()
    canvas = window.workbench.canvas
    assert bool(marked(canvas, "margin") or marked(canvas, "cells")) == (inputs == 1)
    assert marked(canvas, "α = C") or marked(canvas, "centre")


def test_the_line_tool_pins_the_optimum_to_beat(window):
    window.document.set({"data.target": "line", "data.noise": 0.0, "model.hypothesis": "lines", "learner.name": "svm"})
    settle(window)
    window.commands["tool_line"].trigger()
    experiment = window.document.experiment
    assert experiment.pins[0].label.startswith("SVM") and experiment.learner.name == "pla"
    assert window.workbench.tools.tool == "line"
