"""What the views beside the canvas share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.transform import features_of
from lfd_desktop.ui import theme
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.controls import Choice
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.marks import Dots, Mark
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.selection import Selection


class Beside(QWidget):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__()
        self.player, self.selection, self.document = player, selection, player.document
        self.stack = QVBoxLayout(self)
        self.stack.setContentsMargins(0, 0, 0, 0)
        self.stack.setSpacing(2)

    def refresh(self) -> None:
        raise NotImplementedError


class PlotBeside(Beside):
    """A plot with a caption. `draw` is called whenever there are figures with training points."""

    needs_weights = True

    def __init__(self, player: Player, selection: Selection, plot: Plot) -> None:
        super().__init__(player, selection)
        self.plot, self.caption = plot, Text("", "muted", "small")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.choices: list[Choice] = []
        self.stack.addWidget(plot, 1)
        self.stack.addWidget(self.caption)
        self.restyle()

    def restyle(self) -> None:
        self.caption.setFixedHeight(theme.px(46))

    def refresh(self) -> None:
        measured = self.player.measured
        for choice in self.choices:
            choice.refresh(self.document.experiment)
        if measured and measured.e_in.n and (measured.run.family.linear or not self.needs_weights):
            self.draw(measured)
        else:
            self.plot.wipe()
            self.caption.say("Place some points first." if measured else "Working…")

    def draw(self, measured: Measurements) -> None:
        raise NotImplementedError

    @property
    def linear(self) -> LinearModels:
        """For the views that only linear models offer."""
        linear = self.player.run.family.linear
        assert linear
        return linear

    def choose_features(self, name: Callable[[int, str], str]) -> list[Choice]:
        def options(experiment: Experiment) -> dict[int, str]:
            names = features_of(experiment.data, experiment.model).names
            return {j: name(j, text.feature(feature)) for j, feature in enumerate(names)}

        self.choices = [_FeatureChoice(self.document, path, "", options) for path in ("view.first", "view.second")]
        return self.choices

    def lit(self, across: Floats, up: Floats) -> Mark:
        """Rings around the hovered and selected points, given where all the points are."""
        rows = self.selection.lit
        rows = rows[rows < len(across)]
        return Dots(across[rows], up[rows], 19, fill="ring", role="accent")


class _FeatureChoice(Choice):
    def display(self, experiment: Experiment, value: int) -> None:
        super().display(experiment, chosen_pair(experiment)[self.path == "view.second"])


def chosen_pair(experiment: Experiment) -> tuple[int, int]:
    """The two features or weights on the axes: as chosen where they exist, and distinct where they can be."""
    last = len(features_of(experiment.data, experiment.model).names) - 1
    first, second = min(experiment.view.first, last), min(experiment.view.second, last)
    if first == second and last:
        return (first - 1, second) if first else (0, 1)
    return first, second
