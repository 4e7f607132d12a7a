"""The views of a network, used with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from lfd_desktop.model.edits import change
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui import export
from lfd_desktop.ui.widgets.marks import Shade
from lfd_desktop.ui.workbench.displays.networks.focus import Part
from lfd_desktop.ui.workbench.displays.networks.layout import layout_of
from lfd_desktop.ui.workbench.displays.networks.marks import Numbers, Pictures
from tests.ui.hands import LEFT, click, settle, type_into
from tests.ui.monkey import Monkey

NETWORK = {"data.target": "xor", "data.n": 40, "data.validate": "25%", "model.hidden": "3,2", "learner.steps": 150}


def opened(window, **more):
    assert window.document.set(NETWORK | {path.replace("__", "."): value for path, value in more.items()})
    settle(window)
    return window.workbench.beside


def layout(view):
    return layout_of(view.player.run.family.architecture, view.plot.extent, view.numbered)


def spot(view, at):
    return (at + view.plot.box.scenePos()).toPoint()


def mark(plot, kind):
    return next(each for each in plot.marks if isinstance(each, kind))


def test_buttons_add_and_remove_units_and_layers(window):
    view = opened(window)
    for button, hidden in (((1, 1), "4,2"), ((2, -1), "4,1"), ((2, -1), "4")):
        QTest.mouseClick(view.plot.viewport(), LEFT, pos=spot(view, layout(view).buttons[button].center()))
        settle(window)
        assert window.document.experiment.model.hidden == hidden
    for button, hidden in ((view.more, "4,4"), (view.fewer, "4"), (view.fewer, "0")):
        button.click()
        settle(window)
        assert window.document.experiment.model.hidden == hidden
    assert not view.fewer.isEnabled() and len(mark(view.plot, Pictures).values) == 3


def test_a_hovered_unit_takes_over_the_canvas(window):
    view, canvas = opened(window), window.workbench.canvas
    view.plot.hovered.emit(*view.plot.extent.data(*layout(view).box(Part(1, 2)).center().toTuple()))
    w, corner = window.player.measured.g.layers[0][1], [1, canvas.extent.left, canvas.extent.bottom]
    assert mark(canvas.over, Shade).levels[0, 0] == int(128 + 127.5 * np.tanh(w @ corner))
    view.plot.left.emit()
    assert not any(isinstance(each, Shade) for each in canvas.over.marks)


def test_the_first_layers_lines_are_where_its_signals_are_0(window):
    opened(window).lines.box.click()
    lines = next(each for each in window.workbench.canvas.marks if each.label == "layer 1")
    z = np.array([np.ones(len(lines.x)), lines.x, lines.y])[:, np.isfinite(lines.x)]
    assert z.size and np.abs(window.player.measured.g.layers[0] @ z).min(axis=0).max() < 1e-9


def test_a_clicked_edge_takes_a_typed_weight(window):
    view = opened(window)
    before, edge = window.player.measured.g.numbers(), layout(view).edges[-1]
    QTest.mouseClick(view.plot.viewport(), LEFT, pos=spot(view, QPointF(*(edge[:2] + edge[2:]) / 2)))
    type_into(view.weight, "much")
    assert window.player.t == 150
    type_into(view.weight, "-7")
    settle(window)
    assert window.player.t == 0 and window.player.measured.g.numbers().tolist() == [*before[:-1], -7]


def test_a_point_goes_forward_and_its_delta_comes_back(window):
    view = opened(window, view__beside="backprop")
    view.point.setValue(9)
    numbers, points = mark(view.plot, Numbers), window.document.experiment.data.points
    s, y = window.player.measured.g.scores(points.x[[8]])[0, 0], points.y[8]
    assert (numbers.x[-1][0], numbers.delta[-1][0]) == pytest.approx((s, -y / (1 + np.exp(y * s))))
    for stage, forward, back in ((0, 1, 0), (3, 4, 0), (4, 4, 1), (6, 4, 3)):
        view.stage.setValue(stage)
        numbers = mark(view.plot, Numbers)
        assert (len(numbers.x), sum(len(each) > 0 for each in numbers.delta)) == (forward, back)
    window.workbench.selection.hover(3)
    assert view.point.value() == 4


def test_a_start_is_taken_with_a_click_and_the_others_stay(window):
    view = opened(window, view__beside="starts")
    starts, chosen = view.starts, view.endings[49]
    click(view.plot, 50, chosen.e_aug)
    settle(window)
    assert window.player.measured.e_aug == pytest.approx(chosen.e_aug) and view.starts is starts


def test_the_end_of_a_run_that_stops_early_is_its_best_step(window):
    opened(window, data__noise=0.2, learner__stop_early=True)
    player, best = window.player, window.player.run.stopped_early
    assert player.t == best < 150 and player.at_end
    player.step_forward()
    assert player.t == best + 1
    player.jump(150)
    assert player.t == 150
    player.jump(None)
    assert player.t == best


def test_the_bounds_follow_when_the_best_step_is_found_behind_a_resting_playhead(window):
    opened(window, learner__steps=20_000, learner__stop_early=True, step=5)
    assert "best of 20,001" in window.findChild(QWidget, "bound_hoeffding").sentence.text()


def test_e_out_is_exact_again_once_playback_pauses(window):
    opened(window, model__hidden="8,8")
    player = window.player
    player.play()
    player.seek(40)
    rough = player.measured.e_out
    player.play()
    settle(window)
    assert player.measured.e_out == player.run.e_out(player.run.g(40)) == pytest.approx(rough, abs=0.01)


@pytest.mark.parametrize("beside", ["network", "backprop", "starts"])
@pytest.mark.parametrize("target", ["xor", "sine"])
def test_each_view_exports_and_survives_divergence_and_no_points(window, tmp_path, beside, target):
    view = opened(window, view__beside=beside, data__target=target, view__units=True)
    for suffix in export.PICTURES:
        export.save_picture(view.plot, QSize(700, 500), tmp_path / f"view{suffix}")
    svg = (tmp_path / "view.svg").read_text()
    assert "<path" in svg and "<image" not in svg
    wild = {"learner.eta": 1e12, "learner.optimizer": "plain", "learner.loss": "squared", "learner.lam": 1}
    window.document.set(wild | {"model.activation": "relu"})
    settle(window)
    window.grab()
    assert window.player.run.stopped == "diverged" and "nan" not in view.caption.text().lower()
    window.document.edit(gestures.clear)
    settle(window)
    assert view.caption.text() == "Place some points first."


@pytest.mark.parametrize("beside", ["network", "backprop", "starts"])
def test_random_actions_on_a_network_break_nothing(window, beside):
    monkey = Monkey(window, len(beside))
    for _ in range(4):  # a random walk soon leaves the network
        window.document.open(change(Experiment(), NETWORK | {"view.beside": beside}))
        for _ in range(15):
            monkey.act()
        monkey.check()
