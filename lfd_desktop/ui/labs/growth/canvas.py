"""The points to drag, with the chosen labeling and a hypothesis that produces it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.growth import gestures, places
from lfd_desktop.model.labs.growth.places import EDGE, REACH, UNIT
from lfd_desktop.model.labs.growth.studies import Counted
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets.board import ARROWS, Board, Panes
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note
from lfd_desktop.ui.widgets.xspace import SHADING, class_dots, sticks

FLAT = 3.0  # the width of a picture of x₁ alone, over its height
_SCALE = EDGE / UNIT
_SLIP, _GRASP, _SIZE = 5, 13, 14  # pixels


@dataclass(eq=False)
class _Grip:
    point: int
    start: Floats
    placed: bool  # by this very press
    dragging: bool = False


@guarded
class PointsCanvas(Board):
    """`labelled` shows the chosen labeling; without it the points are plain."""

    def __init__(self, document: Document, labelled: bool) -> None:
        super().__init__("Points")
        self.setObjectName("growth_canvas")
        self.setAccessibleDescription(
            "Space picks the next point, the arrows move it, F flips its label and Delete removes it."
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.document, self._labelled = document, labelled
        self.pane = Panes.filling(1, (0, 0, 1, 1))
        self._study: Counted | None = None
        self._grip: _Grip | None = None
        self._picked, self._by_keys = 0, False
        self.pressed.connect(self._press_or_drag)
        self.released.connect(self._release)

    def show_study(self, study: Counted) -> None:
        self._study = study
        self.show_picture(lambda width, height: self._picture_of(study, width, height))

    @property
    def _current(self) -> int:
        """The point that the keys act on. The one picked may be gone, or may never have been placed."""
        return min(self._picked, self._study.n - 1) if self._study else 0

    def _picture_of(self, study: Counted, width: float, height: float) -> list[Mark]:
        flat = study.hypotheses.inputs == 1
        self.pane = pane = Panes.filling(1, (0, 0, width, height), FLAT if flat else 1).inset(3)
        (across, down), marks = pane.in_each(study.x), _paper(pane, flat)
        if not self._labelled:
            marks.append(Dots(across, down, _SIZE))
        else:
            if study.possible[study.labeling]:
                region = study.dichotomies.regions(np.array([study.labeling]), cells=120)
                marks += [pane.patches(region, role="plus", alpha=SHADING), pane.boundaries(region, 2.2)]
                marks += [pane.boundaries(each, 1.2) for each in study.edges(np.array([study.labeling]))]
            clash = study.conflict
            marks += class_dots(across, down, np.where(study.labels, 1.0, -1), False, _SIZE, ("+1", "−1"))
            marks.append(Dots(across[clash], down[clash], 1.9 * _SIZE, fill="ring", role="warning"))
        if self._by_keys and study.n:
            marks.append(Dots(across[self._current], down[self._current], 24, "square", "ring", role="accent"))
        away = 12 * theme.look.marks
        for spot in study.spots:
            here = np.flatnonzero((study.points == spot).all(axis=1))
            name, at = ", ".join(str(n + 1) for n in here), here[0]
            marks.append(Note(across[at] + away, max(down[at] - away / 2, 0), name, (0, 1), role="muted"))
        return marks

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self._grip, self._by_keys, at = None, False, self.place(event)
        if event.button() == Qt.MouseButton.RightButton and (n := self._under(at.x(), at.y())) is not None:
            self._edit(lambda experiment: gestures.remove(experiment, n))
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        study, n, key = self._study, self._current, event.key()
        if not study or not study.n or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
            return
        if key in ARROWS:
            snap = self.document.experiment.growth.snap
            x1, x2 = (study.points[n] / UNIT + np.multiply(ARROWS[key], 1 if snap else 0.1)).tolist()
            self._edit(lambda experiment: gestures.move(experiment, n, places.nearest(x1, x2, snap)))
        elif key == Qt.Key.Key_Space:
            self._picked = (n + self._by_keys) % study.n
        elif key == Qt.Key.Key_F and self._labelled:
            self._edit(lambda experiment: gestures.flip(experiment, n))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._edit(lambda experiment: gestures.remove(experiment, n))
        else:
            event.ignore()
            return
        self._mark_current(True)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._mark_current(event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._mark_current(False)

    def _mark_current(self, shown: bool) -> None:
        self._by_keys = shown
        if self._study:
            self.show_study(self._study)

    def _press_or_drag(self, across: float, down: float) -> None:
        grip, study = self._grip, self._study
        x1, x2 = (_SCALE * self.pane.point(across, down)).tolist()
        place = places.nearest(x1, x2, self.document.experiment.growth.snap)
        if grip:
            grip.dragging = grip.dragging or bool(np.hypot(*(grip.start - (across, down))) > _SLIP)
            if grip.dragging:
                self._edit(lambda experiment: gestures.move(experiment, grip.point, place))
        elif study:
            under = self._under(across, down)
            self._grip = _Grip(study.n if under is None else under, np.array([across, down]), placed=under is None)
            if under is None and self.pane.under(across, down) is not None:
                self._edit(lambda experiment: gestures.add(experiment, place))
            self._picked = self._grip.point

    def _release(self) -> None:
        grip = self._grip
        if grip and self._labelled and not (grip.dragging or grip.placed):
            self._edit(lambda experiment: gestures.flip(experiment, grip.point))
        self._grip = None

    def _under(self, across: float, down: float) -> int | None:
        if not self._study or not self._study.n:
            return None
        x, y = self.pane.in_each(self._study.x)
        distances = np.hypot(x - across, y - down)
        return int(distances.argmin()) if distances.min() <= _GRASP * theme.look.marks else None

    def _edit(self, make: Callable[[Experiment], Experiment]) -> None:
        self.document.edit(make, self._grip)


def _paper(pane: Panes, flat: bool) -> list[Mark]:
    """The whole-number grid, and the circle that runs through twelve of its crossings."""
    ticks = np.arange(-REACH, REACH + 1, UNIT) / EDGE
    ends, turn = np.ones(len(ticks)), np.linspace(0, 2 * np.pi, 97)
    upright = np.column_stack(sticks(ticks, -ends, ticks, ends))
    axes = np.array([[-1, 0], [1, 0], [np.nan, np.nan], [0, -1], [0, 1]])
    marks: list[Mark] = [
        Curve(*pane.in_each(upright if flat else np.r_[upright, upright[:, ::-1]]), 1, role="line", alpha=0.6),
        Curve(*pane.in_each(axes[:2] if flat else axes), 1, role="ghost"),
        pane.frames(role="ghost"),
    ]
    if not flat:
        circle = gestures.RADIUS / _SCALE * np.column_stack([np.cos(turn), np.sin(turn)])
        marks.append(Curve(*pane.in_each(circle), 1, role="ghost", alpha=0.7))
    for value in (-gestures.RADIUS, 0, gestures.RADIUS):
        (across,), (down,) = pane.in_each(np.array([[value / _SCALE, -1]]))
        marks.append(Note(across, down, text.number(value), (0.5, 1), size=0.8, role="muted"))
        if not flat:
            (across,), (down,) = pane.in_each(np.array([[-1, value / _SCALE]]))
            marks.append(Note(across + 3, down, text.number(value), (0, 0.5), size=0.8, role="muted"))
    return marks
