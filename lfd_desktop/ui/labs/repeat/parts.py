"""What the lab's views share: their controls, the bounds' names and colours, and the bins of their histograms."""

import math
from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.summary import all_but
from lfd_desktop.model import text, trials
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.repeat.verdicts import TITLES
from lfd_desktop.ui.labs.on_workbench import S, WorkbenchView
from lfd_desktop.ui.widgets.cards import Card
from lfd_desktop.ui.widgets.marks import Mark, Note, Rule
from lfd_desktop.ui.widgets.scene import Scene

GAP = "accent"
SHORT_TITLES = TITLES | {"parrondo": "Parrondo–VdB", "validation": "Hoeffding, E_val"}
ROLES = {
    "hoeffding": "series4",
    "vc": "vc",
    "rademacher": "series1",
    "parrondo": "series2",
    "devroye": "series3",
    "validation": "e_val",
}
_BINS = 36
_LEFT_OUT = 0.002  # of the runs at each end, so that one disaster does not squeeze the rest into a single bar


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


def show_first_run(scene: Scene, study: Runs, label: str, test: tuple[Floats, Floats] | None = None) -> None:
    """One sample with its hypothesis, over any test points."""
    if scene.is_new("first run", study, study.first is None, test is None, scene.frame):
        dots, line = scene.sample(*test, "test", fill="hollow") if test else [], list[Mark]()
        if study.first:
            dots += scene.sample(*study.first, label)
            line += scene.hypothesis(study.features, study.cloud[0], label="frozen h" if study.frozen else "its g")
        scene.dots.draw(*dots)
        scene.bold.draw(*line)


def with_se(se: float | None) -> str:
    """Nothing for a figure that is the same in every run."""
    return f"± {text.number(se, 2)}" if se and se > 1e-15 else ""


def edges_for(samples: Sequence[Floats], unit: float = 0, through: float = 0, reach: Sequence[float] = ()) -> Floats:
    """Round bins over nearly all the values, and over `reach`.

    Values that only come `unit` apart, one of them at `through`, get equally many to a bin, or the bars would jump.
    """
    ends = list(reach)
    for values in samples:
        if len(values := values[np.abs(values) < 1e100]):
            spread = all_but(values, 0.25) - all_but(values, 0.75)
            low, high = -all_but(-values, _LEFT_OUT), all_but(values, _LEFT_OUT)
            if not unit and high - low > 12 * spread > 0:  # a heavy tail
                low, high = max(low, all_but(values, 0.75) - 6 * spread), min(high, all_but(values, 0.25) + 6 * spread)
            ends += [low, high]
    low, high = min(ends, default=0.0), max(ends, default=1.0)
    rough = max(high - low, 4 * unit, 1e-3 * abs(high), 1e-12) / _BINS
    width = 2.0 ** math.ceil(math.log2(rough / (unit or 1))) * (unit or 1)
    if unit >= 1:
        width = max(width, unit)
    origin = through - min(unit, width) / 2
    first, last = math.floor((low - origin) / width), math.floor((high - origin) / width)
    return origin + width * np.arange(first - 1, last + 3)


def counts_in(edges: Floats, values: Floats) -> Floats:
    """The end bars take in whatever lies beyond them."""
    places = np.clip((values - edges[0]) / (edges[1] - edges[0]), 0, len(edges) - 2)
    return np.bincount(places.astype(np.int64), minlength=len(edges) - 1).astype(float)


def gap_edges(study: Runs, names: Sequence[str], reach: Sequence[float] = ()) -> Floats:
    """For a frozen h, only E_in moves, and by whole mistakes."""
    gaps, counted = [study.tally[name] for name in names], not study.setup.data.real
    through = float(gaps[0][0]) if counted and study.frozen and len(gaps[0]) else 0.0
    return edges_for(gaps, counted / study.n, through, reach)


def either_side(epsilon: float, role: str, label: str) -> list[Mark]:
    return [Rule(x, width=2, dash="dash", role=role, label=label) for x in (-epsilon, epsilon)]


def remark(said: str) -> Mark:
    """In the middle of an empty plot."""
    return Note(0.5, 0.5, said, pinned=True, role="muted")
