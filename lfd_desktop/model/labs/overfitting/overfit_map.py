"""How much worse the complex fit is than the simple one, over N and the noise, and over N and the target's order."""

import math
from typing import Any, NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.targets import Target
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory.summary import median, share_of, summarize
from lfd_desktop.model.labs.examples import reseeded
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.overfitting.pairs import Pairs
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.measuring import finite, gap
from lfd_desktop.model.settings import sampling
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup

MAPS = ("noise", "complexity")
SIZES = tuple(range(20, 131, 10))
ROWS = 11
CLASSIC = {
    "data.task": "regress",
    "data.target": "polynomial",
    "data.complexity": 20,
    "data.noise": math.sqrt(0.1),
    "model.basis": "legendre",
    "learner.name": "solve",
    "learner.loss": "squared",
    "learner.penalty": "l2",
    "learner.lam": 0.0,
}


class Example(NamedTuple):
    """One run, with the simple fit first in each pair."""

    target: Target
    points: Points
    g: tuple[Hypotheses, ...]
    e_in: tuple[float, ...]
    e_out: tuple[float, ...]
    overfit: float


def _base(experiment: Experiment) -> Setup:
    if experiment.overfitting.map_of == "workbench":
        return trials.without_points(levels.setup_of(experiment))
    return reseeded(experiment, CLASSIC)


class OverfitMap(Pairs):
    """Each run draws its own f, where f is random. Cells are numbered by map, then row, then column."""

    is_about_f = True

    def __init__(self, experiment: Experiment) -> None:
        self.base = base = _base(experiment)
        trials.known_target(base.data)
        real = base.data.is_regression
        self.noises = [math.sqrt(row / 5) if real else row / 25 for row in range(ROWS)]
        self.complexities = [max(2 * row, 1) if real else row + 1 for row in range(ROWS)]
        of_order = sampling.blank(put(base.data, {"target": "polynomial", "scale": "none"}))
        rows = [put(base, {"data.noise": noise}) for noise in self.noises]
        rows += [put(base, {"data": of_order, "data.complexity": order}) for order in self.complexities]
        places = [(setup, n) for setup in rows for n in SIZES]
        super().__init__(
            experiment, places, experiment.overfitting.map_runs, "overfitting.map_runs", fresh_targets=True
        )
        self.examples: dict[tuple[int, str], Example] = {}
        self._averages = {kind: np.full(len(places), np.nan) for kind in ("mean", "median")}

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings, data = experiment.overfitting, experiment.data
        source = _base(experiment) if settings.map_of == "workbench" else (data.seed, data.sample)
        return source, levels.asked(experiment), settings.map_runs

    @property
    def cell(self) -> int:
        settings = self.experiment.overfitting
        return (MAPS.index(settings.cell_map) * ROWS + settings.cell_row) * len(SIZES) + settings.cell_column

    @property
    def example(self) -> Example | None:
        return self.examples.get((self.cell, self.experiment.overfitting.example))

    def maps(self) -> Floats:
        """(2, rows, sizes), with NaN where a cell has no run yet."""
        return self._averages[self.experiment.overfitting.average].reshape(len(MAPS), ROWS, len(SIZES)).copy()

    def changes(self) -> dict[str, Any]:
        """What sets the workbench up like the chosen cell, with the complex model."""
        setup, n = self.places[self.cell]
        cell = {"target": setup.data.target, "noise": setup.data.noise, "complexity": setup.data.complexity}
        return {
            **(
                CLASSIC | {"model.bagged": 0}
                if self.experiment.overfitting.map_of == "classic"
                else levels.solving(self.experiment)
            ),
            **{f"data.{name}": value for name, value in (cell | {"n": n, "validate": "0"}).items()},
            **self.ladder.changes(self.levels[1]),
        }

    def remarks(self) -> list[str]:
        own = self.experiment.overfitting.map_of == "workbench"
        return levels.remarks(self.experiment) * own + super().remarks()

    @np.errstate(all="ignore")
    def record(self, i: int, batch: trials.Batch, simple: trials.Trial, complex_: trials.Trial) -> None:
        overfit = gap(complex_.e_out, simple.e_out)
        self.tallies[i].add(overfit=overfit)
        so_far = self.tallies[i]["overfit"]
        for kind, averages in self._averages.items():
            averages[i] = self.average(so_far, kind)
        middle = median(so_far)
        for name in ("typical", "worst"):
            kept = self.examples.get((i, name))
            rivals = np.append(overfit, [kept.overfit] if kept else [])
            run = int(np.abs(rivals - middle).argmin() if name == "typical" else rivals.argmax())
            if run < len(overfit):
                self.examples[i, name] = _example(batch, (simple, complex_), run, float(overfit[run]))

    def results(self) -> Numbers:
        setup, n = self.places[self.cell]
        overfit, example = self.tallies[self.cell]["overfit"], self.example
        mean, se, middle, sd = summarize(overfit)
        found: Numbers = {"runs": self.count, "cell_n": n, "cell_noise": setup.data.noise}
        found |= {"cell_complexity": setup.data.complexity if setup.data.target == "polynomial" else None}
        found |= {"cell_mean": mean, "cell_se": se, "cell_median": middle, "cell_sd": sd}
        found["cell_share"] = share_of(overfit > 0)
        for name, cells in zip(MAPS, self.maps(), strict=True):
            found[f"{name}_map_share"] = float((cells > 0).mean())
        for m, name in enumerate(levels.NAMES):
            found[f"{name}_e_in"] = example and finite(example.e_in[m])
            found[f"{name}_e_out"] = example and finite(example.e_out[m])
        return found


def _example(batch: trials.Batch, pair: tuple[trials.Trial, trials.Trial], run: int, overfit: float) -> Example:
    """Copies, since a view would keep its whole batch in memory."""
    return Example(
        batch.target.only([run]),
        Points.drawn(batch.sample.x[run].copy(), batch.sample.y[run].copy()),
        tuple(fits.fit.g[[run]] for fits in pair),
        tuple(float(fits.e_in[run]) for fits in pair),
        tuple(float(fits.e_out[run]) for fits in pair),
        overfit,
    )
