"""The cloud of learned hypotheses, and the distributions of the runs' figures."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.examples import HOMEWORK
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.words import signed
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.quantities import GAP, Tiles, role_of, small_print, symbol
from lfd_desktop.ui.labs.repeat import parts
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.histogram import Histogram, bars_of, edges_for
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.marks import Mark, Note, Rule


class RunsView(parts.RepeatView[Runs]):
    look_for = (
        "Each sample teaches another g, and E_out tends to lie above E_in. Freeze one h, and the gap centres on 0."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.add_controls().setting("repeat.histogram")
        self.scene = Canvas("The learned hypotheses")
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
        self.tiles = Tiles(card, "e_in", "e_out", "gap")
        self._what = small_print(card)
        card = self.right.card("OVER THE RUNS")
        self.table, self._notes = card.add(NumberGrid()), small_print(card)
        self.add_examples(HOMEWORK)

    def draw(self, study: Runs) -> None:
        experiment = study.experiment
        self.scene.follow(experiment.data, experiment.view, lambda: self._draw_cloud(study))
        self._draw_histograms(study)
        numbers = study.numbers()
        self.tiles.say_means(numbers, signed)
        self._what.say(f"{words.what_was_run(study)} {words.endings(study, numbers)}")
        shown = words.quantities(study)
        rows = [
            [
                title,
                *(text.number(numbers[name + part], digits) for part, digits in (("", 3), ("_se", 1), ("_median", 3))),
            ]
            for name, title in shown.items()
        ]
        self.table.set(
            [["", "mean", "± s.e.", "median"], *rows],
            ["muted" if name in study.counted else role_of(name) for name in shown],
        )
        cloud = " The cloud is of further runs, all on the workbench’s f." * study.fresh
        self._notes.say(f"The gap is E_out − E_in.{cloud} The end bars include any runs beyond them.")

    def _draw_cloud(self, study: Runs) -> None:
        self.scene.show_thin(study.cloud[1:], "other g")
        parts.show_first_run(self.scene, study, "a sample")

    def _draw_histograms(self, study: Runs) -> None:
        tally, wanted = study.tally, study.experiment.repeat.histogram
        steps = tally["steps"]
        varied = len(steps) and steps.min() < steps.max()
        for name, plot in self.histograms.items():
            plot.setVisible(wanted == name or (wanted == "all" and (name != "steps" or bool(varied))))
        errors, gap, updates = self.histograms.values()
        names = ["e_in", "e_out"] if len(tally["e_out"]) and not study.frozen else ["e_in"]
        e_out = tally["e_out"][: int(study.frozen)].tolist()
        unit = 0 if study.setup.data.is_regression else 1 / study.n
        edges = edges_for([tally[name] for name in names], unit, reach=[x for x in e_out if x < 1e100])
        bars = [each for name in names for each in bars_of(edges, tally[name], role=name, label=symbol(name))]
        errors.show_bars(edges, *bars, *(Rule(x, width=2.5, role="e_out", label="E_out") for x in e_out))
        if study.revealed:
            edges = parts.gap_edges(study, ["gap"], [0])
            gap.show_bars(edges, *bars_of(edges, tally["gap"], role=GAP), Rule(0, dash="dot"))
        else:
            gap.show_bars((-1, 1), _in_the_middle("Hidden with the target"))
        updates.set_titles(f"{study.family.step_noun}s", "share")
        edges, none = edges_for([steps], 1), [_in_the_middle("A frozen h is not trained")] * study.frozen
        updates.show_bars(edges, *bars_of(edges, steps, role=role_of("steps")), *none)


def _in_the_middle(said: str) -> Mark:
    return Note(0.5, 0.5, said, pinned=True, role="muted")
