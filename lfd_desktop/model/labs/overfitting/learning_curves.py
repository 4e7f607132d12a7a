"""E_in and E_out of the simple and the complex model against N."""

from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import quadrature_for
from lfd_desktop.core.data.targets import Target, UniformTarget
from lfd_desktop.core.theory.summary import summarize
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.overfitting.pairs import Pairs
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.settings.experiment import Experiment

_SIZES = 16


@np.errstate(all="ignore")
def _variance(target: Target) -> float:
    if not (isinstance(target, UniformTarget) and target.is_regression):
        return 0.0
    rule = quadrature_for(target, target.f, nodes=0)
    f = target.f.on(rule.for_f)[0]
    return finite(float(rule.mean((f - f @ rule.shares) ** 2))) or 0.0


class LearningCurves(Pairs):
    """All runs share the workbench's f, and all N points train."""

    def __init__(self, experiment: Experiment) -> None:
        settings = experiment.overfitting
        self.target = trials.known_target(experiment.data)
        along = np.linspace(0, 1, _SIZES) ** 2  # closer together where the curves bend
        self.sizes = sorted({round(2 + (settings.largest - 2) * share) for share in along.tolist()})
        places = [(levels.setup_of(experiment), n) for n in self.sizes]
        super().__init__(experiment, places, settings.curve_runs, "overfitting.curve_runs", fresh_targets=False)
        self.baseline = _variance(self.target) + experiment.data.noise**2  # E_out of always answering the mean

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings = experiment.overfitting
        setup = trials.without_points(levels.setup_of(experiment))
        return setup, levels.asked(experiment), settings.largest, settings.curve_runs

    def record(self, i: int, batch: trials.Batch, simple: trials.Trial, complex_: trials.Trial) -> None:
        self.tallies[i].add(
            simple_e_in=simple.e_in, simple_e_out=simple.e_out, complex_e_in=complex_.e_in, complex_e_out=complex_.e_out
        )

    def curve(self, name: str) -> Floats:
        """Such as `simple_e_out`, at each size."""
        return np.array([self.average(tally[name]) for tally in self.tallies])

    def standard_errors(self, name: str) -> Floats:
        return np.array([summarize(tally[name]).se for tally in self.tallies], dtype=float)

    def changes(self, m: int) -> dict[str, Any]:
        """What makes model m the workbench's."""
        return self.ladder.changes(self.levels[m]) | levels.solving(self.experiment)

    def remarks(self) -> list[str]:
        return levels.remarks(self.experiment) + super().remarks()

    def crossing(self) -> int | None:
        """The least size from which the complex model stays ahead."""
        ahead = self.curve("complex_e_out") < self.curve("simple_e_out") * (1 - 1e-9)
        behind = np.flatnonzero(~ahead)
        first = behind[-1] + 1 if len(behind) else 0
        return self.sizes[first] if first < len(self.sizes) else None

    def results(self) -> Numbers:
        found: Numbers = {"runs": self.count, "largest": self.sizes[-1], "crossing": self.crossing()}
        for name in (f"{model}_{error}" for model in levels.NAMES for error in ("e_in", "e_out")):
            curve = [finite(value) for value in self.curve(name).tolist()]
            found |= {f"{name}_{n}": value for n, value in zip(self.sizes, curve, strict=True)}
            found |= {name: curve[-1], f"{name}_se": summarize(self.tallies[-1][name]).se}
        return found
