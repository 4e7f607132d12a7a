"""A study is what one view of a lab computes: a pure function of the experiment, made a little at a time."""

import copy
from typing import Any, Self

import numpy as np

from lfd_desktop.core.theory.summary import Moments, Tally
from lfd_desktop.core.work import Watcher, Work, finish
from lfd_desktop.model.explain import truth
from lfd_desktop.model.explain.notes import Endings
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import get

Numbers = dict[str, float | None]


class Growing:
    """Something that fills in as work goes on, and so must be copied for a view to read."""


class Study(Growing):
    """Making one is quick. It may raise a `Refusal`, as may `grow`, and the lab shows that sentence in place.

    What depends on f is kept in dictionaries and tallies, under names such as `e_out`, so that `shown` can hide it.
    """

    heavy = False  # one step of `grow` may outlast a frame, so it runs on a thread
    is_about_f = False  # with f hidden, nothing is left to show
    revealed = True
    family: Family | None = None  # of the model that it fits, if any
    endings = Endings()

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self._identity = experiment, object()

    @staticmethod
    def key(experiment: Experiment) -> object:
        """What the results depend on. While it stays equal, the study is kept."""
        raise NotImplementedError

    def grow(self) -> Work[None]:
        raise NotImplementedError

    def results(self) -> Numbers:
        """The headline numbers by name, never NaN. Lessons quote and check these."""
        raise NotImplementedError

    def remarks(self) -> list[str]:
        """What is odd about the results. The view and the report both say these."""
        return self.endings.remarks(self.family) if self.family else []

    def finish(self, watch: Watcher | None = None) -> Self:
        finish(self.grow(), watch)
        return self

    def snapshot(self) -> Self:
        """A copy that further growth leaves alone. Take it between two steps."""
        return _copied(self, revealed=True)

    def shown(self, experiment: Experiment, revealed: bool) -> Self:
        """A snapshot as a view gets it: with the present settings, and without what needs f unless that is revealed."""
        shown = copy.copy(self) if revealed else _copied(self, revealed)
        shown.experiment, shown.revealed = experiment, revealed
        return shown

    def numbers(self) -> Numbers:
        """The results, with a ? for each that is hidden."""
        return truth.masked(self.results(), self.revealed)

    def __eq__(self, other: object) -> bool:
        """Snapshots of one study are alike, so a view need not draw again what does not grow."""
        return isinstance(other, Study) and (self._identity, self.revealed) == (other._identity, other.revealed)

    def __hash__(self) -> int:
        return id(self._identity)


def _copied(value: Any, revealed: bool) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy() if revealed and value.flags.writeable else value
    if isinstance(value, list):
        return [_copied(each, revealed) for each in value]
    if isinstance(value, dict):
        kept = [key for key in value if revealed or not (isinstance(key, str) and truth.needs_f(key))]
        return {key: _copied(value[key], revealed) for key in kept}
    if isinstance(value, Growing | Tally | Moments):
        value = copy.copy(value)
        vars(value).update({name: _copied(each, revealed) for name, each in vars(value).items()})
    return value


def view_of(experiment: Experiment) -> str:
    return get(experiment, f"{experiment.page}.view")
