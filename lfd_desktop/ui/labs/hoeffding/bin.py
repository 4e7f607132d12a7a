"""The bin of marbles: one sample, then thousands; and the same question at every N."""

import math

import numpy as np
from PySide6.QtGui import QHideEvent

from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.theory import bounds
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.hoeffding.marbles import Bin, BinSizes, streams_of
from lfd_desktop.model.labs.hoeffding.settings import MOST_SAMPLES
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.jobs import timer
from lfd_desktop.ui.labs.hoeffding import parts
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import EXACT, HIDDEN, asked, says_nothing
from lfd_desktop.ui.widgets.board import Board, Panes
from lfd_desktop.ui.widgets.cards import Card, button, row
from lfd_desktop.ui.widgets.labels import Text, Tile
from lfd_desktop.ui.widgets.marks import Arrow, Curve, Dots, Mark
from lfd_desktop.ui.widgets.plot import Plot

_IN_THE_BIN = Streams(0)("bin").permutation(100)  # pictured; each marble drawn is put back
_GAP = r"\nu - \mu"
_JAGGED = (
    "The exact curve is jagged because ν moves in steps of 1/N. "
    f"Other sizes than yours are measured where at least {BinSizes.EXPECTED} bad samples are expected."
)
_POURED, _POUR_FRAME_MS, _POUR_GROWTH = 5000, 30, 1.12


def _bin_card(document: Document) -> Card:
    card = Card(document, "THE BIN")
    card.setting("view.target", title="Show μ")
    card.setting("hoeffding.mu", lambda e: e.view.target)
    card.setting("hoeffding.n")
    card.setting("bounds.epsilon")
    return card


@guarded
class BinView(LabView[Bin]):
    look_for = "The shaded tails are the samples whose ν misses μ by more than ε. Raise N and they melt away."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        secret = button("New bin with a secret μ", self._new_secret)
        self.left.add(_bin_card(document)).add(secret, key="view.target")
        card, key = self.left.card("DRAW"), "hoeffding.samples"
        card.setting(key)
        one = button("One more", lambda: self._draw_to(document.experiment.hoeffding.samples + 1))
        card.add(row(one, button(f"{_POURED:,} more", self._pour), even=True), key=key)
        card.add(button("Start again with one", lambda: document.set(parts.afresh(document) | {key: 1})), key=key)
        self.picture, self.histogram = Board("The bin and a sample"), parts.TailHistogram(("ν", "μ"))
        self.stack((self.picture, 2), (self.histogram, 3))
        self._nu, self._mu = Tile("ν", "e_in"), Tile("μ", "e_out")
        self._mu.value.setObjectName("mu")
        self.right.card("THE LATEST SAMPLE").add(row(self._nu, self._mu, even=True))
        self._tails, self.pouring = parts.TailCard(document, _GAP), timer(self, _POUR_FRAME_MS, self._pour_on)
        self.right.add(self._tails)
        self._poured = range(0)  # from the samples now drawn to those wanted
        self._gesture: object = None

    def draw(self, study: Bin) -> None:
        red, revealed = study.latest or 0, study.revealed
        self._nu.say(text.error(red / study.n), parts.out_of(red, study.n, "red"))
        self._mu.say(*((text.number(study.mu), "red in the bin") if revealed else HIDDEN))
        self._tails.show_study(study)
        self.histogram.show_study(study)
        self.picture.show_picture(lambda width, height: _bin_and_sample(study, width, height))

    def hideEvent(self, event: QHideEvent) -> None:
        self.pouring.stop()
        super().hideEvent(event)

    def _new_secret(self) -> None:
        mu = int(streams_of(self.document.experiment)("secret").integers(5, 96)) / 100
        secret = {"hoeffding.mu": mu, "hoeffding.samples": 1, "view.target": False}
        self.document.set(parts.afresh(self.document) | secret)

    def _draw_to(self, samples: int, gesture: object = None) -> None:
        self.document.set({"hoeffding.samples": min(samples, MOST_SAMPLES)}, gesture)

    def _pour(self) -> None:
        """Thousands take a millisecond, so they are let in gradually, as one undo step."""
        drawn = self.document.experiment.hoeffding.samples
        self._poured, self._gesture = range(drawn, min(drawn + _POURED, MOST_SAMPLES)), object()
        self.pouring.start()

    def _pour_on(self) -> None:
        if not self._poured or self.document.experiment.hoeffding.samples != self._poured.start:  # or it was undone
            self.pouring.stop()
            return
        drawn = min(math.ceil(self._poured.start * _POUR_GROWTH), self._poured.stop)
        self._poured = range(drawn, self._poured.stop)
        self._draw_to(drawn, self._gesture)


def _bin_and_sample(study: Bin, width: float, height: float) -> list[Mark]:
    revealed, share = study.revealed, 0.3 * width
    name = f"The bin: μ = {text.number(study.mu) if revealed else '?'}"
    heading, (left, top, across, down) = parts.titled((0, 0, share, height), name, "e_out")
    panes = Panes.filling(len(_IN_THE_BIN), (left + 6, top + 4, across - 12, down - 12), largest=theme.px(26))
    lefts, rights, bottoms, tops = panes.sides
    walls = np.array([lefts.min() - 3, rights.max() + 3]).repeat(2)
    floor = np.array([tops.min() - 3, bottoms.max() + 3])[[0, 1, 1, 0]]
    inside: list[Mark] = [Dots(panes.across, panes.down, parts.dot_size(panes), role="ghost", alpha=0.6)]
    if revealed:
        red = round(study.mu * len(_IN_THE_BIN)) > _IN_THE_BIN
        inside = parts.marbles(panes.across, panes.down, red, parts.dot_size(panes))
    gap, middle = theme.px(40), top + down / 2
    title = f"Sample {study.drawn:,}: ν = {text.error((study.latest or 0) / study.n)}"
    return [
        heading,
        Curve(walls, floor, 2.5, role="muted"),
        *inside,
        Arrow((share + 4, middle), (share + gap - 6, middle), role="ghost"),
        *parts.tray(study.marbles(parts.MARBLES_SHOWN), study.n, (share + gap, 0, width - share - gap, height), title),
    ]


class SizesView(LabView[BinSizes]):
    look_for = "The measured dots sit on the exact curve, and the bound stays above both as all three plunge."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.left.add(_bin_card(document)).setting("bounds.delta")
        card = self.left.card("DRAW")
        card.setting("hoeffding.samples")
        card.add(parts.afresh_button(document, "Draw again"), key="hoeffding.draw")
        self.plot = Plot("Bad samples against N", "N", "P[|ν − μ| > ε]", log_x=True, log_y=True)
        self.centre.addWidget(self.plot)
        self._tails = parts.TailCard(document, _GAP)
        self.right.add(self._tails)
        card = self.right.card("HOW LARGE MUST N BE?")
        self._needed = card.add(Text("", "", "small"))
        card.sentence(lambda e: _JAGGED * e.view.target)

    def draw(self, study: BinSizes) -> None:
        self._tails.show_study(study)
        delta = study.experiment.bounds.delta
        self._needed.say(
            f"The bound falls to 1 at N = {study.n_for_one:,}, "
            f"and to δ = {text.number(delta)} at **N = {study.n_needed:,}**, whatever μ is."
        )
        sizes = np.geomspace(1, study.largest, 200)
        bound = np.exp([max(bounds.hoeffding_log_probability(n, study.epsilon), -50) for n in sizes.tolist()])
        marks: list[Mark] = [
            *says_nothing(),
            *asked(study.n, "δ", delta),
            Curve(sizes, bound, 2.5, role="hoeffding", label="Hoeffding"),
        ]
        if study.revealed:
            exact = np.maximum(list(study.exact.values()), study.FLOOR / 1000)
            marks += [
                Curve(list(study.exact), exact, 1.5, role=EXACT, label="exact"),
                Dots(list(study.measured), list(study.measured.values()), 9, role="e_in", label="measured"),
            ]
        self.plot.set_range((0.9, study.largest), (study.FLOOR, 5))
        self.plot.draw(*marks)
