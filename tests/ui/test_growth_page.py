import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from lfd_desktop.core.theory.growth import SETS
from lfd_desktop.ui import export, theme
from tests.ui.hands import LEFT, RIGHT
from tests.ui.labs import opened, push, said

Key = Qt.Key


@pytest.fixture
def view(window):
    return opened(window, "growth", "labelings")


def at(view, x1, x2):
    across, down = view.canvas.pane.in_each(np.array([[x1, x2]]) / 7)
    return QPoint(round(across[0]), round(down[0]))


def drag(view, start, *stops):
    QTest.mousePress(view.canvas.viewport(), LEFT, pos=at(view, *start))
    for stop in stops:
        QTest.mouseMove(view.canvas.viewport(), at(view, *stop))
    QTest.mouseRelease(view.canvas.viewport(), LEFT, pos=at(view, *stops[-1]))


def settings(view):
    return view.document.experiment.growth


def test_a_rough_drag_snaps_into_line_and_is_one_undo_step(view):
    before = settings(view)
    assert said(view, "dichotomies") == "14"
    drag(view, (-5, -2), (-4, 1), (-1.2, 2.8))  # between the points at 1,−3 and −2,6
    assert (settings(view).points, said(view, "dichotomies")) == ("-1,3 1,-3 4,2 -2,6", "12")
    view.document.undo()
    assert (settings(view), said(view, "dichotomies")) == (before, "14")


def test_without_snapping_the_same_drag_misses_the_line(view):
    view.document.set({"growth.snap": False})
    drag(view, (-5, -2), (-1.2, 2.8))
    assert said(view, "dichotomies") == "14"
    assert view.study.points[0] == pytest.approx([-120, 280], abs=5)


def test_clicks_add_flip_and_remove(view):
    canvas = view.canvas.viewport()
    QTest.mouseClick(canvas, LEFT, pos=at(view, 0.2, 0.9))
    assert (settings(view).points.split()[-1], said(view, "dichotomies")) == ("0,1", "22")
    QTest.mouseClick(canvas, LEFT, pos=at(view, 0, 1))
    assert view.study.labels.tolist() == [True, True, False, False, True]
    QTest.mouseClick(canvas, RIGHT, pos=at(view, 1, -3))
    assert (settings(view).points, view.study.labels.tolist()) == ("-5,-2 4,2 -2,6 0,1", [True, False, False, True])


def test_an_eleventh_point_is_refused_in_the_window(view, window):
    for _ in range(6):
        push(view, "Add")
    full = settings(view)
    drag(view, (0, -6), (2, -6))
    assert settings(view) == full
    assert "limit of 10" in window.status.text.text()
    QTest.keyClick(view.canvas, Key.Key_Left)  # moves the last point that there is
    assert settings(view).points.endswith(" 5,5")


def test_six_on_the_circle_under_quadratics(view):
    view.document.set({"growth.hypotheses": "quadratic"})
    for title in ("Add", "Add", "Circle"):
        push(view, title)
    assert said(view, "dichotomies") == "62"
    assert "proves no break point" in said(view, "verdict")
    push(view, "Best")
    assert "Shattered" in said(view, "verdict")


def test_a_crossed_out_tile_can_be_chosen(view):
    panes = view.gallery.panes
    QTest.mouseClick(view.gallery.viewport(), LEFT, pos=QPoint(int(panes.across[5]), int(panes.down[5])))
    assert settings(view).labeling == 5
    assert "impossible" in said(view, "caption")


@pytest.mark.parametrize("name", ["lines", "quadratic", "rectangles"])
def test_the_pixels_beside_each_point_are_shaded_as_its_label_says(view, name):
    view.document.set({"growth.hypotheses": name, "growth.labeling": 0b0110})
    image, paper = view.canvas.viewport().grab().toImage(), theme.colour("paper")
    for (x1, x2), plus in zip(view.study.points / 100, view.study.labels, strict=True):
        colour = image.pixelColor(at(view, x1 - 0.4, x2 - 0.4))
        assert (colour.blue() - colour.red() > 20) if plus else colour == paper


def test_the_pages_hold_every_labeling_once(view):
    view.document.set({"growth.points": "0,0 1,3 2,-1 -4,2 5,5 -3,-3 6,-2", "growth.show": "impossible"})
    seen = view.gallery.page.tolist()
    for _ in range(2):
        push(view, "›")
        seen += view.gallery.page.tolist()
    assert seen == np.flatnonzero(~view.study.possible).tolist()


def test_the_keyboard_alone(view):
    for key in (Key.Key_Space, Key.Key_Space, Key.Key_Right, Key.Key_Up, Key.Key_F):
        QTest.keyClick(view.canvas, key)
    assert (settings(view).points, settings(view).labeling) == ("-5,-2 2,-2 4,2 -2,6", 1)
    QTest.keyClick(view.gallery, Key.Key_Right)
    QTest.keyClick(view.canvas, Key.Key_Delete)
    assert (settings(view).points, settings(view).labeling) == ("-5,-2 4,2 -2,6", 0)


@pytest.mark.parametrize("name", ["labelings", "growth", "bound"])
def test_every_set_draws_and_exports_from_no_points_to_ten(view, window, name, tmp_path):
    for hypotheses in SETS:
        for points, n in (("", 1), ("1,1 1,1", 10**9), (" ".join(f"{x},{x * x % 7}" for x in range(-5, 5)), 100)):
            changes = {"view": name, "hypotheses": hypotheses, "points": points, "n": n, "labeling": 1023}
            assert window.document.set({f"growth.{path}": value for path, value in changes.items()})
            window.grab()
            assert not any("nan" in label.text().lower().split() for label in window.page.view.findChildren(QLabel))
    for plot in window.page.plots():
        export.save_picture(plot, QSize(800, 600), tmp_path / "plot.svg")
        assert (tmp_path / "plot.svg").read_text().count("<path") > 5
