"""Where the complex model loses to the simple one, and one run of the chosen cell."""

from functools import partial

from lfd_desktop.model.edits import change
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.overfitting.levels import NAMES
from lfd_desktop.model.labs.overfitting.overfit_map import MAPS, SIZES, Example, OverfitMap
from lfd_desktop.model.labs.words import share
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, OWN_POINTS, Setup
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.on_workbench import WorkbenchView
from lfd_desktop.ui.labs.overfitting import parts
from lfd_desktop.ui.labs.quantities import small_print
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.heat_map import HeatMap, Scale, outline
from lfd_desktop.ui.widgets.labels import NumberGrid, Tile


def _of_the_workbench(experiment: Experiment) -> bool:
    return experiment.overfitting.map_of == "workbench"


def _noise(setup: Setup) -> str:
    return (
        f"σ² = {text.number(setup.data.noise**2, 3)}"
        if setup.data.is_regression
        else f"{text.percent(setup.data.noise)} noise"
    )


class MapView(WorkbenchView[OverfitMap]):
    look_for = (
        "In red cells the complex fit has the higher E_out: with few points, more noise or a more complex target."
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("THE MAP")
        card.setting("overfitting.map_of", title="")
        parts.both_levels(card, _of_the_workbench)
        card.setting("overfitting.map_runs")
        card.setting("overfitting.average")
        card.setting("overfitting.example")
        parts.workbench_cards(self.left, _of_the_workbench)
        self.maps = {
            "noise": HeatMap("Overfitting over N and noise"),
            "complexity": HeatMap("Overfitting over N and Q_f"),
        }
        self.scene = Canvas("One run of the chosen cell")
        for name, each in self.maps.items():
            each.clicked.connect(partial(self._choose, name))
        self.stack((row(*self.maps.values(), even=True), 6), (self.scene, 5))
        self._cell = card = self.right.card("THIS CELL")
        self._measure = small_print(card)
        self.tiles = {"mean": Tile("Mean"), "median": Tile("Median")}
        card.add(row(*self.tiles.values(), even=True))
        self._said = small_print(card)
        card = self.right.card("THE RUN SHOWN")
        self.table = card.add(NumberGrid())
        self.send = parts.sender(
            self, card, lambda study, e: change(e, study.changes()), "Set the workbench up like this"
        )

    def remedy(self, refusal: Refusal) -> str:
        classic = "[Show the map of least squares](set:overfitting.map_of=classic)"
        return super().remedy(refusal) + f"\u2003{classic}" * _of_the_workbench(self.document.experiment)

    def draw(self, study: OverfitMap) -> None:
        self._draw_maps(study)
        (setup, n), numbers, example = study.places[study.cell], study.numbers(), study.example
        experiment, names = study.experiment, [study.ladder.name(level) for level in study.levels]
        spans = ((-1.0, 1.0), (-4.0, 4.0)) if setup.data.is_regression and setup.data.target != OWN_BOUNDARY else None
        self.scene.set_spans(spans)
        unknown = put(setup.data, {"target": OWN_POINTS})  # the run has an f of its own
        self.scene.follow(unknown, experiment.view, lambda: self._draw_example(study, example))
        order = f", Q_f = {setup.data.complexity}" * (setup.data.target == "polynomial")
        self._cell.heading.say(f"N = {n}, {_noise(setup)}{order}")
        self._measure.say(f"Excess: E_out at {names[1]}, less that at {names[0]}")
        self.tiles["mean"].say(text.number(numbers["cell_mean"], 3), f"± {text.number(numbers['cell_se'], 2)}")
        self.tiles["median"].say(text.number(numbers["cell_median"], 3))
        runs = study.tallies[study.cell].count
        said = f"The complex fit lost in {share(numbers['cell_share'])} of {text.count(runs, 'run')}."
        said += " Rare disasters can drive the mean." * setup.data.is_regression
        self._said.say(f"{said} Click another cell to see one of its runs.")
        rows = [
            [title, *(text.error(numbers[f"{name}_{error}"]) for error in ("e_in", "e_out"))]
            for name, title in zip(NAMES, names, strict=True)
        ]
        self.table.set([["", "E_in", "E_out"], *rows], parts.ROLES)

    def _draw_maps(self, study: OverfitMap) -> None:
        settings, data = study.experiment.overfitting, study.base.data
        reach = 0.2 if data.is_regression else 0.1
        scale = Scale(
            "excess", -reach, reach, (parts.ROLES[0], "paper", parts.ROLES[1]), spell=partial(text.number, digits=2)
        )
        order = f", at Q_f = {data.complexity}" * (data.target == "polynomial")
        noises = [text.number(noise**2, 2) if data.is_regression else text.percent(noise) for noise in study.noises]
        axes = {
            "noise": (("noise σ²" if data.is_regression else "noise") + order, noises),
            "complexity": (f"order Q_f, at {_noise(study.base)}", [str(q) for q in study.complexities]),
        }
        for name, cells in zip(MAPS, study.maps(), strict=True):
            each, (title, rows) = self.maps[name], axes[name]
            each.set_titles("N", title)
            each.show_cells(cells, rows, [str(n) for n in SIZES], scale, numbered=False)
            each.mark(*[outline((settings.cell_row, settings.cell_column))] * (name == settings.cell_map))

    def _draw_example(self, study: OverfitMap, example: Example | None) -> None:
        scene = self.scene
        if not scene.is_new("example", study, study.cell, example and example.overfit, scene.extent):
            return
        if example is None:
            scene.bold.draw()
            return
        marks = scene.target(example.target)
        for level, g, role in zip(study.levels, example.g, parts.ROLES, strict=True):
            marks += scene.line(g, role=role, width=2.4, label=study.ladder.name(level))
        scene.bold.draw(*marks, *scene.sample(example.points.x, example.points.y))

    def _choose(self, name: str, row: int, column: int) -> None:
        self.document.set(
            {"overfitting.cell_map": name, "overfitting.cell_row": row, "overfitting.cell_column": column}
        )
