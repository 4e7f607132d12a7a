"""A finite hypothesis set: M random lines, of which g is the one with the lowest E_in."""

import math
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.finite_sets import best_of_first, mistakes_of_each
from lfd_desktop.core.theory.summary import all_but, share_of, summarize
from lfd_desktop.core.work import Work, portions
from lfd_desktop.model.labs.hoeffding.marbles import LINES, F, streams_of
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment

_ROUND_SIZES = {round(lead * 10**decade) for decade in range(5) for lead in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)}
_SCORES_AT_ONCE, _LINES_AT_ONCE = 250_000, 20_000
_MOST_SCORES = 10_000_000_000


class FirstRun(NamedTuple):
    x: Floats
    y: Floats
    lines: Floats  # (M, 3)
    best: Ints  # for each size, its g among the lines


def _sizes(lines: int) -> tuple[int, ...]:
    """At least up to 1,000, so that moving M below that only moves a marker along the curves."""
    return tuple(sorted({lines, *(m for m in _ROUND_SIZES if m <= max(lines, 1000))}))


class Lines(Study):
    """Each run lists lines and then draws points. The set of size M is the first M lines, so the sets are nested."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        settings = experiment.hoeffding
        self.n, self.sizes = settings.points, np.array(_sizes(settings.lines))
        work = int(self.sizes[-1]) * self.n * settings.runs
        limits.within(
            work, _MOST_SCORES, "scores (the longest list of lines, times N, times the runs)", "hoeffding.runs"
        )
        self._errors = {name: np.empty((settings.runs, len(self.sizes))) for name in ("e_in", "e_out")}
        self.done = 0
        self.first: FirstRun | None = None

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings = experiment.hoeffding
        return streams_of(experiment), _sizes(settings.lines), settings.points, settings.noise, settings.runs

    def grow(self) -> Work[None]:
        settings, streams, m = self.experiment.hoeffding, streams_of(self.experiment), int(self.sizes[-1])
        listing, drawing, flipping = streams("lines"), streams("inputs"), streams("noise")
        for size in portions(settings.runs, min(_SCORES_AT_ONCE // (m * self.n), _LINES_AT_ONCE // m)):
            angle, offset = np.moveaxis(listing.uniform(-1, 1, (size, m, 2)), -1, 0)
            w = np.stack([offset, np.cos(np.pi * angle), np.sin(np.pi * angle)], axis=-1)
            x = drawing.uniform(-1, 1, (size, self.n, 2))
            y = F(x) * np.where(flipping.random((size, self.n)) < settings.noise, -1, 1)
            mistakes = np.empty((size, m), dtype=np.int64)
            for _ in mistakes_of_each(w, LINES(x), y, _SCORES_AT_ONCE, out=mistakes):
                yield self.done / settings.runs
            best, runs = best_of_first(mistakes, self.sizes), np.arange(size)[:, None]
            true = e_out(F, settings.noise, Linear(LINES, w[runs, best].reshape(-1, 3))).reshape(best.shape)
            for name, errors in (("e_in", mistakes[runs, best] / self.n), ("e_out", true)):
                self._errors[name][self.done : self.done + size] = errors
            self.first = self.first or FirstRun(x[0], y[0], w[0], best[0])
            self.done += size
        yield 1

    @property
    def e_in(self) -> Floats:
        """Of g, for each run and each size."""
        return self._errors["e_in"][: self.done]

    @property
    def e_out(self) -> Floats:
        return self._errors.get("e_out", self.e_in * np.nan)[: self.done]

    @property
    def column(self) -> int:
        """Of the chosen M among the sizes."""
        return int(self.sizes.searchsorted(self.experiment.hoeffding.lines))

    def wide_gap(self, column: int) -> float:
        """The |E_in − E_out| that only a share δ of the runs exceed: the measured counterpart of a bound."""
        return all_but(np.abs(self.e_out[:, column] - self.e_in[:, column]), self.experiment.bounds.delta)

    def bound(self, m: int) -> float:
        return bounds.hoeffding_epsilon(self.n, self.experiment.bounds.delta, m)

    def results(self) -> Numbers:
        m, asked, column = self.experiment.hoeffding.lines, self.experiment.bounds, self.column
        e_in, true = self.e_in[:, column], self.e_out[:, column]
        gap = summarize(true - e_in)
        return {
            "lines": m,
            "n": self.n,
            "runs": self.done,
            "e_in": summarize(e_in).mean,
            "e_out": summarize(true).mean,
            "gap": gap.mean,
            "gap_se": gap.se,
            "wide_gap": self.wide_gap(column) if self.done else None,
            "hoeffding_epsilon": self.bound(1),
            "union_epsilon": self.bound(m),
            "hoeffding_broken": share_of(np.abs(true - e_in) > self.bound(1)),
            "union_broken": share_of(np.abs(true - e_in) > self.bound(m)),
            "union_chance": math.exp(bounds.hoeffding_log_probability(self.n, asked.epsilon, m)),
            "n_needed": bounds.hoeffding_size(asked.epsilon, asked.delta, m),
        }
