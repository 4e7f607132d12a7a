"""The Optimism view: how far the winner's E_val falls short of its E_out, over fresh samples."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.theory.summary import all_but
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import SELECTION
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.labs.validation.repeats import Optimism
from lfd_desktop.model.labs.words import share
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import GAP, either_side, small_print
from lfd_desktop.ui.labs.validation.grid_card import add_grid
from lfd_desktop.ui.labs.validation.union_card import UnionCard
from lfd_desktop.ui.widgets.histogram import Histogram, bars_of, tallest
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.marks import Note, Rule

_BINS = 40
_WHO = {"winner": ("union", "union bound"), "fixed": ("hoeffding", "Hoeffding")}  # with the bound that covers each


class OptimismView(WorkbenchView[Optimism]):
    look_for = "A fixed model’s gap centres on 0. The winner’s tends to the right: its E_val flatters it."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.left.card("REPEAT").setting("validation.runs")
        add_grid(self, alone=False)
        self.plots = {
            "winner": Histogram("The winner’s gap", "", "share of runs"),
            "fixed": Histogram("A fixed model’s gap", "gap E_out − E_val", "share of runs"),
        }
        self.stack(*((plot, 1) for plot in self.plots.values()))
        self._card = self.right.card("OVER THE RUNS")
        self._table, self._said = self._card.add(NumberGrid()), small_print(self._card)
        self._table.setObjectName("optimism")
        self._union = UnionCard(self.right)
        self.add_examples(SELECTION)

    def draw(self, study: Optimism) -> None:
        numbers, gaps = study.numbers(), {who: study.gaps(who) for who in _WHO}
        reach = _reach(np.concatenate(list(gaps.values())), numbers["union_epsilon"])
        edges = np.linspace(-reach, reach, _BINS + 1)
        bars = {who: bars_of(edges, each, role=GAP) for who, each in gaps.items()}
        titles = {"winner": f"The winner of {text.count(study.models, 'model')}", "fixed": "The workbench’s model"}
        for who, plot in self.plots.items():
            marks, (bound, title) = [*bars[who], Rule(0, role="muted", width=1)], _WHO[who]
            if epsilon := numbers[f"{bound}_epsilon"]:
                marks += either_side(epsilon, bound, f"{title} ±{epsilon:.3f}")
            for key, name, dash in (("optimism", "mean", ""), ("median", "median", "dot")):
                if (at := numbers[f"{who}_{key}"]) is not None:
                    marks.append(Rule(at, width=2, dash=dash, label=f"{name} {_signed(at)}"))
            if beyond := np.count_nonzero(np.abs(gaps[who]) > reach):
                marks.append(
                    Note(1, 0.88, f"{beyond:,} beyond the edges", (1, 0), pinned=True, boxed=True, role="muted")
                )
            marks.append(Note(0.01, 1, f"**{titles[who]}**", (0, 0), pinned=True, boxed=True, size=1))
            plot.show_bars(edges, *marks, room_for=max(map(tallest, bars.values())))
        self._say(study, numbers)
        self._union.say(study.k, study.models)

    def _say(self, study: Optimism, numbers: Numbers) -> None:
        rows = [
            ("mean E_val", "e_val", text.error),
            ("mean E_out", "e_out", text.error),
            ("mean gap", "optimism", _signed),
            ("its std. error", "se", text.error),
            ("median gap", "median", _signed),
            ("gap > 0", "flattered", share),
        ]
        if not study.experiment.data.is_regression:
            rows += [("past Hoeffding", "beyond_hoeffding", share), ("past union", "beyond_union", share)]
        self._card.heading.say(f"OVER {text.count(study.tally.count, 'run').upper()}")
        cells = [(title, *(spell(numbers[f"{who}_{key}"]) for who in _WHO)) for title, key, spell in rows]
        self._table.set([("", *_WHO), *cells])
        said = f"Each run draws {study.n:,} fresh points and selects by E_val on K = {study.k:,} of them."
        self._said.say(said)


def _signed(value: float | None) -> str:
    return text.NONE if value is None else ("−" if value < 0 else "+") + text.error(abs(value))


def _reach(gaps: Floats, epsilon: float | None) -> float:
    """Wide enough for the bound; or, where there is none, for all but the disasters."""
    if epsilon:
        return min(1.15 * epsilon, 1.0)
    sizes = np.abs(gaps[np.isfinite(gaps)])
    return float(f"{1.3 * all_but(sizes, 0.08):.0e}") or 1.0 if len(sizes) else 1.0
