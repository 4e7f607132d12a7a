"""What holds on every page: one playhead, one way to hide f, and views that are freed."""

import importlib
import pkgutil

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from lfd_desktop import ui
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.catalogue import STUDIES
from lfd_desktop.model.report import report
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui import faults
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.marks import Dots
from tests.models import CASES, example
from tests.ui.hands import click, press, settle
from tests.ui.labs import opened, push, said

VIEWS = [(lab, view) for lab, views in STUDIES.items() for view in views]
ON_THE_MODEL = [(lab, view) for lab, view in VIEWS if lab not in ("hoeffding", "growth")]


def test_the_playhead_is_the_same_for_the_workbench_repeat_and_report(window):
    press(window, Qt.Key.Key_Home, Qt.Key.Key_Right, Qt.Key.Key_Right)
    shown = said(window, "e_out")
    assert not window.document.modified
    assert text.error(report(window.document.experiment).values["e_out"]) == shown
    view = opened(window, "repeat", "runs", {"repeat.hypothesis": "frozen", "repeat.runs": 5})
    assert said(view, "lab_e_out") == shown == "0.474"


def test_a_model_sent_from_a_lab_is_shown_at_its_end(window):
    press(window, Qt.Key.Key_Home)
    view = opened(window, "validation", "select")
    in_the_lab = said(view, "lab_e_in")
    push(view, "Send to the workbench")
    assert said(window, "e_in") == in_the_lab


@pytest.mark.parametrize(("name", "target"), CASES)
def test_every_family_draws_on_every_page(window, name, target):
    window.document.open(example(name, target))
    window.commands["pin"].trigger()
    for beside in SETTINGS["view.beside"].choices:
        window.document.set({"view.beside": beside})
        settle(window)
        assert said(window, "e_out") == text.error(report(window.document.experiment).values["e_out"])
    assert {"g⁻", "target f"} <= {mark.label for mark in window.workbench.canvas.marks}
    for lab, view in ON_THE_MODEL:
        opened(window, lab, view, {"overfitting.map_runs": 1})
        assert any(plot.marks for plot in window.page.plots()) or "no simpler" in said(window, "refusal")
        window.grab()


def test_hovering_a_point_shows_its_neighbours(window):
    window.document.set({"model.neighbours": 5, "data.validate": "0"})
    settle(window)
    window.workbench.selection.hover(7)
    x = window.document.experiment.data.points.x
    (rings,) = [mark for mark in window.workbench.canvas.over.marks if isinstance(mark, Dots) and mark.role == "picked"]
    assert sorted(rings.x) == sorted(x[np.argsort(np.linalg.norm(x - x[7], axis=1))[:5], 0])


def test_a_vote_is_sent_pinned_saved_and_exported(window, tmp_path):
    view = opened(window, "bagging", "bag", {"bagging.members": 6})
    in_the_lab = said(view, "lab_e_out")
    push(view, "Send to the workbench")
    window.commands["pin"].trigger()
    assert window.files.save_to(tmp_path / "a.lfd")
    window.open(tmp_path / "a.lfd")
    window.exports.save_gif(tmp_path / "a.gif")
    settle(window)
    assert said(window, "e_out") == in_the_lab
    assert window.document.experiment.pins[0].label.startswith("bagged") and (tmp_path / "a.gif").exists()


def seen(window):
    """All the words, numbers and legend entries on the page."""
    page = window.page
    words = [label.text() for label in page.findChildren(QLabel) if label.isVisible()]
    words += [str(grid.rows) for grid in page.findChildren(NumberGrid) if grid.isVisible()]
    return " ".join(words), [mark for plot in page.plots() for mark in plot.marks]


@pytest.mark.parametrize("target", ["circle", "sine"])
def test_t_hides_e_out_in_every_view(window, target):
    window.document.open(put(example("LinearModels", target), {"view.target": False, "hoeffding.runs": 5}))
    for lab, name in [*ON_THE_MODEL, ("hoeffding", "lines"), ("hoeffding", "fixed")]:
        results = opened(window, lab, name).results()
        (words, marks), others = seen(window), {text.error(v) for key, v in results.items() if "e_out" not in key}
        secrets = {text.error(value) for key, value in results.items() if key.endswith("e_out") and value} - others
        assert not [secret for secret in secrets if secret in words], (lab, name)
        assert not [mark.label for mark in marks if "E_out" in mark.label or mark.label in ("f", "target f")], (
            lab,
            name,
        )


def test_lab_views_are_freed_and_their_results_kept(window):
    window.document.open(example("LinearModels", "circle"))
    counts, first = [], opened(window, "repeat", "runs").study
    for lab, view in VIEWS:
        opened(window, lab, view, {"hoeffding.runs": 5})
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        counts.append(len(window.findChildren(QWidget)))
    assert max(counts) < 2200
    assert opened(window, "repeat", "runs").study == first


def test_a_click_does_not_wait_for_the_e_out_of_999_features(window):
    window.document.set({"data.n": 50, "model.features": ", ".join(f"sin({k}*x1+x2)" for k in range(999))})
    click(window.workbench.canvas, 0.3, 0.4)
    window.player.finish()
    assert said(window, "e_out") == "…" and window.workbench.canvas.shading.marks[0].levels.size < 5000
    window.player.stop()


def test_a_refusal_halfway_through_e_cv_is_shown(window, monkeypatch):
    monkeypatch.setattr("lfd_desktop.model.settings.limits.SECONDS", 0.05)
    alone = ", ".join(f"max(0, 1-9999*abs(x1-({x})))" for x in window.document.experiment.data.points.x[:, 0])
    ridge = {"learner.name": "solve", "learner.loss": "squared", "data.validate": "0", "model.features": alone}
    window.document.set(ridge | {"validation.folds": 80, "view.cross": True})
    monkeypatch.setattr("lfd_desktop.model.settings.limits.SECONDS", 0.002)
    window.document.set({"learner.free_bias": True})
    settle(window)
    assert "Raise λ" in said(window, "e_cv")


def test_every_event_handler_is_guarded():
    modules = [importlib.import_module(found.name) for found in pkgutil.walk_packages(ui.__path__, "lfd_desktop.ui.")]
    kinds = [kind for module in modules for kind in vars(module).values() if isinstance(kind, type)]
    ours = [kind for kind in kinds if issubclass(kind, QObject) and kind.__module__.startswith("lfd_desktop")]
    handlers = [each for kind in ours for name, each in vars(kind).items() if faults.CALLED_BY_QT.fullmatch(name)]
    assert len(handlers) > 30
    assert [each.__qualname__ for each in handlers if not hasattr(each, "__wrapped__")] == []
