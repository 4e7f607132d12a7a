"""What the lab's views share: their controls, the bounds' names, one run's picture and the bins of a gap."""

from collections.abc import Sequence
from typing import Any

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.repeat.verdicts import TITLES
from lfd_desktop.model.runs import trials
from lfd_desktop.ui.labs.lab import S
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import either_side
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import Card
from lfd_desktop.ui.widgets.histogram import Histogram, bars_of, edges_for
from lfd_desktop.ui.widgets.marks import Mark

SHORT_TITLES = TITLES | {"parrondo": "Parrondo–VdB", "validation": "Hoeffding, E_val"}


class RepeatView(WorkbenchView[S]):
    def add_controls(self, hypothesis: str = "repeat.hypothesis") -> Card:
        """The lab's card, to which a view may add, and then the workbench's."""
        card = self.left.card("REPEAT")
        card.setting("repeat.runs")
        card.setting(hypothesis, title="")
        if hypothesis == "repeat.hypothesis":
            card.setting("repeat.fresh_targets", lambda e: e.repeat.hypothesis != "frozen" and trials.is_random(e.data))
        self.add_setup()
        return card


def show_first_run(scene: Canvas, study: Runs, label: str, test: tuple[Floats, Floats] | None = None) -> None:
    """One sample with its hypothesis, over any test points."""
    if scene.is_new("first run", study, study.first is None, test is None, scene.extent):
        dots, line = scene.sample(*test, "test", fill="hollow") if test else [], list[Mark]()
        if study.first:
            dots += scene.sample(*study.first, label)
            line += scene.line(study.cloud[0], label="frozen h" if study.frozen else "its g")
        scene.dots.draw(*dots)
        scene.bold.draw(*line)


def gap_edges(study: Runs, names: Sequence[str], reach: Sequence[float] = ()) -> Floats:
    """For a frozen h, only E_in moves, and by whole mistakes."""
    gaps, counted = [study.tally[name] for name in names], not study.setup.data.is_regression
    through = float(gaps[0][0]) if counted and study.frozen and len(gaps[0]) else 0.0
    return edges_for(gaps, counted / study.n, through, reach)


def show_gaps(plot: Histogram, study: Runs, epsilon: float | None, looks: dict[str, dict[str, Any]]) -> None:
    """These tallies of gaps, each with its look, between Hoeffding's ±ε where there is one."""
    edges = gap_edges(study, list(looks), [-min(epsilon, 1), min(epsilon, 1)] if epsilon else [0])
    bars = [each for name, look in looks.items() for each in bars_of(edges, study.tally[name], **look)]
    plot.show_bars(edges, *bars, *either_side(epsilon, "hoeffding", "Hoeffding’s ±ε") if epsilon else ())
