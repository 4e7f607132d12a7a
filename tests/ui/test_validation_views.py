"""The Validation and Bagging labs, and the widgets that they brought, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel

from lfd_desktop.files import documents
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.catalogue import study_type
from lfd_desktop.model.report import report
from lfd_desktop.ui.export import save_picture
from lfd_desktop.ui.widgets.marks import Curve, Dots, Shade
from tests.ui.hands import LEFT, click, pixel_of, press
from tests.ui.labs import labels, opened, push, said

RIDGE = {"learner.name": "solve", "learner.loss": "squared"}
VIEWS = [(lab, view) for lab in ("validation", "bagging") for view in SETTINGS[f"{lab}.view"].choices]
QUICK = {"validation.runs": 4, "validation.highest": 2, "validation.lambdas": 2, "learner.steps": 15}


def test_stepping_through_the_folds_by_button_key_and_bar(window, qtbot):
    view = opened(window, "validation", "folds")
    first, seen = view.study, []
    for move in (
        lambda: view.findChild(QAction, "tool_step_forward").trigger(),
        lambda: qtbot.keyClick(view, Qt.Key.Key_Right),
        lambda: click(view.bars, 8, 0.05),
    ):
        move()
        study = view.study
        seen.append(study.fold + 1)
        assert said(view, "lab_e_val") == text.error(study.folding.errors[study.fold])
        hollow = [mark for mark in view.canvas.dots.marks if mark.fill == "hollow"]
        assert sorted(np.concatenate([mark.x for mark in hollow])) == sorted(
            study.experiment.data.points.x[study.held(), 0]
        )
    assert seen == [2, 3, 8] and view.study == first


def test_play_runs_to_the_last_member_and_leaving_the_page_stops_it(window, qtbot):
    view = opened(window, "bagging", "bag", {"bagging.members": 200, "bagging.added": 197, "learner.steps": 5})
    qtbot.keyClick(view, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: window.document.experiment.bagging.added is None)
    push(view, "Play")
    window.document.turn_to("workbench")
    assert not view.playhead.playing and window.document.experiment.bagging.added == 1


def test_the_keys_step_as_soon_as_a_page_opens(window):
    opened(window, "validation", "folds")
    press(window, Qt.Key.Key_Right)
    assert window.document.experiment.validation.fold == 2


def test_a_cell_is_pointed_at_clicked_and_sent_to_the_workbench(window, qtbot):
    view = opened(window, "validation", "select", RIDGE)
    assert {"least E_in", "least E_val", "least E_cv", "least E_out"} <= labels(view.map)
    click(view.map, 4, 5)
    e_cv = text.error(view.study.errors["e_cv"][4, 5])
    assert view.map.accessibleDescription() == f"Q = 5, λ = 1: E cv = {e_cv}" and said(view, "lab_e_cv") == e_cv
    qtbot.keyClick(view.map, Qt.Key.Key_Left)
    qtbot.keyClick(view.map, Qt.Key.Key_Return)
    e_val = said(view, "lab_e_val")
    qtbot.mouseClick(view.send, LEFT)
    sent = window.document.experiment
    assert (sent.page, sent.model.order, sent.learner.lam, sent.bounds.models) == ("workbench", 4, 1, 64)
    qtbot.waitUntil(lambda: said(window, "e_val") == e_val)


def test_the_heat_map_paints_each_value_in_its_own_place(window):
    heat = opened(window, "validation", "select", RIDGE).map
    image, values = heat.viewport().grab().toImage(), heat.values
    worst, best = (np.unravel_index(pick(values), values.shape) for pick in (np.argmax, np.argmin))
    dark, pale = (image.pixelColor(pixel_of(heat, column + 0.33, row)).lightness() for row, column in (worst, best))
    assert dark < pale - 40


def test_an_exported_grid_has_its_numbers_and_its_key(window, tmp_path):
    heat = opened(window, "validation", "select", RIDGE).map
    save_picture(heat, QSize(900, 500), tmp_path / "grid.svg")
    drawing = (tmp_path / "grid.svg").read_text(encoding="utf-8")
    assert all(f">{text.error(value)}<" in drawing for value in heat.values.ravel())
    assert ">cv<" in drawing


def test_hiding_the_target_hides_f_and_e_out(window):
    for lab, name in (("validation", "folds"), ("validation", "select"), ("bagging", "bag"), ("bagging", "blend")):
        view = opened(window, lab, name, QUICK | {"view.target": False, "validation.by": "e_out"})
        assert said(view, "lab_e_out") == "?"
        shown = labels(*window.page.plots())
        assert shown and not any("E_out" in label or "target" in label for label in shown)


def test_points_grow_with_their_draws_and_the_vote_is_shaded_by_agreement(window, qtbot):
    view = opened(window, "bagging", "bag")
    qtbot.waitUntil(lambda: "vote G" in labels(view.canvas))
    drawn = [mark for mark in view.canvas.dots.marks if mark.fill == "solid" and mark.shape != "cross"]
    unit = min(mark.size for mark in drawn)
    assert sum(len(mark.x) * (mark.size / unit) ** 2 for mark in drawn) == pytest.approx(60)
    assert len(np.unique(next(mark for mark in view.canvas.marks if isinstance(mark, Shade)).levels)) > 10


def test_xor_is_offered_and_its_vote_has_no_vc_bound(window):
    view = opened(window, "bagging", "blend")
    points = window.document.experiment.data.points
    push(view, "Try three lines on XOR")
    view.finish()
    assert said(view, "lab_e_in") == "0.000" and "VC bound does not cover" in said(view, "blend_bound")
    assert sum(isinstance(mark, Curve) for mark in view.canvas.thin.marks) == 3
    assert sum(len(mark.x) for mark in view.canvas.dots.marks if isinstance(mark, Dots)) == 4
    assert window.document.experiment.data.points is points


def test_linear_blending_says_that_e_val_is_spent(window):
    assert "no longer a clean" in said(opened(window, "bagging", "blend", {"bagging.weighting": "linear"}), "remark")


def test_a_blend_gets_no_hoeffding_bound_once_e_val_has_selected_a_model(window):
    assert "Hoeffding ±" in said(opened(window, "bagging", "blend"), "blend_bound")
    view = opened(window, "bagging", "blend", {"bounds.models": 64})
    assert "±" not in said(view, "blend_bound") and "64 models" in said(view, "remark")
    assert window.page.numbers()["hoeffding_epsilon"] is None


def test_e_in_loses_as_the_selection_opens_and_the_winner_is_sent_with_its_learner(window):
    view = opened(window, "validation", "select")
    numbers = window.page.numbers()
    assert numbers["by_e_in_e_out"] > 1.5 * numbers["by_e_cv_e_out"]
    push(view, "Send to the workbench")
    assert report(window.document.experiment).values["e_out"] == pytest.approx(numbers["e_out"])


def test_each_bound_has_its_own_colour_in_every_lab(window):
    few = QUICK | {"repeat.runs": 5, "repeat.largest": 20, "hoeffding.runs": 5}
    for lab, name in (
        *(("hoeffding", name) for name in ("sizes", "lines")),
        *(("repeat", name) for name in ("bounds", "size", "shift")),
        *(("validation", name) for name in ("optimism", "size")),
    ):
        opened(window, lab, name, few)
        marks = [mark for plot in window.page.plots() for mark in plot.marks]
        roles = [
            (bound, mark.role) for mark in marks for bound in ("hoeffding", "union") if bound in mark.label.lower()
        ]
        assert roles and all(bound == role for bound, role in roles)


def test_a_refusal_offers_its_remedy(window):
    view = opened(window, "validation", "optimism", QUICK | {"data.validate": "0"})
    assert "No points are held out" in said(view, "refusal")
    remedy = next(label for label in view.findChildren(QLabel) if "Hold out a quarter" in label.text())
    remedy.linkActivated.emit(remedy.text().split('"')[1])
    view.finish()
    assert window.page.numbers()["k"] == 20


def test_cancel_keeps_what_is_made_and_a_change_starts_afresh(window, qtbot):
    window.document.set({"page": "validation", "validation.view": "size", "validation.runs": 5000})
    view = window.page.view
    qtbot.waitUntil(view.progress.buttons[0].isVisible)
    push(view.progress, "Cancel")
    assert window.page.numbers() is None and view.progress.buttons[0].text() == "Go on"
    window.document.set(QUICK)
    qtbot.waitUntil(lambda: window.page.numbers() is not None)
    assert window.page.numbers()["runs"] == 4


def test_a_saved_file_gives_every_views_figures_again(window, tmp_path):
    for lab, name in VIEWS:
        opened(window, lab, name, QUICK | {"validation.fold": 3, "validation.candidate": 1, "bagging.added": 4})
        documents.save(window.document.experiment, tmp_path / "lab.lfd")
        loaded = documents.load(tmp_path / "lab.lfd")
        assert study_type(loaded)(loaded).finish().numbers() == window.page.numbers()


TABLES = {
    "one input": [[k / 9, k % 3 > 0] for k in range(24)],
    "four inputs": [[k % 5, k % 7, k % 3, k / 9, k % 2] for k in range(24)],
    "regression on three": [[k % 5 / 2, k % 7, k / 9, k**1.5] for k in range(24)],
}


@pytest.mark.parametrize(
    "case",
    [
        *TABLES,
        {"data.n": 0},
        {"data.n": 2, "validation.method": "loo"},
        {"data.target": "sine", "learner.name": "gd", "learner.eta": 1e12},
        {"data.target": "sine", "learner.lam": 1e15, "validation.method": "holdout"},
        {"model.features": "abs(x1), sqrt(x2+1)", **RIDGE},
    ],
    ids=str,
)
def test_every_view_draws_or_refuses_odd_data(window, tmp_path, case):
    if isinstance(case, str):
        np.savetxt(tmp_path / "table.csv", TABLES[case], delimiter=",")
        window.open(tmp_path / "table.csv")
        assert len(window.document.experiment.data.points) == 24
    window.document.set(QUICK | ({} if isinstance(case, str) else case))
    for lab, name in VIEWS:
        view = opened(window, lab, name)
        window.grab()
        assert any(plot.marks for plot in window.page.plots()) if view.study else said(view, "refusal")
        assert not any("nan" in label.text().split() for label in view.findChildren(QLabel))
        assert all(value is None or np.isfinite(value) for value in (window.page.numbers() or {}).values())
