"""The margin of a boundary that was set by hand, beside the widest that there is."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.learning.learner import CONVERGED
from lfd_desktop.core.learning.optimal_margin import in_features
from lfd_desktop.core.work import finish
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Figure

if TYPE_CHECKING:
    from lfd_desktop.model.families.linear.family import LinearModels
    from lfd_desktop.model.runs.run import Run

_QUICK_UP_TO = 6000  # entries in Z, for which the widest margin is found while the line is dragged


def least_score(run: Run, t: int) -> float:
    """The least y·s of a training point, which is above 0 if the boundary separates them."""
    return float((run.train.y * run.scores_on(run.g(t), run.train)).min())


@np.errstate(all="ignore")
def margin(family: LinearModels, run: Run, t: int) -> Figure:
    least, length = least_score(run, t), float(np.linalg.norm(run.g(t).numbers()[1:]))
    widest = _widest(family, run)
    best = f" The widest is {text.number(widest)}, the hard-margin SVM’s." if widest else ""
    if not (least > 0 and length > 0):
        return Figure("margin", "Margin", None, f"Only a boundary that gets every point right has one.{best}")
    where = "" if family.setup.model.hypothesis == "lines" else ", in Z-space"
    return Figure("margin", "Margin", least / length, f"The distance to the nearest point{where}.{best}")


def _widest(family: LinearModels, run: Run) -> float:
    """0 where there is none, or it would take long to find."""
    if (key := ("widest margin", family.features)) not in run.train.kept:
        (z, y), widest = run.train.through(family.features), 0.0
        if z.size <= _QUICK_UP_TO:
            found = finish(in_features(z[..., 1:], y, np.inf))
            widest = found.w_squared[0] ** -0.5 if found.stopped[0] == CONVERGED and found.w_squared[0] else 0.0
        run.train.kept[key] = (np.array(widest),)
    return float(run.train.kept[key][0])
