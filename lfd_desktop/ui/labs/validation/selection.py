"""The Selection view: a grid of candidates, and who wins by each error."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text, truth
from lfd_desktop.model.labs.examples import SELECTION
from lfd_desktop.model.labs.parts import all_training
from lfd_desktop.model.labs.validation.selection import Selection
from lfd_desktop.model.runs.candidates import Candidates, Cell
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import (
    Tiles,
    dotted,
    role_of,
    small_print,
    symbol,
)
from lfd_desktop.ui.labs.validation.grid_card import add_grid
from lfd_desktop.ui.labs.validation.union_card import UnionCard
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.heat_map import HeatMap, Scale, outline
from lfd_desktop.ui.widgets.labels import NumberGrid, Text
from lfd_desktop.ui.widgets.marks import Dots, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot

# Each winner's sign has a corner of the cell to itself.
_SIGNS = {
    "e_in": ("square", -1, 1),
    "e_val": ("triangle", 1, 1),
    "e_cv": ("diamond", -1, -1),
    "e_out": ("circle", 1, -1),
}
_ROOM_FOR_CURVES = 640  # pixels across, at the usual size of type


@guarded
class SelectionView(WorkbenchView[Selection]):
    look_for = "E_in rewards the most flexible model, whatever its E_out. Click a cell to see its fit."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._add_controls()
        add_grid(self)
        self.map, self.canvas = HeatMap("The candidates"), Canvas("The candidate")
        self.curves = Plot("Errors along the row")
        self.map.clicked.connect(self._choose)
        self.stack((self.map, 1), (row(self.canvas, self.curves, even=True), 1))
        card = self.right.card("WHO WINS")
        self._winners, self._verdict = card.add(NumberGrid()), small_print(card)
        self._winners.setObjectName("winners")
        self._shown = self.right.card("ON THE CANVAS")
        self._name = self._shown.add(Text())
        self._tiles = Tiles(self._shown, "e_in", "e_val", "e_cv"), Tiles(self._shown, "e_test", "e_out")
        self._union = UnionCard(self.right)
        self.add_examples(SELECTION)

    def _add_controls(self) -> None:
        document, card = self.document, self.left.card("SELECT")
        self._judge = card.add(Choice(document, "validation.by", "By", lambda _: self._judges()))
        card.add(Choice(document, "validation.method", "E_cv by", _methods))
        card.setting("validation.folds", lambda e: e.validation.method != "loo")
        card.setting("validation.retrain", lambda e: e.data.points.held.any())
        card.sentence(_offers, key="validation.by")
        self.send = card.add(button("Send to the workbench", self._send, main=True), key="bounds.models")

    def _judges(self) -> dict[str, str]:
        titles = SETTINGS["validation.by"].choices
        return {name: titles[name] for name in (self.study.judges if self.study else titles)}

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def draw(self, study: Selection) -> None:
        experiment, cell = study.experiment, study.chosen()
        self.send.setEnabled(cell is not None)
        self._judge.display(experiment, study.judge)
        data = all_training(experiment.data) if study.retrains else experiment.data
        scale = _scale(study)
        self._make_room()
        self._draw_map(study, scale, cell)
        self._draw_curves(study, scale, cell)
        self.canvas.follow(data, experiment.view, lambda: self._paint(study, cell))
        self._say_winners(study)
        self._say_shown(study, cell)
        self._union.say(
            study.k, study.compared, "" if data.known and not data.edited else ", if these are a random sample"
        )

    def _make_room(self) -> None:
        """A lone row of cells needs little height, and its curves say more than the canvas does."""
        lone_row = self.study is not None and self.study.candidates.shape[1] == 1
        self.map.setMaximumHeight(theme.px(150) if lone_row else 100_000)
        self.curves.setVisible(lone_row or self.map.width() >= theme.px(_ROOM_FOR_CURVES))

    def _choose(self, j: int, i: int) -> None:
        if study := self.study:
            number = None if (i, j) == study.winner(study.judge) else i * study.candidates.shape[1] + j
            self.document.set({"validation.candidate": number}, "candidate")

    def _send(self) -> None:
        if self.study:
            self.document.edit(self.study.sent)

    def _draw_map(self, study: Selection, scale: Scale, cell: Cell | None) -> None:
        candidates = study.candidates
        rows = [text.number(lam, 3) for lam in candidates.lambdas] if candidates.varies_lambda else [" "]
        columns = _values(candidates) or [" "]
        self.map.set_titles(candidates.ladder.title if candidates.ladder else "", "λ" * candidates.varies_lambda)
        self.map.show_cells(study.errors[study.judge].T, rows, columns, scale, lambda j, i: candidates.name(i, j))
        marks = [outline(cell[::-1], "picked")] if cell else []
        size = 11 if self.map.extent.width > theme.px(55) * len(columns) else 7.5  # clear of the cell's number
        for name in study.judges:
            if winner := study.winner(name):
                shape, across, up = _SIGNS[name]
                x, y = winner[0] + 0.42 * across, winner[1] + 0.3 * up
                marks.append(Dots(x, y, size, shape, role=role_of(name), label=f"least {symbol(name)}"))
        if study.at_limit.any():
            i, j = np.nonzero(study.at_limit)
            marks.append(Dots(i, j + 0.36, 5, "cross", role="warning", label="at the step limit"))
        self.map.mark(*marks)

    def _draw_curves(self, study: Selection, scale: Scale, cell: Cell | None) -> None:
        """Against Q at the shown λ; against λ's place where there is only one Q."""
        candidates, (i, j) = study.candidates, cell or (0, 0)
        by_order = candidates.shape[0] > 1 or not candidates.varies_lambda
        names = _values(candidates) if by_order else [text.number(lam, 2) for lam in candidates.lambdas]
        places = np.arange(candidates.shape[not by_order])
        marks: list[Mark] = [Rule(i if by_order else j, role="picked", width=2)] * bool(cell)
        for name in study.judges:
            errors = np.maximum(study.errors[name][:, j] if by_order else study.errors[name][i], scale.low * scale.log)
            marks += dotted(places, errors, role_of(name), symbol(name), size=5)
        at = f", at λ = {text.number(candidates.lambdas[j], 3)}" * candidates.varies_lambda
        self.curves.set_titles(
            f"{candidates.ladder.title}{at}" if by_order and candidates.ladder else "λ" * (not by_order), ""
        )
        self.curves.set_log(False, scale.log)
        self.curves.set_ticks("bottom", list(enumerate(names))[:: 1 + len(names) // (13 if by_order else 4)])
        self.curves.set_range((0, len(places) - 1), (scale.low, scale.high), pad=0.05)
        self.curves.draw(*marks)

    def _paint(self, study: Selection, cell: Cell | None) -> None:
        name = _name_of_g(study)
        self.canvas.show_fit(study.g(cell, study.retrains) if cell else None, name)
        self.canvas.show_points()
        notes = [Note(0.01, 0.99, study.candidates.name(*cell), (0, 0), pinned=True, boxed=True)] if cell else []
        self.canvas.over.draw(*notes)

    def _say_winners(self, study: Selection) -> None:
        experiment, judges = study.experiment, study.judges
        final = "e_out" if "e_out" in judges else "e_test" if experiment.data.test else ""
        key = f"retrained_{final}" if study.retrains else final
        columns = {key: symbol(final)} if final else {"e_cv": "E_cv"}
        rows, found = (
            [("by", ladder.symbol if (ladder := study.candidates.ladder) else "", "λ", *columns.values())],
            {name: study.about(study.winner(name)) for name in judges},
        )
        for name, about in found.items():
            lam = text.number(about["lambda"] if study.candidates.varies_lambda else None, 2)
            rows.append((symbol(name), text.number(about["order"]), lam, *(text.error(about[c]) for c in columns)))
        self._winners.set(rows, [role_of(name) for name in judges])
        said = "A tie goes to the simpler model."
        if final and (by_in := found["e_in"][key]) is not None and (by_cv := found["e_cv"][key]) is not None:
            verdict = ("does as well as", "loses to", "happens to beat")[text.compared(by_in, by_cv)]
            said = f"{symbol(final)} is of {_name_of_g(study)}. Here E_in’s choice {verdict} E_cv’s. {said}"
        self._verdict.say(said)

    def _say_shown(self, study: Selection, cell: Cell | None) -> None:
        about, name = study.about(cell), _name_of_g(study)
        self._name.say(f"**{name}** with {study.candidates.name(*cell)}" if cell else "Working…")
        remarks = {"e_in": f"of {name}", "e_val": "of g⁻", "e_cv": f"{len(study.folds.sizes):,} folds"}
        remarks |= {"e_test": f"of {name}", "e_out": f"of {name}"}
        if study.retrains:
            about |= {error: about[f"retrained_{error}"] for error in study.retrained}
        for tiles in self._tiles:
            tiles.say(
                truth.masked(about, study.revealed),
                {error: remarks[error] for error in (*study.errors, *["e_out"] * study.experiment.data.known)},
            )


def _values(candidates: Candidates) -> list[str]:
    return [text.number(candidates.value(i)) for i in range(len(candidates.levels))]


def _name_of_g(study: Selection) -> str:
    return "g⁻" if study.k and not study.retrains else "g"


def _scale(study: Selection) -> Scale:
    """One range for every error, so that a pale E_in can be told from a pale E_cv."""
    name, data = study.judge, study.experiment.data
    known = np.concatenate([study.errors[each].ravel() for each in ("e_in", "e_cv")])
    known, roles = known[np.isfinite(known)], ("paper", role_of(name))
    if not data.is_regression:
        return Scale(symbol(name), 0, min(max(np.ceil(10 * known.max(initial=0)) / 10, 0.1), 0.6), roles)
    high = 2 * float(np.mean(data.points.y**2) if np.ptp(data.points.y) == 0 else data.points.y.var()) or 1.0
    low = min(max(known.min(initial=high), high / 1e4), high / 10)
    return Scale(symbol(name), float(f"{low:.1e}"), float(f"{high:.1e}"), roles, log=True)


def _methods(experiment: Experiment) -> dict[str, str]:
    """E_val is always of the hold-out set here, so that method reads as V-fold."""
    return {"holdout" if experiment.validation.method == "holdout" else "folds": "V-fold", "loo": "Leave-one-out"}


def _offers(experiment: Experiment) -> str:
    offers = []
    if not experiment.data.points.held.any():
        offers.append("E_val needs held-out points. [Hold out a quarter](set:data.validate=25%25)")
    if experiment.validation.candidate is not None:
        offers.append("[Back to the winner](set:validation.candidate=auto)")
    return "\n".join(offers)
