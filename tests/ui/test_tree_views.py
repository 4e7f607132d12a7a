"""Stumps, AdaBoost and trees in the window: the number line, the weights, the views, and exports."""

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.catalogue import STUDIES
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import BESIDE, Experiment
from lfd_desktop.model.settings.points import Points
from lfd_desktop.ui import export
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots
from lfd_desktop.ui.workbench.displays.trees.diagram import layout
from tests.model.test_families import DEGENERATE
from tests.models import example
from tests.ui.hands import RIGHT, click, pixel_of, settle
from tests.ui.labs import labels, opened

CIRCLE = {"data.target": "circle", "data.n": 60, "data.noise": 0.1}


def show(window, changes):
    window.document.open(change(Experiment(), changes))
    settle(window)
    return window.workbench.canvas


def named(plot, label):
    (mark,) = [mark for mark in plot.marks if mark.label == label]
    return mark


def test_clicks_on_a_number_line_move_the_stump(window):
    canvas = show(window, {"data.target": "threshold", "learner.name": "stump", "view.beside": "thresholds"})
    window.document.edit(gestures.clear)
    click(canvas, -0.5, 3, RIGHT)
    click(canvas, 0.9, -4)
    settle(window)
    assert window.document.experiment.data.points.y.tolist() == [-1, 1]
    assert named(canvas, "g").x[:2] == pytest.approx([0.2, 0.2], abs=0.02)
    assert named(window.workbench.beside.plot, "g").x == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize(
    "model", [{"learner.name": "tree"}, {"learner.name": "adaboost"}, {"learner.name": "tree", "model.bagged": 9}]
)
def test_the_boundary_lies_exactly_on_thresholds_and_parts_the_classes(window, model):
    canvas = show(window, CIRCLE | model)
    line, g = named(canvas, "g"), window.player.run.g()
    start, end, _ = np.column_stack([line.x, line.y]).reshape(-1, 3, 2).swapaxes(0, 1)
    assert len(start) > 4 and ((start == end).sum(axis=1) == 1).all()
    on, aside = start + 0.4137 * (end - start), 1e-12 * (start == end)
    assert (np.sign(g.scores(on - aside)) != np.sign(g.scores(on + aside))).all()


def test_the_mistakes_of_a_stump_swell_until_they_weigh_one_half(window):
    canvas = show(window, CIRCLE | {"learner.name": "adaboost", "step": 1})
    frame, measured = window.player.run.frames[1], window.player.measured
    size = {x: dots.size for dots in canvas.dots.marks for x in dots.x}
    areas = np.array([size[x] for x in window.document.experiment.data.points.x[:, 0]]) ** 2
    assert frame.epsilon < 0.4 and areas[measured.e_in.errors].sum() / areas.sum() == pytest.approx(0.5, abs=0.04)
    assert frame.g.rounds.theta[0] in [*named(canvas, "newest stump").x, *named(canvas, "newest stump").y]
    window.document.set({"learner.name": "tree"})
    settle(window)
    assert len({dots.size for dots in canvas.dots.marks}) == 1


def test_the_views_of_adaboost_show_the_bound_and_the_margins(window):
    show(
        window, CIRCLE | {"data.noise": 0.0, "learner.name": "adaboost", "learner.steps": 200, "view.beside": "rounds"}
    )
    view = window.workbench.beside
    u_sum, e_in = named(view.plot, "U = Σuₙ"), named(view.plot, "E_in")
    assert len(u_sum.y) == 200 and (e_in.y <= u_sum.y).all() and {"ε", "α"} <= labels(view.stumps)
    click(view.stumps, 100, 0.3)
    assert window.player.t == pytest.approx(100, abs=3)
    window.document.set({"view.beside": "margins", "step": 200})
    settle(window)
    then, now = [mark for mark in window.workbench.beside.plot.marks if isinstance(mark, Curve)]
    assert then.label == f"round {(e_in.y == 0).argmax() + 1}" and 0 < then.x[1] < now.x[1]


def test_pointing_at_a_node_lights_its_region_and_a_point_its_path(window):
    canvas = show(window, CIRCLE | {"model.depth": 3})
    view, g = window.workbench.beside, window.player.run.g()
    across, up = layout(g)
    assert sorted(across[g.is_leaf]) == list(range(g.splits + 1))
    QTest.mouseMove(view.plot.viewport(), pixel_of(view.plot, across[0], up[0]))
    click(view.plot, across[-1], up[-1])
    (box,) = [mark for mark in canvas.over.marks if isinstance(mark, Bars)]
    x = window.document.experiment.data.points.x
    inside = ((box.left, box.bottom) < x).all(axis=1) & (x <= (box.right, box.top)).all(axis=1)
    assert inside.any() and np.array_equal(inside, g.leaves(x) == g.size - 1)
    view.plot.left.emit()
    assert not canvas.over.marks
    window.workbench.selection.hover(int(inside.argmax()))
    (path,) = [mark for mark in view.plot.marks if isinstance(mark, Curve) and mark.role == "picked"]
    assert np.array_equal(path.x, across[g.nodes.path(g.size - 1)])


def test_with_more_inputs_a_node_lights_its_points(window, tmp_path):
    x = np.random.default_rng(0).uniform(-1, 1, (40, 4))
    np.savetxt(tmp_path / "wide.dat", np.c_[x, np.sign(x[:, 3])])
    window.document.open(resolve(Request(tmp_path / "wide.dat", changes={"learner.name": "tree"})).experiment)
    settle(window)
    window.workbench.selection.point_at(2)
    (rings,) = [mark for mark in window.workbench.canvas.over.marks if isinstance(mark, Dots)]
    assert rings.x == pytest.approx(x[x[:, 3] > 0, 0])


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("Stumps", "sine"),
        ("Stumps", "xor"),
        ("AdaBoost", "xor"),
        ("AdaBoost", "threshold"),
        ("Trees", "sine"),
        ("Trees", "xor"),
    ],
)
def test_each_view_draws_degenerate_points(window, name, target):
    experiment = example(name, target)
    for view in family_of(experiment.setup).views.keys() | BESIDE.keys() & {"score", "code"}:
        for rows in (np.array(each, dtype=float).reshape(-1, 3) for each in DEGENERATE.values()):
            points = Points.drawn(rows[:, : experiment.data.inputs], rows[:, 2])
            window.document.open(gestures.with_points(change(experiment, {"view.beside": view}), points))
            settle(window)
            assert window.workbench.beside.isVisible() and not window.grab().isNull()


@pytest.mark.parametrize("lab", ["repeat", "overfitting", "validation", "bagging"])
def test_each_lab_draws_a_number_line(window, lab):
    window.document.open(example("Stumps", "threshold"))
    for view in STUDIES[lab]:
        assert opened(window, lab, view).study and not window.grab().isNull()


def test_the_shading_of_a_forest_is_the_same_in_an_svg(window, tmp_path):
    def pixels(image):
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        return np.array(image.constBits(), dtype=int).reshape(image.height(), -1, 4)

    canvas, size = show(window, CIRCLE | {"learner.name": "tree", "model.bagged": 15}), QSize(600, 500)
    export.save_picture(canvas, size, tmp_path / "forest.svg")
    assert "<image" not in (tmp_path / "forest.svg").read_text(encoding="utf-8")
    bitmap = export.image_of(canvas, size)
    drawn = QImage(bitmap.size(), QImage.Format.Format_RGB32)
    drawn.fill("white")
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "forest.svg")).render(painter)
    assert (np.abs(pixels(drawn) - pixels(bitmap)).max(axis=-1) <= 1).mean() > 0.9


@pytest.mark.parametrize(("learner", "view"), [("stump", "thresholds"), ("adaboost", "margins"), ("tree", "tree")])
def test_a_view_leaves_the_run_of_another_model_alone(window, learner, view):
    show(window, CIRCLE | {"learner.name": learner, "view.beside": view})
    beside = window.workbench.beside
    marks = beside.plot.marks
    window.document.set({"learner.name": "pla"})
    beside.refresh()
    settle(window)
    assert marks and beside.plot.marks == marks
