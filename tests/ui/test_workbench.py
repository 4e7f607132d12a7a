"""The workbench by real mouse events, keys and pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from lfd_desktop.model.edits import SETTINGS, change
from lfd_desktop.model.families import FAMILIES
from lfd_desktop.model.report import report
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.widgets.marks import Curve, Shade
from tests.models import CASES, example
from tests.ui.hands import LEFT, RIGHT, click, drag, pixel_of, press, settle, type_into


@pytest.fixture
def blank(window):
    window.findChild(QAction, "clear_points").trigger()
    return window


def points(window):
    return window.document.experiment.data.points


def label(window, name):
    return window.findChild(QLabel, name).text()


def test_the_named_parts_exist(window):
    names = "play step_forward step_back rewind run_to_end undo redo clear_points present lesson_next lesson_previous"
    assert all(window.findChild(QAction, name) for name in names.split())
    assert window.findChild(QWidget, "canvas") is window.workbench.canvas
    assert label(window, "e_in_count") == f"{report(window.document.experiment).values['mistakes']} of 60"


def test_clicks_place_points_where_they_land(blank):
    canvas = blank.workbench.canvas
    click(canvas, 0.5, 0.25)
    click(canvas, -0.75, -0.5, RIGHT)
    assert points(blank).x == pytest.approx(np.array([[0.5, 0.25], [-0.75, -0.5]]), abs=0.01)
    assert points(blank).y.tolist() == [1, -1]
    assert label(blank, "e_in_count") == "0 of 2"


def test_the_canvas_maps_as_any_pyqtgraph_plot_does(blank):
    canvas = blank.workbench.canvas
    spot = canvas.mapFromScene(canvas.getViewBox().mapViewToScene(QPointF(-0.4, 0.7)))
    QTest.mouseClick(canvas.viewport(), LEFT, pos=spot)
    assert points(blank).x[0] == pytest.approx([-0.4, 0.7], abs=0.01)


def test_fast_clicks_lose_no_point(blank):
    canvas = blank.workbench.canvas
    click(canvas, 0.5, 0.5)
    QTest.mouseDClick(canvas.viewport(), LEFT, pos=pixel_of(canvas, 0.1, 0.5))
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=pixel_of(canvas, 0.1, 0.5))
    drag(canvas, (-0.5, 0), (-0.47, 0))
    assert len(points(blank)) >= 3


@pytest.mark.parametrize(
    ("tool", "path", "check"),
    [
        ("1", [(0.5, 0.5), (0.2, 0.9)], lambda p: len(p) == 3 and np.allclose(p.x[0], (0.2, 0.9), atol=0.02)),
        ("2", [(0, 0.8)], lambda p: p.y.tolist() == [1, 1, -1, -1]),
        ("3", [(-0.8, 0.8), (0.8, 0.8)], lambda p: len(p) > 12),
        ("4", [(0.5, 0.5)], lambda p: p.y.tolist() == [-1, 1, -1]),
        ("5", [(0.5, 0.5), (0.5, -0.5)], lambda p: p.y.tolist() == [-1]),
    ],
    ids=["drag", "minus", "spray", "flip", "erase"],
)
def test_a_gesture_is_one_undo_step(blank, tool, path, check):
    canvas = blank.workbench.canvas
    for x, y, button in ((0.5, 0.5, LEFT), (0.5, -0.5, LEFT), (-0.5, 0, RIGHT)):
        click(canvas, x, y, button)
    before = blank.document.experiment
    press(blank, tool)
    drag(canvas, *path)
    assert check(points(blank))
    after = blank.document.experiment
    blank.commands["undo"].trigger()
    assert blank.document.experiment == before
    blank.commands["redo"].trigger()
    assert blank.document.experiment == after


def test_box_select_then_move_flip_and_delete(blank):
    canvas = blank.workbench.canvas
    for x in (-0.6, 0.3, 0.5):
        click(canvas, x, 0)
    press(blank, "6")
    drag(canvas, (0.1, -0.2), (0.7, 0.2))
    drag(canvas, (0.3, 0), (0.3, 0.5))
    assert points(blank).x[:, 1] == pytest.approx([0, 0.5, 0.5], abs=0.02)
    press(blank, "F")
    assert points(blank).y.tolist() == [1, -1, -1]
    press(blank, Qt.Key.Key_Delete)
    assert len(points(blank)) == 1


def test_a_line_by_hand_counts_its_mistakes(blank):
    canvas = blank.workbench.canvas
    for x, y, button in ((0.5, 0.5, LEFT), (0.5, -0.5, LEFT), (-0.5, 0.5, RIGHT), (0.8, 0, RIGHT)):
        click(canvas, x, y, button)
    press(blank, "7")
    drag(canvas, (0, -0.8), (0, 0.8))
    assert (blank.player.t, label(blank, "e_in_count")) == (0, "1 of 4")


def test_the_pixels_show_the_right_side_of_a_lopsided_boundary(blank):
    canvas = blank.workbench.canvas
    blank.document.set({"learner.name": "solve", "learner.loss": "squared"})
    for x, y, button in ((0.9, 0.9, LEFT), (-0.9, 0.9, LEFT), (0.9, -0.2, RIGHT), (-0.9, 0.2, RIGHT)):
        click(canvas, x, y, button)
    settle(blank)
    image = canvas.viewport().grab().toImage()
    above, below = (image.pixelColor(pixel_of(canvas, *spot)) for spot in ((-0.3, 0.9), (0.9, -0.7)))
    assert above.blue() > above.red()
    assert below.red() > below.blue()


def test_keys_drive_the_playhead_and_the_panel_follows(window, qtbot):
    press(window, Qt.Key.Key_Home)
    assert label(window, "e_in_count") == "60 of 60"
    press(window, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left)
    expected = report(change(window.document.experiment, {"step": 2})).values
    assert (window.player.t, label(window, "e_in_count")) == (2, f"{expected['mistakes']} of 60")
    press(window, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: window.player.t > 3)
    press(window, Qt.Key.Key_End)
    assert (window.player.t, window.player.playing) == (200, False)


def test_an_edit_keeps_the_playhead(window):
    window.player.jump(7)
    window.document.set({"model.order": 3})
    assert window.player.t == 7
    window.player.jump(None)
    window.document.set({"learner.steps": 300})
    settle(window)
    assert window.player.t == window.player.run.last > 200


def test_clicking_the_curves_jumps(window):
    click(window.workbench.timeline.plot, 100, 0.3)
    assert window.player.t == pytest.approx(100, abs=1)


def test_clearing_during_playback_can_be_undone(window):
    before = window.document.experiment
    window.commands["play"].trigger()
    window.commands["clear_points"].trigger()
    assert not window.player.playing
    assert "No points" in label(window, "oddity")
    window.commands["undo"].trigger()
    assert window.document.experiment == before


def test_typed_values_are_exact_or_refused_in_place(window):
    window.document.set({"learner.name": "gd"})
    control = window.workbench.findChild(QWidget, "learner.lam")
    type_into(control.field, "1e-8")
    assert window.document.experiment.learner.lam == 1e-8
    type_into(control.field, "lots")
    assert window.document.experiment.learner.lam == 1e-8
    assert any("must be a number" in each.text() and each.isVisible() for each in control.findChildren(QLabel))
    QTest.keyClick(control.track, Qt.Key.Key_Right)
    QTest.keyClick(control.track, Qt.Key.Key_Home)
    assert window.document.experiment.learner.lam == 0


def test_moving_c_moves_lambda(window):
    window.document.set({"learner.name": "solve"})
    type_into(window.findChild(QWidget, "budget").field, "2")
    settle(window)
    assert window.document.experiment.learner.lam > 0
    assert np.sum(window.player.measured.g.w**2) == pytest.approx(2, rel=1e-4)


def test_e_cv_appears_on_request(window):
    QTest.mouseClick(window.workbench.findChild(QWidget, "view.cross").box, LEFT, pos=QPoint(6, 8))
    settle(window)
    assert f"{report(window.document.experiment).values['e_cv']:.3f}" in label(window, "e_cv")


def test_many_inputs_draw_no_boundary(window, tmp_path):
    np.savetxt(tmp_path / "a.txt", np.c_[np.random.default_rng(0).random((20, 3)), [1, -1] * 10])
    window.open(tmp_path / "a.txt")
    settle(window)
    assert not [mark for mark in window.workbench.canvas.marks if isinstance(mark, Curve | Shade)]
    click(window.workbench.canvas, 0.5, 0.01)
    assert len(points(window)) == 20


def test_the_table_places_a_point_by_keyboard(blank):
    blank.document.set({"view.beside": "table"})
    table = blank.workbench.beside.table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 0))
    for i, typed in enumerate(["0.25", "-0.5", "-1", "0.7", "0.1", "1"]):
        press(blank, *typed, Qt.Key.Key_Tab if i % 2 else Qt.Key.Key_Return)
        settle(blank)
    assert (points(blank).x.tolist(), points(blank).y.tolist()) == ([[0.25, -0.5], [0.7, 0.1]], [-1, 1])
    assert table.horizontalScrollBar().maximum() == 0


def test_a_mistyped_feature_list_stays_to_be_corrected(window):
    window.document.set({"model.hypothesis": "custom"})
    field = window.workbench.findChild(QWidget, "model.features").field
    type_into(field, "x1, log(x1-50)")
    assert (field.text(), window.document.experiment.model.features) == ("x1, log(x1-50)", "x1, x2")


def test_z_space_draws_the_boundary_only_where_it_is_exact(window):
    def lines():
        return [mark for mark in window.workbench.beside.plot.marks if isinstance(mark, Curve)]

    window.document.set({"view.beside": "z"})
    assert not lines()
    window.document.set({"model.hypothesis": "circles"})
    settle(window)
    (line,) = lines()
    assert np.c_[np.ones(2), line.x, line.y] @ window.player.measured.g.numbers() == pytest.approx(0, abs=1e-9)


def test_a_click_in_weight_space_starts_there(window):
    window.document.set({"learner.name": "gd", "model.order": 1, "view.beside": "weights"})
    settle(window)
    plot = window.workbench.beside.plot
    x, y = plot.extent.data(40, 60)
    click(plot, x, y)
    assert window.player.run.g(0).numbers()[1:] == pytest.approx([x, y], abs=0.02)


def test_a_pin_stays_while_settings_change(window):
    press(window, "P")
    window.document.set({"model.order": 5})
    settle(window)
    assert "A: pocket, Q = 2" in [mark.label for mark in window.workbench.canvas.marks]
    assert window.workbench.numbers()["A.dimension"] == 6


@pytest.mark.parametrize("view", sorted(SETTINGS["view.beside"].choices.keys() - {"nothing", "table", "code"}))
def test_every_view_draws_for_each_task(window, view):
    tasks = {"data.target": "xor", "learner.name": "sgd"}, {"data.target": "sine", "learner.lam": 0.1}
    experiments = [change(Experiment(), settings | {"model.order": 3}) for settings in tasks]
    owners = {family.__name__ for family in FAMILIES if view in family.views}
    if owners and "LinearModels" not in owners:
        experiments = [example(name, target) for name, target in CASES if name in owners]
    for experiment in experiments:
        window.document.open(change(experiment, {"view.beside": view}))
        settle(window)
        assert window.workbench.beside.plot.marks
        assert not window.grab().isNull()


def test_the_main_figures_are_in_view_at_1280_by_720(window):
    window.document.set({"learner.name": "gd", "learner.lam": 1})
    settle(window)
    assert (window.width(), window.height()) == (1280, 720)
    for name in ("e_in", "e_val", "e_out", "bound_hoeffding", "bound_vc"):
        widget = window.findChild(QWidget, name)
        assert widget.visibleRegion().boundingRect() == widget.rect()
