"""One network trained from many random starts, on the same points in the same order."""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import DIVERGED
from lfd_desktop.core.learning.network_training import NetworkTraining
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.runs.cost import check_seconds
from lfd_desktop.model.runs.measuring import errors

STARTS = 100
_AT_ONCE = 25


class Ending(NamedTuple):
    number: int  # from 1; the first is the workbench's own random start
    start: Floats
    g: Hypotheses
    e_aug: float  # infinite where it diverged
    e_in: float


class Starts:
    def __init__(self, family: Networks, train: Sample) -> None:
        self._family, self._train = family, train
        self.endings: list[Ending] = []  # so far, the lowest E_aug first

    def grow(self) -> Work[None]:
        family, train = self._family, self._train
        cost, streams = family.cost(train.n), Streams(family.data.seed)
        check_seconds(cost.seconds(STARTS), "Use fewer steps, units or points in a step.")
        drawing = NetworkTraining(family.architecture, family.algorithm.schedule)
        for first in range(0, STARTS, at_once := min(cost.batch, _AT_ONCE)):
            copies = train.only([0] * min(at_once, STARTS - first))
            starts = drawing.starting_weights(copies.through(family.features).z, streams._replace(first=first))
            training = NetworkTraining(family.architecture, drawing.schedule, starts)
            work = training.fit(copies, streams._replace(alike=True))
            fit = yield from as_part(first / STARTS, copies.runs / STARTS, work)
            with np.errstate(all="ignore"):
                e_aug = np.where(fit.stopped == DIVERGED, np.inf, family.losses(fit.g, train)["e_aug"])
            e_in = errors(fit.g, train, family.is_regression)
            found = map(Ending, range(first + 1, STARTS + 1), starts, fit.g.each(), e_aug.tolist(), e_in.tolist())
            self.endings = sorted([*self.endings, *found], key=lambda ending: ending.e_aug)
