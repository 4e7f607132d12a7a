"""Every labeling as a small picture: with a hypothesis that produces it, or marked impossible."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.theory.dichotomies import labels_of
from lfd_desktop.model.labs.growth.studies import Counted
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.labs.growth.canvas import FLAT
from lfd_desktop.ui.widgets.board import ARROWS, Board, Panes
from lfd_desktop.ui.widgets.marks import Bars, Curve, Mark, Note
from lfd_desktop.ui.widgets.xspace import SHADING, class_dots

_PAGE, _CROWDED_PAGE, _CROWDED_FROM = 64, 32, 7  # more points need larger pictures
_CROSS = np.array([[-1, -1], [1, 1], [np.nan, np.nan], [-1, 1], [1, -1], [np.nan, np.nan]])


@guarded
class Gallery(Board):
    """It shows the page that holds the chosen labeling, so turning a page chooses another."""

    def __init__(self, document: Document) -> None:
        super().__init__("Gallery of labelings")
        self.setObjectName("gallery")
        self.setAccessibleDescription("The arrows choose a labeling.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.document = document
        self.panes = Panes.filling(0, (0, 0, 1, 1))
        self.listed: Ints = np.empty(0, dtype=np.int64)
        self.first, self._place = 0, 0  # of the page, and of the chosen labeling, in the list
        self.per_page = _PAGE
        self._regions: list[Floats] = []
        self._gesture: object = object()
        self.pressed.connect(self._pick)
        self.released.connect(self._let_go)

    @property
    def page(self) -> Ints:
        return self.listed[self.first : self.first + self.per_page]

    def show_study(self, study: Counted) -> None:
        self.listed, self.per_page = study.gallery, _PAGE if study.n < _CROWDED_FROM else _CROWDED_PAGE
        self._place = max(min(int(self.listed.searchsorted(study.labeling)), len(self.listed) - 1), 0)
        self.first = self._place // self.per_page * self.per_page
        page = self.page
        if self.is_new("regions", study, page.tobytes()):
            self._regions = study.dichotomies.regions(page[study.possible[page]], cells=20 if len(page) > 16 else 48)
        self.show_picture(lambda width, height: self._picture_of(study, width, height))

    def turn(self, pages: int) -> None:
        if 0 <= self.first + pages * self.per_page < len(self.listed):
            self._choose(self.first + pages * self.per_page)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            right, up = ARROWS[event.key()]
            self._choose(self._place + right - up * int((self.panes.down == self.panes.down[:1]).sum()))
        else:
            event.ignore()

    def _picture_of(self, study: Counted, width: float, height: float) -> list[Mark]:
        page, aspect = self.page, FLAT if study.hypotheses.inputs == 1 else 1
        slots = min(len(self.listed), self.per_page)  # a short last page keeps the size of the others
        spaced = Panes.filling(slots, (0, 0, width, height), aspect, theme.px(150)).raised()[: len(page)]
        self.panes = panes = spaced.inset(min(max(spaced.height / 12, 3), 8))
        if not len(page):
            return [Note(width / 2, height / 2, "Every labeling is possible.", size=1.1, role="muted")]
        possible, (across, down) = study.possible[page], panes.in_each(study.x)
        y, size = np.where(labels_of(page, study.n), 1.0, -1).ravel(), round(min(max(panes.width / 8, 5), 11))
        return [
            panes[possible].patches(self._regions, role="plus", alpha=SHADING, label="h says +1"),
            Bars(*panes[~possible].sides, role="warning", alpha=0.13),
            Curve(*panes[~possible].in_each(_CROSS), 1, role="warning", alpha=0.45),
            panes[possible].frames(role="line"),
            panes[~possible].frames(role="warning", label="impossible"),
            panes[possible].boundaries(self._regions, 1 if len(page) > 16 else 1.5),
            *(panes[possible].boundaries(each, 1) for each in study.edges(page[possible]) if len(page) <= 32),
            *class_dots(across, down, y, False, size / theme.look.marks**0.5),
            panes[page == study.labeling].frames(2.5, role="accent"),
        ]

    def _pick(self, across: float, down: float) -> None:
        if (tile := self.panes.under(across, down)) is not None:
            self._choose(self.first + tile, self._gesture)

    def _let_go(self) -> None:
        self._gesture = object()

    def _choose(self, place: int, gesture: object = None) -> None:
        if 0 <= place < len(self.listed):
            self.document.set({"growth.labeling": int(self.listed[place])}, gesture)
