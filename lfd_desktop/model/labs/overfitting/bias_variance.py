"""E_out of a regression, taken apart into bias, variance and noise."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import regression_nodes
from lfd_desktop.core.data.targets import UniformTarget
from lfd_desktop.core.theory.summary import Moments, Tally, summarize
from lfd_desktop.model.labs.examples import reseeded
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.candidates import polynomial
from lfd_desktop.model.runs.measurements import finite
from lfd_desktop.model.runs.progress import as_part
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.transform import features_of

CLOUD = 100


def _listed(features: str, bias: bool) -> dict[str, Any]:
    return {"model.hypothesis": "custom", "model.features": features, "model.no_bias": not bias}


_MODELS = {
    "b": polynomial(0),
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
        **_MODELS[case_of(experiment)],
    }


class BiasVariance(Study):
    """All runs share one f. Averages over x are taken at the nodes of Gauss's rule."""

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
        self.target, self.features = target, features_of(data, self.setup.model)
        self.n = data.n - trials.held_out(data)
        trials.check_work(self.setup, self.n, self.runs, "overfitting.bias_runs")
        self.heavy = trials.is_heavy(self.setup, self.n)
        nodes, self._shares = regression_nodes(target)
        with np.errstate(all="ignore"):
            self.x, self.f, self._z = nodes[:, 0], target(nodes[None])[0], self.features(nodes)
        self.g = Moments(len(nodes))  # of g(x) over the runs: the mean is ḡ(x)
        self.weights = Moments(len(self.features.names))
        self.tally = Tally(self.runs)
        self.cloud: Floats = np.empty((0, len(nodes)))
        self.first: tuple[Floats, Floats] | None = None  # the sample of the first fit in the cloud

    @staticmethod
    def key(experiment: Experiment) -> object:
        data, runs = experiment.data, experiment.overfitting.bias_runs
        if case_of(experiment) == "workbench":
            return trials.without_points(experiment.setup), runs
        return classic_changes(experiment), data.seed, data.sample, runs

    def grow(self) -> Iterator[float]:
        for _, batch, start, width in trials.in_turns([trials.batches(self.setup, self.n, self.runs)], self.runs):
            fits = yield from as_part(start, width, trials.fit(self.setup, batch))
            with np.errstate(all="ignore"):
                g = fits.w @ self._z.T
            self.first = self.first or (batch.x[0, :, 0].copy(), batch.y[0].copy())
            self.cloud = np.concatenate([self.cloud, g[: CLOUD - len(self.cloud)]])
            self.g.add(g)
            self.weights.add(fits.w)
            self.tally.add(e_in=fits.e_in, e_out=fits.e_out)

    @np.errstate(all="ignore")
    def numbers(self) -> Numbers:
        e_out, noise = self.tally["e_out"], self.setup.data.noise**2
        bias, variance = (
            float(part @ self._shares) if len(e_out) else np.nan
            for part in ((self.g.mean - self.f) ** 2, self.g.variance)
        )
        return {
            "runs": len(e_out),
            "n_train": self.n,
            "bias": finite(bias),
            "variance": finite(variance),
            "noise": noise,
            "sum": finite(bias + variance + noise),
            "e_in": summarize(self.tally["e_in"]).mean,
            **summarize(e_out).named("e_out"),
            "worst_share": finite(float(e_out.max() / e_out.sum())) if len(e_out) else None,
            **{f"mean_w{j}": finite(w_j) for j, w_j in enumerate(self.weights.mean[:3].tolist())},
        }
