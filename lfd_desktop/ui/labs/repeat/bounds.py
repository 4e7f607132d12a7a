"""Each bound beside the gaps that it is meant to cover."""

import numpy as np

from lfd_desktop.model import text
from lfd_desktop.model.experiment import Experiment
from lfd_desktop.model.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.examples import BOUNDS
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.repeat.verdicts import Verdict, measured_epsilon
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.repeat import parts
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.histogram import Histogram, histogram, shares
from lfd_desktop.ui.widgets.labels import NumberGrid, Text, Tile
from lfd_desktop.ui.widgets.marks import Bars, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot


def _classifies(experiment: Experiment) -> bool:
    return not experiment.data.real


class BoundsView(parts.RepeatView[Runs]):
    look_for = "A bound may fail in a share δ of the runs. Those that cover a learned g are too wide to come close."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.add_controls()
        card.setting("bounds.delta")
        card.setting("bounds.growth", _classifies, "m_H")
        self.gaps = Histogram("The gap against Hoeffding's bound", "gap, E_out − E_in")
        self.widths = Plot("The width of each bound", "ε", log_x=True)
        self.centre.addWidget(self.gaps, 1)
        self.centre.addWidget(self.widths, 1)
        card = self.right.card("MEASURED")
        self.measured, self.broken = Tile("Measured ε", parts.GAP), Tile("Hoeffding broken", parts.ROLES["hoeffding"])
        card.add(row(self.measured, self.broken, even=True))
        self._what = card.add(Text("", "muted", "small"))
        card = self.right.card("THE BOUNDS")
        self.table, self._coverage = card.add(NumberGrid(), _classifies), card.add(Text("", "muted", "small"))
        self.add_examples(BOUNDS)

    def draw(self, study: Runs) -> None:
        delta, verdicts = study.experiment.bounds.delta, study.verdicts()
        measured, hoeffding = measured_epsilon(study.tally["gap"], delta), verdicts.get("hoeffding", Verdict(None))
        self._draw_gaps(study, hoeffding.epsilon)
        self.widths.setVisible(bool(verdicts))
        self._draw_widths(verdicts, measured)
        self.measured.say(text.error(measured), text.count(study.tally.count, "run"))
        self.broken.say(words.share(hoeffding.broken), f"δ allows {text.percent(delta)}" if verdicts else "no bound")
        self._what.say(words.measured(study))
        rows = [
            [parts.SHORT_TITLES[name], text.error(each.epsilon), words.share(each.broken), words.times(each.wider)]
            for name, each in verdicts.items()
        ]
        self.table.set([["", "ε", "broken", "wider"], *rows], [parts.ROLES[name] for name in verdicts])
        self._coverage.say(words.coverage(study) if verdicts else SQUARED_ERROR)

    def _draw_gaps(self, study: Runs, epsilon: float | None) -> None:
        gaps = study.tally["gap"]
        edges = parts.gap_edges(study, ["gap"], [0] if epsilon is None else [-min(epsilon, 1), min(epsilon, 1)])
        counts, tails = (parts.counts_in(edges, some) for some in (gaps, gaps[np.abs(gaps) > (epsilon or np.inf)]))
        marks = histogram(edges, counts, tails, role=parts.GAP, alpha=0.6, tail_label="broken" * bool(epsilon))
        if epsilon:
            marks += parts.either_side(epsilon, parts.ROLES["hoeffding"], "Hoeffding’s ±ε")
        self.gaps.show_bars((edges[0], edges[-1]), shares(counts).max(), *marks)

    def _draw_widths(self, verdicts: dict[str, Verdict], measured: float | None) -> None:
        widths = {name: each.epsilon for name, each in verdicts.items() if each.epsilon}
        low = 10 ** np.floor(np.log10(0.6 * min(measured or 1, 1, *widths.values())))
        marks = list[Mark]()
        for i, (name, each) in enumerate(verdicts.items()):
            marks.append(Bars(low, each.epsilon or np.inf, -i - 0.33, -i + 0.33, role=parts.ROLES[name], alpha=0.85))
            if each.epsilon and each.wider:
                marks.append(Note(1.08 * each.epsilon, -i, words.times(each.wider), (0, 0.5), boxed=True))
        marks.insert(0, Rule(1, role="ghost", dash="dot", label="from 1 on, it says nothing"))
        if measured:
            marks.append(Rule(measured, width=2.5, role=parts.GAP, label="measured ε of E_in"))
        self.widths.set_ticks(
            "left", [(-i, parts.SHORT_TITLES[name].replace("E_val", "validation")) for i, name in enumerate(verdicts)]
        )
        self.widths.set_range((low, 2 * max(1, 1, *widths.values())), (0.4 - max(len(verdicts), 1), 0.6))
        self.widths.draw(*marks)
