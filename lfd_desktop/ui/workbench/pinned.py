"""The runs of the pins, made again in the background for their curves and errors."""

from collections.abc import Iterator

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
        self._made: dict[Pin, Remade] = {}
        self._job.finished.connect(self.changed)
        document.changed.connect(self._follow)
        self._follow()

    def ready(self) -> list[tuple[int, Curves, Measurements]]:
        """With each pin's place in the list."""
        return [(i, *self._made[pin]) for i, pin in enumerate(self._pins) if pin in self._made]

    def _follow(self) -> None:
        pins = self._document.experiment.pins
        if pins != self._pins:
            self._pins, self._made = pins, {pin: self._made[pin] for pin in pins if pin in self._made}
            runs = {pin: Run(pin.setup) for pin in pins if pin not in self._made}
            self._job.start(_remake(runs, self._made), any(run.heavy for run in runs.values()), now=0.05)
            self.changed.emit()


def _remake(runs: dict[Pin, Run], made: dict[Pin, Remade]) -> Iterator[None]:
    for pin, run in runs.items():
        curves = Curves(run)
        yield from run.grow()
        yield from curves.catch_up()
        made[pin] = curves, measure(run, pin.step)
