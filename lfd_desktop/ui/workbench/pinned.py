"""The runs of the pins, made again in the background for their curves and errors."""

from collections.abc import Generator

from PySide6.QtCore import QObject, Signal

from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Pin
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job

Remade = tuple[Curves, Measurements]


class PinnedRuns(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self._job = document, Job(self)
        self._pins: tuple[Pin, ...] = ()
        self._made: list[Remade | None] = []
        self._job.returned.connect(self._take)
        document.changed.connect(self._follow)
        self._follow()

    def ready(self, unhidden: bool = False) -> list[tuple[int, Curves, Measurements]]:
        """With each pin's place in the list."""
        revealed = self._document.experiment.view.target or unhidden
        return [(i, each[0], each[1].shown(revealed)) for i, each in enumerate(self._made) if each]

    def _follow(self) -> None:
        pins = self._document.experiment.pins
        if pins != self._pins:
            self._made = [self._made[self._pins.index(pin)] if pin in self._pins else None for pin in pins]
            self._pins = pins
            self._take(None)

    def _take(self, remade: Remade | None) -> None:
        """The first that was missing, and then on to the next."""
        if remade:
            self._made[self._made.index(None)] = remade
        self._job.cancel()
        if None in self._made:
            pin = self._pins[self._made.index(None)]
            self._job.start(_remake(run := Run(pin.setup), pin.step), run.heavy or len(pin.weights) > 200, now=0.02)
        self.changed.emit()


def _remake(run: Run, step: int) -> Generator[object, None, Remade]:
    curves = Curves(run)
    yield from run.grow()
    yield from curves.catch_up()
    return curves, measure(run, step)
