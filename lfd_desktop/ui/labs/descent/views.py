"""The Descent lab's views: one path in detail, and three rates from one start."""

from functools import partial

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.descent.settings import EXAMPLES
from lfd_desktop.model.labs.descent.studies import OnePath
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.descent.landscape import Landscape
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import small_print
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.controls import Entry
from lfd_desktop.ui.widgets.labels import Formula, NumberGrid, Text, Tile
from lfd_desktop.ui.widgets.marks import Curve, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot

_W, _NEXT, _SLOPE = r"\mathbf{w}_t", r"\mathbf{w}_{t+1}", r"\nabla E(\mathbf{w}_t)"
_UPDATES = {
    "gradient": rf"{_NEXT} \leftarrow {_W} - \eta {_SLOPE}",
    "coordinate": r"u \leftarrow u - \eta \,\partial_u E,\; v \leftarrow v - \eta \,\partial_v E",
    "momentum": rf"\Delta_{{t+1}} \leftarrow \beta \Delta_t - \eta {_SLOPE}",
    "newton": rf"{_NEXT} \leftarrow {_W} - H^{{-1}} {_SLOPE}",
}
_HOW = {
    "gradient": "w is the point (u, v).",
    "coordinate": "v moves by the slope at the new u.",
    "momentum": "Δ is the move that w = (u, v) makes.",
    "newton": "H holds the second derivatives. The step goes to where their parabola is level, which may be uphill.",
}


def _has_rate(experiment: Experiment) -> bool:
    return experiment.descent.method != "newton"


class _DescentView(LabView[OnePath]):
    point = ""  # of the view, in a sentence

    def __init__(self, document: Document, rates: dict[str, str], roles: list[str]) -> None:
        """`rates` has the title of each rate's setting, and `roles` each path's colour."""
        super().__init__(document)
        card = self.left.card("THE SURFACE E(u, v)")
        card.add(Entry(document, "descent.surface", ""))
        examples = [button(title, partial(self._show_example, title)) for title in EXAMPLES]
        for pair in (examples[:2], examples[2:]):
            card.add(row(*pair, even=True), key="descent.surface")
        card.setting("descent.start")
        card.setting("descent.in_3d")
        card = self.left.card("THE WAY DOWN")
        card.setting("descent.method", title="")
        for name, title in rates.items():
            card.setting(f"descent.{name}", _has_rate, title=title)
        card.setting("descent.beta", lambda e: e.descent.method == "momentum")
        card.setting("descent.steps")
        card.fold("More").add(Entry(document, "descent.stop_below")).field.setPlaceholderText("never")
        names = ["The surface"] if len(roles) == 1 else [f"The surface: {title}" for title in rates.values()]
        self.landscapes = [Landscape(document, name, role) for name, role in zip(names, roles, strict=True)]
        self.curve, self.transport = Plot("E against the step", "", "E"), self.add_transport("descent.step", "step")
        self.curve.pressed.connect(lambda x, _: self.transport.playhead.jump(max(round(x), 0)))
        self._holes = Text("", "muted", "small")
        self.stack((row(*self.landscapes, even=True), 5), (self._holes, 0), (self.transport, 0), (self.curve, 2))

    def redraw(self) -> None:
        by_mouse = "Drag to turn it." if self.document.experiment.descent.in_3d else "Click to start elsewhere."
        self.look_for = f"{self.point} {by_mouse}"
        super().redraw()

    def draw(self, study: OnePath) -> None:
        several = len(study.paths) > 1 and _has_rate(study.experiment)
        for landscape, path in zip(self.landscapes, study.paths, strict=True):
            landscape.show_path(study, path, f"**η = {text.number(path.eta)}**" * several)
        has_holes = any(each.has_holes for each in self.landscapes)
        self._holes.say_or_hide("E is undefined or overflows where the picture is blank." * has_holes)
        last = max(path.last for path in study.paths)
        self.transport.follow(last)
        self._draw_curve(study, last)

    def _show_example(self, title: str) -> None:
        self.document.set(EXAMPLES[title] | {"descent.step": None})

    def _draw_curve(self, study: OnePath, last: int) -> None:
        values, marks = np.concatenate([path.rows[:, 2] for path in study.paths]), list[Mark]()
        if not np.isfinite(first := values[0]):
            self.curve.draw()
            return
        for landscape, path in zip(self.landscapes, study.paths, strict=True):
            steps = np.arange(0, path.last + 1, 1 + path.last // 1500 * 2)  # an odd stride keeps a zigzag
            marks.append(Curve(steps, path.rows[steps, 2], role=landscape.role))
        low = values.min()
        high = min(values.max(), first + 1.5 * (first - low or abs(first) * 100 or 1))  # a diverging one may leave
        self.curve.set_ticks("bottom", [(t, str(t)) for t in range(last + 1)] if last < 12 else None)
        self.curve.set_range((0, max(last, 1)), (low, high), pad=0.03)
        self.curve.draw(*marks, Rule(max(map(study.step_of, study.paths)), role="picked", width=2))


class PathView(_DescentView):
    point = "Press Play to go down a step at a time. Bluer is lower."

    def __init__(self, document: Document) -> None:
        super().__init__(document, {"eta": "Rate η"}, ["minus"])
        self._card = self.right.card("STEP")
        self._value = self._card.add(Tile("E", "loss"))
        self._value.value.setObjectName("descent_value")
        self._numbers, self._ending = self._card.add(NumberGrid()), small_print(self._card, "ending")
        card = self.right.card("THE UPDATE")
        self._rule, self._how = card.add(Formula()), small_print(card)

    def draw(self, study: OnePath) -> None:
        super().draw(study)
        (path,), method = study.paths, study.experiment.descent.method
        t = study.step_of(path)
        columns = {"now": path.rows[t, :2], "∇E": path.at(path.rows[t, :2]).gradient}
        columns |= {"next": path.rows[t + 1, :2]} if t < path.last else {}
        self._card.heading.say(f"STEP {t:,}")
        self._value.say(text.number(study.results()["value"], 6))
        rows = [(name, *(text.number(each[i], 4) for each in columns.values())) for i, name in enumerate("uv")]
        self._numbers.set([("", *columns), *rows])
        self._ending.say(path.ending * (t == path.last))
        self._rule.set(_UPDATES[method])
        self._how.say(_HOW[method])


class RatesView(_DescentView):
    point = "Too small a rate crawls, and too large a one overshoots."

    def __init__(self, document: Document) -> None:
        roles = ["series0", "series2", "minus"]
        super().__init__(document, {"low_eta": "First η", "eta": "Second η", "high_eta": "Third η"}, roles)
        card = self.right.card("WHERE EACH ONE IS")
        self._each = [(card.add(Tile("E", role)), small_print(card)) for role in roles]

    def draw(self, study: OnePath) -> None:
        super().draw(study)
        for (tile, ending), path in zip(self._each, study.paths, strict=True):
            found, rate = study.figures(path), f"η = {text.number(path.eta)}, " * _has_rate(study.experiment)
            tile.say(text.number(found["value"], 4), f"{rate}step {found['step']:,}")
            ending.say(path.ending * (found["step"] == path.last))
