"""Each bound beside the gaps that it is meant to cover."""

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.examples import BOUNDS
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.repeat.verdicts import Verdict, measured_epsilon
from lfd_desktop.model.labs.words import share
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.quantities import GAP, role_of, small_print
from lfd_desktop.ui.labs.repeat import parts
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.histogram import Histogram
from lfd_desktop.ui.widgets.labels import NumberGrid, Tile
from lfd_desktop.ui.widgets.marks import Bars, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot


def _classifies(experiment: Experiment) -> bool:
    return not experiment.data.is_regression


class BoundsView(parts.RepeatView[Runs]):
    look_for = "A bound may fail in a share δ of the runs. Those that cover a learned g are too wide to come close."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.add_controls()
        card.setting("bounds.delta")
        card.setting("bounds.growth", _classifies, "m_H")
        self.gaps = Histogram("The gap against Hoeffding's bound", "gap, E_out − E_in")
        self.widths = Plot("The width of each bound", "ε", log_x=True)
        self.stack((self.gaps, 1), (self.widths, 1))
        card = self.right.card("MEASURED")
        self.measured, self.broken = Tile("Measured ε", GAP), Tile("Hoeffding broken", "hoeffding")
        card.add(row(self.measured, self.broken, even=True))
        self._what = small_print(card)
        card = self.right.card("THE BOUNDS")
        self.table, self._coverage = card.add(NumberGrid(), _classifies), small_print(card)
        self.add_examples(BOUNDS)

    def draw(self, study: Runs) -> None:
        delta, verdicts = study.experiment.bounds.delta, study.verdicts()
        measured, hoeffding = measured_epsilon(study.tally["gap"], delta), verdicts.get("hoeffding", Verdict(None))
        look = {"role": GAP, "beyond": hoeffding.epsilon, "tail_label": "broken" * bool(verdicts)}
        parts.show_gaps(self.gaps, study, hoeffding.epsilon, {"gap": look})
        self.widths.setVisible(bool(verdicts))
        self._draw_widths(verdicts, measured)
        self.measured.say(text.error(measured), text.count(study.tally.count, "run"))
        self.broken.say(share(hoeffding.broken), f"δ allows {text.percent(delta)}" if verdicts else "no bound")
        self._what.say(words.measured(study))
        rows = [
            [parts.SHORT_TITLES[name], text.error(each.epsilon), share(each.broken), words.times(each.wider)]
            for name, each in verdicts.items()
        ]
        self.table.set([["", "ε", "broken", "wider"], *rows], [role_of(name) for name in verdicts])
        self._coverage.say(words.coverage(study) if verdicts else SQUARED_ERROR)

    def _draw_widths(self, verdicts: dict[str, Verdict], measured: float | None) -> None:
        widths = {name: each.epsilon for name, each in verdicts.items() if each.epsilon}
        low = 10 ** np.floor(np.log10(0.6 * min(measured or 1, 1, *widths.values())))
        marks = list[Mark]()
        for i, (name, each) in enumerate(verdicts.items()):
            marks.append(Bars(low, each.epsilon or np.inf, -i - 0.33, -i + 0.33, role=role_of(name), alpha=0.85))
            if each.epsilon and each.wider:
                marks.append(Note(1.08 * each.epsilon, -i, words.times(each.wider), (0, 0.5), boxed=True))
        marks.insert(0, Rule(1, role="ghost", dash="dot", label="from 1 on, it says nothing"))
        if measured:
            marks.append(Rule(measured, width=2.5, role=GAP, label="measured ε of E_in"))
        self.widths.set_ticks(
            "left", [(-i, parts.SHORT_TITLES[name].replace("E_val", "validation")) for i, name in enumerate(verdicts)]
        )
        self.widths.set_range((low, 2 * max([1, *widths.values()])), (0.4 - max(len(verdicts), 1), 0.6))
        self.widths.draw(*marks)
