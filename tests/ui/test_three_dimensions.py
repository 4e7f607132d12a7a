import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from lfd_desktop.core.geometry.solids import camera, facets, plane_in_box
from lfd_desktop.model.labs.descent.settings import start_of
from lfd_desktop.ui.widgets.marks import Curve
from lfd_desktop.ui.widgets.space import Facets
from tests.ui.hands import LEFT, click, settle
from tests.ui.labs import opened, push, said


def in_space(window, changes):
    assert window.document.set({"view.beside": "space"} | changes)
    settle(window)
    return window.workbench.beside


def test_the_camera_is_a_rotation_and_cuts_stay_on_their_surface():
    assert np.linalg.det(camera(30, 20)) == pytest.approx(1) and np.allclose(camera(0, 90), np.eye(3))
    hexagon = plane_in_box(-3, np.ones(3), np.zeros(3), np.full(3, 2.0))
    assert {tuple(sorted(corner)) for corner in hexagon.round(9).tolist()} == {(0, 1, 2)}
    grid = np.linspace(0, 1, 5)
    corners = np.concatenate(facets(grid, grid, grid + grid[:, None], 0.3, 1.1))
    assert np.allclose(corners[:, 0] + corners[:, 1], corners[:, 2]) and np.ptp(corners[:, 2]) == pytest.approx(0.8)


def test_the_lift_draws_a_plane_only_where_g_is_one(window):
    view = in_space(window, {"view.height": "lift"})
    assert "is not one" in view.caption.text() and sum(isinstance(m, Facets) for m in view.plot.marks) == 1
    view.caption.linkActivated.emit(view.caption.text().split('href="')[1].split('"')[0])
    settle(window)
    assert "flat plane" in view.caption.text() and sum(isinstance(m, Facets) for m in view.plot.marks) == 2


def test_a_drag_turns_it_and_is_one_undo_step(window):
    plot, before = in_space(window, {}).plot, window.document.experiment.view
    picture = plot.grab().toImage()
    QTest.mousePress(plot.viewport(), LEFT, pos=QPoint(100, 100))
    for x in (120, 160):
        QTest.mouseMove(plot.viewport(), QPoint(x, 120))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=QPoint(160, 120))
    settle(window)
    assert plot.angles == (before.turn - 30, before.tilt + 10) and plot.grab().toImage() != picture
    QTest.keyClick(plot, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert plot.angles[0] == before.turn - 20


def test_a_regression_on_two_inputs_shows_its_residuals(window, tmp_path):
    x = np.random.default_rng(0).uniform(0, 5, (30, 2))
    np.savetxt(tmp_path / "a.csv", np.c_[x, x[:, 0] * x[:, 1]], delimiter=",")
    window.open(tmp_path / "a.csv")

    def residuals(order):
        marks = in_space(window, {"model.order": order}).plot.marks
        heights = np.concatenate([m.y for m in marks if isinstance(m, Curve) and m.label == "residual"]).reshape(-1, 3)
        return np.abs(heights[:, 0] - heights[:, 1])

    assert len(residuals(1)) == 30 and residuals(1).max() > 0.1 and residuals(2).max() < 1e-9


def test_a_click_starts_descent_there(window):
    view = opened(window, "descent", "path")
    click(view.landscapes[0].map, 1.5, -1)
    view.finish()
    assert start_of(window.document.experiment.descent.start) == pytest.approx((1.5, -1), abs=0.03)
    push(view, "Two minima")
    window.document.set({"descent.method": "newton"})
    view.finish()
    assert "local minimum" in said(view, "ending")


@pytest.mark.parametrize("surface", ["u^2", "0", "ln(u*v)", "sqrt(-1 - u^2)", "exp(exp(u^2 + v^2))", "1/u", "sign(v)"])
def test_any_surface_draws_in_both_views_and_ways(window, surface):
    for name in ("path", "rates"):
        for in_3d in (False, True):
            view = opened(window, "descent", name, {"descent.surface": surface, "descent.in_3d": in_3d})
            assert view.landscapes[0].currentWidget().marks and not window.grab().isNull()
    assert view.landscapes[0].has_holes == (surface[:2] in ("ln", "sq", "ex", "1/"))
