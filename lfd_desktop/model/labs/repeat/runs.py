"""The workbench's experiment, run many times over."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.learner import REASONS
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.summary import Moments, Tally, share_of, summarize
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.labs.repeat.repeating import Repeating
from lfd_desktop.model.labs.repeat.verdicts import Verdict, measured_epsilon, verdict, verdicts
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.labs.words import ESTIMATED, infinite
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.measuring import baselines, gap
from lfd_desktop.model.settings.experiment import Experiment

CLOUD = 40  # hypotheses that are kept to be drawn


class Runs(Repeating):
    """As on the workbench, N counts the K points that validate, and each g is trained without them."""

    is_about_f = True

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        data = experiment.data
        self.target = trials.known_target(data)
        self.held = trials.held_out(data)
        self.n = data.n - self.held
        self.check([data.n if self.n else 0])
        self.estimated = not self.frozen and trials.is_estimated(self.setup, data.n)
        self.tally = Tally(self.runs)
        self.weights = Moments()
        self.counted = list[str]()  # the names of the model's own counts in the tally
        self.cloud: list[Hypotheses] = []  # always learned from the workbench's own f
        self.first: tuple[Floats, Floats] | None = None  # x and y that the first of the cloud was trained on

    def grow(self) -> Work[None]:
        yield from self.freeze()
        done = 0
        for batch in trials.batches(self.setup, self.n + self.held, self.runs, self.fresh):
            trial = yield from as_part(done / self.runs, batch.sample.runs / self.runs, self.fit(batch, self.held))
            done += batch.sample.runs
            self._record(trial, (yield from as_part(done / self.runs, 0, self.further(trial))))
            if not self.fresh:
                self.keep(trial)

    def further(self, trial: trials.Trial) -> Work[dict[str, Floats]]:
        """Further figures of each run, for a study that wants them."""
        yield from ()
        return {}

    def keep(self, trial: trials.Trial) -> None:
        if room := (1 if self.frozen else CLOUD) - len(self.cloud):
            self.first = self.first or (trial.train.x[0].copy(), trial.train.y[0].copy())
            self.cloud += trial.fit.g[:room].each()

    def remarks(self) -> list[str]:
        found = super().remarks() + infinite(self.tally["e_out"]) + [ESTIMATED] * self.estimated
        disasters = "Rare disasters can drive a mean of squared errors: read the median too."
        return found + [disasters] * self.setup.data.is_regression

    def verdicts(self, gaps: str = "gap") -> dict[str, Verdict]:
        """Empty for regression, which no bound here covers. `gaps` names the tally to judge."""
        if self.setup.data.is_regression:
            return {}
        settings = self.experiment.bounds
        found = verdicts(self.tally[gaps], self.n, self.family.capacity.d_vc, settings)
        if self.held:
            of_val, epsilon = self.tally[f"val_{gaps}"], bounds.hoeffding_epsilon(self.held, settings.delta)
            found["validation"] = verdict(of_val, epsilon, measured_epsilon(of_val, settings.delta))
        return found

    def results(self) -> Numbers:
        stopped = self.tally["stopped"]
        found: Numbers = {"runs": self.tally.count, "n_train": self.n, "n_val": self.held}
        for name in ("e_in", "e_val", "e_out", "gap", "steps", *self.counted):
            found |= summarize(self.tally[name]).named(name)
        for code, reason in enumerate(REASONS):
            found[reason] = share_of(stopped == code)
        found["measured_epsilon"] = measured_epsilon(self.tally["gap"], self.experiment.bounds.delta)
        for name, each in self.verdicts().items():
            found |= {f"{name}_{part}": value for part, value in each._asdict().items()}
        return found

    @np.errstate(all="ignore")
    def _record(self, trial: trials.Trial, more: dict[str, Floats]) -> None:
        if (w := trial.fit.g.weights) is not None:
            self.weights.add(w)
        self.counted = list(trial.fit.counts)
        self.tally.add(
            e_in=trial.e_in,
            e_val=trial.e_val,
            e_out=trial.e_out,
            gap=gap(trial.e_out, trial.e_in),
            val_gap=None if trial.e_val is None else gap(trial.e_out, trial.e_val),
            steps=None if self.frozen else trial.fit.steps,
            stopped=None if self.frozen else trial.fit.stopped,
            eta=trial.fit.eta,
            **trial.fit.counts,
            **more,
        )


class RunsWithCloud(Runs):
    """Boundaries learned from different targets would cross at random, so the cloud then has runs of its own."""

    is_about_f = False

    def grow(self) -> Work[None]:
        counted = super().grow()
        if self.fresh:
            for share in counted:
                yield share
                if self.tally.count:
                    break
            for batch in trials.batches(self.setup, self.n + self.held, min(CLOUD, self.runs), series=1):
                work = trials.fit(self.setup, batch, self.held)
                self.keep((yield from as_part(self.tally.count / self.runs, 0, work)))
        yield from counted


class RunsWithLosses(Runs):
    """With the rest of what the side panel shows."""

    def further(self, trial: trials.Trial) -> Work[dict[str, Floats]]:
        yield from ()
        with np.errstate(all="ignore"):
            baseline = baselines(trial.train, self.setup.data.is_regression)
            return self.family.losses(trial.fit.g, trial.train) | {"baseline": baseline}
