"""The bounds and the measured gap against N, with a sample-size calculator."""

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.sizes import Sizes
from lfd_desktop.model.labs.repeat.verdicts import bounds_for, epsilon_of
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.quantities import GAP, dotted, role_of, small_print
from lfd_desktop.ui.labs.repeat import parts
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot


class SizesView(parts.RepeatView[Sizes]):
    look_for = "The bounds fall as the measured gap does, but ask for many times as many points to reach the same ε."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.add_controls().setting("repeat.largest")
        self.plot = Plot("The gap against N", "N", "ε, the width of the gap", log_x=True, log_y=True)
        self._bounds, self._measured = self.plot.layer(cached=True), self.plot.layer()
        self.centre.addWidget(self.plot)
        card = self.right.card("HOW MANY POINTS?")
        for path in ("repeat.d_vc", "bounds.epsilon", "bounds.delta", "repeat.at"):
            card.setting(path)
        card.setting("bounds.growth", title="m_H")
        card = self.right.card()
        self.table, self._assumed = card.add(NumberGrid()), small_print(card)
        self._said = small_print(self.right.card("MEASURED"))

    def draw(self, study: Sizes) -> None:
        experiment, numbers = study.experiment, study.numbers()
        names = bounds_for(study.d_vc)
        needs = [int(numbers[f"{name}_n"] or 0) for name in names]
        rows = [
            [parts.SHORT_TITLES[name], f"{n:,}" if n < 1e8 else text.number(n), text.number(numbers[f"{name}_epsilon"])]
            for name, n in zip(names, needs, strict=True)
        ]
        self.table.set([["", "N for ε", "ε at N"], *rows], [role_of(name) for name in names])
        own = study.family.capacity
        other = f" For the model in the runs, {own.spelled}." * (study.d_vc != own.d_vc and bool(study.sizes))
        given = (
            f"With d_vc = {study.d_vc:,}. VdB is Van den Broek."
            if study.d_vc
            else f"No other bound applies, since {own.spelled}."
        )
        self._assumed.say(f"Hoeffding covers one fixed h only. {given}{other}")
        self._said.say(self._about_the_runs(study, numbers["measured_n"], int(numbers["runs"] or 0)))
        most = 10 ** max(6, len(str(max(needs))))
        self.plot.set_range((8, most), (min(2e-3, experiment.bounds.epsilon / 2), 10))
        covered = not (experiment.data.is_regression and study.sizes)
        if self.plot.is_new("bounds", study.d_vc, experiment.bounds, covered):
            self._bounds.draw(*self._curves(study, needs, most) if covered else ())
        measured = np.array(study.measured(), dtype=float)
        measured[measured == 0] = np.nan  # a log axis has no place for it
        self._measured.draw(*dotted(study.sizes, measured, GAP, "measured" * bool(study.sizes), size=10))

    @staticmethod
    def _curves(study: Sizes, needs: list[int], most: int) -> list[Mark]:
        settings, sizes = study.experiment.bounds, np.geomspace(8, most, 30).round()
        marks: list[Mark] = [Rule(y=settings.epsilon, role="ghost", dash="dot", label="the ε asked for")]
        for name, need in zip(bounds_for(study.d_vc), needs, strict=True):
            widths = [epsilon_of(name, int(n), study.d_vc, settings) for n in sizes]
            role, title = role_of(name), parts.SHORT_TITLES[name].replace("–", "‑")  # a legend breaks at a dash
            marks.append(Curve(sizes, widths, dash="dash" * (name == "hoeffding"), role=role, label=title))
            marks.append(Dots(need, settings.epsilon, 9, fill="hollow", role=role))
        return marks

    def _about_the_runs(self, study: Sizes, enough: float | None, runs: int) -> str:
        settings = study.experiment.bounds
        if not study.sizes:
            offer = self.remedy(Refusal("", "data.target")).replace("\u2003", "\n")
            return f"Nothing, since fresh samples and E_out need a known target.\n{offer}"
        said = f"Each dot is the gap that only δ = {text.percent(settings.delta)} of {text.count(runs, 'run')} exceed."
        said += words.too_few(runs, settings.delta)
        if enough:
            said += f" From **N = {enough:,.0f}** on, it is within ε = {text.number(settings.epsilon)}."
        return f"{said} {SQUARED_ERROR}" if study.setup.data.is_regression else said
