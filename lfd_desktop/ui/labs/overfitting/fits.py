"""A simple and a complex fit, side by side on the same points."""

from functools import partial

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import CURVES
from lfd_desktop.model.labs.overfitting.comparison import TwoFits
from lfd_desktop.model.labs.overfitting.orders import NAMES
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.labs.quantities import (
    Tiles,
    small_print,
    symbol,
)
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.fit_canvas import FitCanvas


class FitsView(WorkbenchView[TwoFits]):
    look_for = (
        "The complex fit has the lower E_in. Whether it has the lower E_out depends on N, the noise and the target."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("TWO ORDERS")
        parts.both_orders(card)
        parts.workbench_cards(self.left)
        self.scenes = [FitCanvas(f"The {name} fit") for name in NAMES]
        self.stack((row(*self.scenes, even=True), 1))
        self._cards, self.tiles, self.send = [], [], []
        for m, name in enumerate(NAMES):
            self._cards.append(card := self.right.card(name.upper()))
            self.tiles.append(Tiles(card, "e_in", "e_val", "e_test", "e_out"))
            self.send.append(parts.sender(self, card, partial(TwoFits.changes, m=m)))
        self._verdict = small_print(self.right.card())
        self.add_examples(CURVES)

    def draw(self, study: TwoFits) -> None:
        for m, scene in enumerate(self.scenes):
            parts.show_fit(scene, study, m)
            weights = text.count(study.candidates.sizes[m], "weight")
            self._cards[m].heading.say(f"{NAMES[m].upper()}: Q = {study.order(m)}, {weights}", parts.ROLES[m])
            parts.say_errors(self.tiles[m], study, m)
        self._verdict.say(f"{self._compare(study)} {parts.remarks(study)}".strip())

    @staticmethod
    def _compare(study: TwoFits) -> str:
        said = f"Both are trained on the same {text.count(study.n, 'point')}."
        judge = study.judge(study.experiment.view.target)
        simple, complex_ = (study.error(judge or "", m) for m in range(2))
        if judge is None or simple is None or complex_ is None:
            return said
        by = f"By {symbol(judge)}, the complex fit is"
        if simple == complex_:
            return f"{said} {by} as good as the simple one."
        overfits = complex_ > simple and (study.error("e_in", 1) or 0) < (study.error("e_in", 0) or 0)
        ending = ", though its E_in is lower: it overfits." if overfits else "."
        return (
            f"{said} {by} **{text.error(abs(complex_ - simple))} {'worse' if complex_ > simple else 'better'}**{ending}"
        )
