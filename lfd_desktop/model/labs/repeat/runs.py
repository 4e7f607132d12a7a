"""The workbench's experiment, run many times over."""

from collections.abc import Generator, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.training import REASONS
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.summary import Tally, share_of, summarize
from lfd_desktop.model.labs.repeat.repeating import Repeating
from lfd_desktop.model.labs.repeat.verdicts import Verdict, measured_epsilon, verdict, verdicts
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.progress import as_part, at_share
from lfd_desktop.model.runs.recipe import recipe_of
from lfd_desktop.model.settings.experiment import Experiment

CLOUD = 40  # hypotheses that are kept to be drawn


class Runs(Repeating):
    """As on the workbench, N counts the K points that validate, and each g is trained without them."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        data = experiment.data
        self.target = trials.known_target(data)
        self.held = trials.held_out(data)
        self.n = data.n - self.held
        self.check(data.n if self.n else 0, self.runs)
        self.rule = RULES[experiment.learner.name]
        self.estimated = not self.frozen and trials.is_estimated(self.setup, data.n)
        self.tally = Tally(self.runs)
        self.w_sum = np.zeros(len(self.features.names))
        self.cloud: Floats = np.empty((0, len(self.w_sum)))  # always learned from the workbench's own f
        self.first: tuple[Floats, Floats] | None = None  # x and y that the first of the cloud was trained on

    def grow(self) -> Iterator[float]:
        yield from self.freeze()
        done = 0
        for batch in trials.batches(self.setup, self.n + self.held, self.runs, self.fresh):
            share = len(batch.y) / self.runs
            fits = yield from as_part(done / self.runs, share, self.fit(batch, self.held))
            done += len(batch.y)
            more = yield from at_share(done / self.runs, self.further(fits))
            self._record(fits, more)
            if not self.fresh:
                self.keep(batch, fits)

    def further(self, fits: trials.Fits) -> Generator[None, None, dict[str, Floats]]:
        """Further figures of each run, for a study that wants them."""
        yield from ()
        return {}

    def keep(self, batch: trials.Batch, fits: trials.Fits) -> None:
        if len(self.cloud) < CLOUD:
            self.first = self.first or (batch.x[0, : self.n].copy(), batch.y[0, : self.n].copy())
            self.cloud = np.concatenate([self.cloud, fits.w[:CLOUD]])[: 1 if self.frozen else CLOUD]

    def verdicts(self, gaps: str = "gap") -> dict[str, Verdict]:
        """Empty for regression, which no bound here covers. `gaps` names the tally to judge."""
        if self.setup.data.is_regression:
            return {}
        settings = self.experiment.bounds
        found = verdicts(self.tally[gaps], self.n, len(self.w_sum), settings)
        if self.held:
            of_val, epsilon = self.tally[f"val_{gaps}"], bounds.hoeffding_epsilon(self.held, settings.delta)
            found["validation"] = verdict(of_val, epsilon, measured_epsilon(of_val, settings.delta))
        return found

    def numbers(self) -> Numbers:
        stopped = self.tally["stopped"]
        found: Numbers = {"runs": self.tally.count, "n_train": self.n, "n_val": self.held}
        for name in ("e_in", "e_val", "e_out", "gap", "steps"):
            found |= summarize(self.tally[name]).named(name)
        for code, reason in enumerate(REASONS):
            found[reason] = share_of(stopped == code)
        found["measured_epsilon"] = measured_epsilon(self.tally["gap"], self.experiment.bounds.delta)
        for name, each in self.verdicts().items():
            found |= {f"{name}_{part}": value for part, value in each._asdict().items()}
        return found

    @np.errstate(all="ignore")
    def _record(self, fits: trials.Fits, more: dict[str, Floats]) -> None:
        self.w_sum = self.w_sum + fits.w.sum(axis=0)
        self.tally.add(
            e_in=fits.e_in,
            e_val=fits.e_val,
            e_out=fits.e_out,
            gap=trials.gap(fits.e_out, fits.e_in),
            val_gap=None if fits.e_val is None else trials.gap(fits.e_out, fits.e_val),
            steps=None if self.frozen else fits.steps,
            stopped=None if self.frozen else fits.stopped,
            **more,
        )


class RunsWithCloud(Runs):
    """Boundaries learned from different targets would cross at random, so the cloud then has runs of its own."""

    def grow(self) -> Iterator[float]:
        counted = super().grow()
        if self.fresh:
            for share in counted:
                yield share
                if self.tally.count:
                    break
            for batch in trials.batches(self.setup, self.n + self.held, min(CLOUD, self.runs), series=1):
                fits = yield from at_share(self.tally.count / self.runs, self.fit(batch, self.held))
                self.keep(batch, fits)
        yield from counted


class RunsWithLosses(Runs):
    """With the rest of what the side panel shows."""

    def further(self, fits: trials.Fits) -> Generator[None, None, dict[str, Floats]]:
        yield from ()
        return self._side_panel(fits)

    @np.errstate(all="ignore")
    def _side_panel(self, fits: trials.Fits) -> dict[str, Floats]:
        train, objective = fits.train, recipe_of(self.setup).objective
        plus = (train.y > 0).mean(axis=-1)
        found = {"baseline": train.y.var(axis=-1) if self.setup.data.is_regression else np.minimum(plus, 1 - plus)}
        if self.rule.has_loss:
            found["loss"] = objective.mean_loss(train, fits.w)
            found["e_aug"] = found["loss"] + objective.penalty(fits.w, train.n)
        if self.rule.has_rate and not self.frozen:
            found["eta"] = fits.eta
        return found
