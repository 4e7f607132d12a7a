"""A simple and a complex fit, side by side on the same points."""

from PySide6.QtWidgets import QHBoxLayout

from lfd_desktop.model import text
from lfd_desktop.model.labs.overfitting.comparison import TwoFits
from lfd_desktop.model.labs.overfitting.examples import CURVES
from lfd_desktop.model.labs.overfitting.orders import NAMES
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import Tiles, WorkbenchView, symbol
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.fit_canvas import FitCanvas
from lfd_desktop.ui.widgets.labels import Text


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
        across = QHBoxLayout()
        self.centre.addLayout(across)
        self._cards, self.tiles, self.send = [], [], []
        for m, scene in enumerate(self.scenes):
            across.addWidget(scene, 1)
            self._cards.append(card := self.right.card(NAMES[m].upper()))
            self.tiles.append(Tiles(card, "e_in", "e_val", "e_test", "e_out"))
            sender = button("Send to the workbench", lambda m=m: self._send(m))  # type: ignore[misc]
            self.send.append(card.add(sender, key="page"))
        self._verdict = self.right.card().add(Text("", "muted", "small"))
        self.add_examples(CURVES)

    def draw(self, study: TwoFits) -> None:
        for m, scene in enumerate(self.scenes):
            parts.show_fit(scene, study, m)
            weights = text.count(study.candidates.sizes[m], "weight")
            self._cards[m].heading.say(f"{NAMES[m].upper()}: Q = {study.order(m)}, {weights}", parts.ROLES[m])
            parts.say_errors(self.tiles[m], study, m)
        self._verdict.say(f"{self._compare(study)} {parts.remarks(study)}".strip())

    def _send(self, m: int) -> None:
        if self.study:
            parts.send(self.document, self.study.changes(m))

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
