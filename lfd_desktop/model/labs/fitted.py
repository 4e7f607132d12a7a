"""Candidates fitted to the workbench's own points, with every error that can be measured there."""

import numpy as np

from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import LIMIT
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.explain.notes import Endings
from lfd_desktop.model.labs.parts import parts_of
from lfd_desktop.model.labs.study import Growing
from lfd_desktop.model.runs import measuring
from lfd_desktop.model.runs.candidates import Candidates, Cell
from lfd_desktop.model.settings.setup import Data


class Fitted(Growing):
    """Each is exactly the fit that the workbench would make. `errors[name][cell]` is NaN until it is measured."""

    def __init__(self, candidates: Candidates, data: Data) -> None:
        self._candidates, self._data, self.parts = candidates, data, parts_of(data)
        self.errors = {name: np.full(candidates.shape, np.nan) for name in (*self.parts, *["e_out"] * data.known)}
        self.g: dict[Cell, Hypotheses] = {}  # of those that are measured
        self.at_limit = np.zeros(candidates.shape, dtype=bool)
        self.endings = Endings()

    def grow(self) -> Work[None]:
        data, samples = self._data, {name: measuring.sample_of(points) for name, points in self.parts.items()}
        for sample in samples.values():
            self._candidates.richest.prepare(sample)
            yield 0.0
        for (i, columns, start, width), work in self._candidates.fits(samples["e_in"], Streams(data.seed)):
            fit = yield from work
            self.endings, self.at_limit[i, columns] = self.endings.plus(fit), fit.stopped == LIMIT
            for name, sample in samples.items():
                self.errors[name][i, columns] = measuring.errors(fit.g, sample, data.is_regression)
                yield start + width
            if data.known:
                self.errors["e_out"][i, columns] = yield from as_part(
                    start + width, 0, measuring.true_errors(data, fit.g)
                )
            self.g |= {(i, j): g for j, g in enumerate(fit.g.each(), columns.start)}
