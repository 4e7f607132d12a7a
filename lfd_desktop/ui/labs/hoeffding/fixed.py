"""The link to learning: the region where a fixed h differs from f is the bin's red marbles."""

import math
from dataclasses import dataclass

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.geometry.outlines import half_planes
from lfd_desktop.model.labs.hoeffding.marbles import F, Fixed
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.hoeffding import parts
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import Tiles
from lfd_desktop.ui.widgets.board import Board, Panes
from lfd_desktop.ui.widgets.marks import Bars, Dots, Mark
from lfd_desktop.ui.widgets.xspace import SHADING, point_size

_POINTS_SHOWN = 3000
_GRASP = 14  # pixels


@dataclass(eq=False)
class _Grip:
    handles: Floats  # where they were at the press
    held: int | None  # None slides the whole line


class FixedView(LabView[Fixed]):
    look_for = "A point is a red marble where h differs from f. So E_out is μ, E_in is ν, and this is the bin again."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("ONE FIXED h")
        card.setting("hoeffding.angle")
        card.setting("hoeffding.offset")
        card.sentence(lambda _: "Or drag h in the square: a handle turns it.", key="hoeffding.angle")
        card.setting("view.target", title="Show f and the true error")
        card = self.left.card("DRAW")
        for path in ("hoeffding.n", "bounds.epsilon", "hoeffding.samples"):
            card.setting(path)
        card.add(parts.afresh_button(document, "New sample"), key="hoeffding.draw")
        self.plane, self.histogram = Board("A fixed h against f"), parts.TailHistogram(("E_in", "E_out"))
        self.stack((self.plane, 6), (self.histogram, 5))
        self._tiles = Tiles(self.right.card("THE SAMPLE SHOWN"), e_in="E_in = ν", e_out="E_out = μ")
        self.right.add(tails := parts.TailCard(document, r"E_\text{in} - E_\text{out}"))
        tails.sentence(
            lambda _: (
                "This verifies h, and learns nothing. The bound is for an h that was fixed before the points were "
                "drawn: drag h to suit the sample shown, and it no longer covers that sample."
            )
        )
        self._tails, self.pane = tails, Panes.filling(1, (0, 0, 1, 1))
        self._grip: _Grip | None = None
        self.plane.pressed.connect(self._drag)
        self.plane.released.connect(self._let_go)

    def draw(self, study: Fixed) -> None:
        wrong = int(study.wrong.sum())
        remarks = {"e_in": parts.out_of(wrong, study.n, "wrong"), "e_out": "the red share"}
        self._tiles.say(study.numbers(), remarks)
        self._tails.show_study(study)
        self.histogram.show_study(study)
        self.plane.show_picture(lambda width, height: self._picture_of(study, width, height))

    @property
    def handles(self) -> Floats:
        """Two points on h, a quarter of the way in from each end of its stretch in the square."""
        settings = self.document.experiment.hoeffding
        angle = math.radians(settings.angle)
        normal, along = np.array([math.cos(angle), math.sin(angle)]), np.array([math.sin(angle), -math.cos(angle)])
        line = settings.offset * normal + np.linspace(-1.5, 1.5, 301)[:, None] * along
        inside = line[(np.abs(line) <= 1).all(axis=1)]
        return inside[[len(inside) // 4, -1 - len(inside) // 4]] if len(inside) > 3 else np.empty((0, 2))

    def _picture_of(self, study: Fixed, width: float, height: float) -> list[Mark]:
        side = min(height, 0.55 * width)
        self.pane = pane = Panes.filling(1, (0, 0, 0.55 * width, height)).inset(6)
        f, h = half_planes(np.array([F.f.numbers(), study.h.numbers()]))
        x, wrong, marks = study.x[:_POINTS_SHOWN], study.wrong[:_POINTS_SHOWN], list[Mark]()
        if study.revealed:
            marks += [
                Bars(*pane.sides, role=parts.GREEN, alpha=0.08),
                pane.patches([np.r_[f, h]], role=parts.RED, alpha=SHADING),
                parts.target_line(pane),
            ]
        left = 0.55 * width + theme.px(10)
        room = left, (height - side) / 2, width - left, side
        size = point_size(len(x)) * min(side / 380, 1)
        return [
            *marks,
            pane.frames(role="ghost"),
            pane.boundaries([h], 2.6, label="h"),
            *parts.marbles(*pane.in_each(x), wrong, round(max(size, 3)), ("h(x) ≠ f(x)", "h(x) = f(x)")),
            Dots(*pane.in_each(self.handles), 13, "square", "hollow", role="accent"),
            *parts.tray(wrong[: parts.MARBLES_SHOWN], study.n, room, "As marbles"),
        ]

    def _drag(self, across: float, down: float) -> None:
        if self._grip is None:
            if self.pane.inset(-_GRASP).under(across, down) is None:
                return
            handles = self.handles
            near = np.flatnonzero(np.hypot(*np.subtract(self.pane.in_each(handles), [[across], [down]])) < _GRASP)
            self._grip = _Grip(handles, int(near[0]) if len(near) else None)
        grip, at = self._grip, np.clip(self.pane.point(across, down), -1, 1)
        angle = math.radians(self.document.experiment.hoeffding.angle)
        if grip.held is not None:
            along = (at - grip.handles[1 - grip.held]) * (1 if grip.held else -1)
            angle = math.atan2(along[0], -along[1])
        offset = float(at @ (math.cos(angle), math.sin(angle)))
        self.document.set(
            {"hoeffding.angle": round(math.degrees(angle), 1), "hoeffding.offset": round(offset, 3)}, grip
        )

    def _let_go(self) -> None:
        self._grip = None
