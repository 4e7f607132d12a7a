import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.report import report
from lfd_desktop.ui.widgets.histogram import counts_in, edges_for
from tests.ui.labs import opened, push


def turn(window, changes=None):
    return opened(window, "repeat", window.document.experiment.repeat.view, {"repeat.runs": 100} | (changes or {}))


def test_the_tiles_show_the_reports_means(window):
    view = turn(window)
    values = report(window.document.experiment).values
    for name, tile in view.tiles.items():
        assert tile.value.text() == f"{values[name]:.3f}"


def test_every_tab_draws_a_classification_and_a_regression(window):
    for changes in ({"repeat.largest": 50}, {"data.target": "sine"}):
        turn(window, changes)
        for name, title in SETTINGS["repeat.view"].choices.items():
            push(window.page.view, title)
            window.page.view.finish()
            assert window.document.experiment.repeat.view == name
            assert window.page.numbers()["runs"] == 100
            assert all(plot.marks and not plot.grab().isNull() for plot in window.page.plots())


def test_an_example_breaks_hoeffding_and_freezing_mends_it(window):
    view = turn(window, {"repeat.view": "bounds"})
    push(view, "Overfit, and break Hoeffding")
    view.finish()
    assert float(view.broken.value.text().rstrip("%")) > 90
    assert float(turn(window, {"repeat.hypothesis": "frozen"}).broken.value.text().rstrip("%")) <= 5


def test_hiding_the_target_hides_f_and_e_out(window):
    view = turn(window, {"view.target": False})
    assert view.tiles["e_out"].value.text() == view.tiles["gap"].value.text() == "?"
    assert "e_out" not in {mark.role for plot in window.page.plots() for mark in plot.marks}


def test_without_a_target_the_boundary_is_offered_as_one(window, qtbot):
    view = turn(window, {"data.target": "none"})
    assert "unknown" in view.findChild(QLabel, "refusal").text()
    (offer,) = [label for label in view.findChildren(QLabel) if "action:use_as_target" in label.text()]
    offer.linkActivated.emit("action:use_as_target")
    qtbot.waitUntil(lambda: window.document.experiment.data.target == "boundary")
    view.finish()
    assert window.page.numbers()["runs"] == 100


def test_cancel_keeps_the_runs_so_far_and_a_change_drops_them(window, qtbot):
    window.document.set({"page": "repeat", "repeat.runs": 100_000})
    view = window.page.view
    qtbot.waitUntil(lambda: view.study.tally.count > 0 and view.progress.buttons[0].isVisible())
    push(view, "Cancel")
    stale, count = view.study, view.study.tally.count
    qtbot.wait(50)
    assert stale.tally.count == count < 100_000
    assert turn(window, {"data.noise": 0.2}).study is not stale


@pytest.mark.parametrize("n", [7, 60, 1000])
def test_each_bin_holds_equally_many_counts_of_mistakes(n):
    values = np.arange(n + 1) / n
    counts = counts_in(edges_for([values], 1 / n), values)
    assert counts.sum() == n + 1
    assert len(set(counts[counts > 0][1:-1])) == 1
