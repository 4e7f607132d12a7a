"""The simple and the complex model, both fitted to each of many fresh samples."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.theory.summary import Tally, median
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.study import Study
from lfd_desktop.model.labs.words import ESTIMATED
from lfd_desktop.model.runs import trials
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup


class Pairs(Study):
    """Each place, a setup with an N, gets the same number of runs."""

    def __init__(
        self, experiment: Experiment, places: Sequence[tuple[Setup, int]], runs: int, path: str, fresh_targets: bool
    ) -> None:
        super().__init__(experiment)
        self.places, self.runs, self.levels = places, runs, levels.asked(experiment)
        self._fresh_targets, self.tallies = fresh_targets, [Tally(runs) for _ in places]
        self.ladder = levels.ladder_of(places[0][0])
        self.pairs = [[put(setup, self.ladder.changes(level)) for level in self.levels] for setup, _ in places]
        self._richer = int(np.argmax(self.levels))
        sizes = Counter(n for _, n in places)
        trials.check_work(sum(trials.seconds(each, n, runs * sizes[n]) for each in self.pairs[0] for n in sizes), path)
        self.heavy = any(trials.is_heavy(each, max(sizes)) for each in self.pairs[0])
        self.family = family_of(self.pairs[0][self._richer])
        self.estimated = trials.is_estimated(self.family.setup, 1)

    def grow(self) -> Work[None]:
        series = [
            trials.batches(pair[self._richer], n, self.runs, self._fresh_targets, 1 + i, 3)
            for i, (pair, (_, n)) in enumerate(zip(self.pairs, self.places, strict=True))
        ]
        for i, batch, start, width in trials.in_turns(series, self.runs):
            self.record(i, batch, *(yield from as_part(start, width, self._both(i, batch))))

    @property
    def count(self) -> int:
        """The runs that every place has had."""
        return min(tally.count for tally in self.tallies)

    def record(self, i: int, batch: trials.Batch, simple: trials.Trial, complex_: trials.Trial) -> None:
        raise NotImplementedError

    @np.errstate(all="ignore")
    def average(self, values: Floats, kind: str = "") -> float:
        """The mean or the median, as the user chose; NaN before the first run."""
        if not len(values):
            return np.nan
        return float(values.mean()) if (kind or self.experiment.overfitting.average) == "mean" else median(values)

    def remarks(self) -> list[str]:
        return super().remarks() + [ESTIMATED] * self.estimated

    def _both(self, i: int, batch: trials.Batch) -> Work[list[trials.Trial]]:
        both = []
        family_of(self.pairs[i][self._richer]).prepare(batch.sample)
        for half, setup in enumerate(self.pairs[i]):
            both.append((yield from as_part(half / 2, 1 / 2, trials.fit(setup, batch))))
            self.endings = self.endings.plus(both[-1].fit)
        return both
