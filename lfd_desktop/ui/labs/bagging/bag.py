"""The Bagging view: members join one at a time, and their blend steadies."""

import numpy as np

from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.families.votes import NO_VC
from lfd_desktop.model.labs.bagging import words
from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.labs.bagging.report import held_out_bound
from lfd_desktop.model.labs.examples import BAGGING
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.quantities import Tiles, role_of, small_print, symbol
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.marks import Area, Curve, Dots, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import class_dots, point_size

_THIN = 30  # the latest members, whose own boundaries are drawn
_LARGEST = 8  # times a point of usual size, by area


class BagView(WorkbenchView[Bag]):
    look_for = "Press Play. Each member learns from its own resample, where a larger point was drawn more often."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("BOOTSTRAP")
        card.setting("bagging.members")
        card.setting("bagging.draws")
        self.send = card.add(button("Send to the workbench", self._send), key="bagging.members")
        self.send.setToolTip("The workbench then bags its model. There the vote can be pinned, saved and exported.")
        self.add_setup()
        self.canvas, self.curves = Canvas("The bag"), Plot("Errors against M", "", "error")
        self.transport = self.add_transport("bagging.added", "member")
        self.curves.pressed.connect(lambda x, _: self.transport.playhead.jump(round(x)))
        self.stack((self.canvas, 5), (self.transport, 0), (self.curves, 2))
        self._card = self.right.card("THE BLEND")
        self._tiles = Tiles(self._card, "e_in", "e_oob", "e_out")
        self._table, self._said = self._card.add(NumberGrid()), small_print(self._card)
        self._bound = small_print(self.right.card("WHAT HOLDS"), "vote_bound")
        self.add_examples(BAGGING)

    def draw(self, study: Bag) -> None:
        experiment, numbers = study.experiment, study.numbers()
        self.canvas.follow(experiment.data, experiment.view, lambda: self._paint(study))
        self.transport.follow(study.size)
        self.send.setEnabled(study.vote is not None)
        self._draw_curves(study, numbers)
        self._say(study, numbers)

    def _send(self) -> None:
        if self.study:
            self.document.edit(self.study.sent)

    def _paint(self, study: Bag) -> None:
        canvas, m = self.canvas, study.added
        members = study.vote.voters if study.vote else []
        if canvas.is_new("vote", study.vote, canvas.extent) or canvas.kind == "predicted":
            canvas.show_fit(study.vote, "average G" if study.is_regression else "vote G", under=self._spread(members))
        canvas.show_thin(members[-_THIN:], "members" if m <= _THIN else f"last {_THIN}")
        if not canvas.is_new("member", study, m, canvas.extent, canvas.pair, canvas.shrink):
            return
        canvas.show_dots(self._sized_points(study, m))
        latest = canvas.line(members[-1], role="picked", width=1.5, label="newest") if m else []
        note = Note(0.01, 0.99, f"Sizes: how often member {m:,} drew each point", (0, 0), pinned=True, boxed=True)
        canvas.over.draw(*latest, *[note] * (m > 0))

    def _spread(self, members: list[Hypotheses]) -> list[Mark]:
        """One standard deviation of a regression's members."""
        if not (members and self.canvas.kind == "graph" and self.canvas.data.is_regression):
            return []
        across = np.linspace(*self.canvas.extent[:2], 300)
        g = joined(members).scores(across[:, None])
        mean, sd = g.mean(axis=0), g.std(axis=0)
        return [Area.between(across, mean - sd, mean + sd, "accent", 0.18, "± 1 std. dev.")]

    def _sized_points(self, study: Bag, m: int) -> list[Mark]:
        """Area grows with the times drawn, relative to the usual where N′ is far above N."""
        points, (across, up) = self.canvas.data.points, self.canvas.places()
        times, size = np.full(len(points), -1), 0.85 * point_size(len(points))
        drawn = study.times_drawn(m - 1) if m else np.ones(study.n)
        times[study.run.train_rows] = np.minimum(np.ceil(drawn / max(study.draws // study.n, 1)), _LARGEST)
        marks = list[Mark]()
        for count in range(_LARGEST, -2, -1):
            if not (at := times == count).any():
                continue
            where = across[at], up[at]
            if count > 0:
                marks += class_dots(*where, points.y[at], study.is_regression, size * count**0.5)
            elif count < 0:
                marks += class_dots(*where, points.y[at], study.is_regression, size, ("validation", ""), fill="hollow")
            else:
                for side, role in ((True, "plus"),) if study.is_regression else ((True, "plus"), (False, "minus")):
                    of = (points.y[at] > 0) == side if not study.is_regression else slice(None)
                    marks.append(Dots(where[0][of], where[1][of], size, "cross", role=role, label="not drawn"))
        return marks

    def _draw_curves(self, study: Bag, numbers: Numbers) -> None:
        made = len(study.votes)
        members, marks, top = np.arange(1, made + 1), list[Mark](), 0.0
        for name in ("e_in", "e_val", "e_test", "e_oob", "e_out"):
            values = study.curves.get(name, np.empty(0))[:made]
            if np.isfinite(values).any():
                marks.append(Curve(members, values, role=role_of(name), label=symbol(name)))
                marks += [Dots(members, values, 6, role=role_of(name))] * (study.size == 1)
                settled = (
                    values[made // 5 :] if study.is_regression else values
                )  # early disasters would flatten the rest
                top = max(top, float(settled[np.isfinite(settled)].max(initial=0)))
        if (alone := finite(numbers["single_e_out"])) is not None:
            marks.append(Rule(y=alone, dash="dash", role="e_out", label="E_out of one fit"))
            top = max(top, alone)
        ticks = [(m, str(m)) for m in range(1, study.size + 1)] if study.size < 12 else None
        self.curves.set_ticks("bottom", ticks)
        self.curves.set_range((1, study.size), (0, (1.3 if study.is_regression else 1.05) * top or 1), pad=0.02)
        self.curves.draw(*marks, Rule(max(study.added, 1), role="picked", width=2))

    def _say(self, study: Bag, numbers: Numbers) -> None:
        data = study.experiment.data
        self._card.heading.say(f"THE {'AVERAGE' if study.is_regression else 'VOTE'} OF {study.added:,}")
        remarks = {"e_in": text.count(study.n, "point"), "e_oob": text.count(int(numbers["oob_points"] or 0), "point")}
        self._tiles.say(numbers, remarks | ({"e_out": "f is known"} if data.known else {}))
        has = {"e_in": True, "e_val": study.n < len(data.points), "e_test": data.test}
        names = [name for name, there in (has | {"e_out": data.known}).items() if there]
        rows = [
            (title, *(text.error(numbers[prefix + name]) for name in names))
            for title, prefix in (("bagged", ""), ("one fit", "single_"), ("mean member", "member_"))
        ]
        self._table.set([("", *map(symbol, names)), *rows])
        said = words.OUT_OF_BAG
        if (left_out := numbers["left_out"]) is not None:
            said += f" The newest missed {left_out:.0%}; expect {numbers['expected_left_out']:.0%}."
        self._said.say(said)
        if study.is_regression or not study.added:
            self._bound.say(SQUARED_ERROR * study.is_regression)
        elif bound := held_out_bound(study):
            ties = f" Tied now: {text.count(int(numbers['ties'] or 0), 'training point')}."
            self._bound.say(f"**{bound.title} {bound.value}** {bound.sentence}\n{NO_VC}\n{words.TIES}{ties}")
