import pytest
from PySide6.QtWidgets import QLabel

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.report import report
from tests.ui.hands import LEFT, click, pixel_of
from tests.ui.labs import labels, opened

QUICK = {
    "overfitting.curve_runs": 3,
    "overfitting.largest": 30,
    "overfitting.bias_runs": 500,
    "overfitting.map_runs": 3,
}


def turn(window, view, changes=None):
    return opened(window, "overfitting", view, QUICK | (changes or {}))


@pytest.mark.parametrize("changes", [{}, {"data.target": "sine", "data.noise": 0.2}])
def test_every_view_draws_and_t_hides_the_target(window, changes):
    for view in SETTINGS["overfitting.view"].choices:
        for revealed in (True, False):
            turn(window, view, changes | {"view.target": revealed})
            window.grab()
            assert bool(labels(*window.page.plots()) & {"target f", "f", "E_out"}) == revealed


def test_the_complex_fit_is_sent_to_the_workbench(window, qtbot):
    view = turn(window, "fits")
    numbers = window.page.numbers()
    qtbot.mouseClick(view.send[1], LEFT)
    experiment = window.document.experiment
    assert (experiment.page, experiment.model.order, experiment.bounds.models) == ("workbench", 10, 2)
    assert report(experiment).values["e_out"] == numbers["complex_e_out"]


def test_pointing_shows_a_fit_and_a_click_keeps_it(window, qtbot):
    view = turn(window, "message")

    def shown():
        return next(mark.label for mark in view.scene.marks if mark.label.startswith("Q ="))

    assert shown() == "Q = 2"
    qtbot.mouseMove(view.errors.viewport(), pixel_of(view.errors, 6, 0.3))
    qtbot.mouseMove(view.errors.viewport(), pixel_of(view.errors, 7, 0.3))
    qtbot.waitUntil(lambda: shown() == "Q = 7")
    assert window.document.experiment.overfitting.order is None
    click(view.errors, 7, 0.3)
    assert window.page.numbers()["features"] == 36
    turn(window, "message", {"overfitting.against": "lambda"})
    click(view.errors, 0.01, 0.3)
    qtbot.mouseClick(view.send, LEFT)
    assert (window.document.experiment.model.order, window.document.experiment.learner.lam) == (10, 0.01)


def test_a_clicked_cell_shows_one_of_its_runs_without_starting_again(window, qtbot):
    view = turn(window, "map")
    study, cells = view.study, view.maps["complexity"]
    click(cells, 4, 5)
    numbers = window.page.numbers()
    assert view.study == study
    assert (numbers["cell_n"], numbers["cell_complexity"]) == (60, 10)
    assert [len(mark.x) for mark in view.scene.marks if mark.role == "plus"] == [60]
    qtbot.mouseClick(view.send, LEFT)
    data = window.document.experiment.data
    assert (data.task, data.n, data.complexity) == ("regress", 60, 10)


def test_the_classic_case_is_sent_to_the_workbench(window, qtbot):
    qtbot.mouseClick(turn(window, "bias", {"overfitting.case": "ax"}).send, LEFT)
    values = report(window.document.experiment).values
    assert (values["features"], values["n_train"], values["task"]) == (["x1"], 2, "regress")


def test_learning_curves_ask_for_a_target(window):
    view = turn(window, "curves", {"data.target": "none"})
    assert "unknown" in view.findChild(QLabel, "refusal").text()
    assert any("set:data.target=circle" in label.text() for label in view.findChildren(QLabel))
