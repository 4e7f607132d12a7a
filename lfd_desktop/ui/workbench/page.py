"""The workbench page: its layout, and the commands that act on the canvas."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSplitter, QStackedWidget, QVBoxLayout

from lfd_desktop.model import named
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import BESIDE, Experiment
from lfd_desktop.ui import theme
from lfd_desktop.ui.actions import Actions, Command
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.jobs import timer
from lfd_desktop.ui.page import LEFT_WIDTH, Page, panel
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import Column, button, row
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.icons import IconButton
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.beside import Beside
from lfd_desktop.ui.workbench.canvas import RunCanvas
from lfd_desktop.ui.workbench.code import Code
from lfd_desktop.ui.workbench.data_card import data_card
from lfd_desktop.ui.workbench.displays import DISPLAYS
from lfd_desktop.ui.workbench.in_space import InSpace
from lfd_desktop.ui.workbench.model_cards import hypothesis_card, learner_card
from lfd_desktop.ui.workbench.pinned import PinnedRuns
from lfd_desktop.ui.workbench.points_table import PointsTable
from lfd_desktop.ui.workbench.regularization_card import has_regularization, regularization_card
from lfd_desktop.ui.workbench.scores import Measures, Scores
from lfd_desktop.ui.workbench.selection import Selection
from lfd_desktop.ui.workbench.side_panel import SidePanel
from lfd_desktop.ui.workbench.timeline import Timeline
from lfd_desktop.ui.workbench.tools import TOOLS, Tools

_FEW = 20
_BESIDE: dict[str, Callable[[Player, Selection], Beside]] = {
    "score": Scores,
    "measures": Measures,
    "space": InSpace,
    "table": PointsTable,
    "code": Code,
    **{name: view for display in DISPLAYS for name, view in display.views.items()},
}


@guarded
class Workbench(Page):
    def __init__(self, player: Player, actions: Actions) -> None:
        document = player.document
        super().__init__(document)
        self.player, self._actions = player, actions
        self.selection, self._pinned = Selection(document), PinnedRuns(document)
        self.choices = Column(document, LEFT_WIDTH)
        self.choices.add(data_card(document))
        self.choices.add(hypothesis_card(document))
        self.choices.add(learner_card(document, player=player))
        self.choices.add(regularization_card(document, player), has_regularization)
        self.canvas = RunCanvas(player, self.selection)
        self.tools = Tools(self.canvas)
        self._beside_choice = _ViewChoice(document, "view.beside", "", _views_of)
        self._beside_choice.combo.setMinimumContentsLength(10)
        self._views: dict[str, Beside] = {}
        self._beside = QStackedWidget()
        self._beside.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        )  # it must not crowd the canvas
        self._beside.setMinimumWidth(120)
        self._oddity = Text("", "warning", "small")
        self._oddity.setObjectName("oddity")
        self._fade = timer(self, 7000, self._oddity.hide, once=True)  # among many points, a remark would hide some
        self._shown: object = None
        self._remarked: object = None
        self._tool_buttons = self._make_tools()
        self.timeline = Timeline(player, self._pinned)
        self.side = SidePanel(player, actions, self._pinned)
        self._lay_out()
        self._connect()

    @property
    def beside(self) -> Beside | None:
        return self._views.get(_view_of(self.document.experiment))

    @property
    def left(self) -> Column:
        return self.choices

    @property
    def playhead(self) -> Player:
        return self.player

    def numbers(self) -> Numbers | None:
        experiment, measured, pinned = self.document.experiment, self.player.true_measured, self._pinned.ready(True)
        if not (measured and measured.run.finished and measured.run.setup == experiment.setup):
            return None
        if len(pinned) < len(experiment.pins) or measured.e_out is text.PENDING:
            return None
        return named.of_workbench(experiment, measured, self.timeline.plot.curves, [each for _, _, each in pinned])

    def refresh(self) -> None:
        experiment, run = self.document.experiment, self.player.run
        if self.document.version != self._shown:
            self._shown = self.document.version
            self._follow_settings(experiment)
        if (run, run.finished) != self._remarked:
            self._remarked = run, run.finished
            self._oddity.say_or_hide(" ".join(run.remarks[-2:]))
            self._fade.start() if run.train.n > _FEW else self._fade.stop()
        self.canvas.refresh()
        self.timeline.refresh()
        self.side.follow()
        self._refresh_beside()
        self.drawn.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_toolbar()
        return False

    def _fit_toolbar(self) -> None:
        """The tools get their names where there is room. Where there is none, what the menus also have goes."""
        room, shows = self._toolbar.width() / theme.px(100), self.document.shows
        for name, each in self._tool_buttons.items():
            each.show_text(room > 9.6 or (room > 4.6 and name in ("plus", "minus")))
        self._extras.setVisible(room > 6.6 and shows("points"))
        self._beside_choice.setVisible(shows("view.beside") and (room > 3.7 or not shows("points")))

    def _make_tools(self) -> dict[str, IconButton]:
        group, buttons = QActionGroup(self), {}
        for key, (name, (title, hint)) in enumerate(TOOLS.items(), 1):
            action = group.addAction(self._actions.add(f"tool_{name}", Command(title, str(key), True, soft=True)))
            action.setToolTip(f"{title} ({key}): {hint}")
            action.triggered.connect(lambda _, name=name: self._choose(name))
            buttons[name] = IconButton(action)
        self._actions["tool_plus"].setChecked(True)
        return buttons

    def _choose(self, tool: str) -> None:
        if tool == "line" and not family_of(self.document.experiment.setup).linear:
            self._actions["pin"].trigger()  # the optimum stays in view, to try to beat
            self.document.set({"learner.name": "pla"})
        self.tools.choose(tool)
        self._actions[f"tool_{tool}"].setChecked(True)
        real = self.document.experiment.data.is_regression
        self.document.said.emit("Click to place a point, or drag one." if real and tool == "plus" else TOOLS[tool][1])

    def _lay_out(self) -> None:
        actions = self._actions
        pin = button("Pin", actions["pin"].trigger)
        pin.setToolTip("Keep this run as a ghost, to compare others with it (P)")
        others = [IconButton(actions[name]) for name in ("undo", "redo", "fit_view")]
        clear = button("Clear", actions["clear_points"].trigger)
        self._editing, self._extras = row(*self._tool_buttons.values()), row(*others, clear, pin)
        self._toolbar = toolbar = row(self._editing, None, self._extras, self._beside_choice)
        toolbar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        toolbar.installEventFilter(self)
        self._pair, middle = QSplitter(childrenCollapsible=False), QSplitter(Qt.Orientation.Vertical)
        self._pair.addWidget(self.canvas)
        self._pair.addWidget(self._beside)
        middle.addWidget(panel(toolbar, self._pair))
        middle.addWidget(self.timeline)
        middle.setHandleWidth(6)
        middle.setCollapsible(0, False)
        middle.setSizes([7200, 2800])
        over = QVBoxLayout(self.canvas)  # floats over the plot, so that a remark never moves the axes
        over.setContentsMargins(theme.px(70), 8, 16, 0)
        over.addWidget(self._oddity)
        over.addStretch(1)
        self._oddity.setProperty("floating", True)
        self._oddity.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        columns = QHBoxLayout(self)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(6)
        for widget in (self.choices, middle, self.side):
            columns.addWidget(widget, int(widget is middle))

    def _connect(self) -> None:
        document, selection = self.document, self.selection
        commands: dict[str, Callable[[], object]] = {
            "select_all": lambda: selection.select(np.arange(len(document.experiment.data.points))),
            "flip_selected": lambda: document.edit(lambda e: gestures.flip(e, selection.acted_on)),
            "delete_selected": lambda: document.edit(lambda e: gestures.remove(e, selection.acted_on)),
            "validate_selected": self._validate_selected,
            "fit_view": self.canvas.fit,
            "zoom_in": lambda: self.canvas.zoom(0.8),
            "zoom_out": lambda: self.canvas.zoom(1.25),
        }
        self._actions.connect(commands, unless=self.isHidden)
        self.player.changed.connect(self.follow)
        self._pinned.changed.connect(self.drawn)
        selection.changed.connect(self._refresh_beside)
        document.replaced.connect(self.canvas.forget_axes)

    def _validate_selected(self) -> None:
        if len(rows := self.selection.acted_on):
            self.document.edit(lambda experiment: gestures.validating(experiment, rows))
        else:
            self.document.said.emit("Select the points that are to validate first: press 6, and drag a box.")

    def _follow_settings(self, experiment: Experiment) -> None:
        self.choices.refresh(experiment)
        self._beside_choice.refresh(experiment)
        shows = self.document.shows
        self._editing.setVisible(shows("points"))
        self._fit_toolbar()
        self._toolbar.setVisible(shows("points") or shows("view.beside"))
        self.timeline.setVisible(shows("timeline"))
        real, name = experiment.data.is_regression, _view_of(experiment)
        for action in ("tool_minus", "tool_flip", "flip_selected"):
            self._actions[action].setEnabled(not real)
        for tool in ("minus", "flip"):
            self._tool_buttons[tool].setVisible(not real)
        self._actions["tool_line"].setEnabled(by_hand := family_of(experiment.setup).weighed is not None)
        self._tool_buttons["line"].setVisible(by_hand)
        self._actions["tool_plus"].setIconText("Point" if real else "+1")
        is_stuck = self.tools.tool == "line" and not family_of(experiment.setup).linear
        if is_stuck or not self._actions[f"tool_{self.tools.tool}"].isEnabled():
            self._choose("plus")
        if name in _BESIDE and name not in self._views:
            self._views[name] = _BESIDE[name](self.player, self.selection)
            self._beside.addWidget(self._views[name])
        opening = self._beside.isHidden() and name in _BESIDE
        self._beside.setVisible(name in _BESIDE)
        if name in _BESIDE:
            self._beside.setCurrentWidget(self._views[name])
        if opening:
            self._pair.setSizes([10_000, 10_000])

    def _refresh_beside(self) -> None:
        if self.beside and self.player.run.setup == self.document.experiment.setup:
            self.beside.refresh()


def _views_of(experiment: Experiment) -> dict[str, str]:
    """Those that apply to its model and data."""
    views = {"nothing": "", **family_of(experiment.setup).views, **BESIDE}
    return {name: title for name, title in views.items() if name != "space" or experiment.data.inputs == 2}


def _view_of(experiment: Experiment) -> str:
    return experiment.view.beside if experiment.view.beside in _views_of(experiment) else "nothing"


class _ViewChoice(Choice):
    def display(self, experiment: Experiment, value: str) -> None:
        super().display(experiment, _view_of(experiment))
