"""The Blending view: a few hypotheses, and what they can do together."""

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.bagging import words
from lfd_desktop.model.labs.bagging.blend import Blend, source_of
from lfd_desktop.model.runs.pins import LETTERS
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.bagging.canvas import BlendCanvas
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import (
    Tiles,
    small_print,
    symbol,
)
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
        self.add_setup(own_points, None, lambda e: source_of(e) == "orders")
        self.canvas = BlendCanvas("The blend")
        self.stack((self.canvas, 1))
        self._remark = self.add_remark()
        card = self.right.card("THE BLEND")
        self._formula, self._tiles = card.add(Formula(size=1.05)), Tiles(card, "e_in", "e_val", "e_out")
        self._table = card.add(NumberGrid())
        self._table.setObjectName("members")
        self._holds = small_print(self.right.card("WHAT HOLDS"), "blend_bound")

    def draw(self, study: Blend) -> None:
        view, data, numbers = study.experiment.view, study.data, study.numbers()
        self.canvas.follow(data, view, lambda: self._paint(study))
        self._remark.say_or_hide(_caveat(study))
        self._formula.set(_FORMULAS[data.is_regression, study.linear])
        remarks = {"e_in": text.count(len(data.points) - study.k, "point")}
        remarks |= {"e_val": text.count(study.k, "point") if study.clean else "not clean"} if study.k else {}
        self._tiles.say(numbers, remarks | ({"e_out": "f is known"} if data.known else {}))
        errors = {name: each for name, each in study.errors.items() if name != "e_out" or view.target}
        places = list(study.pins) if errors else []
        alphas = [*(text.number(alpha, 2) for alpha in study.alphas), ""]
        rows = [
            (name, alphas[m], *(text.error(each[m]) for each in errors.values()))
            for m, name in enumerate([*(LETTERS[place] for place in places), *["G"] * bool(errors)])
        ]
        self._table.set([("", "α", *map(symbol, errors)), *rows], [*(f"series{place}" for place in places), "ink"])
        self._holds.say(_what_holds(study, numbers["hoeffding_epsilon"]))

    def _paint(self, study: Blend) -> None:
        canvas, members = self.canvas, study.members
        canvas.show_blend(members, study.alphas)
        lines, over = list[Mark](), list[Mark]()
        if members:
            for (place, pin), (features, w), alpha in zip(study.pins.items(), members.each, study.alphas, strict=True):
                label = Verbatim(f"{LETTERS[place]}: {pin.label[:40]}")
                dash = "" if alpha else "dash"
                lines += canvas.hypothesis(features, w, role=f"series{place}", width=1.6, dash=dash, label=label)
            if not members.is_regression:
                over.append(canvas.rings(study.wrong, "mistake"))
            if study.source == "xor":
                x = study.data.points.x
                for (across, up), votes in zip(x, members(x), strict=True):
                    said = " ".join(
                        f"{letter}{'+' if vote > 0 else '−'}" for letter, vote in zip(LETTERS, votes, strict=False)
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
        return "Each keeps the weights that it was pinned with."
    if experiment.bagging.source == "pins":
        return "Several orders stand in until you pin two runs: press P on the [workbench](page:workbench)."
    return "The workbench’s learner, fitted at several orders Q."


def _caveat(study: Blend) -> str:
    if study.linear and study.members and not study.alphas.any():
        return "No member helps on the validation points, so every α is 0 and G answers 0 everywhere."
    if study.linear:
        return "α was fitted on the validation points, so E_val is no longer a clean estimate of E_out."
    if study.seen:
        return f"Some pinned run trained on {study.seen:,} of the validation points, so E_val is not a clean estimate."
    if study.k and not study.clean:
        return (
            f"E_val has already chosen among {study.experiment.bounds.models:,} models, so it is not a clean estimate."
        )
    return ""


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
    return f"{first}\n{words.NO_VC}\n{words.TIES} Tied now: {text.count(study.ties, 'training point')}."
