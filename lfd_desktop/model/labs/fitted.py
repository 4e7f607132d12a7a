"""Candidates fitted to the workbench's own points, with every error that can be measured there."""

from collections.abc import Generator, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.model.labs.parts import parts_of
from lfd_desktop.model.runs.candidates import Candidates, Fits
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Data

Cell = tuple[int, int]  # the places of Q and of λ


class Fitted:
    """Each is exactly the fit that the workbench would make. `errors[name][cell]` is NaN until it is measured."""

    def __init__(self, candidates: Candidates, data: Data) -> None:
        self._candidates, self._data, self._target, self.parts = candidates, data, target_of(data), parts_of(data)
        self.errors = {name: np.full(candidates.shape, np.nan) for name in (*self.parts, *["e_out"] * data.known)}
        self.w: dict[Cell, Floats] = {}  # of those that are measured
        self.diverged = 0

    def grow(self) -> Generator[float, None, None]:
        samples = {}
        for name, points in self.parts.items():
            samples[name] = self._candidates.sample(points)
            yield 0.0
        fits = Fits(self._candidates, samples["e_in"], Streams(self._data.seed))
        for share in fits.grow():
            yield from self._measure(fits, samples, share)
            yield share
        yield from self._measure(fits, samples, 1.0)

    def _measure(self, fits: Fits, samples: dict[str, Sample], share: float) -> Iterator[float]:
        """Those made since the last step, which are all of one order."""
        i, first = divmod(len(self.w), fits.made.shape[1])
        if i == len(fits.w) or not fits.made[i, first]:
            return
        new, self.diverged = range(first, int(fits.made[i].sum())), fits.diverged
        for name, sample in samples.items():
            self.errors[name][i, new] = self._candidates.errors(sample, fits.w[i][:, new])[0]
            yield share
        for j in new:
            w = fits.w[i][:, j]
            if self._target:
                with np.errstate(all="ignore"):
                    true = e_out(self._target, self._data.noise, self._candidates.features[i], w)
                self.errors["e_out"][i, j] = np.fmin(true[0], np.inf)
                yield share
            self.w[i, j] = w[0]
