"""What the lab's studies share: a g that is relearned from each sample, or one h that is frozen beforehand."""

from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.learning.learner import Fit
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Work
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.labs.study import Study
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put


class Repeating(Study):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.setup, self.runs = experiment.setup, experiment.repeat.runs
        self.family: Family = family_of(self.setup)
        self.frozen, self.fresh = self.is_frozen(experiment), self.is_fresh(experiment)
        self.h: Hypotheses | None = None
        self._e_out_of_h = np.inf

    @staticmethod
    def is_frozen(experiment: Experiment) -> bool:
        return experiment.repeat.hypothesis == "frozen"

    @classmethod
    def is_fresh(cls, experiment: Experiment) -> bool:
        """A frozen h was learned from the workbench's f, so it keeps that f."""
        return experiment.repeat.fresh_targets and not cls.is_frozen(experiment) and trials.is_random(experiment.data)

    @classmethod
    def key(cls, experiment: Experiment) -> object:
        source = (
            (experiment.setup, experiment.step)
            if cls.is_frozen(experiment)
            else trials.without_points(experiment.setup)
        )
        return source, experiment.repeat.runs, cls.is_fresh(experiment)

    def check(self, sizes: Sequence[int]) -> None:
        """Refuse the runs at each of these N, if they would take too long."""
        setup = put(self.setup, {"learner.steps": 0}) if self.frozen else self.setup
        trials.check_work(sum(trials.seconds(setup, n, self.runs) for n in sizes), "repeat.runs")
        self.heavy = trials.is_heavy(self.setup, max(sizes)) or (self.frozen and Run(self.setup).heavy)

    def freeze(self) -> Work[None]:
        """h is the workbench's answer at its playhead: it is fixed before any fresh point is drawn."""
        if not self.frozen:
            return
        run, step = Run(self.setup), self.experiment.step
        for _ in run.grow():
            if step is not None and run.last >= step:
                break
            yield 0.0
        h = run.g(step)
        if h.is_blank:
            raise Refusal(
                "There is no h to freeze, as the workbench has learned nothing yet. Run it there, or relearn g.",
                "repeat.hypothesis",
            )
        e_out = run.e_out(h)
        self.h, self._e_out_of_h = h, np.inf if e_out is None else e_out

    def fit(self, batch: trials.Batch, held: int = 0) -> Work[trials.Trial]:
        if self.h is None:
            trial = yield from trials.fit(self.setup, batch, held)
            self.endings = self.endings.plus(trial.fit)
            return trial
        yield 1.0
        runs = batch.sample.runs
        copies = Fit.converged(self.h[np.zeros(runs, dtype=np.int64)])
        return trials.measured(self.setup.data, batch, copies, np.full(runs, self._e_out_of_h), held)
