"""A plot in three dimensions that turns by dragging. It projects into flat marks, so it exports like any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.geometry.solids import camera
from lfd_desktop.model.explain import text
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets.board import ARROWS
from lfd_desktop.ui.widgets.marks import Curve, Extent, Mark, Note
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.plot import Plot

_HEIGHT, _REACH = 0.8, 1.62  # of the box, whose floor is [−1, 1]²; and of the picture
_DEGREES_A_PIXEL, _DEGREES_A_KEY = 0.5, 10


@dataclass(frozen=True, eq=False)
class Facets(Mark):
    """Polygons, painted in order. Each has a colour role and a strength."""

    corners: Floats  # (n, 2), one polygon after another
    looks: Sequence[tuple[int, int, str, float]]  # of each: its first corner, the one past its last, role, strength

    def paint(self, painter: QPainter, extent: Extent) -> None:
        points = [QPointF(*corner) for corner in np.column_stack(extent.pixels(*self.corners.T)).tolist()]
        pen = QPen(theme.colour("paper", 0.45), 1 if not extent.exporting else 0.6)
        pen.setCosmetic(not extent.exporting)
        painter.setPen(pen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, extent.exporting)
        brushes = {look: theme.colour(*look) for look in {each[2:] for each in self.looks}}
        for first, end, role, strength in self.looks:
            painter.setBrush(brushes[role, strength])
            painter.drawConvexPolygon(points[first:end])


@guarded
class Space(Plot):
    """`show_box` sets the axes. `flat` and `sheet` then turn things in the data's units into marks for `draw`."""

    def __init__(self, name: str, document: Document) -> None:
        super().__init__(name)
        self.setAccessibleDescription("Drag, or press Shift and an arrow, to turn it.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.document, self._camera = document, camera(0, 0)
        self._low, self._high = -np.ones(3), np.ones(3)
        self._grip: QPointF | None = None
        self._gesture = object()
        self._box = self.layer()
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.set_square(True)
        self.set_range((-_REACH, _REACH), (-_REACH, _REACH))

    @property
    def angles(self) -> tuple[float, float]:
        return self.document.experiment.view.turn, self.document.experiment.view.tilt

    def show_box(self, low: Floats, high: Floats, titles: Sequence[str]) -> None:
        """Its three far walls, and each axis's title and ends."""
        self._low, self._high, self._camera = (
            low,
            np.where(high > low, high, low + np.maximum(np.abs(low), 1)),
            camera(*self.angles),
        )
        near, marks = np.where(self._camera[2] >= 0, 1, -1), list[Mark]()
        for axis in range(3):
            for signs in product((1, -1), repeat=2):
                ends = np.array([np.insert(signs, axis, end) for end in (-1, 1)])
                if (np.delete(near, axis) != signs).any():
                    marks.append(Curve(*self._seen(ends)[:2], 1, role="ghost", alpha=0.6))
        left = np.where(self._camera[0] >= 0, -1, 1)
        for axis, edge in enumerate(([0, near[1], -1], [near[0], 0, -1], [left[0], left[1], 0])):
            along, outside = np.eye(3)[axis], np.array(edge) * ([1.2, 1.2, 1.05] if axis < 2 else 1.1)
            size = max(abs(low[axis]), abs(self._high[axis]))
            digits = 2 + int(np.log10(max(size / (self._high[axis] - low[axis]), 1)))  # that tell the ends apart
            digits = max(digits, len(f"{size:.0f}") * (size < 1e5))
            for end, value in ((-0.94, low[axis]), (0.94, self._high[axis])):
                marks.append(self._note(outside + end * along, text.number(value, digits), 0.8, "muted"))
            marks.append(self._note(outside + 1.25 * along * (axis == 2), Verbatim(titles[axis][:24]), 0.95, "ink"))
        self._box.draw(*marks)

    def flat(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        """Where points are drawn. Those outside the box become NaN, which no mark draws."""
        inside = self._in_cube(np.column_stack(np.broadcast_arrays(x, y, z)))
        inside[~(np.abs(inside) <= 1.001).all(axis=1)] = np.nan
        return self._seen(inside)[:2]

    def faces_viewer(self, normal: Floats) -> bool:
        """Whether the side of a plane that its normal points to is the one in view."""
        return bool(normal * (self._high - self._low) / [1, 1, _HEIGHT] @ self._camera[2] >= 0)

    def sheet(self, polygons: Sequence[Floats], look: Callable[[float], tuple[str, float]]) -> Mark:
        """Far polygons first. `look` gives the role and the strength for a polygon's mean height."""
        polygons = [each for each in polygons if len(each) > 2]
        if not polygons:
            return Facets(np.empty((0, 2)), ())
        corners, sizes = np.concatenate(polygons), np.array([len(each) for each in polygons])
        (x, y, nearness), firsts = self._seen(self._in_cube(corners)), sizes.cumsum() - sizes
        order = np.argsort(np.add.reduceat(nearness, firsts) / sizes)
        heights = np.add.reduceat(corners[:, 2], firsts) / sizes
        rows = zip(*(each[order].tolist() for each in (firsts, firsts + sizes, heights)), strict=True)
        return Facets(np.column_stack([x, y]), [(first, end, *look(height)) for first, end, height in rows])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._gesture = event.position(), object()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and event.buttons():
            moved, self._grip = (event.position() - self._grip) * _DEGREES_A_PIXEL, event.position()
            self._turn_by(-moved.x(), moved.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(event.key() in ARROWS and bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        if event.isAccepted():
            self._turn_by(*(-_DEGREES_A_KEY * each for each in ARROWS[event.key()]))

    def _turn_by(self, around: float, up: float) -> None:
        turn, tilt = self.angles
        angles = {"view.turn": (turn + around + 180) % 360 - 180, "view.tilt": min(max(tilt + up, -90.0), 90.0)}
        self.document.set(angles, self._gesture)

    def _note(self, place: Floats, said: str, size: float, role: str) -> Note:
        x, y = np.clip(self._seen(place[None])[:2], -0.99 * _REACH, 0.99 * _REACH)[:, 0]
        return Note(x, y, said, size=size, role=role)

    def _in_cube(self, points: Floats) -> Floats:
        return 2 * (points - self._low) / (self._high - self._low) - 1

    def _seen(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Of points in the cube [−1, 1]³: across, up, and how near."""
        across, up, nearness = self._camera @ (points * [1, 1, _HEIGHT]).T
        return across, up, nearness
