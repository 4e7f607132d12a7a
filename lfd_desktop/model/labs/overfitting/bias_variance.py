"""E_out of a regression, taken apart into bias, variance and noise."""

from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import quadrature_for
from lfd_desktop.core.data.quadrature import Quadrature
from lfd_desktop.core.data.targets import UniformTarget
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory.summary import Moments, Tally, summarize
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.examples import reseeded
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.words import infinite
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal

CLOUD = 100


def _listed(features: str, bias: bool) -> dict[str, Any]:
    return {"model.hypothesis": "custom", "model.features": features, "model.no_bias": not bias}


_MODELS = {
    "b": {"model.hypothesis": "polynomial", "model.order": 0},
    "ax": _listed("x1", bias=False),
    "line": {"model.hypothesis": "lines"},
    "ax2": _listed("x1^2", bias=False),
    "ax2b": _listed("x1^2", bias=True),
}


def case_of(experiment: Experiment) -> str:
    case = experiment.overfitting.case
    return (
        case if case != "auto" else "workbench" if experiment.data.is_regression and experiment.data.known else "line"
    )


def classic_changes(experiment: Experiment) -> dict[str, Any]:
    """What sets the workbench up as the chosen case of sin(πx)."""
    settings = experiment.overfitting
    data = {"task": "regress", "target": "sine", "n": settings.points, "noise": 0.0, "validate": "0"}
    learner = {"name": "solve", "loss": "squared", "penalty": "l2", "lam": settings.decay, "free_bias": False}
    return {
        **{f"data.{name}": value for name, value in data.items()},
        **{f"learner.{name}": value for name, value in learner.items()},
        "model.bagged": 0,
        **_MODELS[case_of(experiment)],
    }


class BiasVariance(Study):
    """All runs share one f. Averages over x are taken at the nodes that E_out uses."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.setup, self.runs = experiment.setup, experiment.overfitting.bias_runs
        if case_of(experiment) != "workbench":
            self.setup = reseeded(experiment, classic_changes(experiment))
        data = self.setup.data
        if not data.is_regression:
            raise Refusal("Bias and variance add up for squared error only, and the workbench classifies.", "data.task")
        target = trials.known_target(data)
        assert isinstance(target, UniformTarget)
        self.target, self.family = target, family_of(self.setup)
        self.n = data.n - trials.held_out(data)
        trials.check_work(trials.seconds(self.setup, self.n, self.runs), "overfitting.bias_runs")
        self.heavy = trials.is_heavy(self.setup, self.n)
        self.rule: Quadrature | None = None  # chosen by the first fit
        self.curves: dict[str, Floats] = {}  # f at its nodes
        self.span = -1.0, 1.0  # of f
        self.g, self.weights = Moments(), Moments()  # over the runs: the mean of g(x) is ḡ(x)
        self.tally = Tally(self.runs)
        self.cloud: list[Floats] = []
        self.first: tuple[Floats, Floats] | None = None  # the sample of the first fit in the cloud

    @staticmethod
    def key(experiment: Experiment) -> object:
        data, runs = experiment.data, experiment.overfitting.bias_runs
        if case_of(experiment) == "workbench":
            return trials.without_points(experiment.setup), runs
        return classic_changes(experiment), data.seed, data.sample, runs

    def grow(self) -> Work[None]:
        for _, batch, start, width in trials.in_turns([trials.batches(self.setup, self.n, self.runs)], self.runs):
            trial = yield from as_part(start, width, trials.fit(self.setup, batch))
            rule, g = self.rule or self._begin(batch, trial.fit.g), trial.fit.g
            at_once = 1 if g.weights is None else 1 + 300_000 // len(rule.x)
            for first in range(0, len(g), at_once):
                with np.errstate(all="ignore"):
                    curves = g[first : first + at_once].on(rule.for_h)
                self.cloud += list(curves[: CLOUD - len(self.cloud)].copy())
                self.g.add(curves)
                yield start + width
            if g.weights is not None:
                self.weights.add(g.weights)
            self.endings = self.endings.plus(trial.fit)
            self.tally.add(e_in=trial.e_in, e_out=trial.e_out)

    @np.errstate(all="ignore")
    def _begin(self, batch: trials.Batch, g: Hypotheses) -> Quadrature:
        self.rule = quadrature_for(self.target, g, nodes=0)
        self.curves["f"] = f = self.target.f.on(self.rule.for_f)[0]
        defined = f[np.isfinite(f) & (self.rule.shares > 1e-5)]
        self.span = float(defined.min(initial=np.inf)), float(defined.max(initial=-np.inf))
        self.first = batch.sample.x[0, :, 0].copy(), batch.sample.y[0].copy()
        return self.rule

    def remarks(self) -> list[str]:
        return super().remarks() + infinite(self.tally["e_out"])

    @np.errstate(all="ignore")
    def results(self) -> Numbers:
        e_out, noise = self.tally["e_out"], self.setup.data.noise**2
        gaps = (self.g.mean - self.curves.get("f", np.nan)) ** 2
        bias, variance = (
            float(self.rule.mean(part)) if self.rule and self.g.count else np.nan for part in (gaps, self.g.variance)
        )
        return {
            "runs": self.tally.count,
            "n_train": self.n,
            "bias": finite(bias),
            "variance": finite(variance),
            "noise": noise,
            "sum": finite(bias + variance + noise),
            "e_in": summarize(self.tally["e_in"]).mean,
            **summarize(e_out).named("e_out"),
            "worst_share": finite(float(e_out.max() / e_out.sum())) if len(e_out) else None,
            **{
                f"mean_w{j}": finite(w_j)
                for j, w_j in enumerate(self.weights.mean[: 3 * (self.weights.count > 0)].tolist())
            },
        }
