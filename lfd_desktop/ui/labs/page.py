"""The page that holds whichever lab view is open."""

from typing import Any

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout

from lfd_desktop.model.labs.study import Numbers, view_of
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs import bagging, descent, growth, hoeffding, overfitting, repeat, validation
from lfd_desktop.ui.labs.lab import LabView, Made
from lfd_desktop.ui.page import Page
from lfd_desktop.ui.playhead import Playhead
from lfd_desktop.ui.widgets.cards import Column

VIEWS: dict[str, dict[str, Any]] = {
    "hoeffding": hoeffding.VIEWS,
    "repeat": repeat.VIEWS,
    "growth": growth.VIEWS,
    "overfitting": overfitting.VIEWS,
    "validation": validation.VIEWS,
    "bagging": bagging.VIEWS,
    "descent": descent.VIEWS,
}
_KEPT = 2  # views, so that going back and forth is quick


class Labs(Page):
    """A view is built on use and freed soon after. Its finished study is kept, so coming back computes nothing."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._views: dict[tuple[str, str], LabView[Any]] = {}  # the latest last
        self._made: dict[tuple[str, str], Made | None] = {}
        self._stack = QStackedWidget()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._stack)
        document.changed.connect(self.follow)

    @property
    def view(self) -> LabView[Any]:
        experiment = self.document.experiment
        key = experiment.page, view_of(experiment)
        if (view := self._views.pop(key, None)) is None:
            view = VIEWS[key[0]][key[1]](self.document)
            view.made = self._made.pop(key, None)
            view.drawn.connect(self.drawn)
            self._stack.addWidget(view)
        self._views[key] = view
        return view

    @property
    def left(self) -> Column:
        return self.view.left

    @property
    def playhead(self) -> Playhead | None:
        return self.view.playhead

    def numbers(self) -> Numbers | None:
        return self.view.results()

    def refresh(self) -> None:
        if self.document.experiment.page == "workbench":
            return
        if self._stack.currentWidget() is not self.view and self.isAncestorOf(self.window().focusWidget() or self):
            self.window().setFocus()
        self._stack.setCurrentWidget(self.view)
        self.view.refresh(self.document.experiment)
        for key in list(self._views)[:-_KEPT]:
            self._made[key] = (old := self._views.pop(key)).made
            self._stack.removeWidget(old)
            old.deleteLater()
