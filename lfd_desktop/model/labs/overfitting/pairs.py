"""The simple and the complex model, both fitted to each of many fresh samples."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.theory.summary import Tally, median
from lfd_desktop.model.labs.overfitting import orders
from lfd_desktop.model.labs.study import Study
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.progress import as_part
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.setup import Setup


class Pairs(Study):
    """Each place, a setup with an N, gets the same number of runs."""

    def __init__(
        self, experiment: Experiment, places: Sequence[tuple[Setup, int]], runs: int, path: str, fresh_targets: bool
    ) -> None:
        super().__init__(experiment)
        self.places, self.runs, self.orders = places, runs, orders.asked(experiment)
        self._fresh_targets, self.tallies = fresh_targets, [Tally(runs) for _ in places]
        setup, largest = max(places, key=lambda place: place[1])
        widest = orders.with_order(setup, max(self.orders))
        trials.check_work(widest, largest, runs * sum(n for _, n in places) / largest, path)
        self.heavy = trials.is_heavy(widest, largest)

    def grow(self) -> Iterator[float]:
        series = [
            trials.batches(orders.with_order(setup, max(self.orders)), n, self.runs, self._fresh_targets, 1 + i, 3)
            for i, (setup, n) in enumerate(self.places)
        ]
        for i, batch, start, width in trials.in_turns(series, self.runs):
            self.record(i, batch, *(yield from as_part(start, width, self._both(i, batch))))

    @property
    def count(self) -> int:
        """The runs that every place has had."""
        return min(tally.count for tally in self.tallies)

    def record(self, i: int, batch: trials.Batch, simple: trials.Fits, complex_: trials.Fits) -> None:
        raise NotImplementedError

    @np.errstate(all="ignore")
    def average(self, values: Floats, kind: str = "") -> float:
        """The mean or the median, as the user chose; NaN before the first run."""
        if not len(values):
            return np.nan
        return float(values.mean()) if (kind or self.experiment.overfitting.average) == "mean" else median(values)

    def _both(self, i: int, batch: trials.Batch) -> Generator[float, None, list[trials.Fits]]:
        fits = []
        for half, order in enumerate(self.orders):
            work = trials.fit(orders.with_order(self.places[i][0], order), batch)
            fits.append((yield from as_part(half / 2, 1 / 2, work)))
        return fits
