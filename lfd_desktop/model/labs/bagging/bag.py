"""Bagging the workbench's learner: its members, and the errors of their blend as each is added."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.lockstep import Lockstep
from lfd_desktop.core.models.votes import Members, answers, bootstrap, times_drawn
from lfd_desktop.model.labs.bagging import words
from lfd_desktop.model.labs.parts import training_points
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.words import diverged
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.candidates import Candidates, Fits
from lfd_desktop.model.runs.measurements import Measurements, finite, measure
from lfd_desktop.model.runs.progress import as_part
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put

_ERRORS = ("e_in", "e_val", "e_test", "e_out")
_CURVES = (*_ERRORS, "e_oob", "oob_points", "ties", *(f"member_{name}" for name in _ERRORS))


class Bag(Study):
    """`curves[name][m − 1]` is of the first m members, or of the mth alone for `member_…`; NaN where there is none."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.run = Run(experiment.setup)  # one fit to all the training points, to compare with
        self.n, self.is_regression = len(training_points(experiment.data)), experiment.data.is_regression
        self.size, self.draws = experiment.bagging.members, experiment.bagging.draws or self.n
        self._model = Candidates(experiment.setup)
        weights = self._model.sizes[0]
        limits.within(self.draws * weights, limits.ENTRIES, "entries in each member’s Z", "bagging.draws")
        self._model.check_work(self.draws, self.size, "Use fewer members, draws or steps.", "bagging.members")
        self.heavy = self._model.heavy or self.draws * weights**2 > 6e7
        self.w = np.zeros((self.size, weights))
        self.curves = {name: np.full(self.size, np.nan) for name in _CURVES}
        self.made = self.diverged = self.one_class = 0  # members
        self.single: Measurements | None = None
        self._streams = Streams(experiment.data.seed)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return experiment.setup, experiment.bagging.members, experiment.bagging.draws

    def grow(self) -> Iterator[float]:
        run = self.run
        for _ in run.grow():
            yield 0.0
        self.single = measure(run)
        sets = {"e_in": run.train, "e_val": run.validation, "e_test": run.test}
        sets = {name: sample for name, sample in sets.items() if sample.n}
        sums = {name: np.zeros(sample.n) for name, sample in sets.items()}
        sums |= {"e_oob": np.zeros(self.n), "voters": np.zeros(self.n)}
        voters = self.members()
        most = self._model.batch(max(self.draws, *(sample.n for sample in sets.values())))
        for first in range(0, self.size, most):
            rows = bootstrap(self._streams, first, min(most, self.size - first), self.n, self.draws)
            part, sample = slice(first, first + len(rows)), run.train.take(rows)
            fits = Fits(self._model, sample, Lockstep(self._streams.seed))
            yield from as_part(first / self.size, len(rows) / 2 / self.size, fits.grow())
            self.w[part] = fits.w[0][:, 0]
            self.diverged += fits.diverged
            self.one_class += 0 if self.is_regression else int((np.ptp(sample.y, axis=1) == 0).sum())
            self._count(part, rows, sets, sums)
            for m in range(first, part.stop) if run.target else ():
                self._true_errors(m, voters)
                self.made = m + 1
                yield (part.stop + m) / 2 / self.size
            self.made = part.stop

    @np.errstate(all="ignore")
    def _count(self, part: slice, rows: Ints, sets: dict[str, Sample], sums: dict[str, Floats]) -> None:
        """Add these members' answers to the running sums, and measure the blend after each of them."""

        def running(name: str, more: Floats) -> Floats:
            total = sums[name] + more.cumsum(axis=0)
            sums[name] = total[-1]
            return total

        error, curves = self.run.error, self.curves
        for name, sample in sets.items():
            g = answers(sample.scores(self.w[part]), self.is_regression)
            blend = running(name, g) / np.arange(part.start + 1, part.stop + 1)[:, None]
            curves[name][part] = error(blend, sample.y).mean(axis=-1)
            curves[f"member_{name}"][part] = error(g, sample.y).mean(axis=-1)
            if name == "e_in":
                out = times_drawn(rows, self.n) == 0
                voters = running("voters", 1.0 * out)
                errors = error(running("e_oob", g * out) / voters, sample.y)
                curves["oob_points"][part] = judged = np.count_nonzero(voters, axis=-1)
                curves["e_oob"][part] = errors.sum(axis=-1, where=voters > 0) / judged
                curves["ties"][part] = np.nan if self.is_regression else np.count_nonzero(blend == 0, axis=-1)

    @np.errstate(all="ignore")
    def _true_errors(self, m: int, voters: Members) -> None:
        run, noise = self.run, self.run.setup.data.noise
        assert run.target
        features, w = (
            (run.features, self.w[: m + 1].mean(axis=0)) if self.is_regression else (voters, self.alphas(m + 1))
        )
        self.curves["member_e_out"][m] = e_out(run.target, noise, run.features, self.w[m, None])[0]
        self.curves["e_out"][m] = e_out(run.target, noise, features, w[None])[0]

    @property
    def added(self) -> int:
        """The members in the blend that is shown."""
        return min(self.experiment.bagging.added or self.size, self.made)

    def members(self) -> Members:
        return Members([(self.run.features, self.w)], self.is_regression)

    def alphas(self, added: int) -> Floats:
        """One vote for each member that is in the bag."""
        return (np.arange(self.size) < added).astype(float)

    def times_drawn(self, m: int) -> Ints:
        """How often member m, from 0, drew each training point."""
        return times_drawn(bootstrap(self._streams, m, 1, self.n, self.draws), self.n)[0]

    def pinned(self, experiment: Experiment) -> Experiment:
        """The workbench, with G pinned on it. A vote is in no hypothesis set there, so its last member goes instead."""
        m = self.added
        if not m:
            return experiment
        w = self.w[:m].mean(axis=0) if self.is_regression else self.w[m - 1]
        by_hand = {"learner.start": "hand", "learner.weights": tuple(w.tolist()), "learner.steps": 0}
        after = pins.pin(experiment, measure(Run(put(experiment.setup, by_hand)).finish(), 0))
        label = f"{'average of' if self.is_regression else 'member'} {m:,}: {pins.describe(self.run)}"
        return put(after, {"pins": (*experiment.pins, put(after.pins[-1], {"label": label})), "page": "workbench"})

    def remark(self) -> str:
        y = self.run.setup.data.points.y[self.run.train_rows]
        return diverged(self.diverged, "member") or words.oddity(
            self.one_class, not self.is_regression and y.min() == y.max()
        )

    @np.errstate(all="ignore")
    def numbers(self) -> Numbers:
        m, single = self.added, self.single
        found: Numbers = {"members": m, "draws": self.draws}
        for name, curve in self.curves.items():
            found[name] = finite(float(curve[:m].mean() if name.startswith("member") else curve[m - 1])) if m else None
        alone, blended = single and single.e_out, found["e_out"]
        return found | {
            "left_out": float((self.times_drawn(m - 1) == 0).mean()) if m else None,
            "expected_left_out": (1 - 1 / self.n) ** self.draws,
            "single_e_in": single and single.e_in.value,
            "single_e_val": single and single.e_val.value,
            "single_e_test": single and single.e_test.value,
            "single_e_out": alone,
            "gain": None if alone is None or blended is None else alone - blended,
        }
