"""The Folds view: each g⁻ on the canvas, with the points that it never saw."""

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import SELECTION
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.labs.validation.cross import FoldByFold
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import Tiles, role_of, small_print
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.labels import Formula
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import sticks

_THIN, _HALOS, _BARS, _RESIDUALS = 30, 20, 300, 2000  # the most that are drawn of each


class FoldsView(WorkbenchView[FoldByFold]):
    look_for = "Step through the folds: each g⁻ is judged only on the hollow points, which it never saw."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("VALIDATE")
        card.setting("validation.method")
        card.setting("validation.folds", lambda e: e.validation.method == "folds")
        card.sentence(_whose_points, key="validation.method")
        self.add_setup()
        self.canvas, self.bars = Canvas("The fold"), Plot("The error of each fold", "", "error")
        self.transport = self.add_transport("validation.fold", "fold")
        self.bars.pressed.connect(lambda x, _: self.transport.playhead.jump(round(x)))
        self.stack((self.canvas, 5), (self.transport, 0), (self.bars, 2))
        card = self.right.card("g⁻, WITHOUT THE HOLLOW POINTS")
        self._minus, self._alike = Tiles(card, "e_val", "e_out"), small_print(card)
        card = self.right.card("ALL THE FOLDS", lambda e: e.validation.method != "holdout")
        card.add(Formula(r"E_{\text{cv}} = \frac{1}{V} \sum_{v=1}^{V} E_{\text{val}}^{(v)}(g_v^-)", 1.05))
        self._cv, self._spread = Tiles(card, "e_cv"), small_print(card)
        self._whole = Tiles(self.right.card("g, WITH THE HOLLOW POINTS"), "e_in", "e_test", "e_out")
        self.add_examples(SELECTION)

    def remedy(self, refusal: Refusal) -> str:
        experiment = self.document.experiment
        if (
            refusal.path == "validation.folds"
            and experiment.validation.folds > (~experiment.data.points.held).sum() > 1
        ):
            return "[Leave one out](set:validation.method=loo)"
        return super().remedy(refusal)

    def draw(self, study: FoldByFold) -> None:
        experiment, numbers = study.experiment, study.numbers()
        points = experiment.data.points.holding(study.held())[study.rows]
        self.canvas.follow(put(experiment.data, {"points": points}), experiment.view, lambda: self._paint(study))
        self.transport.follow(study.count)
        for widget in (self.transport, self.bars):
            widget.setVisible(not study.holds_out)
        self._draw_bars(study, numbers)
        data, whole = experiment.data, study.whole
        known = {"e_out": "f is known"} if data.known else {}
        self._minus.say(numbers | {"e_out": numbers["e_out_minus"]}, {"e_val": _tally(study, numbers)} | known)
        y = points.y[points.held]
        alike = not data.is_regression and len(y) > 1 and y.min() == y.max()
        self._alike.say_or_hide(
            f"All {len(y):,} are {text.number(y[0]).rjust(2, '+')}: this tests only one class." * bool(alike)
        )
        self._cv.say(numbers, {"e_cv": f"the mean of {study.count:,} folds"})
        low, high = (text.error(numbers[name]) for name in ("best_fold", "worst_fold"))
        self._spread.say(f"Folds range from {low} to {high}. They share points, so no bound here covers E_cv.")
        tested = {"e_test": whole.e_test.tally if whole else ""} if data.test else {}
        self._whole.say(numbers, {"e_in": whole.e_in.tally if whole else ""} | tested | known)

    def _paint(self, study: FoldByFold) -> None:
        canvas, g = self.canvas, study.g_minus()
        points, folding = canvas.data.points, study.folding
        canvas.show_fit(g, "g⁻")
        others = np.flatnonzero(~np.isnan(folding.errors[:_THIN]) & (study.count > 1))
        canvas.show_thin([folding.g_minus(fold) for fold in others.tolist()], "other folds")
        canvas.show_points()
        marks = list[Mark]()
        if points.held.sum() <= _HALOS:  # a few hollow points are hard to find
            across, up = canvas.places()
            marks.append(Dots(across[points.held], up[points.held], 28 * canvas.shrink, role="e_val", alpha=0.22))
        if g is not None:
            held, numbers = points[points.held], study.numbers()
            s = g.scores(held.x)[0]
            if not canvas.data.is_regression:
                wrong = points.held.copy()
                wrong[points.held] = ~(held.y * s > 0)
                marks.append(canvas.ringed(wrong, label="mistake"))
            elif canvas.kind == "graph" and len(s) <= _RESIDUALS:
                marks.append(Curve(*sticks(held.x[:, 0], held.y, held.x[:, 0], s), role="e_val", label="residual"))
            said = f"E_val = {text.error(numbers['e_val'])} ({_tally(study, numbers)})"
            marks.append(Note(0.01, 0.99, said, (0, 0), pinned=True, boxed=True, size=1, role="e_val"))
        canvas.over.draw(*marks)

    def _draw_bars(self, study: FoldByFold, numbers: Numbers) -> None:
        errors, count, v = study.folding.errors, study.count, study.fold
        starts = np.unique(np.linspace(0, count, _BARS, endpoint=False).astype(int))  # a bar averages its folds
        ends = np.r_[starts[1:], count]
        heights, gap = np.add.reduceat(np.minimum(errors, 1e300), starts) / (ends - starts), 0.1 * (count <= 60)
        marks: list[Mark] = [
            Bars(v + 0.5, v + 1.5, -np.inf, np.inf, role="picked", alpha=0.25),
            *[Rule(v + 1, role="picked")] * (count > 100),
            Bars(starts + 0.5 + gap, ends + 0.5 - gap, 0, heights, role="e_val", alpha=0.7, label="E_val of each g⁻"),
        ]
        lines = {"e_cv": "E_cv", "e_in": "E_in(g)", "e_out": "E_out(g)"}
        levels = {name: level for name in lines if (level := finite(numbers[name])) is not None}
        for name, level in levels.items():
            label = f"{lines[name]} {text.error(level)}"
            marks.append(Rule(y=level, width=2, dash="dash" * (name != "e_cv"), role=role_of(name), label=label))
        top = max([*heights[~np.isnan(heights)], *levels.values()], default=0)
        self.bars.set_range((0.5, count + 0.5), (0, 1.08 * top or 1))
        self.bars.set_ticks("bottom", [(fold, str(fold)) for fold in range(1, count + 1)] if count <= 20 else None)
        self.bars.draw(*marks)


def _tally(study: FoldByFold, numbers: Numbers) -> str:
    k, error = int(numbers["k"] or 0), numbers["e_val"]
    return (
        text.count(k, "point") if study.experiment.data.is_regression or error is None else f"{round(error * k)} of {k}"
    )


def _whose_points(experiment: Experiment) -> str:
    held = experiment.data.points.held
    if experiment.validation.method == "holdout" or not held.any():
        return ""
    said = f"The folds share out the {(~held).sum():,} training points; the {held.sum():,} held out stay clean."
    return said + " [Use all](set:data.validate=0)" * (experiment.data.validate != "0")
