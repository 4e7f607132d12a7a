"""What every learning algorithm has in common: from samples, it makes hypotheses a step at a time."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.models.hypotheses import Hypotheses

REASONS = ("converged", "limit", "diverged", "infeasible")
CONVERGED, LIMIT, DIVERGED, INFEASIBLE = range(4)


@dataclass(slots=True)
class Frame:
    """One step of the runs that are still going. A learner with more to show adds fields in a subclass."""

    g: Hypotheses  # the answer so far
    share: float = 0.0  # of the work that is done
    current: Hypotheses | None = None  # what the learner is working on, where that is not its answer
    picked: Ints | None = None  # the point that leads to the next step
    eta: Floats | None = None


class Fit(NamedTuple):
    """How each run ended."""

    g: Hypotheses
    steps: Ints
    stopped: Ints  # places in REASONS
    eta: Floats | None = None
    counts: Mapping[str, Ints] = MappingProxyType({})  # whatever else is worth averaging over runs, by name

    @classmethod
    def converged(cls, g: Hypotheses, steps: int = 0) -> "Fit":
        return cls(g, np.full(len(g), steps), np.full(len(g), CONVERGED))


Steps = Generator[Frame | float, None, Fit]  # between frames, a learner may yield the share that is done


class Algorithm(ABC):
    limit = 0  # the most steps after step 0

    @abstractmethod
    def steps(self, sample: Sample, streams: Streams) -> Steps:
        """Learn from each run of the sample, which has at least one point. A batch of one gets a frame a step."""

    def fit(self, sample: Sample, streams: Streams) -> Generator[float, None, Fit]:
        return without_frames(self.steps(sample, streams))

    @property
    def has_shortcuts(self) -> bool:
        """Whether it has the two methods below, which give the same as many fits would."""
        return False

    def fit_each_lambda(self, sample: Sample, lambdas: Floats) -> Fit:
        """All the runs for the first λ, then all for the next, and so on."""
        raise NotImplementedError

    def leave_one_out(self, sample: Sample) -> tuple[Hypotheses, Floats, Mask]:
        """For each point n of one run: g without it, that g's score at xₙ, and whether the shortcut holds there."""
        raise NotImplementedError


def without_frames(steps: Steps) -> Generator[float, None, Fit]:
    """Yields only the share that is done."""
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            return end.value
        yield step if isinstance(step, float) else step.share
