"""What the mouse does on the canvas. Each press, drag and release is one undo step."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets.marks import Bars, Dots
from lfd_desktop.ui.widgets.xspace import point_size
from lfd_desktop.ui.workbench.canvas import RunCanvas

TOOLS = {  # name → title and hint
    "plus": ("+1", "Click to place a +1 point, right-click for −1. Drag a point to move it."),
    "minus": ("−1", "Click to place a −1 point. Drag a point to move it."),
    "spray": ("Spray", "Drag to spray the class chosen last; the right button sprays the other."),
    "flip": ("Flip", "Click a point to flip its label."),
    "erase": ("Erase", "Click or drag over points to delete them."),
    "select": (
        "Select",
        "Drag a box around points, then drag them. F flips them, V validates on them, and Delete removes them.",
    ),
    "line": ("Line", "Drag out a line by hand, or drag its handles, and watch the mistakes. Play learns on from it."),
    "pan": ("Pan", "Drag to pan. With any tool, the wheel zooms and the middle button pans."),
}
_SLIP, _BRUSH = 6, 20  # pixels
_CROWDED = 1000  # with more points there is no empty space, so a click always places one
_QUICK = 0.7  # seconds within which a click on the point just placed places another
Drag = Callable[[Floats], object]


@dataclass(eq=False)
class _Gesture:
    start: Floats  # in pixels
    before: Experiment
    drag: Drag = lambda at: None
    click: Callable[[], object] = lambda: None  # if the button comes up without a drag
    dragging: bool = False


@guarded
class Tools(QObject):
    def __init__(self, canvas: RunCanvas) -> None:
        super().__init__(canvas)
        self.canvas, self.selection, self.player = canvas, canvas.selection, canvas.player
        self.document = canvas.player.document
        self.tool, self._label = "plus", 1.0
        self._gesture: _Gesture | None = None
        self._placed_at = 0.0
        self._line: tuple[Floats, tuple[float, ...]] | None = None  # the handles, and the weights that they made
        self._rng = np.random.default_rng(0)
        canvas.viewport().installEventFilter(self)
        canvas.hovered.connect(self._hover)
        canvas.left.connect(self._leave)
        self.document.changed.connect(self._draw_handles)
        self.choose("plus")

    def choose(self, tool: str) -> None:
        self.tool, self._label = tool, {"plus": 1.0, "minus": -1.0}.get(tool, self._label)
        shapes = Qt.CursorShape
        self.canvas.viewport().setCursor(shapes.OpenHandCursor if tool == "pan" else shapes.CrossCursor)
        self._draw_handles()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        place, gesture = self.canvas.place(event), self._gesture
        at = np.array([place.x(), place.y()])
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            if event.button() == Qt.MouseButton.MiddleButton or not self.canvas.box.rect().contains(place):
                return False
            self.canvas.setFocus()
            if self.tool == "pan":
                self.canvas.start_panning(event)
            else:
                self._gesture = gesture = _Gesture(at, self.document.experiment)
                self._press(gesture, right=event.button() == Qt.MouseButton.RightButton)
            return True
        if gesture and event.type() == QEvent.Type.MouseMove:
            gesture.dragging = gesture.dragging or bool(np.hypot(*(at - gesture.start)) > _SLIP)
            if gesture.dragging:
                extent = self.canvas.extent
                gesture.drag(np.clip(at, 0, [extent.width, extent.height]))
            return True
        if gesture and event.type() == QEvent.Type.MouseButtonRelease:
            if not gesture.dragging:
                gesture.click()
            self._gesture = None
            self._draw_handles()
        return False

    def _press(self, gesture: _Gesture, right: bool) -> None:
        at, under, label = gesture.start, self._under(gesture.start), -self._label if right else self._label
        if self.tool in ("plus", "minus"):
            self._place_or_grab(gesture, under, -1.0 if right else label)
        elif self.tool == "select":
            if len(under) and under[0] not in self.selection.rows:
                self.selection.select(under)
            gesture.drag = self._mover(gesture, self.selection.rows) if len(under) else self._boxer(at)
            gesture.click = lambda: self.selection.select(under)
        elif self.tool == "flip" and not self.canvas.data.is_regression:
            self._edit(lambda experiment: gestures.flip(experiment, under))
        elif self.tool == "line":
            gesture.drag = self._liner(at)
        elif self.tool in ("spray", "erase"):
            gesture.drag, gesture.dragging = self._sprayer(label) if self.tool == "spray" else self._erase, True
            gesture.drag(at)

    def _place_or_grab(self, gesture: _Gesture, under: Ints, label: float) -> None:
        count = len(self.canvas.data.points)

        def place() -> bool:
            self._placed_at = time.monotonic()
            self.selection.select()
            return self._add(gesture.start[None], label)

        if len(under):
            quick = time.monotonic() - self._placed_at < _QUICK
            gesture.click = place if quick or count > _CROWDED else lambda: self._single_out(under)
            gesture.drag = self._mover(gesture, self.selection.rows if under[0] in self.selection.rows else under)
        elif place():
            gesture.before = self.document.experiment
            gesture.drag = self._mover(gesture, np.array([count]))

    def _single_out(self, rows: Ints) -> None:
        self.selection.select(rows)
        self.document.said.emit("Drag the point to move it. F flips its label, and Delete removes it.")

    def _add(self, pixels: Floats, label: float) -> bool:
        where, data = self._data(pixels), self.canvas.data
        y = where[:, 1] if data.is_regression else np.full(len(where), label)
        return self._edit(lambda experiment: gestures.add(self._if_placeable(experiment), where[:, : data.inputs], y))

    def _mover(self, gesture: _Gesture, rows: Ints) -> Drag:
        points, grabbed = gesture.before.data.points, self._data(gesture.start)

        def move(at: Floats) -> None:
            shift, data = self._data(at) - grabbed, self.canvas.data
            if len(data.points) == len(points) and data.inputs == points.x.shape[1]:  # unless a key changed them
                x, y = points.x[rows], points.y[rows] + shift[1] if data.is_regression else None
                self._edit(lambda e: gestures.edit(self._if_placeable(e), rows, x + shift[: data.inputs], y))
                self.selection.hover(int(rows[0]) if len(rows) == 1 else None)

        return move

    def _boxer(self, start: Floats) -> Drag:
        def box(at: Floats) -> None:
            (left, bottom), (right, top) = np.sort(self._data(np.array([start, at])), axis=0)
            across, up = self.canvas.places()
            self.selection.select(np.flatnonzero((left <= across) & (across <= right) & (bottom <= up) & (up <= top)))
            self.canvas.tool_layer.draw(Bars(left, right, bottom, top, role="accent", alpha=0.15))

        return box

    def _sprayer(self, label: float) -> Drag:
        last = np.full(2, np.inf)

        def spray(at: Floats) -> None:
            if np.hypot(*(at - last)) > _BRUSH / 2:
                last[:] = at
                self._add(at + self._rng.normal(0, _BRUSH * 0.7, (3, 2)), label)

        return spray

    def _erase(self, at: Floats) -> None:
        self._draw_brush(at)
        if len(rows := np.flatnonzero(self._distances(at) <= _BRUSH * 0.7)):
            self._edit(lambda experiment: gestures.remove(experiment, rows))

    def _liner(self, start: Floats) -> Drag:
        ends, moving = self._data(np.array([start, start])), 1
        if (handles := self._handles()) is not None:
            away = np.hypot(*(np.transpose(self.canvas.extent.pixels(*handles.T)) - start).T)
            if away.min() < 14:
                ends, moving = handles.copy(), int(away.argmin())

        def draw(at: Floats) -> None:
            ends[moving] = self._data(at)
            if (ends[0] != ends[1]).any():
                self.player.set_by_hand(lambda experiment: self._by_hand(experiment, ends), self._gesture)

        return draw

    def _by_hand(self, experiment: Experiment, ends: Floats) -> Experiment:
        w = gestures.line_weights(self._if_placeable(experiment).setup, ends)
        self._line = ends.copy(), tuple(w.tolist())
        return gestures.start_from(experiment, w)

    def _handles(self) -> Floats | None:
        learner = self.document.experiment.learner
        current = self._line and learner.start == "hand" and learner.weights == self._line[1]
        return self._line[0] if self._line and current and self.tool == "line" else None

    def _draw_handles(self) -> None:
        handles = self._handles()
        marks = [] if handles is None else [Dots(handles[:, 0], handles[:, 1], 15, "square", "hollow", role="accent")]
        self.canvas.tool_layer.draw(*marks)

    def _draw_brush(self, at: Floats) -> None:
        x, y = self._data(at)
        self.canvas.tool_layer.draw(Dots(x, y, 1.4 * _BRUSH / theme.look.marks, fill="ring", role="ghost"))

    def _hover(self, x: float, y: float) -> None:
        at = np.array(self.canvas.extent.pixels(x, y))
        self.selection.hover(next(iter(self._under(at).tolist()), None))
        if self.tool == "erase":
            self._draw_brush(at)

    def _leave(self) -> None:
        self.selection.hover(None)
        self._draw_handles()

    def _edit(self, make: Callable[[Experiment], Experiment]) -> bool:
        return self.document.edit(make, self._gesture)

    def _if_placeable(self, experiment: Experiment) -> Experiment:
        if not self.canvas.draws_hypotheses:
            inputs = experiment.data.inputs
            raise Refusal(f"A place on this plot does not give all {inputs} inputs. Use the table of points instead.")
        return experiment

    def _data(self, pixels: Floats) -> Floats:
        extent = self.canvas.extent
        return np.array([extent.data(*place) for place in pixels.reshape(-1, 2)]).reshape(pixels.shape)

    def _distances(self, at: Floats) -> Floats:
        across, down = self.canvas.extent.pixels(*self.canvas.places())
        return np.sqrt((across - at[0]) ** 2 + (down - at[1]) ** 2)

    def _under(self, at: Floats) -> Ints:
        """The nearest point, if the mouse is on it."""
        distances = self._distances(at)
        reach = point_size(len(distances)) * self.canvas.shrink * theme.look.marks / 2 + (
            2 if self.tool in ("plus", "minus") else 6
        )
        nearest = np.argmin(distances, keepdims=True) if len(distances) else np.empty(0, dtype=np.int64)
        return nearest[distances[nearest] <= reach]
