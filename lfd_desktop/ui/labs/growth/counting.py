"""The two views of the user's own points: their labelings, and their count against the growth function."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.growth.places import MOST
from lfd_desktop.model.labs.growth.studies import Counted
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.growth.canvas import PointsCanvas
from lfd_desktop.ui.labs.growth.cards import TheoryCard, points_card, set_card
from lfd_desktop.ui.labs.growth.gallery import Gallery
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import dotted, role_of, small_print
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.labels import NumberGrid, Text, Tile
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot

_HINT = "Drag a point to move it. Click empty space to add one, and right-click one to remove it."
_PLOTTED_TO = MOST + 2  # past the break point of Φ₃


class _PointsView(LabView[Counted]):
    def __init__(self, document: Document, labelled: bool, *beside: QWidget) -> None:
        super().__init__(document)
        self.left.add(set_card(document, with_thickness=True))
        self.left.add(points_card(document, _HINT + " A click on a point flips its label." * labelled))
        self.canvas, self.caption = PointsCanvas(document, labelled), Text()
        self.caption.setObjectName("caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        halves, first, second = QHBoxLayout(), QVBoxLayout(), QVBoxLayout()
        first.addWidget(self.canvas, 3)
        first.addWidget(self.caption, 2)
        for widget in beside:
            second.addWidget(widget, int(widget is beside[0]))
        for plot in (self.canvas, beside[0]):
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        halves.addLayout(first, 4)
        halves.addLayout(second, 5)
        self.centre.addLayout(halves)
        card = self.right.card("ON THESE POINTS")
        self._count, self._most = Tile("Dichotomies"), Tile("m_H(N)", "vc")
        self._count.value.setObjectName("dichotomies")
        card.add(row(self._count, self._most, even=True))
        self._verdict = small_print(card, "verdict")
        self.right.add(TheoryCard(document))

    def draw(self, study: Counted) -> None:
        self.canvas.show_study(study)
        self._count.say(f"{study.count:,}", f"of {text.count(len(study.possible), 'labeling')}")
        self._most.say(f"{study.hypotheses.m_h(study.n):,}", f"{text.count(study.n, 'point')}, at best")
        self._verdict.say(_verdict(study))


class LabelingsView(_PointsView):
    look_for = "Drag the points and watch the crossed-out labelings: can you place them so that none is left?"

    def __init__(self, document: Document) -> None:
        self.gallery, self._pages = (gallery := Gallery(document)), Text("", "muted", "small", wrap=False)
        self._back, self._on = button("‹", lambda: gallery.turn(-1)), button("›", lambda: gallery.turn(1))
        self._back.setAccessibleName("Previous page")
        self._on.setAccessibleName("Next page")
        self._pager = row(None, self._back, self._pages, self._on, None)
        super().__init__(document, True, gallery, self._pager)
        self.left.card("GALLERY").setting("growth.show")

    def draw(self, study: Counted) -> None:
        super().draw(study)
        gallery = self.gallery
        gallery.show_study(study)
        first, listed = gallery.first, len(gallery.listed)
        self._pager.setVisible(listed > gallery.per_page)
        self._pages.say(f"{first + 1:,} to {first + len(gallery.page):,} of {listed:,}")
        self._back.setEnabled(first > 0)
        self._on.setEnabled(first + gallery.per_page < listed)
        self.caption.say(_about_labeling(study))


class GrowthView(_PointsView):
    look_for = "Up to d_vc points, m_H(N) keeps up with 2ᴺ. From the break point on, it falls ever further behind."

    def __init__(self, document: Document) -> None:
        self.plot = Plot("Growth function", "N", "dichotomies", log_y=True)
        super().__init__(document, False, self.plot)
        self.plot.set_range((0.5, _PLOTTED_TO + 0.5), (1.4, 1.5 * 2**_PLOTTED_TO))
        self.plot.set_ticks("left", [(np.log10(2**n), f"{2**n:,}") for n in range(1, _PLOTTED_TO + 1)])
        self.plot.set_ticks("bottom", [(n, str(n)) for n in range(2, _PLOTTED_TO + 1, 2)])
        self._table = self.right.card("COUNTS").add(NumberGrid())

    def draw(self, study: Counted) -> None:
        super().draw(study)
        hypotheses, sizes = study.hypotheses, range(1, _PLOTTED_TO + 1)
        m_h, sauer = [hypotheses.m_h(n) for n in sizes], [hypotheses.sauer(n) for n in sizes]
        marks: list[Mark] = [
            Curve(sizes, [2**n for n in sizes], 1.5, role="ghost", label="2ᴺ"),
            Curve(sizes, sauer, 2, "dash", role=role_of("sauer"), label="Sauer"),
            *dotted(sizes, np.array(m_h, dtype=float), "vc", "m_H(N)", size=7),
            Dots(sizes[: study.n], study.counts[1:], 14, fill="ring", role="e_in", label="your points"),
        ]
        if (d_vc := hypotheses.d_vc) is not None:
            marks[:0] = Rule(d_vc, width=1, dash="dot", role="vc"), Rule(d_vc + 1, width=1, dash="dot", role="warning")
            marks.append(Note(d_vc, 2**_PLOTTED_TO, f"d_vc = {d_vc}", (1.05, 0.5), boxed=True, role="vc"))
            marks.append(Note(d_vc + 1, 2, f"break point {d_vc + 1}", (-0.05, 0.5), boxed=True, role="warning"))
        self.plot.draw(*marks)
        rows = [
            (str(n), f"{study.counts[n]:,}", f"{m_h[n - 1]:,}", f"{sauer[n - 1]:,}", f"{2**n:,}")
            for n in sizes[: study.n]
        ]
        self._table.set([("N", "yours", "m_H", "Sauer", "2ᴺ"), *rows])
        self.caption.say(
            "The ring at each N counts the dichotomies on your first N points. It can touch m_H(N), never pass it.",
            "muted",
        )


def _verdict(study: Counted) -> str:
    n, total, m_h = study.n, len(study.possible), study.hypotheses.m_h(study.n)
    if not n:
        return ""
    if study.count == total:
        return f"**Shattered**: every labeling is possible, so d_vc is at least {n}."
    if study.rho:
        return (
            f"Thin lines give {study.thin_count:,} here, of which {study.thin_count - study.count:,} leave no room "
            f"for ρ. On points as near the origin as these, d_vc ≤ min(3, ⌈R²/ρ²⌉ + 1) = {min(3, study.margin_bound)}."
        )
    said = "Some points lie on one spot. " * (len(study.spots) < n)
    if m_h == total:
        return f"{said}Not shattered, but that proves no break point: {n} points placed better are."
    if study.count == m_h:
        return f"{said}No {n} points do better, so none are shattered: **{n} is a break point**."
    return f"{said}As they lie, these points give fewer than m_H({n}), which counts the best placing."


def _about_labeling(study: Counted) -> str:
    if not study.n:
        return "Click in the square to place a point."
    signs = " ".join("+" if plus else "−" for plus in study.labels)
    said = "is **impossible**: no hypothesis in this set gives the ringed points their labels."
    if study.possible[study.labeling]:
        said = "is possible: the hypothesis drawn says +1 in the shaded part."
    return f"**{signs}** {said}\n\nIn all, **{study.count:,} of {len(study.possible):,}** are possible."
