"""A simple and a complex fit, side by side on the same points."""

from functools import partial

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import CURVES
from lfd_desktop.model.labs.overfitting.comparison import TwoFits
from lfd_desktop.model.labs.overfitting.levels import NAMES
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.labs.quantities import Tiles, small_print
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import row


class FitsView(WorkbenchView[TwoFits]):
    look_for = (
        "A richer set can follow the points more closely. Whether that lowers E_out depends on N, the noise and f."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("TWO FITS")
        parts.both_levels(card)
        parts.workbench_cards(self.left)
        self.scenes = [Canvas(f"The {name} fit") for name in NAMES]
        self.stack((row(*self.scenes, even=True), 1))
        self._cards, self.tiles, self.send = [], [], []
        for m, name in enumerate(NAMES):
            self._cards.append(card := self.right.card(name.upper()))
            self.tiles.append(Tiles(card, "e_in", "e_val", "e_test", "e_out"))
            self.send.append(parts.sender(self, card, partial(TwoFits.sent, m=m)))
        self._verdict = small_print(self.right.card())
        self.add_examples(CURVES)

    def draw(self, study: TwoFits) -> None:
        for m, scene in enumerate(self.scenes):
            parts.show_fit(scene, study, m)
            about = filter(None, [study.candidates.name(*study.cells[m]), study.candidates.families[m].size])
            self._cards[m].heading.say(f"{NAMES[m].upper()}: {', '.join(about)}", parts.ROLES[m])
            parts.say_errors(self.tiles[m], study, m)
        said = f"Both are trained on the same {text.count(study.n, 'point')}."
        self._verdict.say(f"{said} {study.verdict()} {parts.advice(study)}".strip())
