"""Linear models: the views of their features and weights, and PLA's update as arrows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.families.linear.margin import least_score
from lfd_desktop.model.families.linear.own import OwnLearner
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.run import Run
from lfd_desktop.ui.widgets.marks import Arrow, Mark
from lfd_desktop.ui.workbench.displays.bands import margin_band
from lfd_desktop.ui.workbench.displays.display import Display
from lfd_desktop.ui.workbench.displays.linear.weight_space import WeightSpace
from lfd_desktop.ui.workbench.displays.linear.weight_views import WeightBars, WeightPaths
from lfd_desktop.ui.workbench.displays.linear.z_space import ZSpace

if TYPE_CHECKING:
    from lfd_desktop.ui.workbench.canvas import RunCanvas


class LinearDisplay(Display):
    family = LinearModels
    views = {"z": ZSpace, "weights": WeightSpace, "bars": WeightBars, "paths": WeightPaths}

    def under(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """The built-in learner beside the user's own; or the margin of a boundary that was set by hand."""
        if isinstance(family := measured.run.family, OwnLearner):
            built_in = family.restore(family.theirs(measured.run, measured.t))
            return canvas.line(built_in, width=7, alpha=0.45, role="picked", label="built-in")
        least = least_score(measured.run, measured.t) if measured.run.family.has_figures else 0
        return margin_band(canvas, measured.g, least) if least > 0 else []

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        t = canvas.followed_step(measured)
        return [] if t is None or measured.run.picked(t) is None else _arrows(canvas, measured.run, t)


def _arrows(canvas: RunCanvas, run: Run, t: int) -> list[Mark]:
    """w + y·x as vectors in the plane, without w₀. Both shrink alike if they would leave the view."""
    linear = run.family.linear
    features = linear.features if linear and not linear.loss_name else None
    if canvas.kind != "plane" or not isinstance(features, Polynomial) or features.order != 1:
        return []
    w, after, extent = (
        run.current(t).numbers()[1:] * features.radius,
        run.current(t + 1).numbers()[1:] * features.radius,
        canvas.extent,
    )
    room = 0.4 * np.array([extent.right - extent.left, extent.top - extent.bottom])
    shrink = 1 / max(1, *np.abs(w) / room, *np.abs(after) / room)
    origin, tip, next_tip = (tuple(features.centre + shrink * v) for v in (0 * w, w, after))
    return [
        Arrow(origin, next_tip, role="ghost", width=1.5),
        Arrow(origin, tip, "**w**"),
        Arrow(tip, next_tip, "y·**x**", role="picked", width=2.5),
    ]
