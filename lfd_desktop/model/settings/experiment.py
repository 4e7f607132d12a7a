"""The one immutable value that is the save file, the undo snapshot, the lesson step and the command line."""

from typing import Annotated

from lfd_desktop.model.families import FAMILIES
from lfd_desktop.model.labs.bagging.settings import BaggingSettings
from lfd_desktop.model.labs.descent.settings import DescentSettings
from lfd_desktop.model.labs.growth.settings import GrowthSettings
from lfd_desktop.model.labs.hoeffding.settings import HoeffdingSettings
from lfd_desktop.model.labs.overfitting.settings import OverfittingSettings
from lfd_desktop.model.labs.repeat.settings import RepeatSettings
from lfd_desktop.model.labs.validation.settings import ValidationSettings
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group, Setting
from lfd_desktop.model.settings.setup import Data, Learner, Model, Setup

PAGES = {
    "workbench": "Workbench",
    "hoeffding": "Hoeffding",
    "repeat": "Repeat",
    "growth": "Growth",
    "overfitting": "Overfitting",
    "validation": "Validation",
    "bagging": "Bagging",
    "descent": "Descent",
}


BESIDE = {  # the views that every family has
    "nothing": "Canvas only",
    "score": "Scores",
    "measures": "Error measures",
    "space": "In 3-D",
    "table": "Table of points",
    "code": "The algorithm",
}


class Bounds(Group, frozen=True):
    delta: Annotated[
        float,
        Setting("δ", "The chance that a bound may fail", 1e-12, 0.999, flag="delta", slider=(1e-4, 0.5), log=True),
    ] = 0.05
    epsilon: Annotated[
        float, Setting("ε", "The gap to ask about", 1e-4, 1, flag="epsilon", slider=(0.01, 1), log=True)
    ] = 0.1
    models: Annotated[
        int,
        Setting("Models M", "How many were compared by E_val", 1, 10**9, flag="models", slider=(1, 10_000), log=True),
    ] = 1
    growth: Annotated[
        str,
        Setting(
            "Growth m_H",
            "The form of the growth function in the VC bound",
            choices={"sauer": "Sauer's sum", "power": "N to the power d"},
            flag="growth",
        ),
    ] = "sauer"
    compared: tuple[int, ...] = ()  # a fingerprint of each model that a lab has counted in M


class View(Group, frozen=True):
    """What is shown. None of it changes a number."""

    target: Annotated[bool, Setting("Show the target", "Hide f and E_out to let the class guess first")] = True
    cross: Annotated[bool, Setting("Cross-validate", "Also measure E_cv, over the Validation lab's folds")] = False
    across: Annotated[int, Setting("Across", "The input on the horizontal axis", 0, limits.INPUTS - 1)] = 0
    up: Annotated[int, Setting("Up", "The input on the vertical axis", 0, limits.INPUTS - 1)] = 1
    beside: Annotated[
        str,
        Setting(
            "Beside the canvas",
            choices=BESIDE | {name: title for family in FAMILIES for name, title in family.views.items()},
        ),
    ] = "nothing"
    first: Annotated[int, Setting("Across", "The feature on the horizontal axis", 0, limits.FEATURES - 1)] = 1
    second: Annotated[int, Setting("Up", "The feature on the vertical axis", 0, limits.FEATURES - 1)] = 2
    units: Annotated[
        bool, Setting("Draw layer 1 among the points", "Where each first-layer unit's signal is 0", flag="unit-lines")
    ] = False
    height: Annotated[
        str,
        Setting(
            "Height", "What the view in 3-D lifts", choices={"score": "Height: the score", "lift": "Height: x₁² + x₂²"}
        ),
    ] = "score"
    turn: Annotated[float, Setting("Turn", "Of a view in 3-D, in degrees", -180, 180)] = 30.0
    tilt: Annotated[float, Setting("Tilt", "Of a view in 3-D, in degrees above the floor", -90, 90)] = 20.0
    curves: Annotated[
        str, Setting("Curves", "What the timeline plots", choices={"errors": "Errors", "loss": "Loss"})
    ] = "errors"
    per_example: Annotated[bool, Setting("Per example seen", "A step of gradient descent reads all N points")] = False


class Pin(Group, frozen=True):
    """A run kept for comparison, with its answer at the step where it was pinned."""

    label: str = ""
    setup: Setup = Setup()
    step: Annotated[int, Setting("Step", low=0, high=limits.STEPS)] = 0
    weights: tuple[float, ...] = ()  # the answer's `numbers()`


class Experiment(Group, frozen=True):
    page: Annotated[str, Setting("Page", "The page to open", choices=PAGES, flag="page")] = "workbench"
    step: Annotated[
        int | None, Setting("Step", "Where the playhead is; at the end by default", 0, limits.STEPS, flag="step")
    ] = None
    data: Data = Data()
    model: Model = Model()
    learner: Learner = Learner()
    bounds: Bounds = Bounds()
    view: View = View()
    pins: tuple[Pin, ...] = ()
    hoeffding: HoeffdingSettings = HoeffdingSettings()
    repeat: RepeatSettings = RepeatSettings()
    growth: GrowthSettings = GrowthSettings()
    overfitting: OverfittingSettings = OverfittingSettings()
    validation: ValidationSettings = ValidationSettings()
    bagging: BaggingSettings = BaggingSettings()
    descent: DescentSettings = DescentSettings()

    @property
    def setup(self) -> Setup:
        return Setup(self.data, self.model, self.learner)
