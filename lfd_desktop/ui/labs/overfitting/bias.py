"""The cloud of fits, their mean and their spread, and the three parts of E_out."""

import numpy as np

from lfd_desktop.model.edits import SETTINGS, change
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.overfitting.bias_variance import BiasVariance, case_of, classic_changes
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.labs.words import signed
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.labs.quantities import small_print
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.labels import Formula, NumberGrid, Tile
from lfd_desktop.ui.widgets.marks import Area, Bars, Curve, Dots, Mark
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import bundle, point_size

_PARTS = {"bias": "series0", "variance": "series1", "noise": "ghost"}
_DOMINANT = 0.01  # one run in thousands that carries this share of the mean


def _classic(experiment: Experiment) -> bool:
    return case_of(experiment) != "workbench"


def _own(experiment: Experiment) -> bool:
    return not _classic(experiment)


class _Case(Choice):
    """Shows the case that "auto" stands for."""

    def display(self, experiment: Experiment, value: str) -> None:
        cases = {name: title for name, title in SETTINGS[self.path].choices.items() if name != "auto"}
        self.combo.offer(cases, case_of(experiment))


class _Sum(Plot):
    def restyle(self) -> None:
        super().restyle()
        self.setFixedHeight(theme.px(112))


class BiasView(WorkbenchView[BiasVariance]):
    look_for = (
        "Bias is how far the mean fit ḡ is from f; variance is how far the fits stray from ḡ. Try h = b, or λ = 0.1."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("BIAS AND VARIANCE")
        card.add(_Case(document, "overfitting.case", ""))
        card.setting("overfitting.points", _classic)
        card.setting("overfitting.decay", _classic)
        card.setting("overfitting.bias_runs")
        self.send = parts.sender(self, card, lambda _, e: change(e, classic_changes(e)), when=_classic)
        self.add_setup(_own, _own, _own)
        self.cloud, self.band = Plot("The cloud of fits", "x", "y"), Plot("The mean fit and its spread", "x")
        self.sum = _Sum("The parts of E_out")
        self.stack((row(self.cloud, self.band, even=True), 1), (self.sum, 0))
        card = self.right.card("THE PARTS OF E_out")
        self.tiles = {name: Tile(name, "muted" if name == "noise" else role) for name, role in _PARTS.items()}
        card.add(row(*self.tiles.values(), even=True))
        card.add(Formula(r"\mathbb{E}[E_\text{out}] = \text{bias} + \text{variance} + \sigma^2", 1.05))
        card = self.right.card("OVER THE RUNS")
        self.table, self._said = card.add(NumberGrid()), small_print(card)

    def remedy(self, refusal: Refusal) -> str:
        classic = "[Show the two-point sin(πx) case](set:overfitting.case=line)"
        if refusal.path == "data.task":
            return f"[Regress on the workbench](set:data.task=regress&data.target=sine)\u2003{classic}"
        return f"{super().remedy(refusal)}\u2003{classic}"

    def draw(self, study: BiasVariance) -> None:
        numbers = study.numbers()
        self._draw_fits(study)
        self._draw_sum(numbers)
        for name, tile in self.tiles.items():
            tile.say(signed(numbers[name]))
            tile.drop_remark()
        rows = {"Sum of the parts": "sum", "Mean E_out": "e_out", "Standard error": "e_out_se"}
        rows |= {"Median E_out": "e_out_median", "Spread of E_out": "e_out_sd", "Mean E_in": "e_in"}
        cells = [[title, text.error(numbers[key])] for title, key in rows.items()]
        self.table.set([["Runs", f"{study.tally.count:,}"], *cells])
        said = f"Each run fits {text.count(study.n, 'fresh point')}. "
        said += "Bias is the mean of (ḡ − f)², and the band is ḡ ± √variance."
        if (worst := numbers["worst_share"] or 0) > _DOMINANT and study.tally.count * worst > 100:
            said += f"\n**One run alone makes {worst:.0%} of the mean E_out.** The true variance may be infinite, "
            said += "so that more runs never settle it: read the median."
        self._said.say(said)

    def _draw_fits(self, study: BiasVariance) -> None:
        x, (low, high) = study.rule.x if study.rule else np.zeros(1), study.span
        room = max(0.55 * (high - low), 2.5 * study.setup.data.noise)
        for plot in (self.cloud, self.band):
            plot.set_range((study.target.low[0], study.target.high[0]), (low - room, high + room))
        target: list[Mark] = [Curve(x, f, 2.5, "dot", role="e_out", label=name) for name, f in study.curves.items()]
        if self.cloud.is_new("cloud", study, len(study.cloud)):
            marks: list[Mark] = [
                Curve(
                    *bundle(x, np.reshape(study.cloud, (-1, len(x)))),
                    1,
                    role="ghost",
                    alpha=0.5,
                    label=text.count(len(study.cloud), "fit"),
                )
            ]
            if study.first and study.cloud:
                across, up = (part[:500] for part in study.first)
                marks.append(Curve(x, study.cloud[0], role="plus"))
                marks.append(Dots(across, up, point_size(4 * len(up)), role="plus", label="one run"))
            self.cloud.draw(*marks, *target)
        mean, spread = study.g.mean, np.sqrt(study.g.variance)
        with np.errstate(all="ignore"):
            band = Area.between(x, mean - spread, mean + spread, _PARTS["variance"], 0.25, "spread")
        self.band.draw(*[band, Curve(x, mean, 3, role=_PARTS["bias"], label="mean ḡ")] * bool(study.g.count), *target)

    def _draw_sum(self, numbers: Numbers) -> None:
        marks, left = list[Mark](), 0.0
        for name, role in _PARTS.items():
            width = finite(numbers[name]) or 0
            marks.append(Bars(left, left + width, 0.62, 1.38, role=role, alpha=0.85, label=name))
            left += width
        marks.append(Bars(0, finite(numbers["e_out"]) or 0, -0.38, 0.38, role="e_out", alpha=0.85))
        self.sum.set_ticks("left", [(1, "the parts"), (0, "measured")])
        self.sum.set_range((0, 2 * 4.0 ** np.ceil(np.log2(max(left, 1e-12) / 2) / 2)), (-0.6, 1.6))
        self.sum.draw(*marks)
