"""The errors against Q or λ, the fit that is pointed at, and the number of features that each order costs."""

from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.data.features import feature_count
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.examples import CURVES
from lfd_desktop.model.labs.overfitting.comparison import Message
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import LevelSlider, WorkbenchView
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.labs.quantities import Tiles, small_print, symbol
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot

_INPUTS = (1, 2, 5, 10, 100)  # the values of d that the price is drawn for


def _by_order(experiment: Experiment) -> bool:
    return experiment.overfitting.against == "order"


def _has_price(experiment: Experiment) -> bool:
    return _by_order(experiment) and family_of(experiment.setup).single.linear is not None


def _axes(experiment: Experiment) -> dict[str, str]:
    ladder = family_of(experiment.setup).ladder
    return {"order": f"The {ladder.title if ladder else 'order Q'}", "lambda": "The penalty λ"}


class MessageView(WorkbenchView[Message]):
    look_for = "A richer model tends to lower E_in, but E_out is often best in between. Point at the curves."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("MODELS")
        card.add(Choice(document, "overfitting.against", options=_axes))
        card.add(LevelSlider(document, "overfitting.complex"))
        card.add(LevelSlider(document, "overfitting.order"), _by_order)
        card.setting("overfitting.lam", lambda e: not _by_order(e))
        parts.workbench_cards(self.left, with_lambda=_by_order)
        self.pointed: float | None = None
        self._gesture = object()
        self.errors, self.scene = Plot("The errors of each model"), Canvas("The chosen fit")
        self.price = Plot("The number of features", "order Q", "features", log_y=True)
        self.errors.hovered.connect(lambda x, _: self._point_at(x))
        self.errors.left.connect(lambda: self._point_at(None))
        self.errors.pressed.connect(lambda x, _: self._choose(x))
        self.errors.released.connect(lambda: setattr(self, "_gesture", object()))
        self.stack((self.errors, 4), (row(self.scene, self.price, even=True), 5))
        self._fit = card = self.right.card("THIS FIT")
        self.tiles = Tiles(card, "e_in", "e_val", "e_test", "e_out")
        self.send = parts.sender(self, card, lambda study, e: study.sent(e, study.chosen()))
        self._best = small_print(self.right.card("THE BEST"))
        card = self.right.card("THE PRICE OF Q", _has_price)
        card.setting("overfitting.inputs")
        self._cost = small_print(card)
        self.add_examples(CURVES)

    def remedy(self, refusal: Refusal) -> str:
        if refusal.path != "learner.name":
            return super().remedy(refusal)
        solve = "[Solve for the optimum](set:learner.name=solve)\u2003" * bool(
            family_of(self.document.experiment.setup).solving
        )
        return f"{solve}[Compare the sets instead](set:overfitting.against=order)"

    def draw(self, study: Message) -> None:
        m = study.chosen() if self.pointed is None else study.nearest(self.pointed)
        parts.show_fit(self.scene, study, m)
        self._draw_errors(study, m)
        self.price.setVisible(_has_price(study.experiment))
        if _has_price(study.experiment):
            self._draw_price(study, int(study.value(m)))
        self._fit.heading.say(f"THIS FIT: {study.candidates.name(*study.cells[m])}")
        parts.say_errors(self.tiles, study, m)
        said = []
        for name in filter(None, (study.judge(), "e_in")):
            if (best := study.best(name)) is not None:
                model = study.candidates.name(*study.cells[best])
                said.append(f"By {symbol(name)}: **{model}**, at {text.error(study.error(name, best))}.")
        self._best.say("\n".join(filter(None, [*said, parts.advice(study)])))

    def _draw_errors(self, study: Message, m: int) -> None:
        data, places, plot = study.data, study.places, self.errors
        plot.set_log(study.of_lambda, data.is_regression)
        plot.set_titles(
            "λ" if study.of_lambda else study.ladder.title, "squared error" if data.is_regression else "error"
        )
        # The range follows the data and not the fits, so that it holds still. What lies beyond is drawn on the edge.
        spread = float(data.points.y.var()) or 1.0
        low, high = (spread / 1e3, spread * 100) if data.is_regression else (0.0, 0.6)
        if not data.is_regression and any((values > high).any() for values in study.errors.values()):
            high = 1.0
        ends = (places.min(), places.max()) if study.of_lambda else (places.min() - 0.2, places.max() + 0.2)
        plot.set_range(ends, (low, high), pad=0.03)
        plot.set_ticks("bottom", None if study.of_lambda else _whole_numbers(places, study.ladder.values))
        marks: list[Mark] = [Rule(places[m], role="picked", width=2)]
        judge = study.judge()
        for name, values in study.errors.items():
            heights, main = np.clip(values, low, high), name in ("e_in", judge)
            marks.append(Curve(places, heights, 2.5 if main else 1.5, role=name, label=symbol(name)))
            marks.append(Dots(places, np.where(heights == values, heights, np.nan), 7 * main + 0.1, role=name))
        if judge and (best := study.best(judge)) is not None:
            height = np.clip(study.errors[judge][best], low, high)
            marks.append(Dots(places[best], height, 18, fill="ring", role=judge, label="best"))
        plot.draw(*marks)

    def _draw_price(self, study: Message, order: int) -> None:
        highest, own = max(study.experiment.overfitting.complex, 2), study.inputs
        each, marks = np.arange(highest + 1), list[Mark]()
        marks.append(Rule(y=limits.FEATURES, role="ghost", dash="dot"))
        for d in (*(other for other in _INPUTS if other != own), own):
            counts, role = np.array([float(feature_count(q, d)) for q in each.tolist()]), "vc" if d == own else "ghost"
            last = int(np.flatnonzero(counts <= 1e6)[-1])
            marks.append(Curve(each, counts, 2.5 if d == own else 1.2, role=role))
            marks.append(Note(last, counts[last], f"d = {d}", (1, 1), role="vc" if d == own else "muted", size=0.85))
        count = feature_count(order, own)
        self.price.set_range((0, highest + 0.2), (1, 1e6))
        self.price.set_ticks("bottom", _whole_numbers(each, range(len(each))))
        self.price.draw(*marks, Dots(order, float(count), role="picked"))
        self._cost.say(
            f"Order {order} in {text.count(own, 'input')} has C(Q + d, d) = **{count:,}** features. "
            f"The dotted line is this program’s limit of {limits.FEATURES:,}."
        )

    def _point_at(self, place: float | None) -> None:
        if self.study:
            place = None if place is None else float(self.study.places[self.study.nearest(place)])
            if place != self.pointed:
                self.pointed = place
                self.redraw()

    def _choose(self, place: float) -> None:
        if study := self.study:
            self.pointed, chosen = None, float(study.places[study.nearest(place)])
            changes = {"overfitting.lam": chosen} if study.of_lambda else {"overfitting.order": int(chosen)}
            self.document.set(changes, self._gesture)

    def refresh(self, experiment: Experiment) -> None:
        self.pointed = None
        super().refresh(experiment)


def _whole_numbers(places: np.typing.NDArray[np.number], values: Sequence[float]) -> list[tuple[float, str]]:
    return [(q, text.number(values[int(q)])) for q in places.tolist() if len(places) <= 11 or q % 2 == 0]
