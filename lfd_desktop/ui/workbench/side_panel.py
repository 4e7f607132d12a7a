"""The numbers beside the canvas, live at every step."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.geometry.conics import conic
from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR, Guarantee, Guarantees, guarantees_of
from lfd_desktop.model.explain.notes import INFINITE
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.families.stepping import stops_early
from lfd_desktop.model.report import further_errors
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.runs.pins import LETTERS
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui import theme
from lfd_desktop.ui.actions import Actions
from lfd_desktop.ui.page import RIGHT_WIDTH
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.cards import Column, button, follow_link, row
from lfd_desktop.ui.widgets.controls import Toggle
from lfd_desktop.ui.widgets.labels import Formula, NumberGrid, Steady, Text, Tile
from lfd_desktop.ui.widgets.marks import Bars, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.cross_error import CrossError
from lfd_desktop.ui.workbench.glossary import GLOSSARY, explained
from lfd_desktop.ui.workbench.pinned import PinnedRuns
from lfd_desktop.ui.workbench.weights_table import WeightsTable

_FORMULAS = {
    "hoeffding": r"\epsilon = \sqrt{\ln(2/\delta) \,/\, 2K}",
    "vc": r"\epsilon = \sqrt{\frac{8}{N} \ln \frac{4 m_{\mathcal{H}}(2N)}{\delta}}",
    "exact": r"\mathbb{P}[\text{each binomial tail}] = \delta/2",
    "union": r"\epsilon = \sqrt{\ln(2M/\delta) \,/\, 2K}",
    "test": r"\epsilon = \sqrt{\ln(2/\delta) \,/\, 2K}",
    "fixed": r"\epsilon = \sqrt{\ln(2/\delta) \,/\, 2N}",
}
_SHAPES = {"nothing": "empty", "lines": "a pair of lines", "ellipse": "an ellipse"}
_UPDATE_ROWS = 6
_NARROW = 250  # enough without the bounds' formulas


def _short(value: float) -> str:
    return text.number(value, 3 if "e" in text.number(value, 5) else 5)


def _in_full(value: float | None) -> str:
    """A large count reads better whole than as 2e4."""
    return f"{value:,.0f}" if value is not None and 1000 <= value < 1e9 else text.number(value, 4)


class _Bound(QWidget):
    """One bound: its name and value, its formula, and whether it holds here."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.setObjectName(f"bound_{key}")
        self.value, self.sentence = Text(wrap=False), Text("", "muted", "small")
        stack = QVBoxLayout(self)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(0)
        formula = Formula(_FORMULAS[key], 1.05)
        formula.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        value = Steady(self.value)
        for widget in (value, formula) if key in ("exact", "fixed") else (row(value, formula),):
            stack.addWidget(widget)
        stack.addWidget(Steady(self.sentence))

    def say(self, bound: Guarantee, with_chance: bool) -> None:
        self.value.say(f"**{bound.title} {bound.value}**")
        self.sentence.say(f"{bound.sentence} {bound.chance}" if with_chance else bound.sentence)


class _Intervals(Plot):
    def __init__(self) -> None:
        super().__init__("Where the true error can be")
        self.setObjectName("intervals")

    def restyle(self) -> None:
        super().restyle()
        self.setFixedHeight(theme.px(84))

    def show_bounds(self, bounds: Guarantees, e_out: float | None, models: int) -> None:
        rows = [(bounds.hoeffding, "hoeffding"), (bounds.exact, "accent"), (bounds.vc, "vc")]
        if models > 1:
            rows.insert(2, (bounds.union, "union"))
        marks: list[Mark] = [
            Bars(*bound.interval, -i - 0.3, -i + 0.3, role=role if bound.useful else "line")
            for i, (bound, role) in enumerate(rows)
            if bound.interval
        ]
        self.set_ticks("left", [(-i, bound.title) for i, (bound, _) in enumerate(rows)])
        self.set_range((-0.01, 1.02), (0.4 - len(rows), 0.6))
        self.draw(*marks, *([] if e_out is None else [Rule(e_out, role="e_out", width=2.5)]))


class SidePanel(Column):
    def __init__(self, player: Player, actions: Actions, pinned: PinnedRuns) -> None:
        super().__init__(player.document, RIGHT_WIDTH)
        self._player, self._pinned = player, pinned
        self._shown: tuple[int | None, Measurements | None] = None, None
        self.errors = self.card("ERRORS")
        self._tiles = {name: Tile(f"E_{name[2:]}", name) for name in ("e_in", "e_val", "e_test", "e_out")}
        self._tiles["e_in"].remark.setObjectName("e_in_count")
        for name, tile in self._tiles.items():
            tile.value.setObjectName(name)
        self.errors.add(row(*self._tiles.values(), even=True))
        self._further = Text("", "muted", "small")
        self.errors.add(Steady(self._further))
        self._further.setObjectName("further")
        self._figures = Text("", "ink", "small")
        self._figures.setObjectName("model_figures")
        self.errors.add(Steady(self._figures), lambda e: family_of(e.setup).has_figures)
        self._cross = self.errors.add(CrossError(self.document), lambda e: e.view.cross)
        repeat = button("Repeat this run", lambda: self.document.turn_to("repeat"))
        repeat.setToolTip("Learn again from many fresh samples, and see whether the bounds hold")
        self._crossing = Toggle(self.document, "view.cross")
        self.errors.add(row(self._crossing, None, repeat), key="view.cross")
        self._build_compare(actions)
        self._build_bounds()
        self._build_weights()
        for name, card in zip(GLOSSARY, (self.errors, self.bounds, self._update, self._weights), strict=True):
            card.panel = name
            card.explain(explained(name))
        pinned.changed.connect(self._show_pins)

    def _build_compare(self, actions: Actions) -> None:
        card = self.card("COMPARE", lambda e: e.pins)
        card.panel = "figures"
        self._pins = card.add(NumberGrid())
        card.setting("view.per_example", title="Plot curves per example seen")
        card.add(button("Unpin all", actions["unpin"].trigger), key="view.per_example")

    def _build_bounds(self) -> None:
        self.card("BOUNDS", lambda e: e.data.is_regression).sentence(lambda _: SQUARED_ERROR, key="bounds")
        self.bounds = card = self.card("WHERE CAN E_out BE?", lambda e: not e.data.is_regression)
        self._intervals = card.add(_Intervals())
        self._bounds = {key: _Bound(key) for key in _FORMULAS}
        card.add(self._bounds["hoeffding"])
        self._stopped_early = card.add(_Bound("union"), lambda e: stops_early(family_of(e.setup)))
        self._stopped_early.setObjectName("bound_stopped_early")
        card.add(self._bounds["vc"])
        self._more = card.fold("More bounds; δ, ε and M")
        for path in ("delta", "epsilon", "models", "growth"):
            self._more.setting(f"bounds.{path}")
        for key in ("exact", "union", "test", "fixed"):
            self._more.add(
                self._bounds[key], (lambda e: e.data.test and e.data.points.held.any()) if key == "test" else None
            )
        self._more.toggled.connect(self._show_again)

    def _build_weights(self) -> None:
        self._update = self.card("THE UPDATE", _has_updates, folded=False)
        self._rule, self._said = self._update.add(Formula()), Text("", "muted", "small")
        self._update.add(Steady(self._said, lines=2))
        self._said.setObjectName("update")
        self._said.linkActivated.connect(lambda link: follow_link(self.document, link))
        self._said.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._numbers = self._update.add(NumberGrid())
        self._weights = self.card("WEIGHTS", lambda e: family_of(e.setup).linear, folded=True)
        self._shape = self._weights.add(Text("", "muted", "small"))
        self._table = self._weights.add(WeightsTable(self._player))
        for card in (self._update, self._weights):
            card.toggled.connect(self._show_again)

    def follow(self) -> None:
        experiment, measured = self.document.experiment, self._player.measured
        version, only = self.document.version, self.document.only
        if version == self._shown[0] and measured is self._shown[1]:
            return
        if version != self._shown[0]:
            self.refresh(experiment)
            self._crossing.refresh(experiment)
            self._cross.follow(experiment)
            self.setVisible(not self.empty)
            self.set_width(_NARROW if self.bounds.isHidden() and only is not None else RIGHT_WIDTH)
            self.bounds.heading.say(f"WHERE CAN E_out BE?  {text.percent(1 - experiment.bounds.delta)} SURE")
            self._tiles["e_val"].setVisible(only is None or bool(experiment.data.points.held.any()))
            self._tiles["e_test"].setVisible(bool(experiment.data.test))
            self._tiles["e_out"].setVisible(experiment.data.known or not experiment.data.test)
        self._shown = version, measured
        for card in (self.bounds, self._update, self._weights):
            card.setEnabled(measured is not None)
        if measured is None:
            for tile in self._tiles.values():
                tile.say("…")
            self._further.say("Working…")
            return
        self._show_errors(measured)
        self._show_pins()
        if bounds := guarantees_of(measured, experiment.bounds):
            self._intervals.show_bounds(
                bounds, finite(measured.e_out), experiment.bounds.models * measured.run.compared
            )
            if not self._stopped_early.isHidden():
                self._stopped_early.say(bounds.union, with_chance=False)
            for key, widget in self._bounds.items():
                if not widget.isHidden() and (bound := getattr(bounds, key)):
                    widget.say(bound, with_chance=self._more.unfolded)
        if self._update.unfolded and not self._update.isHidden():
            self._show_update(measured)
        if self._weights.unfolded and (linear := measured.run.family.linear):
            self._show_weights(linear, measured.g.numbers())

    def _show_again(self) -> None:
        self._shown = None, None
        self.follow()

    def _show_errors(self, measured: Measurements) -> None:
        for name, measure in (("e_in", measured.e_in), ("e_val", measured.e_val), ("e_test", measured.e_test)):
            self._tiles[name].say(
                text.error(measure.value), measure.tally if measure.n or name == "e_in" else "none held"
            )
        about = (
            "f unknown" if measured.e_out is None else "T reveals it" if measured.e_out is text.HIDDEN else "f is known"
        )
        is_infinite = measured.e_out == np.inf
        self._tiles["e_out"].say(text.error(measured.e_out), "see below" if is_infinite else about)
        rows = [f"{name} **{text.error(value)}** ({remark})" for name, value, remark in further_errors(measured)]
        own = [f"{each.name} **{_in_full(each.value)}**. {each.sentence}" for each in measured.figures]
        self._figures.say("\n".join(own))
        brief = self.document.only is not None and not (measured.e_aug or 0) > (measured.loss or 0)
        self._further.say("\n".join(rows[-1 if brief else bool(measured.e_test.n) :] + [INFINITE] * is_infinite))

    def _show_pins(self) -> None:
        experiment, now = self.document.experiment, self._player.measured
        if experiment.pins and now:
            runs = [(LETTERS[i], f"series{i}", measured) for i, _, measured in self._pinned.ready()] + [
                ("Now", "ink", now)
            ]
            rows = [
                (
                    name,
                    f"{f.t:,}",
                    *map(text.error, (f.e_in.value, f.e_val.value, f.e_out, f.loss)),
                )
                for name, _, f in runs
            ]
            self._pins.set([("", "step", "E_in", "E_val", "E_out", "loss"), *rows], [role for _, role, _ in runs])

    def _show_update(self, measured: Measurements) -> None:
        update = measured.run.family.update(measured.run, measured.t)
        names = update.rows
        self._rule.set(update.latex)
        self._said.say(update.sentence)
        rows = [
            (text.feature(name)[:18], *(_short(column[j]) for column in update.columns.values()))
            for j, name in enumerate(names[:_UPDATE_ROWS])
        ]
        if len(names) > _UPDATE_ROWS:
            rows.append(("…", *[""] * len(update.columns)))
        self._numbers.set([("", *update.columns), *rows] if update.columns else [])

    def _show_weights(self, family: LinearModels, w: Floats) -> None:
        features, said, unscaled = family.features, "Type over a weight to set it by hand.", family.in_file_units(w)
        if isinstance(features, Polynomial) and features.order == 2 == family.data.inputs and not family.is_regression:
            shape = conic(features, w)
            said = f"The boundary is **{_SHAPES.get(shape, f'a {shape}')}**. {said}"
        if unscaled is not None:
            said = f"The first column weighs the **scaled** inputs, and the second the file’s own units. {said}"
        self._shape.say(said)
        self._table.show_weights(features.names, np.array([w] if unscaled is None else [w, unscaled]))


def _has_updates(experiment: Experiment) -> bool:
    family = family_of(experiment.setup)
    return family.linear is not None or family.is_stepped
