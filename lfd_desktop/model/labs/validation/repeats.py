"""Selecting by E_val again and again on fresh samples: how the winner flatters itself, and how large K should be."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.folds import select
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory.bounds import hoeffding_epsilon
from lfd_desktop.core.theory.summary import Tally, share_of, summarize
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.validation import grid
from lfd_desktop.model.labs.validation.cross import NONE_HELD
from lfd_desktop.model.labs.words import ESTIMATED
from lfd_desktop.model.runs import measuring, trials
from lfd_desktop.model.runs.candidates import Part
from lfd_desktop.model.runs.cost import check_seconds
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

Cells = tuple[Ints, Ints]  # each run's winner
Answers = list[tuple[Part, Hypotheses]]
_SHARES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class _Repeats(Study):
    is_about_f = True

    def __init__(self, experiment: Experiment, fits_a_run: int) -> None:
        super().__init__(experiment)
        trials.known_target(experiment.data)
        self.n, self.runs = experiment.data.n, experiment.validation.runs
        if self.n < 2:
            raise Refusal("One point must train and one must validate. Raise N.", "data.n")
        self.candidates = candidates = grid.candidates_of(experiment)
        self.models, self.family = len(candidates.cells), candidates.richest
        richest, tested = candidates.richest.setup, 2 * fits_a_run
        seconds = candidates.seconds(self.n, self.runs * fits_a_run, self.n)
        seconds += trials.seconds(richest, self.n, self.runs * tested)
        check_seconds(seconds, f"{grid.SMALLER} Or lower the runs.", "validation.runs")
        self.heavy = candidates.heavy(self.n) or trials.is_heavy(richest, self.n)
        self.estimated = trials.is_estimated(richest, self.n)
        self.tally = Tally(self.runs)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return trials.without_points(experiment.setup), grid.grid_key(experiment), experiment.validation.runs

    def grow(self) -> Work[None]:
        candidates = self.candidates
        for batch in trials.batches(
            candidates.richest.setup, self.n, self.runs, growth=4, most=candidates.batch(self.n)
        ):
            candidates.richest.prepare(batch.sample)
            yield from as_part(self.tally.count / self.runs, batch.sample.runs / self.runs, self._measure(batch))

    def remarks(self) -> list[str]:
        return super().remarks() + grid.remarks(self.experiment) + [ESTIMATED] * self.estimated

    def _measure(self, batch: trials.Batch) -> Work[None]:
        raise NotImplementedError

    def _select(self, batch: trials.Batch, k: int) -> Work[tuple[Answers, Cells, Floats]]:
        """Fit all but the last K points, and pick each run's winner by its error on those; by E_in if K = 0."""
        (train, held), runs, answers = batch.sample.split(k), batch.sample.runs, []
        errors = np.empty((runs, *self.candidates.shape))
        for part, work in self.candidates.fits(train, batch.streams):
            fit = yield from work
            found = measuring.errors(fit.g, held if k else train, self.experiment.data.is_regression)
            errors[:, part.i, part.columns], self.endings = found.reshape(-1, runs).T, self.endings.plus(fit)
            answers.append((part, fit.g))
        cells = select(errors)
        return answers, cells, errors[np.arange(runs), *cells]

    def _e_out(self, batch: trials.Batch, answers: Answers, cells: Cells) -> Work[Floats]:
        (i, j), found = cells, np.empty(batch.sample.runs)
        for part, g in answers:
            won = np.flatnonzero((i == part.i) & (part.columns.start <= j) & (j < part.columns.stop))
            if len(won):
                winners = g[(j[won] - part.columns.start) * len(found) + won]
                found[won] = yield from trials.true_errors(self.experiment.data, batch, winners)
        return found

    def epsilon(self, k: int, models: int) -> float | None:
        """The union bound's, which does not cover squared error."""
        return (
            None if self.experiment.data.is_regression else hoeffding_epsilon(k, self.experiment.bounds.delta, models)
        )


class Optimism(_Repeats):
    """The winner's E_out − E_val, beside that of the workbench's model, which was fixed before the samples came."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment, 1)
        self.k = trials.held_out(experiment.data)
        if not 0 < self.k < self.n:
            raise Refusal("No points are left to train on. Lower the share." if self.k else NONE_HELD, "data.validate")
        self.heavy |= trials.is_heavy(experiment.setup, self.n)

    def _measure(self, batch: trials.Batch) -> Work[None]:
        fits, cells, e_val = yield from as_part(0, 0.9, self._select(batch, self.k))
        e_out = yield from as_part(0.9, 0, self._e_out(batch, fits, cells))
        fixed = yield from as_part(0.9, 0.1, trials.fit(self.experiment.setup, batch, self.k))
        self.endings = self.endings.plus(fixed.fit)
        self.tally.add(winner_e_val=e_val, winner_e_out=e_out, fixed_e_val=fixed.e_val, fixed_e_out=fixed.e_out)

    def gaps(self, who: str) -> Floats:
        e_val, e_out = self.tally[f"{who}_e_val"], self.tally[f"{who}_e_out"]
        return measuring.gap(e_out, e_val[: len(e_out)])

    def results(self) -> Numbers:
        one, union = self.epsilon(self.k, 1), self.epsilon(self.k, self.models)
        found: Numbers = {"runs": self.tally.count, "models": self.models, "k": self.k}
        found |= {"hoeffding_epsilon": one, "union_epsilon": union}
        for who in ("winner", "fixed"):
            gaps = self.gaps(who)
            gap = summarize(gaps)
            found |= {f"{who}_{name}": summarize(self.tally[f"{who}_{name}"]).mean for name in ("e_val", "e_out")}
            found |= {f"{who}_optimism": gap.mean, f"{who}_se": gap.se, f"{who}_median": gap.median}
            found[f"{who}_flattered"] = share_of(gaps > 0)
            for name, epsilon in (("hoeffding", one), ("union", union)):
                found[f"{who}_beyond_{name}"] = epsilon and share_of(np.abs(gaps) > epsilon)
        return found


class SizeOfK(_Repeats):
    """For each K, on the same samples: the winner's E_val and E_out, and its E_out once retrained."""

    def __init__(self, experiment: Experiment) -> None:
        n = experiment.data.n
        self.ks = sorted({min(max(round(share * n), 1), n - 1) for share in _SHARES})
        super().__init__(experiment, len(self.ks) // 2 + 2)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return _Repeats.key(put(experiment, {"data.validate": "0"}))

    def _measure(self, batch: trials.Batch) -> Work[None]:
        width = 1 / (len(self.ks) + 1)
        whole, cells, _ = yield from as_part(0, width, self._select(batch, 0))
        found = {"by_e_in": (yield from as_part(width, 0, self._e_out(batch, whole, cells)))}
        for done, k in enumerate(self.ks, 1):
            fits, cells, found[f"e_val{k}"] = yield from as_part(done * width, width, self._select(batch, k))
            for name, of in (("minus", fits), ("retrained", whole)):
                found[f"{name}{k}"] = yield from as_part((done + 1) * width, 0, self._e_out(batch, of, cells))
            found[f"miss{k}"] = np.abs(measuring.gap(found[f"minus{k}"], found[f"e_val{k}"]))
        self.tally.add(**found)

    @property
    def statistic(self) -> str:
        asked = self.experiment.validation.average
        return asked if asked != "auto" else "median" if self.experiment.data.is_regression else "mean"

    def average(self, name: str) -> float | None:
        return getattr(summarize(self.tally[name]), self.statistic)

    def curve(self, name: str) -> Floats:
        """Against K: "e_val", "minus" for E_out(g⁻), "retrained" for E_out(g), or "miss" for |E_out(g⁻) − E_val|."""
        return np.array([self.average(f"{name}{k}") for k in self.ks], dtype=float)

    def standard_errors(self, name: str) -> Floats:
        return np.array([summarize(self.tally[f"{name}{k}"]).se for k in self.ks], dtype=float)

    def results(self) -> Numbers:
        found: Numbers = {"runs": self.tally.count, "models": self.models, "by_e_in_e_out": self.average("by_e_in")}
        minus = self.curve("minus")
        best = None if np.isnan(minus).all() else self.ks[int(np.nanargmin(minus))]
        for where, k in (("best", best), ("least", self.ks[0]), ("most", self.ks[-1])):
            found[f"{where}_k"] = k
            for ours, name in (("e_out", "retrained"), ("e_out_minus", "minus"), ("e_val", "e_val"), ("miss", "miss")):
                found[f"{where}_k_{ours}"] = self.average(f"{name}{k}")
        return found
