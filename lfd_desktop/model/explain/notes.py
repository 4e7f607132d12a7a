"""What there is to say about fits: anything odd in their points or settings, and how they ended."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lfd_desktop.core.data.e_out import accuracy
from lfd_desktop.core.learning.learner import DIVERGED, INFEASIBLE, LIMIT, REASONS, Fit
from lfd_desktop.core.learning.solvers import rank
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.settings.schema import settings_of
from lfd_desktop.model.settings.setup import Setup

if TYPE_CHECKING:
    from lfd_desktop.model.runs.measurements import Measurements
    from lfd_desktop.model.runs.run import Run

INFINITE = "E_out is infinite: somewhere in the range of x, g has a pole, is undefined or overflows."


class Endings(NamedTuple):
    """How many fits there were, and how many of them did not come to rest."""

    fits: int = 0
    at_limit: int = 0
    diverged: int = 0
    infeasible: int = 0

    def plus(self, more: Fit | Endings) -> Endings:
        if isinstance(more, Fit):
            counts = np.bincount(more.stopped, minlength=len(REASONS)).tolist()
            more = Endings(len(more.stopped), counts[LIMIT], counts[DIVERGED], counts[INFEASIBLE])
        return Endings(*(mine + theirs for mine, theirs in zip(self, more, strict=True)))

    def remarks(self, family: Family, noun: str = "fit") -> list[str]:
        of_all = f"of {text.count(self.fits, noun)}"
        found = [f"{self.diverged:,} {of_all} diverged: η is too large. Lower it, or make it automatic."]
        limit = f"{self.at_limit:,} {of_all} stopped at the step limit. {family.at_limit}"
        none = f"{self.infeasible:,} {of_all} had no hard margin, so get every point wrong. Use a finite C."
        return found * (self.diverged > 0) + [limit] * (self.at_limit > 0) + [none] * (self.infeasible > 0)


def why_stopped(run: Run) -> str:
    return run.family.why_stopped(run) if run.stopped else ""


def oddities(run: Run) -> list[str]:
    """Of a run that has made its steps. The most telling come first."""
    data, n = run.setup.data, run.train.n
    if not len(data.points):
        return ["No points yet. Click the canvas to place some, or choose a target."]
    if not n:
        return ["Every point is held out, so there is nothing to train on. Lower the validation share."]
    x, y, found = run.train.x[0], run.train.y[0], []
    if n == 1:
        found.append("One point cannot decide much. Add more.")
    elif not data.is_regression and y.min() == y.max():
        found.append(f"Every training point is {'+1' if y[0] > 0 else '−1'}. Add some of the other class.")
    elif not data.is_regression and _both_labels_on_a_spot(x, y):
        found.append("One spot carries both labels, so no boundary can get every point right.")
    if n > 2 and data.inputs == 2 and rank(x - x[0]) < 2:
        found.append("The points lie on one line, so they say nothing about either side of it.")
    return found + run.family.remarks(run)


def idle(family: Family, asked: Collection[str] = ()) -> list[str]:
    """A remark on each setting that was asked for, or is not at its default, and that this model ignores."""
    uses, found = family.uses, []
    unasked = {"learner.name", "learner.steps", *["learner.loss"] * family.is_regression}  # others may have left these
    for path, setting in settings_of(Setup).items():
        is_set = path.startswith("learner.") and path not in unasked and setting.of(family.setup) != setting.default
        is_line = path == "model.order" and family.is_on_ladder and family.linear
        if setting.flag and not (path in uses or is_line or path.startswith("data.")) and (is_set or path in asked):
            found.append(f"{setting.title} (--{setting.flag}) has no effect on this model: {family.title}.")
    return found


def e_out_accuracy(measured: Measurements) -> float | None:
    target = measured.run.target
    with np.errstate(all="ignore"):
        return accuracy(target, measured.g) if target and math.isfinite(measured.e_out or 0) else None


def _both_labels_on_a_spot(x: np.ndarray, y: np.ndarray) -> bool:
    first = np.sort(x[:, 0])
    if not (first[1:] == first[:-1]).any():
        return False
    order = np.argsort(x @ np.sqrt(np.arange(2, x.shape[1] + 2)) ** np.pi)  # equal rows end up side by side
    x, y = x[order], y[order]
    return bool(((x[1:] == x[:-1]).all(axis=1) & (y[1:] != y[:-1])).any())
