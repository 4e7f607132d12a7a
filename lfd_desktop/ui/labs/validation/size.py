"""The Size K view: too few validation points choose badly, and too many leave little to learn from."""

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import SELECTION
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.labs.validation.repeats import SizeOfK
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import GAP, dotted, small_print
from lfd_desktop.ui.labs.validation.grid_card import add_grid
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.marks import Area, Curve, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot, Span

_CURVES = {
    "e_val": ("E_val(g⁻)", "e_val", ""),
    "minus": ("E_out(g⁻)", "e_out", "dash"),
    "retrained": ("E_out(g)", "e_out", ""),
}


class SizeView(WorkbenchView[SizeOfK]):
    look_for = "A small K judges the models badly; a large K starves them. The best E_out(g⁻) often lies between."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("REPEAT")
        card.setting("validation.runs")
        card.setting("validation.average")
        add_grid(self, validation=False)
        self.errors, self.misses = Plot("The winner’s errors against K"), Plot("The miss of E_val")
        self.stack((self.errors, 3), (self.misses, 2))
        self._card = self.right.card("THE WINNER")
        self._table, self._said = self._card.add(NumberGrid()), small_print(self._card)
        self._table.setObjectName("sizes")
        self.add_examples(SELECTION)

    def draw(self, study: SizeOfK) -> None:
        experiment, numbers, ks = study.experiment, study.numbers(), np.array(study.ks)
        average, real = study.statistic, experiment.data.is_regression
        curves = {name: study.curve(name) for name in (*_CURVES, "miss")}
        marks, log = list[Mark](), real and average == "mean"
        for name, (label, role, dash) in _CURVES.items():
            if average == "mean" and not real:  # squared errors are too heavy in the tail for a band to mean much
                values, se = curves[name], study.standard_errors(name)
                marks.append(Area.between(1.0 * ks, values - se, values + se, role, 0.15))
            marks += dotted(ks, curves[name], role, label, dash)
        if (level := numbers["by_e_in_e_out"]) is not None:
            marks.append(Rule(y=level, width=2, dash="dot", role="e_in", label="E_out if chosen by E_in"))
        misses = dotted(ks, curves["miss"], GAP, "|E_out(g⁻) − E_val(g⁻)|")
        bound = np.array([study.epsilon(k, study.models) for k in study.ks], dtype=float)
        if not real:
            misses.append(Curve(ks, bound, dash="dash", role="union", label="union bound"))
        for plot, title, drawn, values in (
            (self.errors, "error", marks, np.r_[*(curves[name] for name in _CURVES), level or np.nan]),
            (self.misses, "miss", misses, np.r_[curves["miss"], np.minimum(bound, 1)]),
        ):
            plot.set_titles("validation points K" * (plot is self.misses), f"{average} {title}")
            plot.set_log(False, log)
            plot.set_range((0, study.n), _span(values, log))
            plot.draw(*drawn)
        self._card.heading.say(f"{average} of {text.count(study.tally.count, 'run')}".upper())
        rows = [(f"{k:,}", *(text.error(curves[name][i]) for name in _CURVES)) for i, k in enumerate(study.ks)]
        self._table.set([("K", "E_val", "E_out(g⁻)", "E_out(g)"), *rows])
        self._said.say(_summary(study, numbers))


def _span(values: np.ndarray, log: bool) -> Span:
    values = values[np.isfinite(values) & (values > 0)]
    if not len(values):
        return 0.1 * log, 1
    low, high = float(values.min()), float(values.max())
    middle = float(np.sort(values)[len(values) // 2])
    return (max(low, middle / 1e3) / 1.3, min(high, 1e3 * middle) * 1.3) if log else (0, 1.1 * high)


def _summary(study: SizeOfK, numbers: Numbers) -> str:
    said = f"The winner of {study.models:,} learns from N − K points as g⁻, then from all {study.n:,} as g."
    if (best := numbers["best_k"]) is not None:
        said += f" E_out(g⁻) is least at K = {best:,}."
    if study.experiment.data.is_regression and study.statistic == "mean":
        said += " Rare disasters can drive these means: [see the medians](set:validation.average=median)."
    return said
