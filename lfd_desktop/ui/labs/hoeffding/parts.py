"""What the Hoeffding lab's views share: marbles, the histogram of ν, and the three answers to one question."""

import math
from typing import Any

import numpy as np
from PySide6.QtWidgets import QPushButton

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.geometry.outlines import half_planes
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.hoeffding.marbles import F, Sampled
from lfd_desktop.model.labs.hoeffding.settings import LAST_DRAW
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.quantities import EXACT, HIDDEN, either_side, small_print
from lfd_desktop.ui.widgets.board import Panes
from lfd_desktop.ui.widgets.cards import Card, button, row
from lfd_desktop.ui.widgets.histogram import Histogram, histogram
from lfd_desktop.ui.widgets.labels import Formula, Tile
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note, Rule

RED, GREEN = "series3", "series4"
MARBLES_SHOWN = 1000
_BARS = 200  # the most across a histogram; beyond that, neighbouring counts share one
_REMARK_LETTERS = 19
Box = tuple[float, float, float, float]


def afresh(document: Document) -> dict[str, Any]:
    """The changes that draw everything again."""
    return {"hoeffding.draw": (document.experiment.hoeffding.draw + 1) % (LAST_DRAW + 1), "hoeffding.again": 0}


def afresh_button(document: Document, title: str) -> QPushButton:
    return button(title, lambda: document.set(afresh(document)))


def out_of(some: int, total: int, noun: str) -> str:
    """As much of "43 of 100 red" as fits under a figure."""
    whole = f"{some:,} of {total:,} {noun}"
    return whole if len(whole) <= _REMARK_LETTERS else f"{some:,} {noun}"


def marbles(across: Floats, down: Floats, red: Mask, size: float, labels: tuple[str, str] = ("", "")) -> list[Mark]:
    """Red ones are solid and green ones hollow, so that telling them apart needs no eye for colour."""
    return [
        Dots(across[~red], down[~red], size, fill="hollow", role=GREEN, label=labels[1]),
        Dots(across[red], down[red], size, role=RED, label=labels[0]),
    ]


def target_line(pane: Panes) -> Mark:
    return pane.boundaries(list(half_planes(F.f.numbers()[None])), 2, dash="dot", role="e_out", label="target f")


def dot_size(panes: Panes) -> float:
    """Of a dot that nearly fills each pane, whatever the theme's magnification."""
    return max(round(0.88 * panes.height), 2) / theme.look.marks


def titled(box: Box, title: str, role: str) -> tuple[Note, Box]:
    """A heading at the top of a box, and the room that is left under it."""
    (left, top, width, height), taken = box, theme.px(22)
    return Note(left + width / 2, top, title, (0.5, 0), size=1, role=role), (left, top + taken, width, height - taken)


def tray(red: Mask, n: int, box: Box, title: str) -> list[Mark]:
    """A sample in rows, under its title."""
    heading, room = titled(box, title if len(red) >= n else f"{title} (first {len(red):,})", "e_in")
    panes = Panes.filling(len(red), room, largest=theme.px(26))
    return [heading, *marbles(panes.across, panes.down, red, dot_size(panes))]


def grouped(n: int, span: float) -> tuple[Ints, Floats]:
    """Bars over ν for the counts 0 … N, of which `span` is in view: the first count of each, and the edges."""
    firsts = np.arange(0, n + 1, math.ceil(n * span / _BARS))
    return firsts, (np.r_[firsts, n + 1] - 0.5) / n


def steps(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The tops of bars as one line, left out where it would only trace the axis."""
    return edges.repeat(2)[1:-1], np.where(heights > heights.max() / 2000, heights, np.nan).repeat(2)


class TailHistogram(Histogram):
    """`names` are those of the sample's share and the bin's: ν and μ, or E_in and E_out."""

    def __init__(self, names: tuple[str, str]) -> None:
        super().__init__("Histogram of the samples", names[0], "share of samples")
        self._names = names

    def show_study(self, study: Sampled) -> None:
        n, mu, epsilon, revealed = study.n, study.mu, study.epsilon, study.revealed
        # A range that closed in on a hidden μ would give it away.
        span = min(10 * max(epsilon, 0.5 / math.sqrt(n)), 1) if revealed else 1
        low, (firsts, edges) = min(max(mu - span / 2, 0), 1 - span), grouped(n, span)
        tally, in_tails, chances = (
            np.add.reduceat(each, firsts) for each in (study.tally, study.tally * study.bad * revealed, study.chances)
        )
        tail_label = f"gap > {text.number(epsilon)}" * revealed
        marks = list[Mark](histogram(edges, tally, in_tails, label="measured", tail_label=tail_label))
        if revealed:
            marks += [
                Curve(*steps(edges, chances), 1.5, role=EXACT, label="exact"),
                *either_side(epsilon, "warning", about=mu, width=1),
                Rule(mu, width=2, dash="dot", role="e_out", label=self._names[1]),
            ]
        margin = 0.5 / n + span / 100
        self.show_bars((low - margin, low + span + margin), *marks, room_for=chances.max() * revealed)


class TailCard(Card):
    """How often a sample is bad: as measured, exactly, and at most."""

    def __init__(self, document: Document, gap: str) -> None:
        super().__init__(document, "HOW OFTEN IS A SAMPLE BAD?")
        self.add(Formula(rf"\mathbb{{P}}[\,|{gap}| > \epsilon\,] \le 2e^{{-2\epsilon^2 N}}"))
        self._measured, self._exact = Tile("Measured"), Tile("Exact", EXACT)
        self._bound, self._slack = Tile("Hoeffding", "hoeffding"), Tile("Bound ÷ exact", "muted")
        for name, tile in (("measured", self._measured), ("exact", self._exact), ("hoeffding", self._bound)):
            tile.value.setObjectName(name)
        self.add(row(self._measured, self._exact, even=True))
        self.add(row(self._bound, self._slack, even=True))
        self._remark = small_print(self)

    def show_study(self, study: Sampled) -> None:
        bad, drawn, log_exact, log_bound = study.bad_samples, study.drawn, study.log_exact, study.log_bound
        self._bound.say(text.from_log(log_bound), "at most")
        if study.revealed:
            self._measured.say(text.number(bad / drawn if drawn else None, 3), out_of(bad, drawn, "bad"))
            self._exact.say(text.from_log(log_exact, 3), "binomial")
            self._slack.say(text.NONE if log_exact == -math.inf else text.from_log(log_bound - log_exact, 3))
        else:
            for tile in (self._measured, self._exact, self._slack):
                tile.say(*HIDDEN)
        said = "The bound needs only N and ε, so it holds for a bin that nobody can see into."
        if log_bound >= 0:
            said = "A bound of 1 or more is true, but says nothing. Raise N or ε."
        elif study.revealed and bad > drawn * math.exp(log_bound):
            said = "The bound is on the probability. A share of so few samples can pass it by luck: draw more."
        self._remark.say(said)
