import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.ui import export
from lfd_desktop.ui.labs.hoeffding.parts import RED
from lfd_desktop.ui.widgets.histogram import histogram
from lfd_desktop.ui.widgets.marks import Dots
from tests.ui.hands import LEFT
from tests.ui.labs import opened, push, said


def open_view(window, view, **settings):
    return opened(window, "hoeffding", view, {f"hoeffding.{name}": value for name, value in settings.items()})


def shaded(plot):
    return sum(np.sum(mark.top) for mark in plot.marks if mark.label.startswith("gap >"))


def test_a_histogram_shades_whole_bars_or_parts_of_them():
    edges = [0, 1, 2, 3]
    body, tail = histogram(edges, [1, 2, 1], [1, 0, 0])
    assert (body.top.tolist(), tail.top.tolist()) == ([0.5, 0.25], [0.25])
    body, tail = histogram(edges, [1, 2, 1], [0, 1, 0])
    assert (body.bottom.tolist(), tail.top.tolist()) == ([0, 0.25, 0], [0.25])
    assert not any(len(bars.left) for bars in histogram(edges, [0, 0, 0]))


@pytest.mark.parametrize(("n", "epsilon"), [(100, 0.1), (10_000, 0.01)])
def test_the_shaded_tails_are_the_measured_share(window, n, epsilon):
    window.document.set({"bounds.epsilon": epsilon})
    view = open_view(window, "bin", n=n)
    assert shaded(view.histogram) == pytest.approx(window.page.numbers()["measured"])
    assert said(view, "hoeffding") == "0.2707"


def test_one_sample_then_thousands_as_one_undo_step(window, qtbot):
    view = open_view(window, "bin")
    assert said(view, "exact") == "0.0315"
    push(view, "Start again with one")
    push(view, "One more")
    red = [mark for mark in view.picture.marks if isinstance(mark, Dots) and mark.role == RED]
    assert [len(mark.x) for mark in red] == [40, view.study.latest]
    drawn = set()
    view.drawn.connect(lambda: drawn.add(view.study.drawn))
    view.pouring.setInterval(0)
    push(view, "5,000 more")
    qtbot.waitUntil(lambda: not view.pouring.isActive(), timeout=60_000)
    assert (max(drawn), len(drawn) > 20) == (5002, True)
    window.document.undo()
    assert window.document.experiment.hoeffding.samples == 2


def test_a_secret_mu_shows_nowhere_until_t(window):
    view = open_view(window, "bin")
    push(view, "New bin with a secret μ")
    assert [said(view, name) for name in ("mu", "exact", "measured", "hoeffding")] == ["?", "?", "?", "0.2707"]
    assert [mark.label for mark in view.histogram.marks if mark.label] == ["measured"]
    assert not view.findChild(object, "hoeffding.mu").isVisible()
    QTest.keyClick(window, Qt.Key.Key_T)
    assert float(said(view, "mu")) == window.document.experiment.hoeffding.mu


def test_h_is_turned_by_a_handle_and_slid_from_anywhere_else(window):
    view = open_view(window, "fixed", angle=90, offset=0, samples=100)

    def drag(*stops):
        spots = [QPoint(round(x), round(y)) for x, y in zip(*view.pane.in_each(np.array(stops)), strict=True)]
        QTest.mousePress(view.plane.viewport(), LEFT, pos=spots[0])
        QTest.mouseMove(view.plane.viewport(), spots[1])
        QTest.mouseRelease(view.plane.viewport(), LEFT, pos=spots[1])
        return window.document.experiment.hoeffding

    assert drag((0, 0), (0, -0.35)).offset == pytest.approx(-0.35, abs=0.01)
    assert drag(view.handles[1], (0.5, 0.15)).angle == pytest.approx(116.6, abs=1)
    view.finish()
    assert window.page.numbers()["e_out"] < 0.01  # h now lies on f


def test_the_coin_game_says_that_its_bound_is_vacuous_and_links_to_where_it_bites(window):
    view = open_view(window, "coins")
    push(view, "Flip the best coin again")
    assert float(said(view, "again")) == window.page.numbers()["again_nu"]
    assert sum("fails" in getattr(mark, "text", "") for mark in view.plot.marks) == 1
    assert "says nothing" in said(view, "verdict")
    assert "set:hoeffding.flips=18" in said(view, "verdict")
    view.findChild(QLabel, "verdict").linkActivated.emit("set:hoeffding.flips=18")
    assert "says nothing" not in said(view, "verdict")


def test_moving_m_keeps_the_runs(window):
    study = open_view(window, "lines", runs=100).study
    before = window.page.numbers()
    assert open_view(window, "lines", lines=2).study == study
    assert window.page.numbers()["e_in"] > before["e_in"]


@pytest.mark.parametrize("name", SETTINGS["hoeffding.view"].choices)
def test_every_view_draws_at_its_extremes_and_exports(window, name, tmp_path):
    few = dict.fromkeys(("samples", "games", "runs"), 1)
    least = dict.fromkeys(("n", "coins", "flips", "lines", "points"), 1) | {"mu": 0, "offset": 1.5, "noise": 0}
    most = {"n": 100_000, "coins": 10_000, "flips": 1000, "lines": 10_000, "points": 5000, "mu": 1, "again": 1000}
    for settings, epsilon, revealed in ((least, 1, True), (least, 1e-4, False), (most, 1, True), (most, 0.01, True)):
        window.document.set({"bounds.epsilon": epsilon, "view.target": revealed})
        view = open_view(window, name, **few, **settings)
        window.grab()
        assert not any({"nan", "inf"} & set(label.text().lower().split()) for label in view.findChildren(QLabel))
    for plot in window.page.plots():
        export.save_picture(plot, QSize(800, 600), tmp_path / "plot.pdf")
        assert (tmp_path / "plot.pdf").stat().st_size > 2000
