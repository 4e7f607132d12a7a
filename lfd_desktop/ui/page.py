"""What every page of the window has."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.playhead import Playhead
from lfd_desktop.ui.widgets.cards import Column
from lfd_desktop.ui.widgets.plot import Plot

LEFT_WIDTH, RIGHT_WIDTH = 256, 318


@guarded
class Page(QWidget):
    drawn = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document

    def plots(self) -> list[Plot]:
        """Those on screen, the main one first."""
        shown = [plot for plot in self.findChildren(Plot) if plot.isVisibleTo(self)]
        return sorted(shown, key=lambda plot: -plot.width() * plot.height())

    @property
    def left(self) -> Column:
        """The column of controls."""
        raise NotImplementedError

    @property
    def playhead(self) -> Playhead | None:
        """What Play and the arrow keys move on this page."""
        return None

    def numbers(self) -> Numbers | None:
        """The numbers on screen by name, for lessons; None while they are being made."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        """A page that is not on top catches up when it is shown."""
        if not self.isHidden():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


def panel(*widgets: QWidget) -> QFrame:
    """A plain card around these, with any spare height going to the last."""
    extent = QFrame()
    extent.setProperty("kind", "card")
    stack = QVBoxLayout(extent)
    stack.setContentsMargins(7, 6, 7, 5)
    stack.setSpacing(3)
    for widget in widgets:
        stack.addWidget(widget, int(widget is widgets[-1]))
    return extent
