"""E_in of the stump at every threshold: all that its learner looks at."""

import numpy as np

from lfd_desktop.core.learning.boosting import errors_by_threshold
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.families.trees.stump import Stumps
from lfd_desktop.model.families.trees.tree import tree_of
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.displays.trees.view import FamilyView
from lfd_desktop.ui.workbench.selection import Selection

_MOST_INPUTS = 2  # with more, only the chosen one is drawn: their ranges need not be alike
_MOST_STEPS = 4000


class Thresholds(FamilyView):
    family = Stumps

    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection, Plot("E in at every threshold", "threshold θ", "E_in"))

    def draw(self, measured: Measurements) -> None:
        run, data = measured.run, measured.run.setup.data
        if not self.plot.is_new("run", run):
            return
        g, x, marks, top = tree_of(run), run.train.x[0], list[Mark](), 0.0
        inputs = list(range(data.inputs)) if data.inputs <= _MOST_INPUTS else [max(int(g.nodes.i[0]), 0)]
        low, high = x[:, inputs].min(), x[:, inputs].max()
        margin = 0.05 * (high - low) or 0.5
        for role, i in zip(("series0", "series2"), inputs, strict=False):
            values, errors = errors_by_threshold(x[:, i], run.train.y[0], data.is_regression)
            every = 1 + len(values) // _MOST_STEPS
            edges, errors = np.r_[low - margin, values[::every], high + margin], np.r_[errors[0], errors[1::every]]
            marks.append(Curve(edges.repeat(2)[1:-1], errors.repeat(2), role=role, label=questions.input_name(data, i)))
            top = max(top, float(errors.max()))
        if g.splits and measured.e_in.value is not None:
            marks.append(Dots(g.nodes.theta[0], measured.e_in.value, 12, role="picked", label="g"))
        self.plot.set_range((low - margin, high + margin), (-0.03 * top, 1.08 * top or 1))
        self.plot.draw(*marks)
        best = "Each side answers its mean." if data.is_regression else "Each θ has the better of s = +1 and s = −1."
        only = f" This is the best of {text.count(data.inputs, 'input')}." * (data.inputs > _MOST_INPUTS)
        self.caption.say(f"E_in changes only where θ passes a point. {best}{only}")
