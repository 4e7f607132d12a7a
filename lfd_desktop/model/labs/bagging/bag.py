"""Bagging the workbench's model: its members, and the errors of their vote as each is added."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.voting import bootstrap, times_drawn
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.votes import Members, Vote, answers
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.edits import change
from lfd_desktop.model.families.stepping import STOP_EARLY
from lfd_desktop.model.families.votes import BAGGED, DRAWS, Bagged, unbagged
from lfd_desktop.model.labs.bagging import words
from lfd_desktop.model.labs.parts import training_points
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.words import infinite
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.measuring import finite, mean_errors, point_errors, true_errors
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put

_ERRORS = ("e_in", "e_val", "e_test", "e_out")
_CURVES = (*_ERRORS, "e_oob", "oob_points", "ties", *(f"member_{name}" for name in _ERRORS))


class Bag(Study):
    """`curves[name][m − 1]` is of the first m members, or of the mth alone for `member_…`; NaN where there is none."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.n, self.is_regression = len(training_points(experiment.data)), experiment.data.is_regression
        self.size, self.draws = experiment.bagging.members, experiment.bagging.draws or self.n
        self._changes = {BAGGED.path: self.size, DRAWS.path: experiment.bagging.draws}
        self.bagged = Bagged(put(experiment.setup, self._changes))
        self.bagged.check(self.n)
        self.family = self.bagged.base
        self.run = Run(put(unbagged(experiment.setup), {STOP_EARLY.path: False}))  # one fit, to compare with
        self.heavy = self.run.heavy or self.family.cost(self.draws).heavy
        self.votes: list[Vote] = []  # of the first member, the first two, and so on
        self.curves = {name: np.full(self.size, np.nan) for name in _CURVES}
        self.one_class = 0  # members
        self.single: Measurements | None = None
        self._streams = Streams(experiment.data.seed)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return unbagged(experiment.setup), experiment.bagging.members, experiment.bagging.draws

    def grow(self) -> Work[None]:
        run, members, ones = self.run, Members([], self.is_regression), np.ones(self.size)
        yield from as_part(0, 0, run.grow())
        self.single, fitting = measure(run), 0.5 if run.target else 1.0
        sums = {name: np.zeros(sample.n) for name, sample in run.parts.items()}
        sums |= {"e_oob": np.zeros(self.n), "voters": np.zeros(self.n)}
        for rows, work in self.bagged.algorithm.batches(run.train, self._streams):
            first = len(self.votes)
            fit = yield from as_part((1 - fitting) * first / self.size, fitting, work)
            members.add(fit.g.each())
            self.endings = self.endings.plus(fit)
            self.one_class += 0 if self.is_regression else int((np.ptp(run.train.y[0, rows], axis=1) == 0).sum())
            self._count(slice(first, len(members.each)), fit.g, rows, sums)
            for m in range(first, len(members.each)):
                vote, share = Vote(members, ones[: m + 1]), (len(members.each) + m) / 2 / self.size
                for name, g in (("member_e_out", members.each[m]), ("e_out", vote)) if run.target else ():
                    (self.curves[name][m],) = yield from as_part(share, 0, true_errors(run.setup.data, g))
                self.votes.append(vote)

    @np.errstate(all="ignore")
    def _count(self, part: slice, members: Hypotheses, rows: Ints, sums: dict[str, Floats]) -> None:
        """Add these members' answers to the running sums, and measure the vote after each of them."""

        def running(name: str, more: Floats) -> Floats:
            total = sums[name] + more.cumsum(axis=0)
            sums[name] = total[-1]
            return total

        is_regression, curves = self.is_regression, self.curves
        for name, sample in self.run.parts.items():
            g = answers(members.on(sample), is_regression)
            vote = running(name, g) / np.arange(part.start + 1, part.stop + 1)[:, None]
            curves[name][part] = mean_errors(vote, sample.y, is_regression)
            curves[f"member_{name}"][part] = mean_errors(g, sample.y, is_regression)
            if name == "e_in":
                out = times_drawn(rows, self.n) == 0
                voters = running("voters", 1.0 * out)
                errors = point_errors(running("e_oob", g * out) / voters, sample.y, is_regression)
                curves["oob_points"][part] = judged = np.count_nonzero(voters, axis=-1)
                curves["e_oob"][part] = errors.sum(axis=-1, where=voters > 0) / judged
                curves["ties"][part] = np.nan if is_regression else np.count_nonzero(vote == 0, axis=-1)

    @property
    def added(self) -> int:
        """The members in the vote that is shown."""
        return min(self.experiment.bagging.added or self.size, len(self.votes))

    @property
    def vote(self) -> Vote | None:
        return self.votes[self.added - 1] if self.added else None

    def times_drawn(self, m: int) -> Ints:
        """How often member m, from 0, drew each training point."""
        return times_drawn(bootstrap(self._streams, m, 1, self.n, self.draws), self.n)[0]

    def sent(self, experiment: Experiment) -> Experiment:
        """The workbench, bagging as the lab does, at the vote that is shown."""
        step = self.added if 0 < self.added < self.size else None
        return change(experiment, self._changes | {"page": "workbench", "step": step})

    def remarks(self) -> list[str]:
        y = self.run.train.y
        odd = words.oddity(self.one_class, not self.is_regression and y.min() == y.max())
        found = [*self.endings.remarks(self.bagged.base, "member"), *filter(None, [odd])]
        return found + infinite(self.curves.get("e_out", np.empty(0)))

    @np.errstate(all="ignore")
    def results(self) -> Numbers:
        m, single = self.added, self.single
        found: Numbers = {"members": m, "draws": self.draws, **dict.fromkeys(_CURVES)}
        for name, curve in self.curves.items() if m else ():
            found[name] = finite(curve[:m].mean() if name.startswith("member") else curve[m - 1])
        alone, blended = single and finite(single.e_out), found["e_out"]
        return found | {
            "left_out": float((self.times_drawn(m - 1) == 0).mean()) if m else None,
            "expected_left_out": (1 - 1 / self.n) ** self.draws,
            "single_e_in": single and single.e_in.value,
            "single_e_val": single and single.e_val.value,
            "single_e_test": single and single.e_test.value,
            "single_e_out": alone,
            "gain": None if alone is None or blended is None else alone - blended,
        }
