"""The cloud of learned hypotheses, and the distributions of the runs' figures."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model import text
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.examples import HOMEWORK
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.repeat import parts
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.histogram import Histogram, histogram, shares
from lfd_desktop.ui.widgets.labels import NumberGrid, Text, Tile
from lfd_desktop.ui.widgets.marks import Mark, Rule
from lfd_desktop.ui.widgets.scene import Scene

_ROLES = {"e_in": "e_in", "e_val": "e_val", "e_out": "e_out", "gap": parts.GAP, "steps": "muted"}


class RunsView(parts.RepeatView[Runs]):
    look_for = (
        "Each sample teaches another g, and E_out tends to lie above E_in. Freeze one h, and the gap centres on 0."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.add_controls().setting("repeat.histogram")
        self.scene = Scene("The learned hypotheses")
        self.histograms = {
            "errors": Histogram("The errors over the runs", "error"),
            "gap": Histogram("The gap over the runs", "gap, E_out − E_in"),
            "steps": Histogram("The updates over the runs"),
        }
        across, stack = QHBoxLayout(), QVBoxLayout()
        for plot in self.histograms.values():
            stack.addWidget(plot, 1)
        across.addWidget(self.scene, 6)
        across.addLayout(stack, 5)
        self.centre.addLayout(across)
        card = self.right.card("MEANS, ± STANDARD ERROR")
        self.tiles = {
            name: Tile(title, _ROLES[name]) for name, title in (("e_in", "E_in"), ("e_out", "E_out"), ("gap", "Gap"))
        }
        card.add(row(*self.tiles.values(), even=True))
        self._what = card.add(Text("", "muted", "small"))
        card = self.right.card("OVER THE RUNS")
        self.table, self._notes = card.add(NumberGrid()), card.add(Text("", "muted", "small"))
        self.add_examples(HOMEWORK)

    def draw(self, study: Runs) -> None:
        experiment = study.experiment
        self.scene.follow(experiment.data, experiment.view, lambda: self._draw_cloud(study))
        self._draw_histograms(study)
        figures, hidden = study.figures(), set() if experiment.view.target else {"e_out", "gap"}
        for name, tile in self.tiles.items():
            mean, se = figures[name], figures[f"{name}_se"]
            tile.say(*(("?", "hidden") if name in hidden else (words.signed(mean), parts.with_se(se))))
        self._what.say(f"{words.what_was_run(study)} {words.endings(figures)}")
        shown = {name: title for name, title in words.quantities(study).items() if name not in hidden}
        rows = [
            [
                title,
                *(text.number(figures[name + part], digits) for part, digits in (("", 3), ("_se", 1), ("_median", 3))),
            ]
            for name, title in shown.items()
        ]
        self.table.set([["", "mean", "± s.e.", "median"], *rows], [_ROLES[name] for name in shown])
        cloud = " The cloud is of further runs, all on the workbench’s f." * study.fresh
        self._notes.say(f"{words.caveats(study)}{cloud} The end bars include any runs beyond them.")

    def _draw_cloud(self, study: Runs) -> None:
        self.scene.show_thin(study.features, study.cloud[1:], "other g")
        parts.show_first_run(self.scene, study, "a sample")

    def _draw_histograms(self, study: Runs) -> None:
        tally, wanted, revealed = study.tally, study.experiment.repeat.histogram, study.experiment.view.target
        steps = tally["steps"]
        varied = len(steps) and steps.min() < steps.max()
        for name, plot in self.histograms.items():
            plot.setVisible(wanted == name or (wanted == "all" and (name != "steps" or bool(varied))))
        errors, gap, updates = self.histograms.values()
        names = ["e_in", "e_out"] if revealed and not study.frozen else ["e_in"]
        e_out = [float(tally["e_out"][0])] if revealed and study.frozen and tally.count else []
        unit = 0 if study.setup.data.real else 1 / study.n
        edges = parts.edges_for([tally[name] for name in names], unit, reach=[x for x in e_out if x < 1e100])
        self._show(errors, study, edges, names, [Rule(x, width=2.5, role="e_out", label="E_out") for x in e_out])
        if revealed:
            self._show(gap, study, parts.gap_edges(study, ["gap"], [0]), ["gap"], [Rule(0, role="ink", dash="dot")])
        else:
            gap.show_bars((-1, 1), 1, parts.remark("Hidden with the target"))
        updates.set_titles("steps" if study.rule.has_loss else "updates", "share")
        none = [parts.remark("A frozen h is not trained")] * study.frozen
        self._show(updates, study, parts.edges_for([steps], 1), ["steps"], none)

    @staticmethod
    def _show(plot: Histogram, study: Runs, edges: Floats, names: Sequence[str], more: list[Mark]) -> None:
        marks, tallest = list[Mark](), 0.0
        for name in names:
            counts, label = parts.counts_in(edges, study.tally[name]), f"E_{name[2:]}" * name.startswith("e_")
            marks += histogram(edges, counts, role=_ROLES[name], alpha=0.6, label=label)
            tallest = max(tallest, shares(counts).max())
        plot.show_bars((edges[0], edges[-1]), tallest, *marks, *more)
