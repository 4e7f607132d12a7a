"""The cards that the Growth lab's views share."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from lfd_desktop.core.theory.growth import RECTANGLES_SEARCHED_TO, SETS
from lfd_desktop.model.labs.growth import gestures
from lfd_desktop.model.labs.growth.places import Place
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.widgets.cards import Card, button, row
from lfd_desktop.ui.widgets.labels import Formula, Tile

_COVER = r"2\sum_{i=0}^{%d} \binom{N-1}{i}"
_SETS = {  # m_H(N), and what a hypothesis is
    "rays": ("N + 1", "+1 to the right of a threshold on x₁."),
    "intervals": (r"\binom{N+1}{2} + 1", "+1 between two thresholds on x₁."),
    "lines": ("N^2 - N + 2", "+1 on one side of a line: the perceptron."),
    "rectangles": (None, "+1 inside a rectangle whose sides follow the axes."),
    "convex": ("2^N", "+1 inside any convex region."),
    "circles": ("2N", "+1 inside or outside a circle about the origin: Φ = (1, x₁² + x₂²)."),
    "ellipses": (_COVER % 2, "The workbench's Φ = (1, x₁², x₂²), which has centred hyperbolas too."),
    "quadratic": (_COVER % 5, "The sign of any polynomial of order 2: 6 weights."),
    "cubic": (_COVER % 9, "The sign of any polynomial of order 3: 10 weights."),
}


def set_card(document: Document, with_thickness: bool = False) -> Card:
    card = Card(document, "HYPOTHESIS SET")
    card.setting("growth.hypotheses", title="")
    card.sentence(lambda e: _SETS[e.growth.hypotheses][1], key="growth.hypotheses")
    if with_thickness:
        card.setting("growth.thickness", lambda e: e.growth.hypotheses == "lines")
    return card


def points_card(document: Document, hint: str) -> Card:
    def arranging(title: str, tip: str, how: Callable[[str, int], list[Place]]) -> QPushButton:
        made = button(title, lambda: document.edit(lambda experiment: gestures.arrange(experiment, how)))
        made.setToolTip(tip)
        return made

    card, key = Card(document, "POINTS"), "growth.points"
    add = button("Add", lambda: document.edit(gestures.add))
    remove = button("Remove", lambda: document.edit(lambda e: gestures.remove(e, max(len(gestures.lying(e)) - 1, 0))))
    clear = button("Clear", lambda: document.edit(lambda experiment: put(experiment, {key: ""})))
    best = arranging("Best", "Arrange the points so that the count is as large as it can be", gestures.at_best)
    circle = arranging("Circle", "Put the points exactly on one circle", gestures.on_circle)
    line = arranging("Line", "Put the points exactly on one line", gestures.in_line)
    card.add(row(add, remove, clear, even=True), key=key)
    card.add(row(best, circle, line, even=True), key=key)
    card.setting(key)
    card.setting("growth.snap")
    card.sentence(lambda _: hint, key=key)
    return card


class TheoryCard(Card):
    """What is true of the hypothesis set, wherever the points lie."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "ON ANY N POINTS")
        self._formula = self.add(Formula())
        self._d_vc, self._break = Tile("d_vc", "vc"), Tile("Break point", "warning")
        self.add(row(self._d_vc, self._break, even=True))
        self.sentence(_remark)

    def refresh(self, experiment: Experiment) -> None:
        super().refresh(experiment)
        hypotheses, formula = SETS[experiment.growth.hypotheses], _SETS[experiment.growth.hypotheses][0]
        self._formula.set(r"m_{\mathcal{H}}(N) " + (f"= {formula}" if formula else r"\le \sum_{i=0}^{4} \binom{N}{i}"))
        self._d_vc.say(str(hypotheses.d_vc or "∞"), "most shattered")
        self._break.say(str(hypotheses.break_point or "none"), "the smallest" * bool(hypotheses.d_vc))


def _remark(experiment: Experiment) -> str:
    if experiment.growth.rho:
        return "These are of thin lines. Thick ones can do no more, and near together they do less."
    if experiment.growth.hypotheses == "rectangles":
        return (
            f"Up to N = {RECTANGLES_SEARCHED_TO}, m_H is exact, from a search of every arrangement. "
            "Beyond that, Sauer's sum stands in for it."
        )
    return "Points on a circle are shattered, however many." * (experiment.growth.hypotheses == "convex")
