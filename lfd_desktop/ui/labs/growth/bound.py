"""The growth function at work in the VC bound."""

import math

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.growth.studies import Bounded
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.growth.cards import TheoryCard, set_card
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import asked, role_of, says_nothing, small_print
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.labels import Formula, Tile
from lfd_desktop.ui.widgets.marks import Curve, Dots
from lfd_desktop.ui.widgets.plot import Plot

_LOOKS = {
    "all": ("2ᴺ", "ghost", 1.5, ""),
    "m_h": ("m_H", "vc", 2.5, ""),
    "sauer": ("Sauer", role_of("sauer"), 2, "dash"),
}
_LOG_LIMIT = 600  # beyond it a number is off any plot, and would overflow


class BoundView(LabView[Bounded]):
    look_for = "A polynomial m_H loses to the exponential in the end, and the bound dives. With 2ᴺ it never does."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.left.add(set_card(document))
        card = self.left.card("THE QUESTION")
        for path in ("growth.n", "bounds.epsilon", "bounds.delta"):
            card.setting(path)
        self.chances = Plot("The VC bound on the chance of a gap", "", "bound on P[gap > ε]", log_x=True, log_y=True)
        self.widths = Plot("The gap that the VC bound allows", "N", "gap allowed", log_x=True, log_y=True)
        self.stack((self.chances, 4), (self.widths, 5))
        card = self.right.card("THE VC BOUND")
        card.add(Formula(r"\mathbb{P}[\text{gap} > \epsilon] \le 4\, m_{\mathcal{H}}(2N)\, e^{-\epsilon^2 N/8}"))
        self._chance, self._width = Tile("Chance at most", "vc"), Tile("Gap at most", "vc")
        self._width.value.setObjectName("vc_epsilon")
        card.add(row(self._chance, self._width, even=True))
        self._verdict = small_print(card, "verdict")
        card.sentence(
            lambda _: (
                "The gap is |E_in − E_out|, for every h in H at once, on a random sample. "
                "The bound needs m_H, the most on any 2N points: the count on your own points will not do."
            )
        )
        self.right.add(TheoryCard(document))

    def draw(self, study: Bounded) -> None:
        n, needed = study.n, study.enough("m_h", study.epsilon)
        width, log_chance = study.half_width("m_h", n), study.log_chance("m_h", n)
        self._chance.say(
            text.from_log(log_chance, 4 if 0 < log_chance < 9 else 3), f"of a gap > {text.number(study.epsilon)}"
        )
        self._width.say(text.error(width), f"{text.percent(1 - study.delta)} sure")
        said = f"At N = {n:,} it guarantees nothing yet, as no gap can pass 1. " * (width >= 1)
        if needed is None:
            said = "With no break point it guarantees nothing, at any N."
        else:
            said += f"The gap allowed falls to 1 at N = {study.enough('m_h', 1):,}"
            said += f", and to {text.number(study.epsilon)} at **N = {needed:,}**." if study.epsilon < 1 else "."
        self._verdict.say(said)
        self._draw_plots(study, max(10**7, 10 * (needed or 0), 2 * n))

    def _draw_plots(self, study: Bounded, largest: int) -> None:
        sizes = sorted({round(size) for size in np.geomspace(1, largest, 240).tolist()} | {study.n})
        chances = [*says_nothing(), *asked(study.n, "δ", study.delta)]
        widths = [*says_nothing(), *asked(study.n, "ε", study.epsilon)]
        peak = 1.0
        for form, (label, role, weight, dash) in _LOOKS.items():
            if form in study.forms:
                chance = np.exp(np.clip([study.log_chance(form, n) for n in sizes], -_LOG_LIMIT, _LOG_LIMIT))
                width, here = [study.half_width(form, n) for n in sizes], sizes.index(study.n)
                chances.append(Curve(sizes, chance, weight, dash, role=role))
                widths.append(Curve(sizes, width, weight, dash, role=role, label=label))
                if form == "m_h":
                    peak = float(chance.max()) if study.hypotheses.d_vc else 1e12
                    chances.append(Dots(study.n, chance[here], 11, role=role))
                    widths.append(Dots(study.n, width[here], 11, role=role))
        self.chances.draw(*chances)
        self.widths.draw(*widths)
        low, high = math.log10(min(study.delta, 0.01) / peak**0.3) - 2, 1.15 * math.log10(peak) + 2
        step = math.ceil((high - low) / 6)
        powers = range(math.ceil(low / step) * step, math.floor(high - step / 4), step)
        self.chances.set_ticks("left", [(p, f"1e{p}".replace("-", "−") if p else "1") for p in powers])
        self.chances.set_range((1, largest), (10**low, 10**high))
        self.chances.getAxis("left").setWidth(self.widths.getAxis("left").fixedWidth)  # so that N lines up in both
        self.widths.set_range((1, largest), (min(study.epsilon / 4, 0.004), 20))
