"""A study is what one view of a lab computes: a pure function of the experiment, made a little at a time."""

from collections.abc import Iterator
from importlib import import_module
from typing import Self

from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import get

Numbers = dict[str, float | None]


class Study:
    """Making one is quick. It may raise a `Refusal`, as may `grow`, and the lab shows that sentence in place."""

    heavy = False  # one step of `grow` may outlast a frame, so it runs on a thread while the view reads it

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment

    @staticmethod
    def key(experiment: Experiment) -> object:
        """What the results depend on. While it stays equal the study is kept, and `experiment` is replaced."""
        raise NotImplementedError

    def grow(self) -> Iterator[float]:
        """Yields the share that is done. Whatever is made so far can be read meanwhile."""
        raise NotImplementedError

    def numbers(self) -> Numbers:
        """The headline numbers by name, never NaN. Lessons quote and check these."""
        raise NotImplementedError

    def finish(self) -> Self:
        for _ in self.grow():
            pass
        return self


def view_of(experiment: Experiment) -> str:
    return get(experiment, f"{experiment.page}.view")


def study_type(experiment: Experiment) -> type[Study]:
    """The study of the lab and view that the experiment is on."""
    return import_module(f"lfd_desktop.model.labs.{experiment.page}.studies").STUDIES[view_of(experiment)]
