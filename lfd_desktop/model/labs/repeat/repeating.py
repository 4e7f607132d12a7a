"""What the lab's studies share: a g that is relearned from each sample, or one h that is frozen beforehand."""

from collections.abc import Generator, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.training import CONVERGED
from lfd_desktop.model.labs.study import Study
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.transform import features_of


class Repeating(Study):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.setup, self.runs = experiment.setup, experiment.repeat.runs
        self.features = features_of(experiment.data, experiment.model)
        self.frozen, self.fresh = self.is_frozen(experiment), self.is_fresh(experiment)
        self.h: Floats | None = None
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

    def check(self, n: int, runs: float) -> None:
        trials.check_work(self.setup, n, runs, "repeat.runs")
        self.heavy = trials.is_heavy(self.setup, n) or (self.frozen and Run(self.setup).heavy)

    def freeze(self) -> Iterator[float]:
        """h is the workbench's answer at its playhead: it is fixed before any fresh point is drawn."""
        if not self.frozen:
            return
        run, step = Run(self.setup), self.experiment.step
        for _ in run.grow():
            if step is not None and run.last >= step:
                break
            yield 0.0
        h = run.g(run.last if step is None else min(step, run.last))
        if not h.any():
            raise Refusal(
                "There is no h to freeze, since w = 0 on the workbench. Run the learner there, or relearn g.",
                "repeat.hypothesis",
            )
        e_out = run.e_out(h)
        self.h, self._e_out_of_h = h, np.inf if e_out is None or np.isnan(e_out) else e_out

    def fit(self, batch: trials.Batch, held: int = 0) -> Generator[float, None, trials.Fits]:
        if self.h is None:
            return (yield from trials.fit(self.setup, batch, held))
        train, validation = trials.split(trials.sample_of(self.setup, batch), held)
        yield 1.0
        runs = len(batch.y)
        w, e_out = np.tile(self.h, (runs, 1)), np.full(runs, self._e_out_of_h)
        e_in, e_val = (trials.errors(self.setup, part, w) if part.n else None for part in (train, validation))
        assert e_in is not None
        return trials.Fits(
            train, w, e_in, e_val, e_out, np.zeros(runs, dtype=np.int64), np.full(runs, CONVERGED), np.ones(runs)
        )
