"""The Blending view: a few hypotheses, and what they can do together."""

import numpy as np

from lfd_desktop.core.models.hypotheses import joined
from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.families.votes import NO_VC
from lfd_desktop.model.labs.bagging import words
from lfd_desktop.model.labs.bagging.blend import Blend, source_of
from lfd_desktop.model.runs.pins import LETTERS
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import Tiles, small_print, symbol
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.labels import Formula, NumberGrid
from lfd_desktop.ui.widgets.marks import Mark, Note
from lfd_desktop.ui.widgets.markup import Verbatim

_FORMULAS = {  # by whether y is real, and whether α is fitted
    (False, False): r"G(\mathbf{x}) = \text{sign}\, \sum_m g_m(\mathbf{x})",
    (False, True): r"G(\mathbf{x}) = \text{sign}\, \sum_m \alpha_m g_m(\mathbf{x})",
    (True, False): r"G(\mathbf{x}) = \frac{1}{M} \sum_m g_m(\mathbf{x})",
    (True, True): r"G(\mathbf{x}) = \sum_m \alpha_m g_m(\mathbf{x})",
}


class BlendView(WorkbenchView[Blend]):
    look_for = "Set the bold blend beside its members: together they can draw what none of them does."

    def __init__(self, document: Document) -> None:
        super().__init__(document)

        def own_points(experiment: Experiment) -> bool:
            return experiment.bagging.source != "xor"

        card = self.left.card("BLEND")
        card.setting("bagging.source", title="")
        card.sentence(_where_from, key="bagging.source")
        card.setting("bagging.weighting", own_points)
        xor = button("Try three lines on XOR", lambda: document.set({"bagging.source": "xor"}))
        card.add(xor, own_points, key="bagging.source")
        self.send = card.add(button("Send to the workbench", self._send), key="bagging.source")
        self.add_setup(own_points, None, lambda e: source_of(e) == "orders")
        self.canvas = Canvas("The blend")
        self.stack((self.canvas, 1))
        card = self.right.card("THE BLEND")
        self._formula, self._tiles = card.add(Formula(size=1.05)), Tiles(card, "e_in", "e_val", "e_out")
        self._table = card.add(NumberGrid())
        self._table.setObjectName("members")
        self._holds = small_print(self.right.card("WHAT HOLDS"), "blend_bound")

    def draw(self, study: Blend) -> None:
        view, data, numbers = study.experiment.view, study.data, study.numbers()
        self.canvas.follow(data, view, lambda: self._paint(study))
        self._formula.set(_FORMULAS[data.is_regression, study.linear])
        remarks = {"e_in": text.count(len(data.points) - study.k, "point")}
        remarks |= {"e_val": text.count(study.k, "point") if study.clean else "not clean"} if study.k else {}
        self._tiles.say(numbers, remarks | ({"e_out": "f is known"} if data.known else {}))
        self.send.setEnabled(bool(study.members))
        errors = study.errors
        places = list(study.pins) if errors else []
        alphas = [*(text.number(alpha, 2) for alpha in study.alphas), ""]
        rows = [
            (name, alphas[m], *(text.error(each[m]) for each in errors.values()))
            for m, name in enumerate([*(LETTERS[place] for place in places), *["G"] * bool(errors)])
        ]
        self._table.set([("", "α", *map(symbol, errors)), *rows], [*(f"series{place}" for place in places), "ink"])
        self._holds.say(_what_holds(study, numbers["hoeffding_epsilon"]))

    def _send(self) -> None:
        if self.study:
            self.document.edit(self.study.sent)

    def _paint(self, study: Blend) -> None:
        canvas, vote = self.canvas, study.vote
        if not (canvas.is_new("blend", study, vote, canvas.extent, canvas.pair) or canvas.kind == "predicted"):
            return
        canvas.show_fit(vote, "blend G" if study.data.is_regression else "vote G")
        lines, over = list[Mark](), list[Mark]()
        if vote:
            for (place, pin), g, alpha in zip(study.pins.items(), vote.voters, study.alphas, strict=True):
                label = Verbatim(f"{LETTERS[place]}: {pin.label[:40]}")
                lines += canvas.line(g, role=f"series{place}", width=1.6, dash="" if alpha else "dash", label=label)
            if not study.data.is_regression:
                over.append(canvas.ringed(study.wrong, label="mistake"))
            if study.source == "xor":
                x = study.data.points.x
                for (across, up), votes in zip(x, joined(vote.voters).scores(x).T, strict=True):
                    said = " ".join(
                        f"{letter}{'+' if s > 0 else '−'}" for letter, s in zip(LETTERS, votes, strict=False)
                    )
                    over.append(Note(across, up, said, (0.5, 0.5 + 1.3 * np.sign(up)), boxed=True, size=1.05))
        canvas.thin.draw(*lines)
        canvas.show_points()
        canvas.over.draw(*over)


def _where_from(experiment: Experiment) -> str:
    source = source_of(experiment)
    if source == "xor":
        return "Four points of its own; the workbench’s stay as they are."
    if source == "pins":
        return "Each is the hypothesis that was pinned."
    if experiment.bagging.source == "pins":
        return "Simpler and richer fits stand in until you pin two runs: press P on the [workbench](page:workbench)."
    return "The workbench’s model, from simple to complex."


def _what_holds(study: Blend, epsilon: float | None) -> str:
    if study.data.is_regression:
        return SQUARED_ERROR
    if study.source == "xor":
        first = "No line gets all four points right, yet the vote of three does."
    elif epsilon is None:
        first = "Hoeffding needs points that had no say in the members or in α."
    else:
        sure = text.percent(1 - study.experiment.bounds.delta)
        first = f"**Hoeffding ±{epsilon:.3f}** around E_val, {sure} sure, if these points are a random sample and "
        first += "nothing here was chosen by E_val."
    return f"{first}\n{NO_VC}\n{words.TIES} Tied now: {text.count(study.ties, 'training point')}."
